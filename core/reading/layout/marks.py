"""Puts raised and lowered text back on its line."""

import re
from bisect import bisect
from collections.abc import Iterable

from core.reading.layout.spans import WIDE, Span

_SMALLER = 0.88  # of the size of the text beside it
_RAISED = 0.15  # ems
_TOUCHING = 0.4  # ems
_LONGEST_MARK = 12
_NOTE = re.compile(r"(?:\(\w\w?\),? ?)+|\d\d?(?:, ?\d\d?)*|[a-z]|st|nd|rd|th|TM|[®™*†‡]+")
_NOT_A_MARK = re.compile(r"st|nd|rd|th|[®™©℠°%$*†‡+′'’”.,]+|TM|SM")
_SPACED_OUT = re.compile(rf"(?<!\S){WIDE.pattern}(?: {WIDE.pattern}){{2,}}(?!{WIDE.pattern})")


def settled(spans: Iterable[Span]) -> list[Span]:
    """The spans with their marks, numbered in order."""
    kept: list[Span] = []
    for span in spans:
        if kept and kept[-1].size != span.size and (whole := _joined(kept[-1], span)):
            kept[-1] = whole
        else:
            kept.append(span)
    return [
        span
        if span.order == order and span.text.isascii()
        else Span(_closed_up(span.text), *span[1:-1], order)
        for order, span in enumerate(_with_strays(kept))
    ]


def _joined(first: Span, second: Span) -> Span | None:
    """The two as one, if either is a mark on the other."""
    gap = second.left - first.right
    if _is_small_beside(second, first, gap):
        text = first.text + _as_mark(second, first)
        return first._replace(text=text, right=max(first.right, second.right))
    if _is_small_beside(first, second, gap):
        return second._replace(text=f"{_as_mark(first, second)} {second.text}", left=first.left)
    return None


def _as_mark(small: Span, text: Span) -> str:
    return raised(small.text) if text.y - small.y > _RAISED * text.size else small.text


def _with_strays(spans: list[Span]) -> list[Span]:
    """Browsers list a raised mark at the page's end, far from the text that it stands by."""
    size = max((span.size for span in spans), default=0)
    strays = [
        i for i, s in enumerate(spans) if s.size < _SMALLER * size and _NOTE.fullmatch(s.text)
    ]
    heights = sorted((span.y, index) for index, span in enumerate(spans)) if strays else []
    joined: set[int] = set()
    for stray in strays:
        mark = spans[stray]
        first, end = (bisect(heights, (mark.y + mark.size * step, 0)) for step in (_RAISED, 1))
        for _, index in heights[first:end]:
            pair = sorted([mark, spans[index]], key=lambda span: span.left)
            if index not in joined and mark.size < spans[index].size and (whole := _joined(*pair)):
                spans[index] = whole
                joined.add(stray)
                break
    return [span for index, span in enumerate(spans) if index not in joined] if joined else spans


def _closed_up(text: str) -> str:
    return text if text.isascii() else _SPACED_OUT.sub(lambda m: m[0].replace(" ", ""), text)


def _is_small_beside(small: Span, text: Span, gap: float) -> bool:
    return (
        small.size < _SMALLER * text.size
        and len(small.text) <= _LONGEST_MARK
        and -_TOUCHING < gap / text.size < _TOUCHING
        and _RAISED / 2 < abs(text.y - small.y) / text.size < 0.7
        and small.size > 0.4 * text.size
    )


def raised(text: str) -> str:
    """As web pages give it: 10^6, and 38^2 for 38 with note 2."""
    return text if _NOT_A_MARK.fullmatch(text) else "^" + text.replace(" ", "")
