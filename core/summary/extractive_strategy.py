"""Findings with no chat model: the sources' own passages, and the answers that they hold."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from core.answers.query import is_report
from core.concurrency import gather_all, running
from core.progress import Reporter
from core.ranking.encoders import Encoders
from core.services import Services
from core.study.passages import Passage, Passages
from core.summary.answering import Answerer
from core.summary.centrality import Centrality
from core.summary.overview import overview_of
from core.summary.quoting import finding_of
from core.summary.result import Finding, QuestionScores
from core.summary.scoring import Relevance, Scorer, by_best_question, finders_for
from core.types import Answer, Quote, Scores

FIRST_LOOK = 1  # passage of each document is scored as it arrives
POOL = 32  # passages that are embedded to choose a short list, where keywords are unsure
SHORTEST_SHORTLIST = 10
# The short list in reports, where headings and row labels find the place better than the models.
IN_REPORTS, BESIDE_FIGURES = 12, 7
PATIENCE_SECONDS = 0.5

OnFindings = Callable[[Sequence[Finding]], Awaitable[None]]


class Extraction(NamedTuple):
    findings: list[Finding]  # they may overlap
    answers: list[Answer]  # those found; each question's are best first
    needed: list[Quote]  # what the answers or the overview cite, most important first


class ExtractiveStrategy:
    def __init__(
        self, request: str, services: Services, report: Reporter, on_findings: OnFindings
    ) -> None:
        self._settings, self._report, self._on_findings = services.settings, report, on_findings
        self.encoders = Encoders(services, report)
        finders = finders_for(request, self.encoders, self._settings, report)
        self._answerers = [
            Answerer(question, finder, self._settings, report.ledger.controls.weights)
            for question, finder in finders.items()
        ]
        no_models = Encoders(services, report, enabled=False)
        self.scorer: Scorer = Centrality(self.encoders, report)
        self._by_keywords: Scorer = Centrality(no_models, report)
        if finders:
            self.scorer = Relevance(finders)
            self._by_keywords = Relevance(
                {q: f.with_encoders(no_models) for q, f in finders.items()}
            )
        self._first_looks: dict[str, dict[Passage, Scores]] = {}

    async def add(self, passages: Passages) -> None:
        """Show a document's likeliest passages at once, then do what needs no other document."""
        scorer = self._by_keywords if self._answerers and is_report(passages) else self.scorer
        async with running([scorer.best([passages], FIRST_LOOK)]) as looking:
            done, _ = await asyncio.wait(looking, timeout=PATIENCE_SECONDS)
            if not done:  # the models are loading or busy, so keywords go first
                early = await self._by_keywords.best([passages], FIRST_LOOK)
                await self._on_findings([finding_of(*pair) for pair in early.items()])
            self._first_looks[passages.document.id] = best = await looking[0]
        await self._on_findings([finding_of(*pair) for pair in best.items()])
        for answerer in self._answerers:
            await answerer.look_up_figures(passages)

    async def extract(self, documents: Sequence[Passages]) -> Extraction:
        """Rank the passages of all documents together."""
        if not self._answerers:
            return await self._overview(documents)
        results = await gather_all(self._answer(one, documents) for one in self._answerers)
        scored = {a.question: own for a, (_, own) in zip(self._answerers, results, strict=True)}
        answers = [answer for own, _ in results for answer in own]
        needed = [quote for one in answers for quote in one.quotes]
        findings = [
            finding_of(passage, scores)
            for passage, scores in by_best_question(scored).items()
            if passage.body or any(map(passage.holds, needed))
        ]
        return Extraction(findings, answers, needed)

    async def accepted(
        self, question: str, documents: Sequence[Passages], proposals: Sequence[Answer]
    ) -> list[Answer]:
        [answerer] = [one for one in self._answerers if one.question == question]
        return await answerer.accepted(documents, proposals)

    async def _answer(
        self, answerer: Answerer, documents: Sequence[Passages]
    ) -> tuple[list[Answer], dict[Passage, Scores]]:
        shortlist, shares = self._settings.rerank.shortlist, len(self._answerers)
        count, pool = max(SHORTEST_SHORTLIST, shortlist // shares), POOL // shares
        if all(map(is_report, documents)):
            count, pool = (BESIDE_FIGURES, 0) if answerer.has_figures else (IN_REPORTS, pool)
        seen = [
            passage
            for passages in documents
            for passage, scores in self._first_looks[passages.document.id].items()
            if getattr(scores, "question", "") in ("", answerer.question)
        ]
        scored = await answerer.finder.best(documents, min(count, shortlist), pool=pool, also=seen)
        return await answerer.answer(documents, scored)

    async def _overview(self, documents: Sequence[Passages]) -> Extraction:
        scored = await self.scorer.best(documents, self._settings.rerank.shortlist)
        findings, needed = [finding_of(*pair) for pair in scored.items() if pair[0].body], []
        for passages in documents:
            points = await asyncio.to_thread(overview_of, passages, self._settings)
            quotes = [(point.topic, quote) for point in points for quote in point.quotes]
            spans = [passages.span(quote.start, quote.end) for _, quote in quotes]
            signals = await self.scorer.score(spans, [passages])
            for (topic, quote), span, scores in zip(quotes, spans, signals, strict=True):
                # Topics take turns for the places shown, as questions do.
                own = QuestionScores(**{**dict(scores), "answerability": 1}, question=topic)
                findings.append(finding_of(span, own))
                needed.append(quote)
        return Extraction(findings, [], needed)
