"""Keeps findings from saying one thing twice."""

import re
from collections.abc import Mapping, Sequence

from core.grounding.wording import is_negated
from core.study.passages import Passage
from core.summary.quoting import finding_of
from core.summary.result import Finding
from core.text.duplicates import overlaps, shingles
from core.types import Scores

_SAME_TEXT = 0.8


def quote_once(scored: Mapping[Passage, Scores]) -> list[Finding]:
    """Best first. A sentence that two passages share goes to the better one."""
    findings, quoted = [], set[tuple[str, int]]()
    for passage, scores in sorted(scored.items(), key=lambda pair: -pair[1].final_score):
        own = tuple(s for s in passage.body if (passage.document.id, s.start) not in quoted)
        if own:
            quoted.update((passage.document.id, sentence.start) for sentence in own)
            findings.append(finding_of(passage, scores, own))
    return findings


def merge_copies(findings: Sequence[Finding]) -> list[Finding]:
    """Fold each copy into the first finding that holds its text, and note where else it stands."""
    sets = [shingles(finding.quote) for finding in findings]
    kept = dict(enumerate(findings))
    for earlier, later, _ in overlaps(sets, _SAME_TEXT):
        first, copy = kept.get(earlier), kept.get(later)
        adds_little = len(sets[later] - sets[earlier]) <= (1 - _SAME_TEXT) * len(sets[later])
        if first and copy and adds_little and _same_facts(first.quote, copy.quote):
            del kept[later]
            if copy.document_id not in (first.document_id, *first.also_in):
                also_in = [*first.also_in, copy.document_id]
                kept[earlier] = first.model_copy(update={"also_in": also_in})
    return list(kept.values())


def _same_facts(first: str, copy: str) -> bool:
    """A near copy with another figure or a "not" is a disagreement, which must stay visible."""
    figures = [
        set(re.findall(r"\d+|[两二三四五六七八九十百千万亿]+", text)) for text in (first, copy)
    ]
    return figures[1] <= figures[0] and is_negated(first) == is_negated(copy)
