"""A file's grid of texts as pipe tables, with its title and unit lines above them.

Headers are found and joined as they are for a web page's tables.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from core.reading.html.headers import (
    Cell,
    Row,
    column_names,
    has_amounts,
    header_depth,
    names_period,
    values,
)
from core.reading.html.tables import grid_markdown
from core.reading.layout.cells import is_amount
from core.reading.markdown import pipe_rows

# What stands in a grid where the merged cell to the left, or the one above, covers the place.
AS_LEFT, AS_ABOVE = "\x01", "\x02"
SMALL_TABLE = 5000  # rows; a longer table is a listing, which is written as it comes

_STACKED_ROWS = 3
_CAPTION = re.compile(r".*[^\d\s]\s?[:：]\s?\S.*|[(（].*[)）]")


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """The rows must be equally wide."""
    rest = iter(rows)
    head = list(islice(_cells(rest), SMALL_TABLE))
    is_listing = len(head) == SMALL_TABLE
    start = next((n for n in range(len(head)) if not _is_caption(*head[n : n + 2])), len(head))
    if is_listing and start == len(head):
        start = 0  # a long list of single words has no title
    captions, table = ["  ".join(_texts(row)) for row in head[:start]], head[start:]
    if not table:
        return "\n\n".join(captions)
    for upper, lower in reversed(list(pairwise(table[:_STACKED_ROWS]))):
        _spread(upper, lower)
    if len(table[0]) == 2 and table[0][0].text and has_amounts(table[0]):  # labels and figures
        written = [pipe_rows(["", ""], _listed(table, rest))]
    elif is_listing or len(table[0]) == 1:
        depth = header_depth(table) if len(table[0]) > 1 else 0
        titles, names = column_names(table[:depth]) if depth else ([], _texts(table.pop(0)))
        written = [*titles, pipe_rows(names, _listed(table[depth:], rest))]
    else:
        written = grid_markdown(table)
    return "\n\n".join(filter(None, [*captions, *written]))


def cell_text(paragraphs: Iterable[str]) -> str:
    return "\n".join(filter(None, paragraphs))


def padded(rows: Sequence[list[str]]) -> Iterator[list[str]]:
    width = max(map(len, rows), default=0)
    return (row + [""] * (width - len(row)) for row in rows)


def _cells(rows: Iterable[Sequence[str]]) -> Iterator[Row]:
    """Without the rows that have no text of their own."""
    above: Row = []
    blank = Cell()
    for texts in rows:
        row: Row = []
        is_filled = False
        for column, text in enumerate(texts):
            if text == AS_LEFT:
                row.append(row[-1] if row else blank)
            elif text == AS_ABOVE:
                row.append(above[column] if above else blank)
            elif text := text.strip():
                row.append(Cell(text))
                is_filled = True
            else:
                row.append(blank)
        if is_filled:
            yield row
        above = row


def _spread(upper: Row, lower: Row) -> None:
    """CSV has no merged cells. There, a group's name stands over the first of its columns only."""
    below = [cell.text for cell in lower]
    counts = Counter(filter(None, below))
    first = next((text for text in below if counts[text] > 1), None)
    starts = [column for column, text in enumerate(below) if text == first]
    if not starts or has_amounts(lower) or has_amounts(upper):
        return
    named = [column for column, cell in enumerate(upper) if cell.text and counts[below[column]] > 1]
    if named == starts:
        for column in range(starts[0] + 1, len(upper)):
            if not upper[column].text and counts[below[column]] > 1:
                upper[column] = upper[column - 1]


def _texts(row: Row) -> list[str]:
    return [" ".join(cell.text.split()) for cell in dict.fromkeys(row) if cell.text]


def _listed(head: list[Row], rest: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
    """Each row on one line. Most rows of a long listing can go through as they are."""
    above: Sequence[str] = []
    for row in chain(([cell.text for cell in cells] for cells in head), rest):
        if AS_LEFT in row or AS_ABOVE in row or "\n" in "".join(row):
            texts: list[str] = []
            for text, upper in zip(row, above or row, strict=True):
                merged = {AS_LEFT: texts[-1] if texts else "", AS_ABOVE: upper}
                texts.append(merged.get(text, text.replace("\n", "; ")))
            row = texts
        if any(above := row):
            yield row


def _is_caption(row: Row, below: Row | None = None) -> bool:
    """Whether this is a title, or a line such as 编制单位：甲公司  单位：万元."""
    texts, lower = _texts(row), _texts(below or [])
    heads_figures = any(map(is_amount, lower))
    labelled = sum(1 for text in texts if _CAPTION.fullmatch(text))
    if len(texts) > 1:
        has_colon = any(colon in text for text in texts for colon in ":：")
        return has_colon and 2 * labelled >= len(texts) and bool(lower) and not heads_figures
    if len(row) == 1:
        return not heads_figures and not is_amount(texts[0])
    if row[0].text or heads_figures:
        return bool(row[0].text)
    is_merged = sum(1 for cell in row if cell.text) > 1
    leads_to_years = all(map(names_period, [*values(row), *values(below or row)]))
    return not (len(lower) > 1 and not labelled and (is_merged or leads_to_years))
