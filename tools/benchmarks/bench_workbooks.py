"""Large workbooks.

Each generated XLSX file has a column of distinct shared strings, a column of dates, and figures in
an accounting format. It is read by `parse_document` in a new process. Memory is that process's
peak, with Python and the file's bytes in it, and time is CPU time.
"""

import resource
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import xlsxwriter

from core.errors import SiftdeskError
from core.reading.ooxml.references import column_letters
from core.reading.parse import parse_document
from core.settings.general import Limits
from tools.benchmarks.measure import figure

SIZES = ((100_000, 8), (499_999, 10), (510_000, 10))  # rows and columns
ACCOUNTING = '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)'
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


async def run(_):
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        for rows, columns in SIZES:
            path = _write(Path(folder), rows, columns)
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                outcome, seconds, megabytes = process.submit(_read, path).result()
            what = f"{rows:,} rows of {columns} cells, {path.stat().st_size / 1e6:.0f} MB"
            result = f"{outcome} in {seconds:.0f} s and {megabytes:.0f} MB"
            figures.append(figure(what, result, goal="1,000 MB", met=megabytes < 1000))
    return figures


def _read(path):
    started = time.process_time()
    try:
        text = parse_document(path.read_bytes(), name=path.name, limits=Limits()).text
        outcome = f"{text.count(chr(10)) - 1:,} rows read"
    except SiftdeskError as error:
        outcome = f"refused as {error.kind}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return outcome, time.process_time() - started, peak / (1e6 if sys.platform == "darwin" else 1e3)


def _write(folder, rows, columns):
    """A library writes the frame. The cells are written directly, which takes a tenth as long."""
    with xlsxwriter.Workbook(folder / "frame.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        for column, code in enumerate(("yyyy-mm-dd", ACCOUNTING), 1):
            sheet.write(0, column, 1, book.add_format({"num_format": code}))
    path = folder / "large.xlsx"
    with (
        zipfile.ZipFile(folder / "frame.xlsx") as frame,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in set(frame.namelist()) - {SHEET, STRINGS}:
            archive.writestr(name, frame.read(name))
        for name, pieces in ((SHEET, _cells(rows, columns)), (STRINGS, _strings(rows, columns))):
            with archive.open(name, "w") as part:
                part.writelines(piece.encode() for piece in pieces)
    return path


def _strings(rows, columns):
    yield f"<sst {MAIN}>"
    yield from (f"<si><t>Column {column_letters(n + 1)}</t></si>" for n in range(columns))
    yield from (f"<si><t>客户 {n} of the north</t></si>" for n in range(rows))
    yield "</sst>"


def _cells(rows, columns):
    letters = [column_letters(n + 1) for n in range(columns)]
    header = "".join(f'<c r="{a}1" t="s"><v>{n}</v></c>' for n, a in enumerate(letters))
    yield f'<worksheet {MAIN}><sheetData><row r="1">{header}</row>'
    for row in range(2, rows + 2):
        label = f'<c r="A{row}" t="s"><v>{columns + row - 2}</v></c>'
        day = f'<c r="B{row}" s="1"><v>{44_000 + row % 1500}</v></c>'
        amounts = (
            f'<c r="{letter}{row}" s="2"><v>{row * (7919 + n) % 10**7 / 100 - 9000:.2f}</v></c>'
            for n, letter in enumerate(letters[2:])
        )
        yield f'<row r="{row}">{label}{day}{"".join(amounts)}</row>'
    yield "</sheetData></worksheet>"
