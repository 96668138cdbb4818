"""The brief after its answers, with no chat model: the sources' sentences that add something."""

import asyncio
import re
from collections.abc import Mapping, Sequence

import numpy as np

from core.answers.finder import Finder
from core.answers.kinds import gives_reason, wanted_kind
from core.answers.query import is_report
from core.answers.statements import points_away, statements
from core.answers.text import Candidate, TextAnswers
from core.progress import Reporter
from core.ranking.answerability import Question
from core.ranking.encoders import Encoders
from core.ranking.fusion import Table, take_turns
from core.settings import Settings
from core.study.passages import Passage, Passages
from core.study.study import study_of
from core.summary.overview import SHORTEST_POINT, overview_of
from core.summary.result import BriefSentence, Finding, Summary
from core.summary.scoring import finders_for
from core.text.tokens import count_tokens, term_set
from core.types import Answer, Scores

MOST_SENTENCES = 5
# After a "how many", a "when" or an answer from reports; and no more than there are sources.
MOST_AFTER_FACT = 3
SHORTEST_OVERVIEW = 5
_FINDINGS_READ = 10
_RATED_FOR_EACH = 3  # sentences that the reranker reads, for each that may be said
_WORTH_SAYING = 0.8  # of the best sentence's confidence
_RELEVANT_ALONE = 0.4
_NOVELTY = 0.35  # what a sentence loses for saying the same as one already chosen
_SAME_POINT = 0.9
_SAYS_NOTHING = re.compile(
    r"\bthis (?:article|guide|post|page)\b|```|本文|^(?:Figure|Table) \d|^\(|^图"
    # A study's aim repeats the question and does not answer it.
    r"|^(?i:objectives?|aims?|purpose|methods?|design)\b|^To \w+ (?:whether|the)\b|旨在|^目的"
    r"|\b[Ww]e (?:\w+ )?(?:studied|assessed|examined|investigated|aimed|sought|evaluated)\b"
)


