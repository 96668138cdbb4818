"""The one judge: whether a source bears out a statement, for verdicts and for briefs.

Code decides where it can prove the matter from figures. Otherwise the entailment model reads the
sentences that bear on the statement, and code only checks its figures, dates and names.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.concurrency import gather_all
from core.grounding.calibration import fit_for, fitted_odds, plain_odds
from core.grounding.denials import has_denial
from core.grounding.excerpts import Excerpt, choose_lines, figures_in, find_excerpt
from core.grounding.figures import FigureReport
from core.grounding.judgement import CodeCheck, Judgement, Odds
from core.grounding.premises import Premise, premise_for
from core.grounding.signals import LIKELY, UNLIKELY, signals
from core.grounding.values import other_owner, other_reading, other_thing, other_value
from core.grounding.voices import other_voice
from core.messages import joined
from core.models.protocols import Embedder, Entailer, EntailerFor, Reranker
from core.settings import Settings
from core.study.vocabulary import vocabulary
from core.text.figures import Amount
from core.text.negation import affirmed, is_negated
from core.text.tokens import fold
from core.types import Document, Quote

CLEAR_LEAD = 2  # times the odds of one side, that the other side's must be to count
PROVED = 0.98  # the odds of what code has proved; it can still misread a label
LEAST_RELEVANCE = 0.25  # on the default reranker's scale
CANDIDATES_EACH = 2  # sources that are reranked, for each one that is judged


@dataclass(frozen=True)
class Judge:
    """Statements are given in Simplified script. Any of the models may be missing."""

    settings: Settings
    entailer_for: EntailerFor
    reranker: Reranker | None = None
    embedder: Embedder | None = None

    async def excerpts(
        self,
        statement: str,
        sources: Sequence[Sequence[Document]],
        context: str = "",
        most: int = 1,
    ) -> list[Excerpt]:
        """What each source has on the statement, for the `most` sources that have most."""

        def by_keywords() -> list[Excerpt]:
            found = (find_excerpt(statement, one, context, self.settings) for one in sources)
            return sorted(filter(None, found), key=lambda one: (not one.is_settled, -one.coverage))

        candidates = (await asyncio.to_thread(by_keywords))[: CANDIDATES_EACH * most]
        excerpts = await gather_all(
            choose_lines(statement, one, self.embedder, self.reranker) for one in candidates
        )
        excerpts.sort(key=lambda one: -(one.relevance or 1))
        kept = [
            one for one in excerpts if one.has_figures or (one.relevance or 1) >= LEAST_RELEVANCE
        ]
        return kept[:most]

    async def is_settled(
        self, statement: str, sources: Sequence[Sequence[Document]], context: str
    ) -> bool:
        """Whether the figures of some source decide the statement."""
        reports = (figures_in(statement, one, context, self.settings) for one in sources)
        return await asyncio.to_thread(any, (one.proves or one.disagrees for one in reports))

    async def weigh(self, statement: str, excerpt: Excerpt) -> Judgement:
        if excerpt.is_settled:
            return _by_figures(excerpt.figures)
        entailer = await self.entailer_for(statement, excerpt.sample)
        if _is_quoted(statement, excerpt):
            return Judgement("code" if entailer else "none", Odds(PROVED), [], excerpt.quotes())
        words = vocabulary(self.settings.search.synonyms)
        premise = await asyncio.to_thread(premise_for, statement, excerpt, words)
        of_figures = [quote for one in excerpt.figures.checks for quote in one.quotes]
        quotes = _distinct([*of_figures, *excerpt.quotes()])
        if not entailer:
            return Judgement("none", Odds(), premise.checks, quotes, premise.working)
        inputs = await signals(statement, premise, excerpt, entailer)
        fit = await fit_for(entailer)
        odds = fitted_odds(inputs, fit) if fit else plain_odds(inputs)
        odds = _within_reason(odds, inputs, statement, premise, excerpt)
        checks = await _closer_checks(statement, premise, excerpt, entailer)
        return Judgement("entailment", odds, checks, quotes, premise.working)


def _within_reason(
    odds: Odds, inputs: Mapping[str, float], statement: str, premise: Premise, excerpt: Excerpt
) -> Odds:
    """No odds for a side that is not clearly ahead, or that rests on cues in the words alone."""
    entailed = max(inputs["entailed"], inputs["best_line_entailed"])
    contradicted = max(inputs["contradicted"], inputs["best_line_contradicted"])
    # A source that is silent on something seems, to the model, to bear out "it is not so".
    is_unopposed = inputs["only_statement_negated"] and not inputs["opposite_contradicted"]
    may_support = entailed > UNLIKELY and not (is_unopposed and affirmed(statement))
    may_refute = _words_may_refute(statement, premise, excerpt) and (
        contradicted > (UNLIKELY if inputs["only_source_denies"] else LIKELY)
        or inputs["opposite_entailed"] + UNLIKELY > LIKELY
    )
    support, refute = odds.support * may_support, odds.refute * may_refute
    return Odds(
        support * (support >= CLEAR_LEAD * odds.refute), refute * (refute >= CLEAR_LEAD * support)
    )


async def _closer_checks(
    statement: str, premise: Premise, excerpt: Excerpt, entailer: Entailer
) -> list[CodeCheck]:
    """The premise's checks, after those that put a narrower question to the model."""
    checks = premise.checks
    if failed := await other_value(
        statement, premise, entailer, dates_only=excerpt.is_a_report
    ) or (excerpt.is_a_report and await other_reading(statement, excerpt, entailer)):
        checks = [failed, *(check for check in checks if check.result != "unmet")]
    elif unmet := await other_thing(statement, premise, entailer) or (
        excerpt.is_a_report and await other_owner(statement, premise, excerpt, entailer)
    ):
        checks = [unmet, *checks]
    if voice := await other_voice(statement, excerpt, premise.best, entailer):
        checks = [voice, *(check for check in checks if check.result != "failed")]
    return checks


