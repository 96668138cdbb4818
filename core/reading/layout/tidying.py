"""What is settled about a table once its cells are known, with a grid or without."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.reading.layout.cells import is_amount, is_figure
from core.reading.layout.spans import Page, Span, Table, usual_size

_NARROW = 0.35  # of the width of the page's text
_TINY = 0.6  # of the size of the page's type
_FEWEST_TICKS = 4
_DIGIT = re.compile(r"\d")
_CHINESE_NUMERALS = "一二三四五六七八九十"


def is_diagram(table: Table, page: Page) -> bool:
    """Whether it is the labels of a drawing: no figures, and tiny, narrow, sparse or all alike."""
    if _is_axis(table.rows):
        return True
    cells = [cell for row in table.rows for cell in row]
    if any(is_amount(cell) and _DIGIT.search(cell) for cell in (*cells, *table.header)):
        return False
    is_tiny = usual_size([Page(table.spans)]) < _TINY * usual_size([page])
    is_sparse = not any(table.header) and cells.count("") * 2 >= len(cells)
    alike = sum(len(row) > 2 and len(set(row)) == 1 for row in table.rows)
    is_narrow = _width(table.spans) < _NARROW * _width(page.spans)
    return is_tiny or is_narrow or is_sparse or alike * 2 > len(table.rows)


def _is_axis(rows: list[list[str]]) -> bool:
    """Whether the only row counts up in even steps."""
    cells = [cell.replace(",", "") for cell in rows[0]] if len(rows) == 1 else []
    if len(cells) < _FEWEST_TICKS or not all(cell.isdecimal() and len(cell) < 9 for cell in cells):
        return False
    return len({int(after) - int(before) for before, after in pairwise(cells)}) == 1


def _width(spans: Sequence[Span]) -> float:
    return max(span.right for span in spans) - min(span.left for span in spans)


def with_labels_first(table: Table) -> Table:
    """A first column that only counts the rows, such as 序号, changes places with their labels."""
    counted = [(number, row[1]) for row in table.rows if (number := _serial(row[0]))]
    steps = [after - before for (before, _), (after, _) in pairwise(counted)]
    has_labels = all(label and not is_figure(label) for _, label in counted)
    is_counting = len(counted) * 2 > len(table.rows) and steps.count(1) * 2 >= len(steps)
    if len(table.header) < 3 or not (has_labels and is_counting):
        return table
    header, *rows = (
        [row[1], row[0], *row[2:]] if row[1] else row for row in (table.header, *table.rows)
    )
    return table._replace(header=header, rows=rows)


def _serial(text: str) -> int:
    """The number, or 0 if the text is no small whole number."""
    text = text.strip("()（）.、")
    if len(text) == 1 and text in _CHINESE_NUMERALS:
        return _CHINESE_NUMERALS.index(text) + 1
    return int(text) if text.isdecimal() and len(text) < 4 else 0
