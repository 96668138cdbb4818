"""Computes the four signals of texts against a request: cheap ones for all, the reranker last."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from core.concurrency import gather_all
from core.errors import SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.ranking.answerability import Question
from core.ranking.fusion import Table, as_scores
from core.ranking.keywords import keyword_scores
from core.ranking.request import in_context, split_questions
from core.ranking.windows import sentences_of, weighted_windows
from core.services import Services
from core.text.tokens import is_chinese
from core.types import Scores

KEYWORD_LEAD = 1.5  # of keywords over similarity, in choosing the short list
MOST_PIECES = 40  # sentences of one text that are embedded


@dataclass(frozen=True)
class Prescores:
    """The cheap signals: a row for each text and a column for each of the ranker's questions."""

    texts: Sequence[str]
    keyword: Table
    similarity: Table  # NaN where a text was not embedded

    @property
    def total(self) -> Table:
        return KEYWORD_LEAD * self.keyword + np.nan_to_num(self.similarity)

    def best(self, count: int) -> list[int]:
        """The most promising texts, with the questions taking turns."""
        turns = np.argsort(-self.total, axis=0, kind="stable")[:count].ravel()
        return list(dict.fromkeys(turns.tolist()))[:count]


class Ranker:
    """One request's ranking. A model that fails is reported once and its signal goes missing."""

    def __init__(
        self, request: str, services: Services, report: Reporter, *, use_models: bool = True
    ) -> None:
        self.parts = list(dict.fromkeys(split_questions(request)))
        self.questions = [request, *(in_context(part, request) for part in self.parts)]
        self._services, self._report = services, report
        self._is_chinese = is_chinese(request)
        self._relevance: dict[tuple[str, str], float] = {}
        self._closest: dict[tuple[str, str], str] = {}  # by meaning, of a text's sentences
        self._unused: set[str] = set() if use_models else {"embed", "rerank"}

    async def score(self, texts: Sequence[str]) -> list[Scores]:
        """Scores in the order of `texts`, fused with the run's weights."""
        cheap = await self.prescore(texts)
        shortlist = cheap.best(self._services.settings.rerank.shortlist)
        return await self.examine(cheap, shortlist, range(len(texts)))

    async def prescore(
        self,
        texts: Sequence[str],
        keyword: Table | None = None,
        embedded: Collection[int] | None = None,
    ) -> Prescores:
        """Keywords for all texts, unless given, and similarity for the `embedded` ones or all."""
        if keyword is None:
            keyword = await asyncio.to_thread(keyword_scores, self.questions, texts)
        similarity = np.full_like(keyword, np.nan)
        rows = list(range(len(texts)) if embedded is None else embedded)
        pieces = await asyncio.to_thread(lambda: [self._pieces(texts[row]) for row in rows])
        vectors = await self.embed([*self.questions, *chain(*pieces)] if rows else [])
        if vectors is not None:
            asked, starts = len(self.questions), np.cumsum([0, *map(len, pieces[:-1])])
            # Not `@`: BLAS would leave threads spinning on the cores that the models need.
            cosines = np.einsum("td,qd->tq", vectors[asked:], vectors[:asked])
            similarity[rows] = np.maximum.reduceat(cosines, starts).clip(0, 1)
            for row, own, start in zip(rows, pieces, starts, strict=True):
                if len(own) > 1:
                    best = cosines[start : start + len(own)].argmax(axis=0)
                    for question, piece in zip(self.questions, best, strict=True):
                        self._closest[question, texts[row]] = own[piece]
        return Prescores(texts, keyword, similarity)

    async def examine(
        self, cheap: Prescores, shortlist: Sequence[int], rows: Sequence[int] | None = None
    ) -> list[Scores]:
        """Rerank the short list, and give all signals for `rows`, by default that list."""
        rows = shortlist if rows is None else rows
        nearest = cheap.total.argmax(axis=1).tolist()
        pairs = [(self.questions[nearest[row]], cheap.texts[row]) for row in shortlist]
        relevance = dict(zip(shortlist, await self.rerank(pairs), strict=True))
        questions = [Question(question) for question in self.questions]

        def signals(row: int) -> list[float | None]:
            similarity, answerability = cheap.similarity[row].max(), None
            if row in relevance:
                topical = relevance[row] or (None if np.isnan(similarity) else similarity)
                answerability = questions[nearest[row]].answerability(cheap.texts[row], topical)
            return [cheap.keyword[row].max(), similarity, relevance.get(row), answerability]

        weights = self._report.ledger.controls.weights
        return await asyncio.to_thread(lambda: as_scores([signals(row) for row in rows], weights))

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        if texts and "embed" not in self._unused:
            try:
                embedder = await self._services.models.embedder(self._report)
                return await embedder.embed(texts) if embedder else None
            except SiftdeskError as error:
                self._unused.add("embed")
                await self._report.problem(say("Embedding model"), error)
        return None

    async def rerank(self, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        """The relevance of each (question, text). No pair is read twice."""
        if pairs and "rerank" not in self._unused:
            try:
                await self._score_new(pairs)
            except SiftdeskError as error:
                self._unused.add("rerank")
                await self._report.problem(say("Reranker"), error)
        known = {} if "rerank" in self._unused else self._relevance
        return [known.get(pair) for pair in pairs]

    def _pieces(self, text: str) -> list[str]:
        """Keywords find the sentence that matters. Across languages, similarity has to."""
        is_foreign = is_chinese(text[:200]) != self._is_chinese
        return (is_foreign and sentences_of(text[:20_000])[:MOST_PIECES]) or [text]

    async def _score_new(self, pairs: Sequence[tuple[str, str]]) -> None:
        if not (reranker := await self._services.models.reranker(self._report)):
            return
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._relevance]

        async def read(question: str) -> None:
            texts = [text for asked, text in new if asked == question]
            parts = await asyncio.to_thread(
                lambda: [
                    weighted_windows(question, t, self._closest.get((question, t), ""))
                    for t in texts
                ]
            )
            scores = iter((await reranker.score(question, [*chain(*parts)])).tolist())
            for text, shares in zip(texts, parts, strict=True):
                self._relevance[question, text] = sum(s * next(scores) for s in shares.values())

        await gather_all(map(read, dict.fromkeys(question for question, _ in new)))
