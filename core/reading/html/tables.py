"""Tables of data as Markdown, with every value under its header."""

import re

from lxml.etree import iterwalk
from lxml.html import HtmlElement

from core.reading.markdown import LONGEST_REPEAT, pipe_table

_BREAKS = frozenset({"br", "p", "div", "li", "dt", "dd", "tr", "td", "h3", "h4", "h5", "h6"})
_LONGEST_CELL = 600  # without a header, a longer cell is a column of the page's layout
_WIDEST_SPAN, _LONGEST_SPAN = 60, 500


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
    """A merged cell is repeated in each place that it covers. Stacked headers become one."""
    rows = [cells for row in table.iter("tr") if (cells := _cells(row))]
    grid: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}  # column: text, and the last row that it covers
    for number, cells in enumerate(rows):
        line: list[str] = []
        for cell in [*cells, None]:
            while (above := hanging.get(len(line))) and above[1] >= number:
                line.append(above[0])
            if cell is None:
                break
            text, last = _text(cell), number + _span(cell, "rowspan", _LONGEST_SPAN) - 1
            is_banner = len(cells) == 1 and not line
            room = 1 if is_banner else max(1, _WIDEST_SPAN - len(line))
            for column in range(len(line), len(line) + _span(cell, "colspan", room)):
                line.append(text)
                text = text[:LONGEST_REPEAT]
                if column < _WIDEST_SPAN:
                    hanging[column] = (text, last)
        grid.append(line)
    caption = [_text(element) for element in table.iterfind("caption")]
    return "\n\n".join(filter(None, [*caption, pipe_table(grid, _header_depth(rows))]))


def _header_depth(rows: list[list[HtmlElement]]) -> int:
    """Rows below the first belong to the header only where they divide a merged heading."""
    depth = 1 + (len(rows[0]) == 1)  # below a title row
    while depth < min(4, len(rows) - 1):
        above = rows[depth - 1]
        is_marked = all(cell.tag == "th" or not _text(cell) for cell in rows[depth])
        spans_down = any(_span(cell, "rowspan", 2) > 1 for cell in above)
        spans_across = any(_span(cell, "colspan", 2) > 1 for cell in above)
        if not (spans_across and (is_marked or spans_down)):
            break
        depth += 1
    return depth


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iter("td", "th"))


def _span(cell: HtmlElement, name: str, most: int) -> int:
    digits = re.match(r"\s*(\d{1,6})", cell.get(name, ""))
    return min(most, max(1, int(digits[1]))) if digits else 1


def _text(cell: HtmlElement) -> str:
    """On one line. Items of a list stay apart, and so do the numbers on two lines."""
    if not len(cell):
        return " ".join((cell.text or "").split())
    pieces = []
    for event, element in iterwalk(cell, events=("start", "end")):
        if element.tag in _BREAKS:
            pieces.append("\0" if element.tag in ("li", "br") else " ")
        if event == "start":
            pieces.append(element.text or "")
        elif element is not cell:
            pieces.append(element.tail or "")
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\0"))
    return "; ".join(filter(None, lines))
