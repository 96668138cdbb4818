"""Finds the passages that bear on one question: keywords for all, the models for a short list."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from core.answers.boilerplate import is_boilerplate
from core.answers.gists import gist
from core.answers.kinds import candidates, gives_reason, holds, wanted_kind
from core.answers.openings import openings
from core.answers.query import SHORT_DOCUMENT, Query, is_report
from core.answers.statements import Statement
from core.answers.topics import topic_vocabulary
from core.answers.wording import with_subject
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
CERTAIN_KEYWORDS, CERTAIN_SHORTLIST = 0.7, 8  # from that score, so many of a report suffice
MOST_HEADINGS = 400
KEYWORDS_SUFFICE = 0.3  # across languages, through the vocabulary
SURELY_ON_SUBJECT = 0.55  # similarity
OPENING_CHARACTERS = 400  # by this offset, half of the opening's gain is gone
BOILERPLATE_SHARE = 0.3  # what is left of its keyword score and answerability
KIND_SHARE = 0.4  # of the keyword score, for holding the reason, date or list that is asked for
MOST_OF_KIND = 4
_COVERS_QUESTION = 0.75
_WORTH_SCREENING = 0.3  # of the best keyword score
_SCREENED = 60  # of a document's best passages are screened for boilerplate


class Finder:
    def __init__(
        self,
        question: str,
        encoders: Encoders,
        settings: Settings,
        report: Reporter,
        request: str = "",
    ) -> None:
        """`request` is the whole of which the question is a part."""
        self.question, self.encoders, self._request = question, encoders, request or question
        self._settings, self._report = settings, report
        self._queries: dict[str, Query] = {}
        self._openings: dict[str, list[tuple[int, Statement]]] = {}
        self._similarity: dict[Passage, float] = {}
        self._keyword_tables: dict[tuple[Passages, ...], list[Table]] = {}

    def with_encoders(self, encoders: Encoders) -> "Finder":
        """One that shares this one's keyword scores."""
        other = Finder(self.question, encoders, self._settings, self._report, self._request)
        other._queries, other._keyword_tables = self._queries, self._keyword_tables
        other._openings = self._openings
        return other

    def query(self, passages: Passages) -> Query:
        if (id_ := passages.document.id) not in self._queries:
            words = topic_vocabulary(self._settings.search.synonyms)
            study = study_of(passages.document)
            asked = with_subject(self.question, self._request, study)
            self._queries[id_] = Query(asked, study, passages, words)
        return self._queries[id_]

    def has_opening(self, passage: Passage) -> bool:
        return any(row == passage.row for row, _ in self._openings.get(passage.document.id, ()))

    def opens_section(self, passage: Passage, statement: Statement) -> bool:
        """Whether it is the first that is said under a heading which names the question."""
        found = self._openings.get(passage.document.id, ())
        return any(statement.start == one.start for _, one in found)

    async def prescores(self, documents: Sequence[Passages]) -> tuple[Table, Table]:
        """Keywords and similarity of all passages. Only where keywords fail are any embedded."""
        if (key := tuple(documents)) not in self._keyword_tables:
            self._keyword_tables[key] = await asyncio.to_thread(self._keywords, documents)
        keywords = self._keyword_tables[key]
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
        is_few = len(everything) <= pool and self._needs_similarity(documents)
        if is_few or keyword.max(initial=0) < SURE_KEYWORDS:
            await self._embed([everything[row] for row in _best_rows(keyword, pool)], documents)
        elif keyword.max() >= CERTAIN_KEYWORDS and not self._needs_similarity(documents):
            count = min(count, CERTAIN_SHORTLIST)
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
        if self._needs_similarity(documents):
            await self._embed(spans, documents)
        own = [queries[one.document.id] for one in spans]
        read = await asyncio.to_thread(self._as_read, spans)
        relevances = await self.encoders.rerank(
            [*zip((one.text for one in own), read, strict=True)]
        )

        def signals(row: int) -> list[float | None]:
            similarity = self._similarity.get(spans[row], np.nan)
            topical = topicality(relevances[row], similarity)
            answers = Question(own[row].text).answerability(spans[row].text, topical)
            if not own[row].is_of_report:
                answers += (1 - answers) * _opening_gain(spans[row], similarity)
            if spans[row].row_labels:  # the models make little of cells, so labels count instead
                answers = max(answers, keywords[row])
            if is_boilerplate(spans[row], self.question):
                answers *= BOILERPLATE_SHARE
            return [keywords[row], similarity, relevances[row], answers]

        weights, rows = self._report.ledger.controls.weights, range(len(spans))
        return await asyncio.to_thread(lambda: as_scores([signals(row) for row in rows], weights))

    def _needs_similarity(self, documents: Sequence[Passages]) -> bool:
        """Unless keywords find the place in all of them."""
        queries = map(self.query, documents)
        return bool(self._similarity) or not all(query.is_by_keywords for query in queries)

    def _as_read(self, spans: Sequence[Passage]) -> list[str]:
        """A long report's passages are many and dense, so the models read one line of each."""
        queries = (self._queries[one.document.id] for one in spans)
        return [
            gist(one, query.coverage) if query.is_by_keywords else one.text
            for one, query in zip(spans, queries, strict=True)
        ]

    def _queries_of(self, documents: Sequence[Passages]) -> dict[str, Query]:
        return {passages.document.id: self.query(passages) for passages in documents}

    def _keywords(self, documents: Sequence[Passages]) -> list[Table]:
        corpus, keywords = _corpus(documents), []
        for passages in documents:
            keywords.append(keyword := self.query(passages).passage_scores(corpus))
            for row in _best_rows(keyword, _SCREENED):
                if keyword[row] and is_boilerplate(passages[row], self.question):
                    keyword[row] *= BOILERPLATE_SHARE
            of_kind = first_of_kind(keyword, self.query(passages)) if is_report(passages) else ()
            self._openings[passages.document.id] = opening = openings(self.query(passages))
            if rows := [row for row, _ in (*islice(of_kind, MOST_OF_KIND), *opening)]:
                keyword *= 1 - KIND_SHARE
                keyword[rows] += KIND_SHARE
        return keywords

    async def _beyond_keywords(self, passages: Passages, keyword: Table) -> list[int]:
        """The rows to embed in a document of another language, or with none of the words."""
        query = self.query(passages)
        vocabulary_helps = query.is_of_report and keyword.max() >= KEYWORDS_SUFFICE
        if vocabulary_helps if query.is_foreign else keyword.any():
            return []
        if not query.is_of_report:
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
            texts = await asyncio.to_thread(self._as_read, own)
            similarity = await self.encoders.similarity([asked], texts)
            self._similarity.update(zip(own, similarity[:, 0].tolist(), strict=True))

    def _known_similarity(self, passages: Sequence[Passage]) -> Table:
        return np.array([self._similarity.get(passage, np.nan) for passage in passages])


