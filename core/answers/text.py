"""Answers in the source's own words: the sentences, the list or the row that says it."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.answers.boilerplate import is_boilerplate
from core.answers.finder import Finder
from core.answers.gists import under_heading
from core.answers.kinds import Kind, candidates, holds, required_kind, wanted_kind
from core.answers.query import Query, is_report
from core.answers.statements import (
    MOST_SENTENCES,
    Statement,
    first_columns,
    joined_statements,
    points_away,
    row_in_words,
)
from core.answers.wording import wants_reason
from core.ranking.answerability import Question
from core.ranking.request import is_question, split_instructions
from core.study.passages import Passage, Passages, quote_of
from core.text.sentences import one_line, split_sentences
from core.text.tokens import fold
from core.types import Answer, Scores

PASSAGES_READ = 6
RERANKED, RERANKED_ACROSS_LANGUAGES = 8, 14  # statements
MOST_ANSWERS = 3
_LIST_REACH = 3  # passages that a list may run on into

# Confidence is a weighted mean. The models' part: the reranker on the statement and on its passage,
# and the passage's similarity. The words' part: the share of the question that each holds.
_MODEL_WEIGHTS, _COVERAGE_WEIGHTS = (0.3, 0.2, 0.15), (0.15, 0.2)
_MODELS_ALONE = 0.85  # across languages, where no missing word can hold them back
_LONG_DOCUMENT = 0.9  # in which some sentence or other fits by chance
LEAST_CONFIDENCE = 0.4
LEAST_FOR_TOPIC = 0.3  # a topic, or a yes or no, is met by what is said on its subject
LEAST_FOR_FIGURE = 0.55  # where the document's figures, read as such, did not answer
# What each doubt leaves.
_NO_FIGURE, _NO_NAME, _NO_REASON, _OTHER_KIND, _POINTER = 0.5, 0.6, 0.6, 0.75, 0.7
_NAME_REACH = 800  # characters before a sentence of a report, in which its subject is named
_HEARD = 0.35  # under this, the reranker sees only the question's words, and they count for less
_ROW_COVERS = 0.6  # of the question; a row has no wording by which the models could judge it
_NAMES_TABLE = 0.8  # of the question, in the heading of a table or of its first column
_RIGHT_FORM = 0.08  # added in choosing, for a reason where "why" is asked, or a list for "which"
_FORM_LEAD = 4  # times as much in choosing what the reranker reads
_EXPLAINS = 0.2  # of the doubt is lifted by a reason for the very measure asked about
_OPENS = 0.4  # and so much by opening a section on just what is asked
# A long text that never has a good part of the question's words is unlikely to answer it.
_WITHIN_REACH, _OUT_OF_REACH = 0.7, 0.75
_WORTH_ADDING = 0.9  # of the answer's confidence, for the sentence after it

_WANTS_LIST = re.compile(r"\b(?:which|wh(?:at|o) (?:are|were)|what is in|list)\b|哪些|哪几|列出")
_YES_OR_NO = re.compile(
    r"^(?:is|are|was|were|do|does|did|has|have|can|could|should|will)\b|是否|吗"
)
_WANTS_EXTREME = re.compile(
    r"\b(?:(?:high|low|larg|small|bigg|few|fast|slow|great)est|most|least|best|worst)\b|最|第一大"
)
_WANTS_ACCOUNT = re.compile(r"\bhow (?!many|much|long|old|big|far)|如何|怎么|怎样")


class Candidate(NamedTuple):
    passage: Passage
    statement: Statement
    confidence: float = 0.0
    relevance: float | None = None  # the reranker's, of the statement alone

    @property
    def text(self) -> str:
        """What is judged. The sentence that opens a section leaves its subject to the heading."""
        chunk, body, said = self.passage.chunk, self.passage.body, self.statement
        opens = body and chunk.sentences[0].kind == "heading" and body[0].start == said.start
        is_table = said.kind == "list" and body and body[-1].kind == "row"
        return f"{chunk.heading}: {said.text}" if opens or is_table else said.text

    def holds(self, kind: Kind, query: Query) -> bool:
        wordings = {self.statement.text, self.statement.text if kind == "group" else self.text}
        return any(holds(kind, self.statement._replace(text=one), query) for one in wordings)

    def answer(self, question: str) -> Answer:
        document, said = self.passage.document, self.statement
        quotes = [quote_of(document, said.start, said.end)]
        return Answer(
            question=question,
            found=True,
            text=said.text,
            document_id=document.id,
            quotes=quotes,
            items=[*said.items],
        )


class TextAnswers:
    """`wants_figure` says that a figure is asked for, and that the tables do not give it."""

    def __init__(
        self, finder: Finder, documents: Sequence[Passages], longest: int, wants_figure: bool
    ) -> None:
        self._finder, self._longest, self._wants_figure = finder, longest, wants_figure
        self._documents = {passages.document.id: passages for passages in documents}
        asked = fold(split_instructions(finder.question)[0])
        self._asked, is_open = asked, is_question(asked) and not _YES_OR_NO.search(asked)
        self._wants_account = wants_reason(asked) or bool(_WANTS_ACCOUNT.search(asked))
        self._wants_list = bool(_WANTS_LIST.search(asked))
        is_long = any(map(is_report, documents))
        least = LEAST_CONFIDENCE if is_open or (is_long and is_question(asked)) else LEAST_FOR_TOPIC
        self.least_confidence = LEAST_FOR_FIGURE if wants_figure else least

    async def best(self, scored: Mapping[Passage, Scores]) -> list[Candidate]:
        """The answers in these passages, best first, or none if they do not say."""
        options = await asyncio.to_thread(self._options, scored)
        rated = await self.rate(options, scored)
        chosen: list[Candidate] = []
        rated.sort(key=lambda one: -one.confidence - self._form(one))
        if all(self._wants_whole(self._query(one.passage)) for one in rated):
            rated.sort(key=lambda one: one.statement.start)
        for one in rated:
            is_new = not any(_overlap(one, earlier) for earlier in chosen)
            if is_new and one.confidence >= self.least_confidence and len(chosen) < MOST_ANSWERS:
                chosen.append(self._completed(one, rated))
        return chosen

    def likeliest(
        self, options: Sequence[Candidate], scored: Mapping[Passage, Scores], count: int
    ) -> list[Candidate]:
        def prescore(one: Candidate) -> float:
            coverage = self._query(one.passage).coverage(one.text)
            return (
                coverage / 2
                + scored[one.passage].final_score
                + _FORM_LEAD * self._form(one)
                + self._opens(one)
            )

        return sorted(options, key=prescore, reverse=True)[:count]

    async def rate(
        self, options: Sequence[Candidate], scored: Mapping[Passage, Scores]
    ) -> list[Candidate]:
        pairs = [(self._query(one.passage).text, self._as_read(one)) for one in options]
        relevances = await self._finder.encoders.rerank(pairs)
        return [
            one._replace(
                confidence=self._confidence(one, relevance, scored[one.passage]),
                relevance=relevance,
            )
            for one, relevance in zip(options, relevances, strict=True)
        ]

    def is_to_the_point(self, one: Candidate) -> bool:
        """Without the kind of thing asked for, it adds nothing to an answer."""
        query = self._query(one.passage)
        kind = wanted_kind(query.asked)
        is_of_kind = kind is None or kind == "list" or holds(kind, one.statement, query)
        return is_of_kind and not Question(query.text).lacks_figure(one.statement.text)

    def _as_read(self, one: Candidate) -> str:
        """As the finder gives it, so that the reranker reads no sentence of a report twice."""
        is_cut = self._query(one.passage).is_by_keywords
        return under_heading(one.passage, one.statement.text) if is_cut else one.text

    def _options(self, scored: Mapping[Passage, Scores]) -> list[Candidate]:
        ranked = sorted(scored, key=lambda passage: -scored[passage].final_score)
        useful = [one for one in ranked if not is_boilerplate(one, self._finder.question)]
        options: dict[str, Candidate] = {}
        for place, passage in enumerate(useful):
            if place >= PASSAGES_READ and not self._finder.has_opening(passage):
                continue
            for statement in self._statements(passage):
                if self._is_of_kind(one := Candidate(passage, statement)):
                    options.setdefault(statement.text, one)

        is_foreign = not all(self._query(one.passage).words_can_match for one in options.values())
        count = RERANKED_ACROSS_LANGUAGES if is_foreign else RERANKED
        return self.likeliest(list(options.values()), scored, count)

    @staticmethod
    def _wants_whole(query: Query) -> bool:
        """A report explains a measure as a whole first, then each segment's in the same words."""
        return required_kind(query) == "reason" and query.names_only_measure

    def _is_of_kind(self, one: Candidate) -> bool:
        kind = required_kind(query := self._query(one.passage))
        if self._wants_figure and query.names_measure and not query.has_measure(one.text):
            return False  # "deferred revenue" is not revenue
        is_opening = kind == "group" and self._opens(one)
        return not kind or is_opening or one.holds(kind, query)

    def _opens(self, one: Candidate) -> bool:
        return self._finder.opens_section(one.passage, one.statement)

    def _statements(self, passage: Passage) -> list[Statement]:
        chunk = passage.chunk
        start, end = self._documents[passage.document.id].around(passage, _LIST_REACH)
        around = candidates(self._query(passage), start, end, self._longest)
        own = [one for one in around if one.overlaps(chunk.start, chunk.end)]
        found = [one for one in own if one.end - one.start <= self._longest]
        found += self._from_tables(passage, start, end)
        if own and not found:  # one sentence runs on past the cap on a citation
            return [Statement(chunk.start, chunk.end, one_line(passage.slice(chunk)))]
        return found

    def _from_tables(self, passage: Passage, start: int, end: int) -> list[Statement]:
        """A table's first column, where that is what is asked for, or else its likeliest row."""
        chunk, query = passage.chunk, self._query(passage)
        rows = [
            Statement(one.start, one.end, row_in_words(header, passage.slice(one)), "row")
            for one in chunk.sentences
            if (header := passage.header_above(one))
        ]
        # The likeliest row by its words is seldom the right measure, or the highest or lowest.
        if not rows or _WANTS_EXTREME.search(self._asked):
            return []
        is_for_figures, covers = self._wants_figure or query.names_measure, query.coverage
        is_headed = not is_for_figures and covers(passage.context) >= _NAMES_TABLE
        columns = [
            one
            for name, one in first_columns(passage.document.text, start, end, self._longest)
            if (covers(name) or is_headed if self._wants_list else covers(name) >= _NAMES_TABLE)
            and one.overlaps(chunk.start, chunk.end)
        ]
        if columns or is_for_figures or self._wants_account:
            return columns
        row = max(rows, key=lambda one: covers(one.text))
        is_one_of_all = covers(row.text.partition(": ")[0]) >= _NAMES_TABLE and ": " in row.text
        if is_one_of_all or wanted_kind(query.asked) in ("list", "group"):
            return []
        return [row] * (covers(f"{passage.context} {row.text}") >= _ROW_COVERS)

    def _confidence(self, one: Candidate, relevance: float | None, scores: Scores) -> float:
        query, text = self._query(one.passage), one.text
        around = f"{one.passage.text} {text}"
        opinions = relevance, scores.rerank_score, scores.rag_similarity
        parts = [(w, v) for w, v in zip(_MODEL_WEIGHTS, opinions, strict=True) if v is not None]
        words = zip(_COVERAGE_WEIGHTS, map(query.coverage, (text, around)), strict=True)
        confidence = _weighted_mean([*parts, *words])
        if query.is_foreign and parts:  # words then match only through the vocabulary
            confidence = max(confidence, _MODELS_ALONE * _weighted_mean(parts))
        if query.is_of_report:
            confidence *= _LONG_DOCUMENT
        kind = wanted_kind(query.asked)
        is_announced = query.coverage(text) > query.coverage(one.statement.text)  # by its heading
        is_of_kind = not kind or one.holds(kind, query)
        if is_of_kind and required_kind(query) == "reason":
            confidence += (1 - confidence) * _EXPLAINS
        elif relevance is not None and not (is_announced or self._is_read_by_form(one)):
            confidence *= min(1, (1 + relevance / _HEARD) / 2)
        if not is_of_kind:
            confidence *= _NO_REASON if kind == "reason" else _OTHER_KIND
        if self._opens(one):
            confidence += (1 - confidence) * _OPENS
        if query.is_of_report and not query.is_foreign and query.reach < _WITHIN_REACH:
            confidence *= _OUT_OF_REACH
        if points_away(one.statement):
            confidence *= _POINTER
        if Question(query.text).lacks_figure(one.statement.text):
            confidence *= _NO_FIGURE
        # A figure for another place or year is no answer, however alike the sentence reads.
        if (self._wants_figure or query.looks_ahead) and query.lacks_name(around):
            return 0
        said = one.statement
        before = one.passage.document.text[max(0, said.start - _NAME_REACH) : said.end]
        is_elsewhere = query.is_by_keywords and query.is_elsewhere(
            f"{one.passage.context} {before}"
        )
        return confidence * (_NO_NAME if is_elsewhere or query.lacks_name() else 1)

    def _is_read_by_form(self, one: Candidate) -> bool:
        """The reranker makes little of a row, or of a list that is rightly a bare one."""
        return one.statement.kind == "row" or (one.statement.kind == "list" and self._wants_list)

    def _form(self, one: Candidate) -> float:
        query = self._query(one.passage)
        is_reason = wants_reason(self._asked) and holds("reason", one.statement, query)
        is_list = self._wants_list and one.statement.kind == "list"
        # A section's opening seldom names the members of a group.
        is_preamble = self._opens(one) and wanted_kind(query.asked) in ("list", "group")
        # The title's words are true of every sentence, and so favour none.
        titled = query.coverage(f"{one.passage.document.title} {one.text}") - query.coverage(
            one.text
        )
        is_outdated = query.is_of_company and not query.is_of_period(one.text)
        is_outdated = is_outdated and wanted_kind(query.asked) != "date"
        form = _RIGHT_FORM * (bool(is_reason or is_list) - 2 * is_preamble - is_outdated)
        return form + _COVERAGE_WEIGHTS[0] * titled * (not query.is_of_report)

    def _completed(self, best: Candidate, rated: Sequence[Candidate]) -> Candidate:
        """A why or a how may take the next sentences too, if they answer nearly as well."""
        wants_more = self._wants_account or self._wants_list
        is_whole = required_kind(self._query(best.passage)) == "reason"
        if best.statement.kind != "prose" or is_whole or not wants_more:
            return best
        said, document = best.statement, best.passage.document
        for one in sorted(rated, key=lambda one: one.statement.end):
            more = one.statement
            is_next = more.end > said.end and not document.text[said.end : more.start].strip()
            if is_next and more.kind == "prose" and one.passage.document is document:
                longer = joined_statements(document.text, said, more)
                fits = len(split_sentences(longer.text)) <= MOST_SENTENCES
                is_useful = one.confidence >= _WORTH_ADDING * best.confidence
                if fits and is_useful and longer.end - longer.start <= self._longest:
                    said = longer
        return best._replace(statement=said)

    def _query(self, passage: Passage) -> Query:
        return self._finder.query(self._documents[passage.document.id])


def _weighted_mean(parts: Sequence[tuple[float, float]]) -> float:
    return sum(weight * value for weight, value in parts) / sum(weight for weight, _ in parts)


def _overlap(first: Candidate, second: Candidate) -> bool:
    is_same_source = first.passage.document is second.passage.document
    return is_same_source and first.statement.overlaps(second.statement.start, second.statement.end)
