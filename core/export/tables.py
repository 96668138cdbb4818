"""Rows as CSV or XLSX, in which source text can never run as a formula."""

import codecs
import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import chain, islice
from typing import BinaryIO

from core.types import Cell, Row

Table = Iterable[Sequence[Cell]]  # the header, then the rows

# Spreadsheets skip leading blanks, and East Asian editions also take the full-width signs.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?%?")
LONGEST_CELL = 32_767  # Excel's limit
_SAMPLED_ROWS = 100  # for the widths of the columns
_WIDEST_COLUMN = 60
_MOST_LINES = 10


def table_of(rows: Sequence[Row]) -> list[list[Cell]]:
    """The header, then each row's values under it. No rows give no header either."""
    header = list(dict.fromkeys(name for row in rows for name in row))
    return [[*header], *([row.get(name) for name in header] for row in rows)] if rows else []


def inert(cell: Cell) -> Cell:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers stay numbers."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def write_csv(table: Table, file: BinaryIO) -> None:
    """UTF-8 with a byte order mark, without which Excel garbles Chinese."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "replace"))
    writer.writerows([inert(cell) for cell in row] for row in table)


def write_xlsx(sheets: Mapping[str, Table], file: BinaryIO) -> None:
    """One worksheet for each table. Text is stored as text, and memory stays flat."""
    import xlsxwriter

    options = {"constant_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(file, options | {"default_date_format": "yyyy-mm-dd"}) as book:
        heading = book.add_format({"bold": True, "bg_color": "#E8EEF4", "bottom": 1})
        body = book.add_format({"text_wrap": True, "valign": "top", "align": "left"})
        day = book.add_format({"num_format": "yyyy-mm-dd", "valign": "top", "align": "left"})
        for name, table in sheets.items():
            sheet, rows = book.add_worksheet(name), iter(table)
            sample = list(islice(rows, _SAMPLED_ROWS))
            for column, cells in enumerate(zip(*sample, strict=False)):
                sheet.set_column(
                    column, column, 2 + min(_WIDEST_COLUMN, max(map(text_width, cells)))
                )
            sheet.freeze_panes(1, 0)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
            for number, row in enumerate(chain(sample, rows)):
                sheet.set_row(number, 15 * min(_MOST_LINES, max(map(_lines, row), default=1)))
                for column, cell in enumerate(row):
                    style = day if isinstance(cell, date) else body if number else heading
                    if isinstance(cell, str):
                        sheet.write_string(number, column, cell_text(cell), style)
                    else:
                        sheet.write(number, column, cell, style)


def cell_text(text: str) -> str:
    text = text.encode(errors="replace").decode()
    # xlsxwriter would copy text wrapped in <r>…</r> into the file as its own markup.
    return text[: LONGEST_CELL - 1] + " " * text.endswith("</r>")


def text_width(cell: Cell) -> int:
    # Three bytes to a Chinese character is close enough to its two columns.
    return len(str(cell)[:1000].encode(errors="replace"))


def _lines(cell: Cell) -> int:
    return sum(1 + text_width(line) // _WIDEST_COLUMN for line in str(cell)[:1000].split("\n"))
