"""Stored Markdown as escaped HTML, with one stretch highlighted.

Only headings, tables and code blocks take their form. All else stays as typed, so no link, image
or tag in a source comes alive, and the highlight falls on exactly the quoted characters.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

_BLOCK = re.compile(
    r"(?P<code>^(?P<fence>`{3,})[^`\n]*\n(?s:.*?)(?:^(?P=fence)`*$|\Z))"
    r"|(?P<table>(?:^\|.*\|$\n?)+)"
    r"|^#{1,6} (?P<heading>.+)$",
    re.MULTILINE,
)
_ROW = re.compile(r".+")
_CELL = re.compile(r"\|((?:\\.|[^|\\\n])*+)(?=\|)")
_SEPARATOR = re.compile(r"\|(?: ?:?-{3,}:? ?\|)+")
_FIGURE = re.compile(r"\s*[^\w\s]{0,3}\d[\d,.]*[^\w\s]{0,2}\s*|\s*\$?[-–—]%?\s*")


class _Text(NamedTuple):
    text: str
    start: int
    end: int

    def html(self, first: int, last: int) -> Markup:
        start, end = (min(max(offset, first), last) for offset in (self.start, self.end))
        marked = self.text[start:end]
        middle = Markup("<mark>{}</mark>").format(marked) if marked.strip() else marked
        return Markup().join([self.text[first:start], middle, self.text[end:last]])


def marked_text(text: str, start: int = 0, end: int = 0) -> Markup:
    """`text[start:end]` is highlighted."""
    return Markup().join(_blocks(_Text(text, start, end)))


def _blocks(source: _Text) -> Iterator[Markup]:
    position = 0
    for block in _BLOCK.finditer(source.text):
        yield _prose(source, position, block.start())
        position = block.end()
        if block["heading"]:
            yield Markup('<h4 dir="auto">{}</h4>').format(source.html(*block.span("heading")))
        elif block["table"]:
            yield _table(source, *block.span())
        else:
            yield Markup("<pre>{}</pre>").format(source.html(*block.span()))
    yield _prose(source, position, len(source.text))


def _prose(source: _Text, first: int, last: int) -> Markup:
    text = source.text[first:last]
    if not text.strip():
        return Markup()
    first, last = last - len(text.lstrip("\n")), first + len(text.rstrip("\n"))
    return Markup('<p dir="auto">{}</p>').format(source.html(first, last))


def _table(source: _Text, first: int, last: int) -> Markup:
    lines = list(_ROW.finditer(source.text, first, last))
    has_header = len(lines) > 1 and bool(_SEPARATOR.fullmatch(lines[1][0]))
    rows = [
        _row(source, line, "th" if has_header and line is lines[0] else "td")
        for line in lines
        if line[0].strip("| ") and not _SEPARATOR.fullmatch(line[0])
    ]
    return Markup('<div class="sd-wide"><table>{}</table></div>').format(Markup().join(rows))


def _row(source: _Text, line: re.Match[str], tag: str) -> Markup:
    cells: list[Markup] = []
    for cell in _CELL.finditer(source.text, *line.span()):
        first, last = cell.end(1) - len(cell[1].lstrip()), cell.start(1) + len(cell[1].rstrip())
        content = source.html(first, max(first, last)).replace("\\|", "|")
        style = "sd-figure" if cells and _FIGURE.fullmatch(cell[1]) else ""
        cells.append(Markup('<{0} class="{1}">{2}</{0}>').format(tag, style, content))
    return Markup("<tr>{}</tr>").format(Markup().join(cells))
