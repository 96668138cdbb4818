"""Finds a table's header rows, and names each column in full from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.reading.layout.cells import is_amount

_MOST_HEADER_ROWS = 6
_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?!\d|[,.]\d)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# Words that want a year or a date after them: "Years ended June 30,".
_LEAD_IN = re.compile(
    rf"(?:\b{_MONTH} \d\d?|\b\d\d? {_MONTH}|\bend(?:ed|ing)|\bas (?:of|at)"
    r"|\bfiscal(?: years?)?(?: end)?)[,:]?$",
    re.IGNORECASE,
)
_UNIT_NOTE = re.compile(
    r"\W*(?:\S+ ){0,3}?in (?:thousands|millions|billions)\b.*|\(unaudited\)"
    r"|(?:金额)?[单單]位 ?[:：].*",
    re.IGNORECASE,
)


@dataclass(eq=False, slots=True)
class Cell:
    """A merged cell is one object, which stands in each place that it covers."""

    text: str = ""
    is_heading: bool = False  # marked up as one


Row = list[Cell]


def values(row: Row) -> Row:
    """The filled cells beside the label."""
    return [cell for cell in dict.fromkeys(row) if cell.text and cell is not row[0]]


def has_amounts(row: Row) -> bool:
    return any(is_amount(cell.text) and not cell.is_heading for cell in values(row))


def header_depth(rows: Sequence[Row]) -> int:
    """How many rows stand above the body, titles among them."""
    with_amounts = [row for row in rows[: 4 * _MOST_HEADER_ROWS] if has_amounts(row)]
    fullest = max(with_amounts or rows, key=lambda row: len(values(row)))
    columns = [
        c for c in range(1, len(fullest)) if fullest[c].text and fullest[c] is not fullest[c - 1]
    ]
    columns = [column for column in columns if is_amount(fullest[column].text)] or columns
    depth = next((i for i, row in enumerate(rows[:_MOST_HEADER_ROWS]) if values(row)), 0)
    if depth and has_amounts(rows[depth]):
        return depth
    depth += 1
    while depth < min(_MOST_HEADER_ROWS, len(rows) - 1):
        stacks = {
            tuple(row[c].text for row in rows[:depth] if row[c] is not row[0]) for c in columns
        }
        is_complete = len(stacks) == len(columns) and all(map(any, stacks))
        if not _continues_header(rows[depth], rows[depth - 1], is_complete, bool(with_amounts)):
            break
        depth += 1
    return depth


def _continues_header(row: Row, above: Row, is_complete: bool, over_amounts: bool) -> bool:
    if not values(row):
        return bool(_UNIT_NOTE.fullmatch(row[0].text))
    if has_amounts(row) or (is_complete and values(row)[0].text.endswith(":")):
        return False
    is_marked = all(cell.is_heading for cell in values(row))
    has_label = bool(row[0].text) and row[0] is not above[0]
    if not over_amounts:
        return not is_complete and (is_marked or not has_label)
    wants_year = any(_LEAD_IN.search(cell.text) for cell in values(above))
    is_open = not is_complete or wants_year or _divides(row, above)
    return is_open or not has_label or bool(_UNIT_NOTE.fullmatch(row[0].text))


def _divides(row: Row, above: Row) -> bool:
    """Whether two of its cells stand under one merged heading."""
    return any(
        over is next_over and over.text and cell is not beside and cell.text and beside.text
        for (over, next_over), (cell, beside) in zip(pairwise(above), pairwise(row), strict=False)
    )


def opens_another_period(row: Row) -> bool:
    """Whether a row in the body is a new header, for the rows below it."""
    cells = values(row)
    is_corner = not row[0].text or _UNIT_NOTE.fullmatch(row[0].text) or _LEAD_IN.search(row[0].text)
    return bool(is_corner and cells) and not has_amounts(row) and all(map(names_period, cells))


def names_period(cell: Cell) -> bool:
    return bool(_YEAR.search(cell.text) or _LEAD_IN.search(cell.text))


def column_names(header: Sequence[Row]) -> tuple[list[str], list[str]]:
    """The titles and unit notes, which go above the table, and one name for each column."""
    rows = [[" ".join(cell.text.split()) for cell in row] for row in header]
    stacked = [texts for texts, row in zip(rows, header, strict=True) if values(row)]
    titles = [texts[0] for texts, row in zip(rows, header, strict=True) if not values(row)]
    corner = [texts[0] for texts in stacked]
    headings = [texts[1:] for texts in stacked]
    for texts in headings:
        _spread(texts, [other for other in headings if other is not texts])
    names = [_name(stack) for stack in zip(*headings, strict=True)]
    lead_in = next((text for text in (*titles, *corner) if _LEAD_IN.search(text)), "")
    if lead_in and any(map(_YEAR.match, names)):
        names = [_name([lead_in.replace(":", ","), n]) if _YEAR.match(n) else n for n in names]
        titles, corner = ([t for t in texts if t != lead_in] for texts in (titles, corner))
    return titles, [_name(corner), *names]


def _spread(texts: list[str], others: list[list[str]]) -> None:
    """A heading that is printed once over a group of columns, and not merged, covers them all."""
    filled = [column for column, text in enumerate(texts) if text]
    if not others or not filled or len(texts) % len(filled):
        return
    size = len(texts) // len(filled)
    if [column // size for column in filled] != list(range(len(filled))):
        return
    repeats = len(filled) > 1 and any(all(row) and row[size:] == row[:-size] for row in others)
    over_years = any(all(map(_YEAR.search, row)) for row in others)
    is_centred = over_years and len(texts) % 2 and filled == [len(texts) // 2]
    for heading, first in zip([texts[c] for c in filled], range(0, len(texts), size), strict=True):
        is_dated = any(_YEAR.search(text) for row in others for text in row[first : first + size])
        is_period = not is_dated if _YEAR.search(heading) else _LEAD_IN.search(heading)
        is_title = is_centred and not _YEAR.search(heading)
        if repeats or is_period or is_title or _UNIT_NOTE.fullmatch(heading):
            texts[first : first + size] = [heading] * size


def _name(stack: Sequence[str]) -> str:
    """The parts of one date, and a note in brackets, read on. Other parts are set apart."""
    parts = list(dict.fromkeys(filter(None, stack)))
    name = "".join(parts[:1])
    for above, part in pairwise(parts):
        is_date = _LEAD_IN.search(above) and (_YEAR.search(part) or _LEAD_IN.search(part))
        name += f" {part}" if is_date or part.startswith(("(", "（")) else f" / {part}"
    return name
