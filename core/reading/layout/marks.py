"""Puts raised and lowered text back on its line."""

import re
from collections.abc import Iterable

from core.reading.layout.spans import WIDE, Span, merged

_SMALLER = 0.88  # of the size of the text beside it
_RAISED = 0.15  # ems
_TOUCHING = 0.4  # ems
_LONGEST_MARK = 12
_MOST_STRAYS = 20
_NOTE = re.compile(r"(?:\(\w\) ?)+")
_NOT_A_MARK = re.compile(r"st|nd|rd|th|[®™©℠°%$*†‡+′'’”.,]+|TM|SM")
_SPACED_OUT = re.compile(rf"(?<!\S){WIDE.pattern}(?: {WIDE.pattern}){{2,}}(?!{WIDE.pattern})")


def settled(spans: Iterable[Span]) -> list[Span]:
    """The spans with their marks, numbered in order."""
    kept: list[Span] = []
    for span in spans:
        last = kept[-1] if kept else None
        if last and _is_small_beside(span, last, span.left - last.right):
            is_raised = last.y - span.y > _RAISED * last.size
            text = last.text + (raised(span.text) if is_raised else span.text)
            kept[-1] = last._replace(text=text, right=max(span.right, last.right))
        elif last and _is_small_beside(last, span, span.left - last.right):
            is_raised = span.y - last.y > _RAISED * span.size
            mark = last._replace(text=raised(last.text) if is_raised else last.text, y=span.y)
            kept[-1] = merged([mark, span])._replace(
                text=f"{mark.text} {span.text}", size=span.size
            )
        else:
            kept.append(span)
    kept = _with_strays(kept)
    return [
        Span(_closed_up(span.text), span.left, span.right, span.y, span.size, span.bold, order)
        for order, span in enumerate(kept)
    ]


def _with_strays(spans: list[Span]) -> list[Span]:
    """Some files list a note's mark far from the text that it follows."""
    strays = [
        i for i, span in enumerate(spans) if len(span.text) < 12 and _NOTE.fullmatch(span.text)
    ]
    joined = set()
    for stray in strays[:_MOST_STRAYS]:
        mark = spans[stray]
        for index, span in enumerate(spans):
            is_raised = _RAISED * span.size < span.y - mark.y < span.size
            if is_raised and _is_small_beside(mark, span, mark.left - span.right):
                spans[index] = span._replace(text=span.text + raised(mark.text), right=mark.right)
                joined.add(stray)
                break
    return [span for index, span in enumerate(spans) if index not in joined]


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
