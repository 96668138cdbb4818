"""Scores a run's passages: against its questions, or by centrality when it has none."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from core.answers.finder import Finder
from core.concurrency import gather_all
from core.progress import Reporter
from core.ranking.encoders import Encoders
from core.ranking.fusion import Table
from core.ranking.request import in_context, questions_of
from core.settings import Settings
from core.study.passages import Passage, Passages
from core.summary.centrality import Centrality
from core.summary.result import QuestionScores
from core.types import Scores

SHARE_OF_BEST = 0.4
KEYWORD_LEAD = 3  # over similarity, in choosing what a chat model reads


class Scorer(Protocol):
    async def prescores(self, documents: Sequence[Passages]) -> Table:
        """A cheap, non-negative estimate of the worth of every passage, in order."""
        ...

    async def best(self, documents: Sequence[Passages], count: int) -> dict[Passage, Scores]:
        """The likeliest passages, with all their signals."""
        ...

    async def score(self, spans: Sequence[Passage], documents: Sequence[Passages]) -> list[Scores]:
        """All signals of spans of these documents that were chosen some other way."""
        ...


def scorer_for(request: str, encoders: Encoders, settings: Settings, report: Reporter) -> Scorer:
    if finders := finders_for(request, encoders, settings, report):
        return Relevance(finders)
    return Centrality(encoders, report)


def finders_for(
    request: str, encoders: Encoders, settings: Settings, report: Reporter
) -> dict[str, Finder]:
    """One for each of the request's questions."""
    return {
        question: Finder(in_context(question, request), encoders, settings, report, request)
        for question in questions_of(request)
    }


def starting_threshold(best: float, settings: Settings) -> float:
    """Where a run's minimum score starts: the setting, or higher when chance would pass that.

    Scores under the off-topic score are worth showing only beside a modest best one, which says
    that the sources are on the subject but answer in pieces.
    """
    chance = settings.summary.off_topic_score
    useful = chance if best < chance else min(chance, round(SHARE_OF_BEST * float(best), 2))
    return max(settings.scoring.thresholds.final_score, useful)


def by_best_question(scored: Mapping[str, Mapping[Passage, Scores]]) -> dict[Passage, Scores]:
    """Each passage's scores for the question that it suits best, which several then name."""
    best: dict[Passage, Scores] = {}
    for question, own in scored.items():
        for passage, scores in own.items():
            if passage not in best or scores.final_score > best[passage].final_score:
                named = QuestionScores(**dict(scores), question=question * (len(scored) > 1))
                best[passage] = named
    return best


class Relevance:
    def __init__(self, finders: Mapping[str, Finder]) -> None:
        self._finders = finders

    async def prescores(self, documents: Sequence[Passages]) -> Table:
        """Similarity counts only in documents where keywords had nothing to say."""
        tables = [await finder.prescores(documents) for finder in self._finders.values()]
        return np.asarray(np.max([KEYWORD_LEAD * k + np.nan_to_num(s) for k, s in tables], axis=0))

    async def best(self, documents: Sequence[Passages], count: int) -> dict[Passage, Scores]:
        """With fewer places than questions, those whose words the documents hold best get them."""
        keywords = {
            q: (await one.prescores(documents))[0].max() for q, one in self._finders.items()
        }
        asked = sorted(keywords, key=lambda question: -keywords[question])[:count]
        each = count // len(asked)
        scored = await gather_all(self._finders[one].best(documents, each) for one in asked)
        found = dict(zip(asked, scored, strict=True))
        return by_best_question({question: found.get(question, {}) for question in self._finders})

    async def score(self, spans: Sequence[Passage], documents: Sequence[Passages]) -> list[Scores]:
        scored = {
            question: dict(zip(spans, await finder.score(spans, documents), strict=True))
            for question, finder in self._finders.items()
        }
        best = by_best_question(scored)
        return [best[span] for span in spans]
