"""Puts one question to one document: its figures first, then its sentences."""

import asyncio
import re
from collections.abc import Iterator, Sequence

from core.answers.concepts import YEAR
from core.answers.counts import count_answers
from core.answers.figures import figure_answers
from core.answers.finder import Finder
from core.answers.judgments import judgment_answers
from core.answers.labels import label_answers
from core.answers.papers import paper_answers
from core.answers.reason_rows import reason_rows
from core.answers.sections import section_answers
from core.answers.text import TextAnswers
from core.answers.wording import wants_reason
from core.messages import say
from core.progress import Reporter
from core.ranking.encoders import Encoders
from core.ranking.request import split_instructions
from core.services import Services
from core.study.passages import Passages
from core.study.study import Study, study_of
from core.study.vocabulary import name_of, vocabulary
from core.types import Answer, Document

SHORTLIST = 8  # passages; fewer than a summary's, since only the answer is wanted
POOL = 24

_CALCULATE = re.compile(r"\b(?:Calculate|Compute) ([^.;?]+\d{4})[.;]")
_TREND = re.compile(
    r"(?:Has|Have|Is|Are|Does|Did|Do)\b.*\b(?:improv|declin|wors|increas|decreas|ris|fall)"
)
_PERIOD_WORD = re.compile(r"fy|\d{4}")


def looked_up(question: str, passages: Passages, synonyms: Sequence[str]) -> list[Answer] | None:
    """The answers that need no model: by their place in the document, or as `figures_for`."""
    asked = split_instructions(question)[0]
    placed = paper_answers(asked, passages.document) or section_answers(asked, passages, synonyms)
    if placed:
        return _as_asked(placed, question)
    return figures_for(question, study_of(passages.document), synonyms)


def figures_for(question: str, study: Study, synonyms: Sequence[str]) -> list[Answer] | None:
    """As `figure_answers`, which is tried again with plainer wordings if it finds nothing.

    Whatever else needs no model is looked up here too: a name or a place beside its label, a reason
    in its column, the figures behind a judgment, and a count.
    """
    for look_up in (label_answers, reason_rows, judgment_answers):
        if found := look_up(split_instructions(question)[0], study, synonyms):
            return _as_asked(found, question)
    wants_figure = False
    for wording in dict.fromkeys(_wordings(question, study, synonyms)):
        if figures := figure_answers(wording, study, synonyms=synonyms):
            return _as_asked(figures, question)
        wants_figure |= figures is not None
    if counted := count_answers(question, study, synonyms):
        return counted
    return [] if wants_figure else None


def _as_asked(answers: Sequence[Answer], question: str) -> list[Answer]:
    return [answer.model_copy(update={"question": question}) for answer in answers]


def _wordings(question: str, study: Study, synonyms: Sequence[str]) -> Iterator[str]:
    asked, instructions = split_instructions(question)
    yield from (question, asked)
    if wants_reason(asked):
        return
    yield from _CALCULATE.findall(instructions)
    # "Is the gross margin improving?" is answered by its change, if nothing narrows the measure.
    words = vocabulary(synonyms)
    read = words.read(asked)
    named = [term for term in read if term.role in ("measures", "qualifiers", "implied")]
    unknown = [asked[term.start : term.end] for term in read if term.role == "unknown"]
    names = {word for one in unknown if not one.islower() for word in name_of(one)}
    names = {word for word in names - study.subject.names if not _PERIOD_WORD.fullmatch(word)}
    if _TREND.match(asked) and len(named) == 1 and named[0].key in words.formulas and not names:
        year = max(YEAR.findall(asked), default="")
        yield f"change in {named[0].key} {year}"


async def ask_document(
    question: str, document: Document, services: Services, report: Reporter
) -> list[Answer]:
    """The candidates, best first. Where the document does not say, one answer that is not found."""
    settings = services.settings
    missing = Answer(question=question, text=say("Not found"), document_id=document.id)
    documents = [await asyncio.to_thread(study_of(document).passages, settings)]
    figures = await asyncio.to_thread(looked_up, question, documents[0], settings.search.synonyms)
    if figures:
        return figures
    finder = Finder(question, Encoders(services, report), settings, report)
    scored = await finder.best(documents, SHORTLIST, pool=POOL)
    longest = settings.limits.citation_characters
    found = await TextAnswers(finder, documents, longest, figures is not None).best(scored)
    return [candidate.answer(question) for candidate in found] or [missing]
