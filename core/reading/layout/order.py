"""An order of reading for spans that come with none, as from OCR."""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby
from math import inf

from core.reading.layout.spans import Page, Span, by_baseline, usual_size

_PROSE_WIDTH = 12  # ems
_PROSE_LINES = 4
_GUTTER = 0.8  # ems


def in_reading_order(spans: Sequence[Span]) -> list[Span]:
    """Line by line, but column by column where prose stands side by side."""
    return [span._replace(order=order) for order, span in enumerate(_ordered(spans))]


def with_insets(page: Page, insets: Page) -> Page:
    """The page with what OCR read in its pictures, each after the text that stands above it."""
    if not insets.spans:
        return page
    size = usual_size([page]) or inf
    left, right = min(span.left for span in insets.spans), max(span.right for span in insets.spans)
    tops = sorted((s.y, s.order) for s in page.spans if s.left < right and left < s.right)
    added = []
    for span in insets.spans:
        above = bisect(tops, (span.y, 0))
        order = tops[above - 1][1] if above else -1
        added.append(span._replace(size=min(span.size, size), order=order))
    spans = sorted([*page.spans, *added], key=lambda span: span.order)
    return Page(
        [span._replace(order=order) for order, span in enumerate(spans)],
        [*page.horizontal, *insets.horizontal],
        [*page.vertical, *insets.vertical],
    )


def _ordered(spans: Sequence[Span]) -> list[Span]:
    lines = by_baseline(spans)
    gutter = _gutter(spans)
    if gutter is None:
        return [span for line in lines for span in line]
    ordered = []
    for is_across, band in groupby(
        lines, lambda line: any(s.left < gutter < s.right for s in line)
    ):
        inside = [span for line in band for span in line]
        left = [span for span in inside if span.right <= gutter]
        right = [span for span in inside if span.right > gutter]
        if is_across or not (_prose(left) and right):
            ordered += inside
        else:
            ordered += _ordered(left) + _ordered(right)
    return ordered


def _prose(spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.right - span.left > _PROSE_WIDTH * span.size]


def _gutter(spans: Sequence[Span]) -> float | None:
    """The x just before the leftmost column of prose that has prose to its left."""
    prose = _prose(spans)
    for start in sorted(prose, key=lambda span: span.left):
        x = start.left - _GUTTER * start.size / 2
        column = [span.y for span in prose if 0 <= span.left - start.left < span.size]
        beside = [s for s in prose if s.right < x and min(column) <= s.y <= max(column)]
        if len(column) >= _PROSE_LINES and len(beside) >= _PROSE_LINES:
            return x
    return None
