"""For an overview: how typical of its document a passage is (Radev et al., 2004)."""

import asyncio
from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.answers.boilerplate import is_boilerplate
from core.progress import Reporter
from core.ranking.answerability import Question
from core.ranking.encoders import Encoders
from core.ranking.fusion import Table, as_scores
from core.study.passages import Passage, Passages
from core.text.tokens import term_set
from core.types import Scores

MOST_PASSAGES = 40  # of one document, evenly spread
MAIN_TERMS = 30
LEAD_CHARACTERS = 1000  # by this offset, a passage has lost half of what the start gains


class Centrality:
    def __init__(self, encoders: Encoders, report: Reporter) -> None:
        self._encoders, self._report = encoders, report
        self._scores: dict[str, dict[Passage, Scores]] = {}

    async def prescores(self, documents: Sequence[Passages]) -> Table:
        scored = {p: s for one in documents for p, s in (await self._sampled(one)).items()}
        return np.array([scored.get(p, Scores()).final_score for one in documents for p in one])

    async def best(self, documents: Sequence[Passages], count: int) -> dict[Passage, Scores]:
        """With each document's own best, so that none is left out."""
        each = [await self._sampled(passages) for passages in documents]
        scored = {passage: scores for own in each for passage, scores in own.items()}
        ranked = sorted(scored, key=lambda passage: -scored[passage].final_score)
        leaders = {passage.document.id: passage for passage in reversed(ranked)}
        return {passage: scored[passage] for passage in [*ranked[:count], *leaders.values()]}

    async def score(self, spans: Sequence[Passage], documents: Sequence[Passages]) -> list[Scores]:
        rows: dict[Passage, list[float | None]] = {}
        for passages in documents:
            if own := [span for span in spans if span.document.id == passages.document.id]:
                whole = await asyncio.to_thread(_sample, passages)
                similarity = await self._similarity(own, whole)
                cheap = await asyncio.to_thread(_cheap_signals, own, whole)
                for span, near, (keyword, lead) in zip(own, similarity, cheap, strict=True):
                    rows[span] = [keyword, near, None, lead]
        return as_scores([rows[span] for span in spans], self._report.ledger.controls.weights)

    async def _sampled(self, passages: Passages) -> dict[Passage, Scores]:
        if (id_ := passages.document.id) not in self._scores:
            sample = await asyncio.to_thread(_sample, passages)
            self._scores[id_] = dict(zip(sample, await self.score(sample, [passages]), strict=True))
        return self._scores[id_]

    async def _similarity(self, spans: Sequence[Passage], whole: Sequence[Passage]) -> Table:
        vectors = await self._encoders.embed([one.text for one in (*spans, *whole)])
        if vectors is None:
            return np.full(len(spans), np.nan)
        centre = vectors[len(spans) :].sum(axis=0)
        return np.asarray((vectors[: len(spans)] @ centre / np.linalg.norm(centre)).clip(0, 1))


def _sample(passages: Passages) -> list[Passage]:
    spread = list(passages)[:: 1 + len(passages) // MOST_PASSAGES]
    return [passage for passage in spread if not is_boilerplate(passage)] or spread


def _cheap_signals(spans: Sequence[Passage], whole: Sequence[Passage]) -> list[tuple[float, float]]:
    """The share of the document's main terms, and whole sentences near its start."""
    held = [term_set(passage.text) for passage in whole]
    spread = Counter(term for own in held for term in sorted(own) if len(term) > 1)
    main = {term for term, _ in spread.most_common(MAIN_TERMS)}
    most = max(1, *(len(main & own) for own in held))
    anything = Question("")
    return [
        (
            min(1, len(main & term_set(span.text)) / most),
            anything.answerability(span.text, 0.5 + 0.5 / (1 + span.chunk.start / LEAD_CHARACTERS)),
        )
        for span in spans
    ]
