"""What a finding says, in the source's own sentences, and which part of the request it meets."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.answers.statements import Statement, statements
from core.ranking.answerability import Question
from core.ranking.request import subject_terms
from core.summary.result import Finding
from core.text.tokens import HAN, fold, term_set, terms

KEY_POINTS = 2
MEETS_QUESTION = 0.6  # of its terms


def describe(finding: Finding, request: str, parts: Sequence[str]) -> Finding:
    """Fill in the key points and the parts of the request that the finding meets."""
    whole, text = Question(request), f"{finding.details} {finding.quote} {finding.text}"
    best: list[Statement] = []
    points = statements(finding.quote, 0, len(finding.quote))
    for point in sorted(points, key=lambda one: whole.share_in(one.text), reverse=True):
        if len(best) < KEY_POINTS and not any(point.overlaps(b.start, b.end) for b in best):
            best.append(point)
    aspects = [
        part
        for part in parts
        if part == finding.question or Question(part).share_in(text) >= MEETS_QUESTION
    ]
    if not aspects:
        shared = set(subject_terms(request)) & term_set(text)
        aspects = _words_among(request, shared)
    key_points = [point.text for point in sorted(best)]
    return finding.model_copy(update={"key_points": key_points, "covers_aspects": aspects})


def _words_among(request: str, shared: set[str]) -> list[str]:
    """The request's own words for the shared terms. Chinese bigrams are joined up again."""
    shown = [" "] * len(request)
    for term, start, end in _term_spans(request):
        if term in shared:
            shown[start:end] = request[start:end]
    return list(dict.fromkeys("".join(shown).split()))


@lru_cache(maxsize=16)
def _term_spans(request: str) -> list[tuple[str, int, int]]:
    words = [
        (term, *w.span()) for w in re.finditer(r"\w+", request, re.ASCII) for term in terms(w[0])
    ]
    return words + [(fold(m[1]), *m.span(1)) for m in re.finditer(f"(?=([{HAN}]{{2}}))", request)]
