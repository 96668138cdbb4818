"""Scores a run's passages: against the request, or by centrality when it names no subject."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Protocol

import numpy as np

from core.progress import Reporter
from core.ranking.answerability import Question
from core.ranking.fusion import Table, as_scores
from core.ranking.keywords import keyword_scores
from core.ranking.ranker import Prescores, Ranker
from core.ranking.request import names_a_subject
from core.services import Services
from core.settings import Settings
from core.study.index import KeywordIndex
from core.study.passages import Passage
from core.study.study import study_of
from core.summary.result import QuestionScores
from core.text.tokens import is_chinese, term_set
from core.types import Scores

FIRST_LOOK = 3  # passages of each document that are reranked as it arrives
SHORT_DOCUMENT, LONG_DOCUMENT = 24, 300  # passages
SHARE_OF_BEST = 0.4


class Scorer(Protocol):
    async def first_look(self, passages: Sequence[Passage]) -> dict[Passage, Scores]:
        """A few good passages of one document, as soon as possible."""
        ...

    async def study(self, passages: Sequence[Passage]) -> None:
        """The slower work on one document, which `shortlist` builds on."""
        ...

    async def needs_first_look(self, passages: Sequence[Passage]) -> bool:
        """Whether `prescore` must wait for this document's first look."""
        ...

    async def prescore(self, passages: Sequence[Passage]) -> Table:
        """A cheap, non-negative estimate of each passage's worth."""
        ...

    async def shortlist(
        self, passages: Sequence[Passage], among: Sequence[Passage]
    ) -> dict[Passage, Scores]:
        """The best passages, with all their signals."""
        ...

    async def quotes(self, quotes: Sequence[Passage], among: Sequence[Passage]) -> list[Scores]:
        """All signals of spans that were chosen some other way."""
        ...


def scorer_for(ranker: Ranker, services: Services, report: Reporter) -> Scorer:
    if names_a_subject(ranker.questions[0]):
        return Relevance(ranker, services)
    return Centrality(ranker, services, report)


def starting_threshold(best: float, settings: Settings) -> float:
    """Where a run's minimum score starts: the setting, or higher when chance would pass that.

    Scores under the off-topic score are worth showing only beside a modest best one, which says
    that the sources are on the subject but answer in pieces.
    """
    chance = settings.summary.off_topic_score
    useful = chance if best < chance else min(chance, round(SHARE_OF_BEST * float(best), 2))
    return max(settings.scoring.thresholds.final_score, useful)


def _texts(passages: Sequence[Passage]) -> list[str]:
    return [passage.text for passage in passages]


