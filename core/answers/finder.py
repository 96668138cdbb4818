"""Finds the passages that bear on one question: keywords for all, the models for a short list."""

import asyncio
from collections.abc import Sequence
from itertools import islice

import numpy as np

from core.answers.boilerplate import is_boilerplate
from core.answers.kinds import gives_reason, holds, required_kind
from core.answers.query import SHORT_DOCUMENT, Query
from core.answers.statements import statements
from core.answers.topics import topic_vocabulary
from core.progress import Reporter
from core.ranking.answerability import Question
from core.ranking.encoders import Encoders
from core.ranking.fusion import Table, as_scores
from core.ranking.ranker import prescore, topicality
from core.settings import Settings
from core.study.index import KeywordIndex
from core.study.passages import Passage, Passages
from core.study.study import study_of
from core.types import Scores

SURE_KEYWORDS = 0.35  # the best passage's score, from which keywords choose alone
MOST_HEADINGS = 400
KEYWORDS_SUFFICE = 0.3  # across languages, through the vocabulary
SURELY_ON_SUBJECT = 0.5  # similarity
OPENING_CHARACTERS = 500  # by this offset, half of the opening's gain is gone
BOILERPLATE_SHARE = 0.3  # what is left of its keyword score and answerability
EXPLANATION_SHARE = 0.4  # of the keyword score, for saying why the measure asked about moved
MOST_EXPLANATIONS = 4
_WORTH_SCREENING = 0.4  # of the best keyword score
_SCREENED = 60  # of a document's best passages are screened for boilerplate


