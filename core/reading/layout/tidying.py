"""What is settled about a table once its cells are known, with a grid or without."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.reading.layout.cells import is_amount, is_figure
from core.reading.layout.spans import Page, Span, Table, usual_size

_NARROW = 0.35  # of the width of the page's text
_TINY = 0.6  # of the size of the page's type
_FEWEST_TICKS = 4
_TICK = re.compile(r"[$€£¥]?(\d{1,9}(?:\.\d+)?)%?")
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
    return len(rows) == 1 and _step(rows[0]) > 0


def has_upright_axis(spans: Sequence[Span]) -> bool:
    """Whether figures fall in even steps down a column, most with no other figure beside them."""
    figures = sorted((span for span in spans if is_amount(span.text)), key=lambda span: span.y)
    for index, top in enumerate(figures):
        ticks = [s for s in figures[index:] if abs(s.right - top.right) < top.size][:_FEWEST_TICKS]
        if _step([tick.text for tick in ticks]) < 0:
            level = sum(abs(s.y - tick.y) < tick.size / 2 for tick in ticks for s in figures)
            if level < 1.5 * len(ticks):
                return True
    return False


def _step(texts: list[str]) -> float:
    """The even step between several plain numbers, or 0 if there is none."""
    ticks = [_TICK.fullmatch(text.replace(",", "")) for text in texts]
    values = [float(tick[1]) for tick in ticks if tick]
    steps = {round(after - before, 6) for before, after in pairwise(values)}
    return steps.pop() if len(values) == len(texts) >= _FEWEST_TICKS and len(steps) == 1 else 0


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