class Relevance:
    def __init__(self, ranker: Ranker, services: Services) -> None:
        self._ranker, self._services = ranker, services
        self._similarity: dict[Passage, Table] = {}
        self._examined: set[Passage] = set()

    async def first_look(self, passages: Sequence[Passage]) -> dict[Passage, Scores]:
        cheap = await self._by_keywords(passages)
        rows = cheap.best(FIRST_LOOK)
        if not self._has_keywords(cheap):
            await self.study(passages)
            rows = (await self._prescores(passages)).best(FIRST_LOOK)
        best = [passages[row] for row in rows]
        self._examined.update(best)
        return dict(zip(best, await self.quotes(best, passages), strict=True))

    async def study(self, passages: Sequence[Passage]) -> None:
        """Where keywords work, embeddings are spared for code and for much of a long text."""
        if passages[0] in self._similarity:
            return
        texts, rows = _texts(passages), list(range(len(passages)))
        cheap = await self._by_keywords(passages)
        if self._has_keywords(cheap):
            sample = rows[:: 1 + (len(rows) > SHORT_DOCUMENT) + (len(rows) > LONG_DOCUMENT)]
            best = cheap.best(min(1 + len(rows) // 3, LONG_DOCUMENT))
            rows = sorted({*best, *(row for row in sample if not passages[row].is_code)})
        similarity = (await self._ranker.prescore(texts, cheap.keyword, rows)).similarity
        self._similarity.update(zip(passages, similarity, strict=True))

    async def needs_first_look(self, passages: Sequence[Passage]) -> bool:
        return not self._has_keywords(await self._by_keywords(passages))

    async def prescore(self, passages: Sequence[Passage]) -> Table:
        """Similarity is known only for documents in which keywords had nothing to say."""
        cheap = await self._prescores(passages)
        return np.asarray(
            3 * cheap.keyword.max(axis=1) + np.nan_to_num(cheap.similarity).max(axis=1)
        )

    async def shortlist(
        self, passages: Sequence[Passage], among: Sequence[Passage]
    ) -> dict[Passage, Scores]:
        rows = (await self._prescores(passages)).best(self._services.settings.rerank.shortlist)
        seen = (passage for passage in passages if passage in self._examined)
        best = list(dict.fromkeys(chain((passages[row] for row in rows), seen)))
        return dict(zip(best, await self.quotes(best, among), strict=True))

    async def quotes(self, quotes: Sequence[Passage], among: Sequence[Passage]) -> list[Scores]:
        texts, corpus = _texts(quotes), list(self._indexes(among).values())
        keyword = keyword_scores(self._ranker.questions, texts, corpus)
        cheap = await self._ranker.prescore(texts, keyword)
        scores = await self._ranker.examine(cheap, range(len(quotes)))
        if len(parts := self._ranker.parts) < 2:
            return scores
        nearest = cheap.total[:, 1:].argmax(axis=1)
        return [
            QuestionScores(**dict(s), question=parts[n])
            for s, n in zip(scores, nearest, strict=True)
        ]

    async def _prescores(self, passages: Sequence[Passage]) -> Prescores:
        cheap = await self._by_keywords(passages)
        for row, passage in enumerate(passages):
            cheap.similarity[row] = self._similarity.get(passage, np.nan)
        return cheap

    async def _by_keywords(self, passages: Sequence[Passage]) -> Prescores:
        indexes = await asyncio.to_thread(self._indexes, passages)
        questions, corpus = self._ranker.questions, list(indexes.values())
        tables = {id_: keyword_scores(questions, own, corpus) for id_, own in indexes.items()}
        keyword = np.array([tables[p.document.id][p.row] for p in passages])
        return await self._ranker.prescore(
            _texts(passages), keyword.reshape(-1, len(questions)), ()
        )

    def _indexes(self, passages: Sequence[Passage]) -> dict[str, KeywordIndex]:
        documents = {passage.document.id: passage.document for passage in passages}
        settings = self._services.settings
        return {id_: study_of(own).passages(settings).index for id_, own in documents.items()}

    def _has_keywords(self, cheap: Prescores) -> bool:
        """Whether keywords have something to say: some match, and the language is the same."""
        sample = " ".join(cheap.texts[:: 1 + len(cheap.texts) // 10])
        same_language = is_chinese(sample) == is_chinese(self._ranker.questions[0])
        return same_language and bool(cheap.keyword.any())


class Centrality:
    """For "summarize this": how typical of its document a passage is (Radev et al., 2004)."""

    MOST_PASSAGES = 120  # of one document, evenly spread
    MAIN_TERMS = 30

    def __init__(self, ranker: Ranker, services: Services, report: Reporter) -> None:
        self._ranker, self._services, self._report = ranker, services, report
        self._scores: dict[Passage, Scores] = {}

    async def first_look(self, passages: Sequence[Passage]) -> dict[Passage, Scores]:
        sample = self._sample(passages)
        self._scores.update(zip(sample, await self.quotes(sample, passages), strict=True))
        return self._best(sample, FIRST_LOOK)

    async def study(self, passages: Sequence[Passage]) -> None:
        """The first look has done it all."""

    async def needs_first_look(self, passages: Sequence[Passage]) -> bool:
        return True

    async def prescore(self, passages: Sequence[Passage]) -> Table:
        return np.array([self._scores.get(passage, Scores()).final_score for passage in passages])

    async def shortlist(
        self, passages: Sequence[Passage], among: Sequence[Passage]
    ) -> dict[Passage, Scores]:
        leaders = {p.document.id: p for p in reversed(self._best(passages, len(passages)))}
        best = self._best(passages, self._services.settings.rerank.shortlist)
        return best | {passage: self._scores[passage] for passage in leaders.values()}

    async def quotes(self, quotes: Sequence[Passage], among: Sequence[Passage]) -> list[Scores]:
        rows: dict[Passage, list[float | None]] = {}
        for document_id in dict.fromkeys(quote.document.id for quote in quotes):
            own = [quote for quote in quotes if quote.document.id == document_id]
            whole = self._sample([p for p in among if p.document.id == document_id] or own)
            vectors = await self._ranker.embed(_texts([*own, *whole]))
            similarity = np.full(len(own), np.nan)
            if vectors is not None:
                centre = vectors[len(own) :].sum(axis=0)
                similarity = (vectors[: len(own)] @ centre / np.linalg.norm(centre)).clip(0, 1)
            cheap = await asyncio.to_thread(self._cheap_signals, own, whole)
            for quote, near, (keyword, lead) in zip(own, similarity, cheap, strict=True):
                rows[quote] = [keyword, near, None, lead]
        return as_scores([rows[quote] for quote in quotes], self._report.ledger.controls.weights)

    def _cheap_signals(
        self, quotes: Sequence[Passage], whole: Sequence[Passage]
    ) -> list[tuple[float, float]]:
        """The share of the document's main terms, and whole sentences near its start."""
        spread = Counter(term for p in whole for term in term_set(p.text) if len(term) > 1)
        main = {term for term, _ in spread.most_common(self.MAIN_TERMS)}
        most = max(1, *(len(main & term_set(p.text)) for p in whole))
        anything = Question("")
        return [
            (
                min(1, len(main & term_set(quote.text)) / most),
                anything.answerability(quote.text, 0.5 + 0.5 / (1 + quote.chunk.start / 1000)),
            )
            for quote in quotes
        ]

    def _sample(self, passages: Sequence[Passage]) -> Sequence[Passage]:
        return passages[:: 1 + len(passages) // self.MOST_PASSAGES]

    def _best(self, passages: Sequence[Passage], count: int) -> dict[Passage, Scores]:
        scored = [(p, self._scores[p]) for p in passages if p in self._scores]
        return dict(sorted(scored, key=lambda pair: -pair[1].final_score)[:count])
