"""Adds columns to a workbook by editing its sheets' XML.

Libraries that load and save a workbook drop its charts and the results of its formulas. Here every
other part is copied as it is.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy

from lxml import etree

from core.export.tables import LONGEST_CELL
from core.reading.ooxml.package import Element, Package, worksheets
from core.reading.ooxml.references import LAST_COLUMN, column_letters, column_of, span_of
from core.types import Cell

Additions = Mapping[int, Sequence[Cell]]  # by row number; the first row is the header

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COLUMN_WIDTH = "18"


def with_columns(content: bytes, additions: Mapping[str, Additions]) -> bytes:
    """The XLSX file with these cells to the right of all that each named sheet holds."""
    package = Package(content)
    sheets = {}
    for entry, part in worksheets(package):
        if cells := additions.get(entry.get("name", "")):
            sheets[part] = package.tree(part)
            _add_columns(sheets[part], cells)
    return package.with_parts(sheets)


def _add_columns(sheet: Element, additions: Additions) -> None:
    rows = dict(_numbered_rows(sheet))
    filled = (column for row in rows.values() for column, cell in _cells(row) if len(cell))
    ranges = (span_of(merged.get("ref", "A1")).right for merged in sheet.iter("{*}mergeCell"))
    first = max(max(filled, default=0), max(ranges, default=0)) + 1
    last = first + max(map(len, additions.values())) - 1
    header = min(additions)
    for number, values in additions.items():
        if number in rows:
            _extend(rows[number], number, first, values, is_header=number == header)
    _set_widths(sheet, first, last)
    for dimension in sheet.iterfind("{*}dimension"):
        dimension.set("ref", f"A1:{column_letters(last)}{max(rows)}")
    for own_filter in sheet.iterfind("{*}autoFilter"):  # or sorting would leave verdicts behind
        span = span_of(own_filter.get("ref", "A1"))
        corner = f"{column_letters(span.left)}{span.top}"
        own_filter.set("ref", f"{corner}:{column_letters(max(last, span.right))}{span.bottom}")


def _numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        yield number, row


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.findall("{*}c"):
        column = column_of(cell.get("r", "")) or column + 1
        yield column, cell


def _extend(
    row: Element, number: int, first: int, values: Sequence[Cell], *, is_header: bool
) -> None:
    """Text is stored as text, so it cannot run as a formula."""
    style = None
    for column, cell in _cells(row):
        if column >= first:
            row.remove(cell)  # empty, though formatted
        elif is_header and len(cell):
            style = cell.get("s")
    row.attrib.pop("spans", "")
    for column, value in enumerate(values, first):
        if value in (None, ""):
            continue
        cell = _child(row, "c", r=f"{column_letters(column)}{number}")
        if style:
            cell.set("s", style)
        if isinstance(value, int | float):
            _child(cell, "v").text = str(value)
        else:
            cell.set("t", "inlineStr")
            _child(_child(cell, "is"), "t").text = _NOT_IN_XML.sub(" ", str(value))[:LONGEST_CELL]


def _set_widths(sheet: Element, first: int, last: int) -> None:
    """The new columns are cut out of any range of columns, which may be hidden or formatted."""
    ranges = sheet.find("{*}cols")
    if ranges is None:
        ranges = _child(sheet, "cols")
        next(sheet.iterfind("{*}sheetData")).addprevious(ranges)
    old = list(ranges)
    ranges.clear()
    ranges.extend(_clipped(old, 1, first - 1))
    _child(ranges, "col", min=str(first), max=str(last), width=_COLUMN_WIDTH, customWidth="1")
    ranges.extend(_clipped(old, last + 1, LAST_COLUMN))


def _clipped(ranges: list[Element], least: int, most: int) -> Iterator[Element]:
    for one in map(deepcopy, ranges):
        start, end = max(least, int(one.get("min", 1))), min(most, int(one.get("max", 1)))
        if start <= end:
            one.attrib.update({"min": str(start), "max": str(end)})
            yield one


def _child(parent: Element, name: str, **attributes: str) -> Element:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)
