"""Computes the four signals of texts against a request: cheap ones for all, the reranker last."""

import asyncio
from collections.abc import Sequence

import numpy as np

from core.progress import Reporter
from core.ranking.answerability import Question
from core.ranking.encoders import Encoders
from core.ranking.fusion import Table, as_scores
from core.ranking.keywords import keyword_scores
from core.ranking.request import in_context, split_questions
from core.services import Services
from core.types import Scores

KEYWORD_LEAD = 1.5  # of keywords over similarity, in choosing the short list


class Ranker:
    """Ranks loose texts, such as hits. Each is held to the request's question that suits it."""

    def __init__(self, request: str, services: Services, report: Reporter) -> None:
        parts = dict.fromkeys(split_questions(request))
        self._questions = [request, *(in_context(part, request) for part in parts)]
        self._encoders = Encoders(services, report)
        self._shortlist_size, self._report = services.settings.rerank.shortlist, report

    async def score(self, texts: Sequence[str]) -> list[Scores]:
        """Scores in the order of `texts`, fused with the run's weights."""
        keyword = await asyncio.to_thread(keyword_scores, self._questions, texts)
        similarity = await self._encoders.similarity(self._questions, texts)
        prescores = prescore(keyword, similarity)
        turns = np.argsort(-prescores, axis=0, kind="stable")[: self._shortlist_size].ravel()
        shortlist = list(dict.fromkeys(turns.tolist()))[: self._shortlist_size]
        asked = [self._questions[column] for column in prescores.argmax(axis=1)]
        pairs = [(asked[row], texts[row]) for row in shortlist]
        relevance = dict(zip(shortlist, await self._encoders.rerank(pairs), strict=True))
        questions = {question: Question(question) for question in self._questions}

        def signals(row: int) -> list[float | None]:
            nearness, answerability = similarity[row].max(), None
            if row in relevance:
                topical = topicality(relevance[row], nearness)
                answerability = questions[asked[row]].answerability(texts[row], topical)
            return [keyword[row].max(), nearness, relevance.get(row), answerability]

        weights, rows = self._report.ledger.controls.weights, range(len(texts))
        return await asyncio.to_thread(lambda: as_scores([signals(row) for row in rows], weights))


def prescore(keyword: Table, similarity: Table) -> Table:
    """The cheap estimate of relevance that chooses the reranker's short list."""
    return KEYWORD_LEAD * keyword + np.nan_to_num(similarity)


def topicality(relevance: float | None, similarity: float) -> float | None:
    """The best opinion that a model gave on whether a text is on the subject."""
    return relevance or (None if np.isnan(similarity) else similarity)
