"""Picks, from one source, the few sentences that bear on a statement."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from core.grounding.denials import has_denial, is_asserted, is_order
from core.grounding.figures import FigureCheck, FigureReport, check_figures
from core.grounding.lines import (
    MOST_PASSAGES,
    NEAR,
    Line,
    best_first,
    by_keywords,
    lines_on,
    premise_of,
    text_of,
    with_replies,
)
from core.grounding.wording import coverage, only_intended, same_language
from core.models.protocols import Embedder, Reranker
from core.settings import Settings
from core.study.study import study_of
from core.text.figures import find_figures
from core.text.sentences import split_sentences
from core.text.tokens import count_tokens, terms
from core.types import Document, Quote

LEAST_COVERAGE = 0.15  # the share of a statement's terms that a source on its topic has
FOREIGN_COVERAGE = 0.5  # is assumed of a source in the other language, which may share none
SHORTLIST = 6  # sentences of one source that the reranker reads
FEWEST_LINES, MOST_LINES = 3, 5  # that a premise has room for
PREMISE_TOKENS = 170  # the entailment model gets careless, and slow, on longer texts
MOST_EMBEDDED = 300  # sentences in the other language that are compared by meaning
REPLY_REACH = 400  # characters after a sentence, in which the source may take it back
LANGUAGE_SAMPLE = 2000  # characters


class Excerpt(NamedTuple):
    """What one source has on a statement. A source is all the documents of one address."""

    documents: Sequence[Document]
    figures: FigureReport
    pool: Sequence[Line] = ()  # the sentences that were looked at, best first by keywords
    lines: Sequence[Line] = ()  # those that the judge reads, best first
    shortlist: Sequence[Line] = ()  # those and a few more, for a chat model to choose from
    coverage: float = 1
    relevance: float | None = None  # on the default reranker's scale
    is_long: bool = False  # there is more of the source than the pool
    gives_orders: bool = False  # to a model that reads it

    @property
    def is_settled(self) -> bool:
        """Whether the figures alone decide, so that no model is needed."""
        return self.figures.proves or self.figures.disagrees

    @property
    def is_a_report(self) -> bool:
        """Whether a better-matching figure may lie elsewhere, which only code can rule out."""
        return self.is_long or any(line.is_row for line in self.lines)

    @property
    def has_figures(self) -> bool:
        """Whether the source has a figure for something that the statement gives one for."""
        return any(check.quotes for check in self.figures.checks)

    @property
    def is_asserted(self) -> bool:
        """Whether no cue suggests that the source only repeats the best line."""
        best = self.lines[0]
        return not best.reply and is_asserted([best.text])

    @property
    def sample(self) -> str:
        """Enough of what a model would read to tell its language."""
        return text_of(self.shortlist)

    @property
    def text(self) -> str:
        return text_of(self._in_order())

    @property
    def premise(self) -> str:
        return premise_of(self._in_order())

    def _in_order(self) -> list[Line]:
        def place(line: Line) -> tuple[int, int]:
            return self.documents.index(line.document), line.start

        return sorted(with_replies(self.lines), key=place)

    def is_correction(self, statement: str) -> bool:
        """Whether the statement is nearer to a denial than to the rumour that it denies."""
        best = self.lines[0]
        rumours = [coverage(statement, line.text) for line in self.pool if line.reply is best]
        return bool(rumours) and max(rumours) < coverage(statement, best.text)

    def may_deny(self, statement: str, text: str) -> bool:
        """Whether `text`, from these lines, has a denial that may be of the statement."""
        return has_denial(text) and not (has_denial(statement) or self.is_correction(statement))

    def quotes(self) -> list[Quote]:
        return [line.quote() for line in with_replies(self.lines)]


def is_foreign(statement: str, documents: Sequence[Document]) -> bool:
    return not same_language(statement, documents[0].text[:LANGUAGE_SAMPLE])


def figures_in(
    statement: str, documents: Sequence[Document], context: str, settings: Settings
) -> FigureReport:
    """The figure check of the document that says most."""
    reports = [FigureReport([], [])]
    for one in documents:
        synonyms = settings.search.synonyms
        report = check_figures(statement, study_of(one), context=context, synonyms=synonyms)
        if all(_is_proof(check, statement, one) for check in report.checks):
            reports.insert(0, report)
    return max(reports, key=lambda one: (one.proves, one.agrees, one.disagrees))


def _is_proof(check: FigureCheck, statement: str, document: Document) -> bool:
    """Not if it rests on a sentence that may be a rumour or a plan, or takes points for percent."""
    claimed = {one.unit for one in find_figures(statement[check.start : check.end])}
    for quote in (one for one in check.quotes if not one.quote.startswith("|")):
        text = document.text[quote.start : quote.end + REPLY_REACH]
        sentences = [text[one.start : one.end] for one in split_sentences(text)]
        is_loose = check.match and check.match.unit == "pp" and "%" in claimed
        if is_loose or not is_asserted(sentences) or only_intended(statement, quote.quote):
            return False
    return True


def find_excerpt(
    statement: str, documents: Sequence[Document], context: str, settings: Settings
) -> Excerpt | None:
    """The source's figures and candidate sentences. None if it is on another topic."""
    excerpt = Excerpt(documents, figures_in(statement, documents, context, settings))
    if excerpt.is_settled:
        return excerpt
    studies = list(map(study_of, documents))
    lines = lines_on(statement, studies, settings)
    pool = by_keywords(statement, [line for line in lines if not is_order(line.text)])
    share = coverage(statement, text_of(pool))
    if is_foreign(statement, documents):
        share = FOREIGN_COVERAGE
    if not pool or (share < LEAST_COVERAGE and not excerpt.has_figures):
        return None
    return excerpt._replace(
        pool=pool,
        coverage=share,
        is_long=any(len(one.passages(settings)) > MOST_PASSAGES for one in studies),
        gives_orders=len(pool) < len(lines),
    )


