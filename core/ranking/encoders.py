"""The embedding model and the reranker, as one job uses them."""

import asyncio
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from core.concurrency import gather_all
from core.errors import SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.ranking.fusion import Table
from core.ranking.windows import sentences_of, weighted_windows
from core.services import Services
from core.text.tokens import is_chinese

# Of one text in another language, this much is embedded sentence by sentence.
MOST_SENTENCES, MOST_CHARACTERS = 40, 20_000
LANGUAGE_SAMPLE = 200  # characters


class Encoders:
    """A model that fails is reported once, and its signal goes missing."""

    def __init__(self, services: Services, report: Reporter, *, enabled: bool = True) -> None:
        self._services, self._report = services, report
        self._relevance: dict[tuple[str, str], float] = {}
        self._closest: dict[tuple[str, str], str] = {}  # by meaning, of a text's sentences
        self._unused: set[str] = set() if enabled else {"embed", "rerank"}

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        if texts and "embed" not in self._unused:
            try:
                embedder = await self._services.models.embedder(self._report)
                return await embedder.embed(texts) if embedder else None
            except SiftdeskError as error:
                self._unused.add("embed")
                await self._report.problem(say("Embedding model"), error)
        return None

    async def similarity(self, questions: Sequence[str], texts: Sequence[str]) -> Table:
        """A row for each text and a column for each question; NaN with no embedding model."""
        pieces = await asyncio.to_thread(lambda: [_pieces(text, questions[0]) for text in texts])
        vectors = await self.embed([*questions, *chain(*pieces)] if texts else [])
        if vectors is None:
            return np.full((len(texts), len(questions)), np.nan)
        asked, starts = len(questions), np.cumsum([0, *map(len, pieces[:-1])])
        # Not `@`: BLAS would leave threads spinning on the cores that the models need.
        cosines = np.einsum("td,qd->tq", vectors[asked:], vectors[:asked])
        for text, own, start in zip(texts, pieces, starts, strict=True):
            if len(own) > 1:
                best = cosines[start : start + len(own)].argmax(axis=0)
                for question, piece in zip(questions, best, strict=True):
                    self._closest[question, text] = own[piece]
        return np.asarray(np.maximum.reduceat(cosines, starts).clip(0, 1), dtype=float)

    async def rerank(self, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        """The relevance of each (question, text). No pair is scored twice."""
        if pairs and "rerank" not in self._unused:
            try:
                await self._rerank_new(pairs)
            except SiftdeskError as error:
                self._unused.add("rerank")
                await self._report.problem(say("Reranker"), error)
        known = {} if "rerank" in self._unused else self._relevance
        return [known.get(pair) for pair in pairs]

    async def _rerank_new(self, pairs: Sequence[tuple[str, str]]) -> None:
        if not (reranker := await self._services.models.reranker(self._report)):
            return
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._relevance]

        async def rerank(question: str) -> None:
            texts = [text for asked, text in new if asked == question]
            keyed = [(text, self._closest.get((question, text), "")) for text in texts]
            parts = await asyncio.to_thread(lambda: [weighted_windows(question, *k) for k in keyed])
            scores = iter((await reranker.score(question, [*chain(*parts)])).tolist())
            for text, shares in zip(texts, parts, strict=True):
                self._relevance[question, text] = sum(s * next(scores) for s in shares.values())

        await gather_all(map(rerank, dict.fromkeys(question for question, _ in new)))


def _pieces(text: str, question: str) -> list[str]:
    """Keywords find the sentence that matters. Across languages, similarity has to."""
    is_foreign = is_chinese(text[:LANGUAGE_SAMPLE]) != is_chinese(question)
    return (is_foreign and sentences_of(text[:MOST_CHARACTERS])[:MOST_SENTENCES]) or [text]
