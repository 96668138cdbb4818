"""A printed line that may be part of a table with no grid."""

import re
from typing import NamedTuple

from core.reading.layout.cells import cells_of, is_amount, is_figure, is_year
from core.reading.layout.spans import Span

ROW_GAP = 4.2  # ems between baselines, past which a table has ended
HEADER_GAP = 2.8  # the same, for the lines of a header
LARGER = 1.1  # times the size of a row, for a heading or a caption
SHORT_CELL = 16  # ems
MOST_LABEL_LINES = 6  # in a row, with no figure beside them
LONGEST_SECTION = 90  # characters

_NOTE_MARK = re.compile(r"\(\d\)")
_UNFINISHED = re.compile(
    r"(?:[,、，–—/&及与與和或的之-]|\b(?:and|or|of|to|for|in|on|from|the|by|at|with))$"
)


class Line(NamedTuple):
    cells: list[Span]
    spans: list[Span]
    is_data: bool

    @property
    def y(self) -> float:
        return self.cells[0].y

    @property
    def size(self) -> float:
        return max(cell.size for cell in self.cells)


def line_of(spans: list[Span]) -> Line:
    cells = cells_of(spans)
    return Line(cells, spans, _is_data(cells))


def _is_data(cells: list[Span]) -> bool:
    """Whether figures stand beside something. A line of years heads columns."""
    amounts = [cell.text for cell in cells[1:] if is_amount(cell.text)]
    words = sum(not is_figure(cell.text) for cell in cells[1:])
    if words and all(_NOTE_MARK.fullmatch(amount) for amount in amounts):
        return False
    return bool(amounts) and sum(is_year(cell.text) for cell in cells[1:]) <= len(amounts)


def overlap(one: Span, other: Span) -> bool:
    return one.left < other.right and other.left < one.right


def is_unfinished(label: str) -> bool:
    """Whether it ends as no label does, so that it must go on in the next line."""
    return bool(_UNFINISHED.search(label))
