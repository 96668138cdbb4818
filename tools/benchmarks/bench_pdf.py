"""PDF tables.

Each annual report in `filings/lookups` is read whole. A cell is right when a pipe table on its page
has a row with its label, and in that row the figure alone, under a header with its year and no
other. No page of the held-out companies was looked at while the layout rules were written. Times
are the CPU time of reading every page and laying it out, in one process; the baseline is
pypdfium2's plain text.
"""

import re
import time

import pypdfium2

from core.reading.parse import parse_document
from core.settings.general import Limits
from tools.benchmarks.measure import MS, at_most, figure, read_rows

HELD_OUT = ("ACTIVISION", "BLOCK", "COSTCO", "KRAFTHEINZ", "MGM", "NETFLIX", "VERIZON")


async def run(data):
    lookups = [row for row in read_rows(data / "filings/lookups.jsonl.gz") if row.get("printed")]
    documents, ours, plain = {}, 0, 0
    for name in sorted({lookup["file"] for lookup in lookups}):
        content = (data / "filings/pdf" / name).read_bytes()
        started = time.process_time()
        documents[name] = parse_document(content, name=name, limits=Limits())
        between = time.process_time()
        for page in pypdfium2.PdfDocument(content):
            page.get_textpage().get_text_range()
        ours, plain = ours + between - started, plain + time.process_time() - between
    pages = sum(len(document.page_starts) for document in documents.values())
    held_out = [lookup for lookup in lookups if lookup["file"].startswith(HELD_OUT)]
    style = MS.replace(",.0f", ".1f")
    return [
        _cells("Cells under their row and year, held-out companies", held_out, documents),
        _cells("The same, all companies", lookups, documents),
        at_most(
            f"Time a page, over {pages:,} pages",
            1000 * ours / pages,
            12,
            style.format(1000 * plain / pages),
            style,
        ),
    ]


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
