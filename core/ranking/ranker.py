"""Computes the four signals of texts against a query, cheap ones first."""

from collections.abc import Sequence

import numpy as np

from core.progress import Reporter
from core.ranking.fusion import DECIMALS, final_scores
from core.services import Services
from core.settings.scoring import SIGNALS
from core.text.tokens import terms
from core.types import Scores


class Ranker:
    """One query's ranking. A model that fails is reported once and its signal goes missing."""

    def __init__(self, query: str, services: Services, report: Reporter) -> None:
        self._query, self._services, self._report = query, services, report

    async def score(self, texts: Sequence[str]) -> list[Scores]:
        """Scores in the order of `texts`, fused with the run's weights."""
        table = np.full((len(texts), 4), np.nan)
        wanted = set(terms(self._query))
        table[:, 0] = [len(wanted & set(terms(t))) / max(1, len(wanted)) for t in texts]
        if texts and (embedder := await self._services.models.embedder(self._report)):
            vectors = await embedder.embed([self._query, *texts])
            table[:, 1] = (vectors[1:] @ vectors[0]).clip(0, 1)
        if texts and (reranker := await self._services.models.reranker(self._report)):
            best = np.argsort(-np.nansum(table, axis=1))[: self._services.settings.rerank.shortlist]
            table[best, 2] = await reranker.score(self._query, [texts[i] for i in best])
        table = table.round(DECIMALS)
        final = final_scores(table, self._report.run.controls.weights)
        return [
            Scores(final_score=f, **{s: v for s, v in zip(SIGNALS, row, strict=True) if v == v})
            for row, f in zip(table.tolist(), final, strict=True)
        ]
