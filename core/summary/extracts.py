"""The brief with no chat model: the sources' own sentences, chosen for relevance and variety."""

import math
import re
from collections.abc import Sequence

import numpy as np

from core.ranking.fusion import take_turns
from core.ranking.ranker import Ranker
from core.ranking.request import names_a_subject
from core.summary.points import LEANS_BACK, as_quoted, statements, table_row
from core.summary.result import BriefSentence, Finding
from core.text.tokens import term_set

BRIEF_SENTENCES = 7
_CONSIDERED = 12  # findings
_NOVELTY = 0.35  # what a sentence loses for saying the same as one already chosen
_CROWDING = 0.03  # and for each chosen one from its source, or on its question
_SAME_POINT = 0.95
_SHORTEST_BRIEF = 4  # with fewer findings than this, one may give several sentences
_WORTH_SAYING = 0.6  # of the best sentence's score
_POINTS_AWAY = re.compile(
    r"\b(?:below|above)\W*$|\bthe following\b|\bthis (?:article|guide|post|page)\b|```|如下|本文"
    # A study's aim repeats the question and does not answer it.
    r"|^(?i:objectives?|aims?|purpose|methods?|design)\b|^To \w+ (?:whether|the)\b|旨在|^目的"
    r"|\b[Ww]e (?:\w+ )?(?:studied|assessed|examined|investigated|aimed|sought|evaluated)\b"
)


async def extract_brief(findings: Sequence[Finding], ranker: Ranker) -> list[BriefSentence]:
    """Maximal marginal relevance (Carbonell and Goldstein, 1998) over the findings' sentences."""
    if not findings:
        return []
    considered = take_turns(findings, lambda finding: finding.question)[:_CONSIDERED]
    options = [
        (finding, text)
        for finding in considered
        for text in statements(finding) or table_row(finding, ranker.questions[0])
    ] or [(finding, as_quoted(finding)) for finding in considered]
    worth, alike = await _worth(options, ranker), await _likeness(options, ranker)
    same_finding, same_source, same_part = (
        (keys := np.array([getattr(finding, name) for finding, _ in options]))[:, None] == keys
        for name in ("id", "document_id", "question")
    )
    # Each question of the request is held to its own best answer, so that none goes unanswered.
    relative = worth / np.maximum((same_part * worth).max(axis=1), 1e-9)
    gain = np.where(relative >= _WORTH_SAYING, (worth + relative) / 2, -np.inf)
    most_from_one = math.ceil(_SHORTEST_BRIEF / len(findings))
    chosen: list[int] = []
    while len(chosen) < BRIEF_SENTENCES and np.isfinite(gain).any():
        repeats = _NOVELTY * alike[:, chosen].max(axis=1, initial=0)
        crowding = _CROWDING * (1 * same_source[:, chosen] + same_part[:, chosen]).sum(axis=1)
        chosen.append(int(np.argmax(gain - repeats - crowding)))
        gain[same_finding[:, chosen].sum(axis=1) >= most_from_one] = -np.inf
        gain[alike[chosen[-1]] >= _SAME_POINT] = gain[chosen[-1]] = -np.inf
    # Question by question, the best answer leads; the rest keep to their sources, in order.
    asked = {part: number for number, part in enumerate(ranker.parts)}

    def place(row: int) -> tuple[int, ...]:
        finding = options[row][0]
        source = int((same_part & same_source)[row, chosen].argmax())
        is_best = row == chosen[int(same_part[row, chosen].argmax())]
        return asked.get(finding.question, 0), not is_best, source, finding.start, row

    chosen = sorted(chosen, key=place)
    return [BriefSentence(text=options[r][1], finding_ids=[options[r][0].id]) for r in chosen]


async def _worth(options: Sequence[tuple[Finding, str]], ranker: Ranker) -> np.ndarray:
    """Half the finding's score and half the sentence's own; less if it reads badly alone."""
    worth = np.array([finding.final_score for finding, _ in options])
    if names_a_subject(ranker.questions[0]):
        cheap = await ranker.prescore([text for _, text in options])
        scores = await ranker.examine(cheap, range(len(options)))
        worth = (worth + np.array([score.final_score for score in scores])) / 2
    dangles = [bool(LEANS_BACK.match(text) or _POINTS_AWAY.search(text)) for _, text in options]
    return np.where(dangles, worth * 0.65, worth)


async def _likeness(options: Sequence[tuple[Finding, str]], ranker: Ranker) -> np.ndarray:
    texts = [text for _, text in options]
    if (vectors := await ranker.embed(texts)) is not None:
        return np.asarray(np.einsum("ad,bd->ab", vectors, vectors))
    sets = [term_set(text) for text in texts]
    return np.array([[len(a & b) / max(1, min(len(a), len(b))) for b in sets] for a in sets])