async def extract_brief(
    run: Summary, encoders: Encoders, settings: Settings, report: Reporter
) -> list[BriefSentence]:
    findings = run.findings
    documents = {
        id_: await asyncio.to_thread(study_of(run.document(id_)).passages, settings)
        for id_ in dict.fromkeys(finding.document_id for finding in findings)
    }
    if not (finders := finders_for(run.request, encoders, settings, report)):
        return await asyncio.to_thread(_overview, findings, documents, settings)
    answers = {answer.question: answer for answer in run.answers}
    said, sentences = [answer.text for answer in answers.values() if answer.found], []
    for question, finder in finders.items():
        if run.is_not_found(question):
            continue
        own = [finding for finding in findings if finding.question in ("", question)]
        answer = answers.get(question, Answer(question=question))
        is_fact = answer.value is not None or Question(question).lacks_figure("")
        is_fact |= wanted_kind(question) in ("name", "place")
        count = max(1, MOST_SENTENCES // len(finders))
        if answer.items and len(documents) == 1:
            continue
        if is_fact or all(map(is_report, documents.values())):
            count = min(count, MOST_AFTER_FACT, len(documents))
        options = await _rated(finder, own, documents, answer, count, settings)
        chosen = await _varied(options, said, count, encoders)
        said += [sentence.text for sentence in chosen]
        sentences += _other_figures(run, answer) + chosen
    return sentences


def _other_figures(run: Summary, answer: Answer) -> list[BriefSentence]:
    """What each other source gives for the same figure or list, which may differ."""
    rivals = [one for one in run.answer_candidates if one.answer.question == answer.question]
    rivals = [one for one in rivals if one.answer.value is not None or one.answer.items]
    best = {one.answer.document_id: one for one in reversed(rivals)}
    return [one.sentence() for id_, one in reversed(best.items()) if id_ != answer.document_id]


async def _rated(
    finder: Finder,
    findings: Sequence[Finding],
    documents: Mapping[str, Passages],
    answer: Answer,
    count: int,
    settings: Settings,
) -> list[tuple[BriefSentence, float]]:
    """The findings' sentences that bear on the question. A figure is followed only by reasons."""
    spans: dict[Passage, Finding] = {
        documents[finding.document_id].span(finding.start, finding.end): finding
        for finding in findings[:_FINDINGS_READ]
    }
    is_figure = answer.value is not None or any(q.quote.startswith("|") for q in answer.quotes)
    longest = settings.limits.citation_characters
    options = [
        Candidate(span, one)
        for span, finding in spans.items()
        for one in statements(span.document.text, finding.start, finding.end)
        if not (points_away(one) or _SAYS_NOTHING.search(one.text))
        and (gives_reason(one.text) or not is_figure)
    ]
    texts = TextAnswers(finder, list(documents.values()), longest, is_figure)
    if answer.found and not is_figure:
        options = list(filter(texts.is_to_the_point, options))
    scored: Mapping[Passage, Scores] = spans
    rated = await texts.rate(texts.likeliest(options, scored, count * _RATED_FOR_EACH), scored)
    best = max((one.confidence for one in rated), default=0)
    return [
        (
            BriefSentence(text=one.statement.text, finding_ids=[spans[one.passage].id]),
            one.confidence,
        )
        for one in rated
        if one.confidence >= max(texts.least_confidence, _WORTH_SAYING * best)
        and (one.relevance is None or one.relevance >= _RELEVANT_ALONE)
    ]


async def _varied(
    options: Sequence[tuple[BriefSentence, float]],
    said: Sequence[str],
    count: int,
    encoders: Encoders,
) -> list[BriefSentence]:
    """Maximal marginal relevance (Carbonell and Goldstein, 1998), after what is already said."""
    options = [one for one in options if not any(one[0].text in earlier for earlier in said)]
    if not options:
        return []
    alike = await _likeness([*(sentence.text for sentence, _ in options), *said], encoders)
    worth = np.array([confidence for _, confidence in options])
    chosen = list(range(len(options), len(alike)))
    while len(chosen) < len(said) + count:
        repeats = alike[: len(options), chosen].max(axis=1, initial=0)
        if (repeats >= _SAME_POINT).all():
            break
        chosen.append(int(np.where(repeats < _SAME_POINT, worth - _NOVELTY * repeats, -1).argmax()))
    return [options[row][0] for row in chosen[len(said) :]]


async def _likeness(texts: Sequence[str], encoders: Encoders) -> Table:
    """By meaning, or by one text's holding the other's words."""
    sets = [term_set(text) for text in texts]
    alike = np.array([[len(a & b) / max(1, min(len(a), len(b))) for b in sets] for a in sets])
    if (vectors := await encoders.embed(texts)) is not None:
        alike = np.maximum(alike, np.einsum("ad,bd->ab", vectors, vectors))
    np.fill_diagonal(alike, 1)
    return alike


def _overview(
    findings: Sequence[Finding], documents: Mapping[str, Passages], settings: Settings
) -> list[BriefSentence]:
    """Each source's points. Where those are few, the most typical passages fill them out."""
    sentences = []
    for passages in documents.values():
        for point in overview_of(passages, settings):
            if all(any(f.overlaps(quote) for f in findings) for quote in point.quotes):
                ids = [f.id for f in findings if any(map(f.overlaps, point.quotes))]
                sentences.append(
                    BriefSentence(
                        text=point.text,
                        finding_ids=ids,
                        heading=point.topic,
                        working=point.working,
                        quoted=point.is_quoted,
                    )
                )
    if any(sentence.heading for sentence in sentences):
        return sentences
    cited = {id_ for sentence in sentences for id_ in sentence.finding_ids}
    rest = [f for f in findings if f.key_points and f.id not in cited]
    rest = [f for f in rest if f.title not in (said := f.key_points[0]) and not said[-1].isalpha()]
    rest = [f for f in rest if count_tokens(f.key_points[0]) >= SHORTEST_POINT] or rest
    more = take_turns(rest, lambda f: f.document_id)[: max(0, SHORTEST_OVERVIEW - len(sentences))]
    sentences += [BriefSentence(text=f.key_points[0], finding_ids=[f.id]) for f in more]
    order, by_id = list(documents), {finding.id: finding for finding in findings}
    places = [by_id[sentence.finding_ids[0]] for sentence in sentences]
    keys = [(order.index(finding.document_id), finding.start) for finding in places]
    return [sentences[row] for row in sorted(range(len(keys)), key=keys.__getitem__)] or [
        finding.as_sentence() for finding in findings[:1]
    ]
