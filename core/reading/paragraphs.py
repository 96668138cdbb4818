"""Joins the printed lines of a PDF into paragraphs and headings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from core.text.tokens import CJK

_WIDE = re.compile(f"[{CJK}\u3000-\u303f\uff00-\uffef]")
_ITEM = re.compile(r"[•●▪◦■–*-]\s|\(?\d{1,2}[.)]\s|[（(]?[一二三四五六七八九十\d]{1,2}[、）]")
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)）]?$")
_COMPOUND = re.compile(r"\b[a-z]{1,30}-[a-z]{1,30}")
# Ligatures, and the radicals that some fonts give in place of the characters that they look like.
_LOOKALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_UNPRINTED = re.compile("[\0-\x08\x0e-\x1f\xad]")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float  # of the baseline, rising up the page
    size: float


def reflow(pages: Sequence[list[Line]]) -> tuple[str, tuple[int, ...]]:
    """The text, and the offset at which each page begins. A sentence may run across pages."""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    numbered = [(n, line) for n, page in enumerate(_without_margins(pages, body)) for line in page]
    lines = [line._replace(text=_clean(line.text)) for _, line in numbered]
    steps = [a.y - b.y for a, b in pairwise(lines) if body == a.size == b.size and a.y > b.y + 1]
    pitch = median_low(sorted(steps)[: len(steps) // 2 + 1] or [body])
    compounds = {word for line in lines for word in _COMPOUND.findall(line.text)}
    pieces: list[str] = []
    starts: list[int] = []
    length, joint = 0, "\n\n"
    for index, (number, _) in enumerate(numbered):
        starts += [length] * (number + 1 - len(starts))
        line = lines[index]
        is_heading = joint == "\n\n" and line.size > body * 1.18 and 1 < len(line.text) < 120
        text = "## " + line.text if is_heading else line.text
        joint = _joint(lines, index, max(pitch, line.size * 1.2), body)
        if joint == " ":
            text, joint = _run_on(text, lines[index + 1].text, compounds)
        pieces += [text, joint]
        length += len(text) + len(joint)
    return "".join(pieces), (*starts, *[length] * (len(pages) - len(starts)))


def _joint(lines: list[Line], index: int, pitch: float, body: float) -> str:
    """What follows a line: a space if it was wrapped, a new line, or a new paragraph."""
    if index + 1 == len(lines):
        return ""
    line, below = lines[index : index + 2]
    drop, has_ended = line.y - below.y, bool(_SENTENCE_END.search(line.text[-2:]))
    if drop > pitch * 1.3 or abs(line.size - below.size) > line.size * 0.12:
        return "\n\n"
    if line.size > body * 1.18 and drop > 0:  # a heading on two lines
        return " "
    if _ITEM.match(below.text) or (line.text[-1:].isdigit() and below.text[-1:].isdigit()):
        return "\n"
    column = [o for o in lines[max(0, index - 4) : index + 5] if abs(o.left - line.left) < 40]
    room = max((other.right for other in column), default=0) - line.right
    next_word = 2 if _WIDE.match(below.text) else len(below.text.partition(" ")[0]) / 2 + 1
    is_full = room < next_word * line.size and line.right - line.left > line.size * 13
    # The longest row of a table or a list is full too, but its neighbours end elsewhere.
    is_full &= (
        line.right - line.left > line.size * 28
        or sum(abs(other.right - line.right) < line.size * 3 for other in column) >= 3
    )
    is_indented = below.left > line.left + line.size or drop < 0
    if is_full and not (has_ended and is_indented):
        return " "
    return "\n\n" if has_ended or drop < 0 else "\n"


def _run_on(text: str, below: str, compounds: set[str]) -> tuple[str, str]:
    """A wrapped line, and what joins it to the next: Chinese and split words take no space."""
    if (head := re.search(r"([a-z]+)-$", text[-32:])) and (tail := re.match("[a-z]+", below)):
        return (text if f"{head[1]}-{tail[0]}" in compounds else text[:-1]), ""
    is_tight = _WIDE.match(text[-1:]) or _WIDE.match(below) or re.search(r"\w-$", text[-2:])
    return text, "" if is_tight else " "


def _without_margins(pages: Sequence[list[Line]], body: float) -> list[list[Line]]:
    """Without running heads, feet and page numbers: what recurs, set apart, at a page's edge."""

    def key(line: Line) -> tuple[str, float]:
        return re.sub(r"\d+|\b[ivxlc]+$", "#", line.text), line.y // 4

    edges = [[line for line in _edges(page) if line.size <= body * 1.18] for page in pages]
    counts = Counter(key(line) for page in edges for line in page)
    return [
        [line for line in page if line not in edge or counts[key(line)] < 3]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _edges(page: list[Line]) -> list[Line]:
    ordered = sorted(page, key=lambda line: line.y)
    found = []
    for lines in (ordered, ordered[::-1]):
        outer = [line for line in lines[:3] if abs(line.y - lines[0].y) < 2]
        if lines[len(outer) :] and abs(lines[len(outer)].y - lines[0].y) > lines[0].size * 1.8:
            found += outer
    return found


def _clean(text: str) -> str:
    text = re.sub(r"(?: ?\.){6,}+", " …", text)  # the dots that lead to a page number
    text = _LOOKALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _UNPRINTED.sub("", text)