async def choose_lines(
    statement: str, excerpt: Excerpt, embedder: Embedder | None, reranker: Reranker | None
) -> Excerpt:
    """The best of the pool, and then the lines that add most of the words still lacking."""
    if excerpt.is_settled:
        return excerpt
    pool, foreign = excerpt.pool, is_foreign(statement, excerpt.documents)
    shortlist = list(pool[:SHORTLIST])
    if embedder and foreign and len(pool) > SHORTLIST:
        rest = pool[2:MOST_EMBEDDED]
        vectors = await embedder.embed([statement, *(line.text for line in rest)])
        shortlist = [*pool[:2], *best_first(rest, (vectors[1:] @ vectors[0]).tolist())[:SHORTLIST]]
    if reranker and len(shortlist) > 1:
        scores = await reranker.score(statement, [line.text for line in shortlist])
        shortlist = best_first(shortlist, scores.tolist())
    # Keywords say nothing across languages, and their runner-up only repeats their first.
    certain = shortlist[: 2 if reranker else MOST_LINES if foreign else 1]
    lines = await asyncio.to_thread(_completed, statement, certain, shortlist, pool)
    excerpt = excerpt._replace(lines=lines, shortlist=with_replies([*lines, *shortlist]))
    if not reranker:
        return excerpt
    [relevance] = (await reranker.score(statement, [excerpt.text])).tolist()
    return excerpt._replace(relevance=relevance)


def _completed(
    statement: str, chosen: list[Line], shortlist: list[Line], pool: Sequence[Line]
) -> list[Line]:
    lacking = set(terms(statement)).difference(terms(text_of(chosen)))
    near = [line for line in pool if abs(line.start - chosen[0].start) < NEAR]
    others = list(dict.fromkeys([*shortlist, *near]))
    while len(chosen) < MOST_LINES:
        room = PREMISE_TOKENS - count_tokens(text_of(chosen))
        useful = [line for line in others if line.terms & lacking]
        if len(chosen) >= FEWEST_LINES:
            useful = [line for line in useful if count_tokens(line.text) <= room]
        if not useful:
            break
        chosen = [*chosen, max(useful, key=lambda line: len(line.terms & lacking))]
        lacking -= chosen[-1].terms
    return chosen
