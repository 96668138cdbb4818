"""Answers one question from all of a run's sources, and scores the passages that do."""

import asyncio
from collections.abc import Mapping, Sequence

import numpy as np

from core.answers.asking import looked_up
from core.answers.finder import Finder
from core.answers.statements import Statement
from core.answers.text import MOST_ANSWERS, Candidate, TextAnswers
from core.ranking.fusion import DECIMALS, as_scores, take_turns
from core.settings import Settings
from core.settings.scoring import Weights
from core.study.passages import Passage, Passages
from core.types import Answer, Scores

NEXT_BEST = 0.85  # of its signals is left to a source's next figure for the same question
BESIDE_ANSWER = 0.5  # of its answerability is left to a passage, once a figure has answered
MODEL_VOTE = 0.1  # added to the confidence in a chat model's statement that passed its check


class Answerer:
    def __init__(self, question: str, finder: Finder, settings: Settings, weights: Weights) -> None:
        self.question, self.finder = question, finder
        self._settings, self._weights = settings, weights
        self._figures: dict[str, list[Answer] | None] = {}

    async def look_up_figures(self, passages: Passages) -> None:
        self._figures[passages.document.id] = await asyncio.to_thread(
            looked_up, self.finder.question, passages, self._settings.search.synonyms
        )

    @property
    def has_figures(self) -> bool:
        return any(self._figures.values())

    async def answer(
        self, documents: Sequence[Passages], scored: Mapping[Passage, Scores]
    ) -> tuple[list[Answer], dict[Passage, Scores]]:
        """The answers, best first; and the scored passages, with those that hold the answers."""
        by_id = {passages.document.id: passages for passages in documents}
        if figures := self._ranked_figures(scored):
            return figures, await self._with_figures(figures, by_id, scored)
        found, scored = await self._texts(documents).best(scored), dict(scored)
        for candidate in reversed(found):
            host, said = candidate.passage, candidate.statement
            start, end = min(said.start, host.chunk.start), max(said.end, host.chunk.end)
            if end - start > self._settings.limits.citation_characters:
                start, end = said.start, said.end
            scores = scored[host].model_copy()
            scores.answerability = round(max(scores.answerability or 0, candidate.confidence), 3)
            is_host = (start, end) == (host.chunk.start, host.chunk.end)
            scored[host if is_host else by_id[host.document.id].span(start, end)] = scores
        return [candidate.answer(self.question) for candidate in found], scored

    async def accepted(
        self, documents: Sequence[Passages], proposals: Sequence[Answer]
    ) -> list[Answer]:
        """Those of a chat model's proposals that answer, by the standard of any sentence."""
        by_id = {passages.document.id: passages for passages in documents}
        options = [
            Candidate(
                by_id[q.document_id].span(q.start, q.end), Statement(q.start, q.end, one.text)
            )
            for one in proposals
            for q in one.quotes[:1]
        ]
        spans, texts = [one.passage for one in options], self._texts(documents)
        scored = dict(zip(spans, await self.finder.score(spans, documents), strict=True))
        confidences = [one.confidence + MODEL_VOTE for one in await texts.rate(options, scored)]
        ranked = sorted(zip(confidences, proposals, strict=True), key=lambda pair: -pair[0])
        good = [one for confidence, one in ranked if confidence >= texts.least_confidence]
        return [one.model_copy(update={"question": self.question}) for one in good[:MOST_ANSWERS]]

    def _texts(self, documents: Sequence[Passages]) -> TextAnswers:
        wants_figure = any(found is not None for found in self._figures.values())
        longest = self._settings.limits.citation_characters
        return TextAnswers(self.finder, documents, longest, wants_figure)

    def _ranked_figures(self, scored: Mapping[Passage, Scores]) -> list[Answer]:
        """The sources take turns, the one with the best passage first."""
        ranked = sorted(scored, key=lambda passage: -scored[passage].final_score)
        ids = dict.fromkeys([*(passage.document.id for passage in ranked), *sorted(self._figures)])
        found = [answer for id_ in ids for answer in (self._figures[id_] or [])[:MOST_ANSWERS]]
        turns = take_turns(found, lambda answer: answer.document_id)
        return [answer.model_copy(update={"question": self.question}) for answer in turns]

    async def _with_figures(
        self,
        answers: Sequence[Answer],
        documents: Mapping[str, Passages],
        scored: Mapping[Passage, Scores],
    ) -> dict[Passage, Scores]:
        """A row is scored as its answer reads, since the models make little of bare cells."""
        encoders = self.finder.encoders
        asked = self.finder.query(documents[answers[0].quotes[0].document_id]).text
        texts = [str(answer.text) for answer in answers]
        similarity = np.full(len(texts), np.nan)
        if any(scores.rag_similarity is not None for scores in scored.values()):
            similarity = (await encoders.similarity([asked], texts))[:, 0]
        relevance = await encoders.rerank([(asked, text) for text in texts])
        held: dict[Passage, Scores] = {}
        for row, answer in enumerate(answers):
            sure = NEXT_BEST ** sum(one.document_id == answer.document_id for one in answers[:row])
            [scores] = as_scores([[sure, similarity[row], relevance[row], sure]], self._weights)
            for quote in answer.quotes:
                held[documents[quote.document_id].span(quote.start, quote.end)] = scores
        quotes = [quote for answer in answers for quote in answer.quotes]
        return held | {
            passage: scores.model_copy(update={"answerability": _beside_answer(scores)})
            for passage, scores in scored.items()
            if not any(map(passage.holds, quotes))
        }


def _beside_answer(scores: Scores) -> float:
    return round(BESIDE_ANSWER * (scores.answerability or 0), DECIMALS)
