"""Tables of data as Markdown, with every value under its header."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lxml.etree import iterwalk
from lxml.html import HtmlElement

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.html.columns import join_signs, real_columns
from core.reading.html.headers import (
    Cell,
    Row,
    column_names,
    has_amounts,
    header_depth,
    names_period,
    opens_another_period,
    values,
)
from core.reading.layout.cells import tidied
from core.reading.markdown import LONGEST_REPEAT, pipe_table

_BREAKS = frozenset({"br", "p", "div", "li", "dt", "dd", "tr", "td", "h3", "h4", "h5", "h6"})
_LONGEST_CELL = 600  # without a header, a longer cell is a column of the page's layout
_WIDEST_SPAN, _LONGEST_SPAN = 150, 500
_MOST_CELLS = 5_000_000  # once merged and missing cells are filled in
_WRAPPED = re.compile(r"(?<=[a-z,])\n(?=[a-z]{2})")  # a label that runs on to a second line
_ZERO_WIDTH = "\u200b"  # what some filings put in an empty cell


def is_data(table: HtmlElement) -> bool:
    """Whether the table holds values, rather than laying out a page."""
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return False
    rows = [_cells(row) for row in table.iter("tr")]
    if not any(len(row) > 1 for row in rows):
        return False
    if any(len(row) > 1 and all(cell.tag == "th" for cell in row[1:]) for row in rows[:2]):
        return len(rows) > 1
    if len(rows) < 2 or next(table.iter("h1", "pre", "form", "blockquote"), None) is not None:
        return False
    return all(len(_text(cell)) <= _LONGEST_CELL for row in rows for cell in row)


def table_markdown(table: HtmlElement) -> str:
    """Its caption and titles, then a pipe table for each header that it has."""
    parts = [" ".join(_text(caption).split()) for caption in table.iterfind("caption")]
    return "\n\n".join(filter(None, [*parts, *grid_markdown(_grid(table))]))


def grid_markdown(grid: list[Row]) -> list[str]:
    """The titles and pipe tables of rows of one length, none of them empty."""
    return [part for header, body in _blocks(grid) for part in _written(header, body)]


def _grid(table: HtmlElement) -> list[Row]:
    """Rows of one length, none of them empty. A merged cell stands in each place that it covers."""
    grid: list[Row] = []
    hanging: dict[int, tuple[Cell, int]] = {}  # column: its cell, and the last row that it covers
    rows = sorted(table.iter("tr"), key=lambda row: _section(row) == "tfoot")
    for number, row in enumerate(rows):
        line: Row = []
        for element in [*_cells(row), None]:
            while (above := hanging.get(len(line))) and above[1] >= number:
                line.append(above[0])
            if element is None:
                break
            cell = Cell(_text(element), element.tag == "th" or _section(row) == "thead")
            last = number + _span(element, "rowspan", _LONGEST_SPAN) - 1
            for _ in range(_span(element, "colspan", max(1, _WIDEST_SPAN - len(line)))):
                if last > number and len(line) < _WIDEST_SPAN:
                    hanging[len(line)] = (cell, last)
                line.append(cell)
        if any(cell.text for cell in line):
            grid.append(line)
    width = max(map(len, grid), default=0)
    if width * len(grid) > _MOST_CELLS:
        message = say("A table on the page is over the limit of {limit} cells.", limit=_MOST_CELLS)
        raise SiftdeskError(Cause.TOO_LARGE, message)
    blank = Cell()
    return [line + [blank] * (width - len(line)) for line in grid]


def _blocks(grid: list[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """Each header with its body. Halfway down, a table may start again for another period."""
    starts = [0] * bool(grid)
    for number, (above, row) in enumerate(pairwise(grid), 1):
        if opens_another_period(row) and has_amounts(above):
            starts.append(number)
    undated: list[Row] = []
    for start, end in pairwise([*starts, len(grid)]):
        rows = grid[start:end]
        depth = header_depth(rows)
        header = rows[:depth]
        if not start:
            undated = [row for row in header if not any(map(names_period, values(row)))]
        elif all(names_period(cell) for row in header for cell in values(row)):
            header += undated
        yield header, rows[depth:]


def _written(header: list[Row], body: list[Row]) -> list[str]:
    join_signs(header, body)
    rows = real_columns([_as_banner(row) for row in (*header, *body)], len(header))
    titles, names = column_names(rows[: len(header)])
    seen: set[Cell] = set()
    lines = [[_cell_text(cell, seen) for cell in row] for row in rows[len(header) :]]
    return [*titles, pipe_table([names, *lines])]


def _as_banner(row: Row) -> Row:
    """A title or a section's name is written once, however far it spans."""
    return row if values(row) else [row[0], *[Cell()] * (len(row) - 1)]


def _cell_text(cell: Cell, seen: set[Cell]) -> str:
    """Items of a list stay apart, and so do the numbers on two lines."""
    text = cell.text[:LONGEST_REPEAT] if cell in seen else cell.text
    seen.add(cell)
    return tidied(_WRAPPED.sub(" ", text).replace("\n", "; "))


def _section(row: HtmlElement) -> str:
    parent = row.getparent()
    return "" if parent is None else str(parent.tag)


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iter("td", "th"))


def _span(cell: HtmlElement, name: str, most: int) -> int:
    digits = re.match(r"\s*(\d{1,6})", cell.get(name, ""))
    return min(most, max(1, int(digits[1]))) if digits else 1


def _text(cell: HtmlElement) -> str:
    """With a line for each item of a list and each break."""
    if not len(cell):
        return " ".join((cell.text or "").replace(_ZERO_WIDTH, "").split())
    pieces = []
    for event, element in iterwalk(cell, events=("start", "end")):
        if element.tag in _BREAKS:
            pieces.append("\0" if element.tag in ("li", "br") else " ")
        if event == "start":
            pieces.append(element.text or "")
        elif element is not cell:
            pieces.append(element.tail or "")
    text = "".join(pieces).replace(_ZERO_WIDTH, "")
    lines = (" ".join(line.split()) for line in text.split("\0"))
    return "\n".join(filter(None, lines))
