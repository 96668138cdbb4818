"""Finds texts that are copies of one another, also across Simplified and Traditional Chinese."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from core.text.tokens import CJK, fold

_UNIT = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
_COMPARED_PER_SHINGLE = 32  # keeps a phrase that is everywhere from making the work quadratic


def shingles(text: str, size: int = 4) -> frozenset[int]:
    """Hashes of every run of `size` words or Chinese characters."""
    units = _UNIT.findall(fold(text))
    starts = range(max(1, len(units) - size + 1)) if units else ()
    return frozenset(hash(tuple(units[start : start + size])) for start in starts)


def overlaps(sets: Sequence[frozenset[int]], least: float) -> Iterator[tuple[int, int, float]]:
    """(earlier, later, share) where `least` or more of the smaller set lies in the other."""
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for later, current in enumerate(sets):
        shared: Counter[int] = Counter()
        for shingle in current:
            earlier_ones = holders[shingle]
            shared.update(earlier_ones)
            if len(earlier_ones) < _COMPARED_PER_SHINGLE:
                earlier_ones.append(later)
        for earlier, count in sorted(shared.items()):
            share = count / min(len(current), len(sets[earlier]))
            if share >= least:
                yield earlier, later, share