def _by_figures(figures: FigureReport) -> Judgement:
    decided = [one for one in figures.checks if one.outcome != "not found"]
    decided.sort(key=lambda one: one.outcome == "agrees")
    checks = [
        CodeCheck(
            kind="figure",
            result="passed" if one.outcome == "agrees" else "failed",
            message=one.message,
        )
        for one in decided
    ]
    odds = Odds(refute=PROVED) if figures.disagrees else Odds(support=PROVED)
    quotes = _distinct([quote for one in decided for quote in one.quotes])
    working = joined(filter(None, (one.match.working for one in decided if one.match)), "; ")
    return Judgement("code", odds, list(dict.fromkeys(checks)), quotes, working)


def _is_quoted(statement: str, excerpt: Excerpt) -> bool:
    """Whether the best line is the statement itself, and nothing in the source replies to it."""
    ours, theirs = (
        "".join(fold(text).replace("*", "").split()).rstrip(".。;")
        for text in (statement, excerpt.lines[0].text)
    )
    return ours == theirs and not excerpt.lines[0].reply


def _words_may_refute(statement: str, premise: Premise, excerpt: Excerpt) -> bool:
    """The model finds a contradiction in any two values that differ, whatever they measure."""
    if has_denial(premise.best):
        # "辟谣：通行正常" reads, to the model, as denying the very thing that it says.
        is_opposed = is_negated(statement) != is_negated(premise.best)
        return is_opposed or not excerpt.is_correction(statement)
    has_figure = any(
        isinstance(p.claimed, Amount) and not p.claimed.casual for p in premise.pairings
    )
    has_rival = any(pairing.is_missing and pairing.rivals for pairing in premise.pairings)
    return not (excerpt.lines[0].is_row or has_rival or (excerpt.is_a_report and has_figure))


def _distinct(quotes: list[Quote]) -> list[Quote]:
    return list({(one.document_id, one.start): one for one in quotes}.values())
