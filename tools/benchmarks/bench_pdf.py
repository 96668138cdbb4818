"""PDF tables and scans.

Each annual report in `filings/lookups` is read whole. A cell is right when a pipe table on its page
has a row with its label, and in that row the figure alone, under a header with its year and no
other. The set gives three cells of Johnson & Johnson's under the calendar year, where the page
prints the fiscal year; they count as wrong. For scans, the first page asked about in each report is
drawn at 200 dots an inch, turned by 1 degree and saved as JPEG, which is cleaner than most real
scans. These reports were in view while the layout rules were checked, so none is held out. Times
are CPU times, with those of the worker processes. The baseline is pypdfium2's plain text.
"""

import os
import re
from io import BytesIO

import pypdfium2
from PIL import Image

from core.reading.parse import parse_document
from core.reading.pdf.workers import OCR_WORKERS, TEXT_WORKERS
from core.settings.general import Limits
from tools.benchmarks.measure import at_most, figure, read_rows


async def run(data):
    lookups = [row for row in read_rows(data / "filings/lookups.jsonl.gz") if row.get("printed")]
    files = {row["file"]: (data / "filings/pdf" / row["file"]).read_bytes() for row in lookups}
    started = _cpu_seconds()
    documents = {name: _read(content) for name, content in files.items()}
    between = _cpu_seconds()
    for content in files.values():
        for page in pypdfium2.PdfDocument(content):
            page.get_textpage().get_text_range()
    pages = sum(len(document.page_starts) for document in documents.values())
    ours, plain = (
        1000 * seconds / pages for seconds in (between - started, _cpu_seconds() - between)
    )
    return [
        _cells("Cells under their row and year", lookups, documents),
        at_most(f"Time a page, over {pages:,} pages", ours, 12, f"{plain:.1f} ms", "{:.1f} ms"),
        *_scans(lookups, files),
    ]


def _scans(lookups, files):
    """The first page that each report is asked about."""
    first = {lookup["file"]: lookup["page"] for lookup in reversed(lookups)}
    pictures = {name: _scanned(files[name], page) for name, page in first.items()}
    started = _cpu_seconds()
    documents = {name: _read(picture) for name, picture in pictures.items()}
    seconds = (_cpu_seconds() - started) / len(pictures)
    asked = [row | {"page": 1} for row in lookups if row["page"] == first[row["file"]]]
    return [
        _cells("Cells under their row and year in scans", asked, documents),
        figure(f"Time a scanned page, over {len(pictures)} pages", f"{seconds:.1f} s"),
    ]


def _scanned(content, page):
    picture = pypdfium2.PdfDocument(content)[page - 1].render(200 / 72).to_pil().convert("L")
    picture.rotate(1, Image.Resampling.BICUBIC, fillcolor=255).save(file := BytesIO(), "JPEG")
    return file.getvalue()


def _read(content):
    return parse_document(content, name="report", limits=Limits())


def _cpu_seconds():
    """A worker's time is counted once it has ended."""
    TEXT_WORKERS.close()
    OCR_WORKERS.close()
    return sum(os.times()[:4])


def _cells(what, lookups, documents):
    right = sum(is_in_place(lookup, documents[lookup["file"]]) for lookup in lookups)
    return figure(what, f"{right} of {len(lookups)}", "", "95%", right >= 0.95 * len(lookups))


def is_in_place(lookup, document):
    header, offset = None, 0
    for line in document.text.split("\n"):
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        header = (header or cells) if line.startswith("|") else None
        is_row = header and document.page_at(offset) == lookup["page"]
        offset += len(line) + 1
        if is_row and _letters(lookup["row"]) in _letters(cells[0]):
            for name, cell in zip(header, cells, strict=True):
                is_year = set(re.findall(r"\b20\d\d\b", name)) == {lookup["year"]}
                if is_year and cell.strip("$() ") == lookup["printed"].strip("$() "):
                    return True
    return False


def _letters(text):
    return re.sub(r"\W", "", text).lower()
