"""Excel 97-2003 workbooks, shown as XLSX ones are."""

from collections.abc import Iterator
from io import StringIO
from itertools import pairwise

import xlrd
from olefile import OleFileIO

from core.reading.files import damaged, encrypted
from core.reading.legacy.xls_extras import sheet_extras
from core.reading.number_formats import BUILT_IN, formatter
from core.reading.ooxml.references import Span, column_letters
from core.reading.parts import Unread, comment
from core.reading.runs import Effect, Run, joined_runs
from core.reading.symbols import in_font
from core.reading.workbook import Worksheet, check_cells, workbook_document
from core.settings.general import Limits
from core.types import Document

EXCEL_STREAMS = ("Workbook", "Book")

_EXCEL_97 = 80
_SCRIPTS: dict[int, Effect] = {1: "raised", 2: "lowered"}


def read_xls(file: OleFileIO, limits: Limits) -> Document:
    stream = file.openstream(next(filter(file.exists, EXCEL_STREAMS))).read()
    try:
        book = xlrd.open_workbook(
            file_contents=stream, formatting_info=True, ragged_rows=True, logfile=StringIO()
        )
    except (xlrd.XLRDError, AssertionError) as error:
        raise (encrypted() if "encrypted" in str(error) else damaged()) from error
    unread = Unread()
    extras = sheet_extras(stream, unread) if book.biff_version >= _EXCEL_97 else []
    return workbook_document(_worksheets(book, extras, limits), unread)


def _worksheets(book: xlrd.Book, extras: list[list[str]], limits: Limits) -> Iterator[Worksheet]:
    count = 0
    for number, source in enumerate(book.sheets()):
        sheet = Worksheet(source.name, is_hidden=bool(source.visibility))
        if not sheet.is_hidden:
            sheet.notes += extras[number] if number < len(extras) else ()
            _fill(sheet, source)
        count += sum(len(line.columns) for line in sheet.lines)
        check_cells(count, limits)
        yield sheet


def _fill(sheet: Worksheet, source: xlrd.sheet.Sheet) -> None:
    """xlrd counts from 0, and its ranges stop short of their ends."""
    sheet.hide_columns(column + 1 for column, info in source.colinfo_map.items() if info.hidden)
    for row in range(source.nrows):
        texts = (_text(source, row, column).strip() for column in range(source.row_len(row)))
        cells = {column: text for column, text in enumerate(texts, 1) if text}
        is_hidden = row in source.rowinfo_map and source.rowinfo_map[row].hidden
        sheet.add_row(row + 1, cells, is_hidden=bool(is_hidden))
    for top, bottom, left, right in source.merged_cells:
        sheet.merged.append(Span(top + 1, left + 1, bottom, right))
    for (row, column), note in source.cell_note_map.items():
        sheet.notes.append(comment(note.text, place=f"{column_letters(column + 1)}{row + 1}"))


def _text(source: xlrd.sheet.Sheet, row: int, column: int) -> str:
    cell, book = source.cell(row, column), source.book
    style = book.xf_list[cell.xf_index or 0]
    text = str(cell.value)
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        own = book.format_map.get(style.format_key)
        code = BUILT_IN.get(style.format_key) or (own and own.format_str) or ""
        text = formatter(code, bool(book.datemode))(float(cell.value))
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = str(bool(cell.value)).upper()
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code.get(int(cell.value), "#N/A")
    changes = source.rich_text_runlist_map.get((row, column), [])
    runs = []
    for (start, number), (end, _) in pairwise([(0, style.font_index), *changes, (len(text), 0)]):
        font = book.font_list[number]
        effect = "struck" if font.struck_out else _SCRIPTS.get(font.escapement, "")
        runs.append(Run(in_font(text[start:end], font.name), effect))
    return joined_runs(runs)