class Finder:
    def __init__(
        self, question: str, encoders: Encoders, settings: Settings, report: Reporter
    ) -> None:
        self.question, self.encoders = question, encoders
        self._settings, self._report = settings, report
        self._queries: dict[str, Query] = {}
        self._similarity: dict[Passage, float] = {}

    def query(self, passages: Passages) -> Query:
        if (id_ := passages.document.id) not in self._queries:
            words = topic_vocabulary(self._settings.search.synonyms)
            study = study_of(passages.document)
            self._queries[id_] = Query(self.question, study, passages, words)
        return self._queries[id_]

    async def prescores(self, documents: Sequence[Passages]) -> tuple[Table, Table]:
        """Keywords and similarity of all passages. Only where keywords fail are any embedded."""
        keywords = await asyncio.to_thread(self._keywords, documents)
        for passages, keyword in zip(documents, keywords, strict=True):
            rows = await self._beyond_keywords(passages, keyword)
            await self._embed([passages[row] for row in rows], [passages])
        everything = [passage for passages in documents for passage in passages]
        return np.concatenate([[], *keywords]), self._known_similarity(everything)

    async def best(
        self,
        documents: Sequence[Passages],
        count: int,
        *,
        pool: int = 0,
        also: Sequence[Passage] = (),
    ) -> dict[Passage, Scores]:
        """The `count` likeliest passages and those in `also`, with all their signals.

        Unless keywords are sure, the `pool` best by keywords are embedded to choose from.
        """
        keyword, _ = await self.prescores(documents)
        everything = [passage for passages in documents for passage in passages]
        if keyword.max(initial=0) < SURE_KEYWORDS or len(everything) <= pool:
            await self._embed([everything[row] for row in _best_rows(keyword, pool)], documents)
        rows = _best_rows(prescore(keyword, self._known_similarity(everything)), count)
        chosen = list(dict.fromkeys([*(everything[row] for row in rows), *also]))
        keyword_of = dict(zip(everything, keyword.tolist(), strict=True))
        scores = await self._signals(chosen, [keyword_of[one] for one in chosen], documents)
        return dict(zip(chosen, scores, strict=True))

    async def score(self, spans: Sequence[Passage], documents: Sequence[Passages]) -> list[Scores]:
        """All signals of spans of these documents that were chosen some other way."""

        def keywords() -> list[float]:
            queries, corpus = self._queries_of(documents), _corpus(documents)
            return [queries[one.document.id].text_scores([one.text], corpus)[0] for one in spans]

        return await self._signals(spans, await asyncio.to_thread(keywords), documents)

    async def _signals(
        self, spans: Sequence[Passage], keywords: Sequence[float], documents: Sequence[Passages]
    ) -> list[Scores]:
        queries = self._queries_of(documents)
        await self._embed(spans, documents)
        pairs = [(queries[one.document.id].text, one.text) for one in spans]
        relevances = await self.encoders.rerank(pairs)

        def signals(row: int) -> list[float | None]:
            (asked, text), similarity = pairs[row], self._similarity[spans[row]]
            answers = Question(asked).answerability(text, topicality(relevances[row], similarity))
            if len(queries[spans[row].document.id].passages) <= SHORT_DOCUMENT:
                answers += (1 - answers) * _opening_gain(spans[row], similarity)
            if spans[row].row_labels:  # the models make little of cells, so labels count instead
                answers = max(answers, keywords[row])
            if is_boilerplate(spans[row], self.question):
                answers *= BOILERPLATE_SHARE
            return [keywords[row], similarity, relevances[row], answers]

        weights, rows = self._report.ledger.controls.weights, range(len(spans))
        return await asyncio.to_thread(lambda: as_scores([signals(row) for row in rows], weights))

    def _queries_of(self, documents: Sequence[Passages]) -> dict[str, Query]:
        return {passages.document.id: self.query(passages) for passages in documents}

    def _keywords(self, documents: Sequence[Passages]) -> list[Table]:
        corpus, keywords = _corpus(documents), []
        for passages in documents:
            keywords.append(keyword := self.query(passages).passage_scores(corpus))
            for row in _best_rows(keyword, _SCREENED):
                if keyword[row] and is_boilerplate(passages[row], self.question):
                    keyword[row] *= BOILERPLATE_SHARE
            if rows := _explaining_rows(keyword, self.query(passages)):
                keyword *= 1 - EXPLANATION_SHARE
                keyword[rows] += EXPLANATION_SHARE
        return keywords

    async def _beyond_keywords(self, passages: Passages, keyword: Table) -> list[int]:
        """The rows to embed in a document of another language, or with none of the words."""
        query, is_short = self.query(passages), len(passages) <= SHORT_DOCUMENT
        vocabulary_helps = not is_short and keyword.max() >= KEYWORDS_SUFFICE
        if vocabulary_helps if query.is_foreign else keyword.any():
            return []
        if is_short:
            return list(range(len(passages)))
        by_heading = prescore(keyword, await self._heading_similarity(passages, query))
        return _best_rows(by_heading, SHORT_DOCUMENT // 2)

    async def _heading_similarity(self, passages: Passages, query: Query) -> Table:
        """For a long text in which keywords fail. With no headings, the passages are sampled."""
        headings = list(dict.fromkeys(p.chunk.heading for p in passages if p.chunk.heading))
        headings = headings[:: 1 + len(headings) // MOST_HEADINGS]
        similarity = await self.encoders.similarity([query.text], headings)
        near = dict(zip(headings, similarity[:, 0], strict=True))
        is_sampled = np.arange(len(passages)) % (1 + 2 * len(passages) // SHORT_DOCUMENT) == 0
        return np.asarray([near.get(p.chunk.heading, 0) for p in passages] + is_sampled / 100)

    async def _embed(self, spans: Sequence[Passage], documents: Sequence[Passages]) -> None:
        queries, new = self._queries_of(documents), [s for s in spans if s not in self._similarity]
        for asked in dict.fromkeys(queries[one.document.id].text for one in new):
            own = [one for one in new if queries[one.document.id].text == asked]
            similarity = await self.encoders.similarity([asked], [one.text for one in own])
            self._similarity.update(zip(own, similarity[:, 0].tolist(), strict=True))

    def _known_similarity(self, passages: Sequence[Passage]) -> Table:
        return np.array([self._similarity.get(passage, np.nan) for passage in passages])


def _explaining_rows(keyword: Table, query: Query) -> list[int]:
    """The first passages to say why a measure moved: a report gives the whole before its parts."""
    if required_kind(query) != "reason":
        return []

    def explains(passage: Passage) -> bool:
        said = statements(passage.document.text, passage.chunk.start, passage.chunk.end)
        return any(holds("reason", one, query) for one in said)

    rows = np.flatnonzero(keyword >= keyword.max() * _WORTH_SCREENING).tolist()
    likely = (row for row in rows if gives_reason(query.passages[row].text))
    return list(islice((row for row in likely if explains(query.passages[row])), MOST_EXPLANATIONS))


def _opening_gain(passage: Passage, similarity: float) -> float:
    """A short text on the subject tends to open with the gist of its answer."""
    on_subject = min(1, float(np.nan_to_num(similarity)) / SURELY_ON_SUBJECT) ** 2
    return on_subject / (1 + passage.chunk.start / OPENING_CHARACTERS)


def _corpus(documents: Sequence[Passages]) -> list[KeywordIndex]:
    return [passages.index for passages in documents]


def _best_rows(scores: Table, count: int) -> list[int]:
    rows: list[int] = np.argsort(-scores, kind="stable")[:count].tolist()
    return rows
