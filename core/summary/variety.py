"""Keeps findings from saying one thing twice."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from core.answers.statements import statements
from core.study.passages import Passages
from core.summary.quoting import finding_of
from core.summary.result import Finding, QuestionScores
from core.text.duplicates import overlaps, shingles
from core.text.negation import is_negated
from core.types import Quote

_SAME_TEXT = 0.8


def quote_once(
    findings: Sequence[Finding],
    taken: Sequence[Quote],
    needed: Sequence[Quote],
    documents: Mapping[str, Passages],
) -> list[Finding]:
    """Give each sentence that is not yet `taken` to the first finding that has it.

    What is left of a finding goes if it says nothing by itself, unless it is `needed`.
    """
    kept: list[Finding] = []
    for finding in findings:
        earlier = [quote for quote in (*taken, *kept) if finding.overlaps(quote)]
        if not earlier:
            kept.append(finding)
            continue
        passages = documents[finding.document_id]
        for rest in _remainders(finding, earlier, passages):
            says_something = rest.header or statements(passages.document.text, rest.start, rest.end)
            if says_something or any(map(rest.overlaps, needed)):
                kept.append(rest)
    return kept


def _remainders(finding: Finding, taken: Sequence[Quote], passages: Passages) -> Iterator[Finding]:
    scores = QuestionScores(
        **{name: getattr(finding, name) for name in QuestionScores.model_fields}
    )
    sentences = passages.span(finding.start, finding.end).chunk.sentences
    for is_taken, group in groupby(
        sentences, lambda s: any(q.start <= s.start < q.end for q in taken)
    ):
        if not is_taken:
            own = list(group)
            yield finding_of(passages.span(own[0].start, own[-1].end), scores)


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
