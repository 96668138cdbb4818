"""Real pages, reports, memos and scans, in both languages, for timing whole jobs."""

from io import BytesIO
from itertools import cycle
from typing import NamedTuple

import pypdfium2

from core.text.tokens import is_chinese
from tools.benchmarks.measure import read_rows
from tools.benchmarks.shingles import load_pages
from tools.fitting.claims import own_claims

USUAL, TENFOLD = 10, 100  # pages
SCAN_DPI = 200


class Language(NamedTuple):
    name: str
    request: str
    claim: str
    lookup: str
    reports: list[str]  # each has a memo


LANGUAGES = (
    Language(
        "English",
        "What happened to prices?",
        "Prices rose by 3% last year.",
        "What were total assets?",
        ["NETFLIX_2017_10K.pdf", "COSTCO_2021_10K.pdf", "AMAZON_2019_10K.pdf"],
    ),
    Language(
        "Chinese",
        "疫情对经济和民众有什么影响？",
        "今年的病例比去年增加了三成。",
        "期末总资产是多少？",
        ["NORTHEAST_ELECTRIC_2018Q1.pdf", "PEGBIO_2025.pdf"],
    ),
)


def served_pages(data, language, servers):
    """Three lists of pages with their `url`: two usual ones, and one with ten times the text."""
    pages = [
        page
        for page in load_pages(data)
        if is_chinese(page["text"]) == (language.name == "Chinese")
        and 500 < len(page["text"].encode()) < 8000
    ]
    pages = sorted(pages[: 2 * USUAL + TENFOLD], key=lambda page: len(page["text"]))
    assert len(pages) == 2 * USUAL + TENFOLD
    for number, (page, server) in enumerate(zip(pages, cycle(servers))):
        page["url"] = server.serve(f"/{language.name}/{number}", page["html"])
    first, second = pages[5::12], pages[6::12]
    return first, second, [page for page in pages if page not in first + second]


def joined_pdf(data, names, count):
    """The first `count` pages of these reports, over and over."""
    joined, files = pypdfium2.PdfDocument.new(), cycle(names)
    while len(joined) < count:
        report = pypdfium2.PdfDocument(data / "filings/pdf" / next(files))
        joined.import_pages(report, list(range(min(len(report), count - len(joined)))))
    joined.save(file := BytesIO())
    return file.getvalue()


def scanned(content, pages):
    document = pypdfium2.PdfDocument(content)
    first, *rest = (document[n].render(SCAN_DPI / 72).to_pil().convert("L") for n in pages)
    first.save(file := BytesIO(), "PDF", save_all=True, append_images=rest, resolution=SCAN_DPI)
    return file.getvalue()


def memos(data):
    """For each report that has one, its memo as pairs of a sentence and a label."""
    found = {
        row["file"]: [(one["claim"], one["label"]) for one in row["memo"]]
        for row in read_rows(data / "filings/memos.jsonl.gz")
    }
    for one in own_claims("memos"):
        found.setdefault(one.topic, []).append((one.claim, one.label))
    return found