def first_of_kind(keyword: Table, query: Query) -> Iterator[tuple[int, Statement]]:
    """The likely passages that hold the kind of thing asked for, each with where it does.

    They come in the document's order, since a report gives the whole before its parts.
    """
    if not (kind := wanted_kind(query.asked)):
        return
    least = 0 if kind == "reason" and query.names_measure else _COVERS_QUESTION * query.reach
    likely = np.flatnonzero(keyword > keyword.max() * _WORTH_SCREENING).tolist()
    if kind == "reason":
        likely = [row for row in likely if gives_reason(query.passages[row].text)]
    for row in sorted(sorted(likely, key=lambda row: -keyword[row])[:_SCREENED]):
        passage = query.passages[row]
        if query.coverage(passage.text) >= least:
            start, end = query.passages.around(passage)
            near = candidates(query, start, end, end - start)
            said = (one for one in near if one.overlaps(passage.chunk.start, passage.chunk.end))
            fitting = (s for s in said if query.coverage(s.text) >= least and holds(kind, s, query))
            if first := next(fitting, None):
                yield row, first


def _opening_gain(passage: Passage, similarity: float) -> float:
    """A short text on the subject tends to open with the gist of its answer."""
    on_subject = min(1, float(np.nan_to_num(similarity)) / SURELY_ON_SUBJECT) ** 2
    return on_subject / (1 + passage.chunk.start / OPENING_CHARACTERS)


def _corpus(documents: Sequence[Passages]) -> list[KeywordIndex]:
    return [passages.index for passages in documents]


def _best_rows(scores: Table, count: int) -> list[int]:
    rows: list[int] = np.argsort(-scores, kind="stable")[:count].tolist()
    return rows
