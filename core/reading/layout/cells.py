"""A printed line as table cells, and what kind of text a cell holds."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.reading.layout.spans import WIDE, Span, merged

_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥￥₹₩]|RMB|USD|EUR)"
_NUMBER = (
    rf"[-−–+(（<>~≈±\s]*{_CURRENCY}?[-−–(（\s]*\.?\d[\d,.'’]*(?:\s\d{{3}}\b[\d,.]*)*"
    r"\s?[)）]?\s?(?:[%％xXKMBk]|bps?|pts?|pp|[·×x] ?10|[mb]illion)?"
    r"\s?[)）]?(?:\s?(?:\^\S++|\[\w{1,3}\]|\(\w\)|[*†‡]))*+"
)
_NIL = rf"{_CURRENCY}?\s?(?:[-−–—―－]{{1,3}}|[╱／]|[Nn]/?[AaMm]|\*+|不适用|不適用)\s?%?"
_QUANTITY = r"\d+(?:[.,]\d+)+ ?[a-z]{1,7}\.?"  # 8.5 years. "1 year" may be a heading
_FIGURE = re.compile(rf"{_NUMBER}|{_NIL}|{_QUANTITY}")
_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d(?: ?年度?)?(?:\s?(?:\^\S++|\(\w\)|\*))*+")
_OPENER = re.compile(rf"{_CURRENCY}\s?\(?|\(")
_CLOSER = re.compile(r"[)）%％]+|\)?\s?(?:bps|pts?)|\^\S+|\[\w{1,3}\]")
_MARKER = re.compile(r"[^\w\s$€£¥]|o|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4})[.)]|\[\w{1,3}\]|\^\S+")
_UNIT_NOTE = re.compile(r"[(（].*[^\W\d].*[)）]|.{0,12}[单單]位[:：].*")
_LEADER = re.compile(r"(?:\s?[.·…_]){4,}+\s?")
_CELL_GAP = 1.0  # ems between two cells of words
_FIGURE_GAP = 0.3  # and between two figures


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    """A number as tables print it, or the dash that stands for none."""
    return len(text) < 40 and bool(_FIGURE.fullmatch(text))


def is_split_figure(left: str, right: str) -> bool:
    """Whether one is a figure and the other is its currency sign, bracket or percent sign."""
    opens = _OPENER.fullmatch(left) and is_figure(right)
    return bool(opens or (_CLOSER.fullmatch(right) and is_figure(left)))


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def is_unit_note(text: str) -> bool:
    """A line such as "(In millions)" or 单位：万元."""
    return len(text) < 120 and bool(_UNIT_NOTE.fullmatch(text))


def is_amount(text: str) -> bool:
    return is_figure(text) and not is_year(text)


def cells_of(line: Sequence[Span], gap: float = _CELL_GAP) -> list[Span]:
    """A sign or a bracket that is set apart joins its figure, and a bullet joins its text."""
    if len(line) == 1:
        return list(line)
    groups: list[list[Span]] = []
    for span in filter(None, map(_shortened, line)):
        if groups and _continues(groups[-1], span, gap, is_first=len(groups) == 1):
            groups[-1].append(span)
        else:
            groups.append([span])
    cells = [merged(group) for group in groups] or [merged(line)]
    return [cell._replace(text=tidied(cell.text)) if " " in cell.text else cell for cell in cells]


def tidied(text: str) -> str:
    """A figure without the spaces that only aligned its signs."""
    if not is_figure(text):
        return text
    return re.sub(r"(?<=[$€£¥￥(（])\s+|\s+(?=[)）%％])", "", text)


def _continues(cell: list[Span], span: Span, most: float, *, is_first: bool) -> bool:
    last = cell[-1]
    gap = (span.left - last.right) / max(span.size, last.size)
    if _OPENER.fullmatch(last.text) and is_figure(span.text):
        return True
    if _CLOSER.fullmatch(span.text) and is_figure(last.text):
        return gap < 3
    if _OPENER.fullmatch(span.text) or (is_figure(span.text) and is_figure(last.text)):
        return gap < _FIGURE_GAP and not _OPENER.fullmatch(span.text)
    if is_first and len(cell) == 1 and _MARKER.fullmatch(last.text):
        return not is_figure(span.text) and span.text != last.text  # "(t) (t)" are units
    if len(span.text) == len(last.text) == 1 and WIDE.match(span.text) and WIDE.match(last.text):
        return gap < 2.5
    return gap < most


def without_leaders(text: str) -> str:
    """Without the dots that lead the eye to the next column."""
    return _LEADER.sub(" ", text).strip()


def _shortened(span: Span) -> Span | None:
    text = without_leaders(span.text)
    if text == span.text:
        return span
    right = min(span.right, span.left + len(text) * span.size * (1 if WIDE.match(text) else 0.5))
    return span._replace(text=text, right=right) if text else None
