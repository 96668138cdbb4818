"""Reading: main content against trafilatura, and the cost of a long PDF.

Each page of extract/ is read from its bytes by `parse_document`, and by `trafilatura.extract` with
Markdown output and otherwise default settings. F1 compares runs of four words or CJK characters
with the gold text, averaged over pages. The repair's weights were fitted on three quarters of the
sites, so the held-out rows show what to expect of other sites. A heading, code block or table
counts where the page marks it up and four fifths of it is in the gold text. It is kept as such when
four fifths of it is in the output's headings, fences or table rows. Times are CPU times; ours
include decoding, date and author, and trafilatura's do not.
"""

import re
import time
from itertools import pairwise
from statistics import fmean

import lxml.html
import trafilatura

from core.errors import SiftdeskError
from core.reading.parse import parse_document
from core.settings.general import Limits
from tests.benchmarks.measure import Figure
from tests.support.documents import pdf
from tests.support.shingles import f1, load_pages, runs, units

_UTF8 = lxml.html.HTMLParser(encoding="utf-8")
_FENCED = re.compile(r"^[ \t>-]*```.*?\n(.*?)^[ \t>]*```", re.MULTILINE | re.DOTALL)
STRUCTURES = {
    "Tables": (
        "//table[not(.//table) and count(.//tr[count(td|th) > 1]) > 1]",
        re.compile(r"^[ \t]*\|.*", re.MULTILINE),
        "95%",
    ),
    "Code blocks": ("//pre", _FENCED, "95%"),
    "Headings": ("//h1|//h2|//h3|//h4|//h5|//h6", re.compile(r"^#{1,6} .*", re.MULTILINE), "90%"),
}


async def run(data):
    pages = load_pages(data)
    seconds = {"ours": 0, "theirs": 0}
    for page in pages:
        for side, read in (("ours", _ours), ("theirs", _theirs)):
            started = time.process_time()
            page[side] = read(page)
            seconds[side] += time.process_time() - started
    held_out = [page for page in pages if page["held_out"]]
    figures = []
    for scope, chosen in (("all sites", pages), ("held-out sites", held_out)):
        forums = [page for page in chosen if page["kind"] == "forum"]
        figures.append(_f1(f"Reading F1, {scope}", chosen, "0.03 above"))
        figures.append(_f1(f"Forum F1, {scope}", forums, "0.80"))
    for name in dict.fromkeys(page["set"] for page in pages):
        figures.append(_f1(f"F1 on {name}", [p for p in pages if p["set"] == name], "not below"))
    figures += [_structure(name, pages) for name in STRUCTURES]
    ours, theirs = (seconds[side] / len(pages) * 1000 for side in seconds)
    figures.append(
        Figure(
            "Reading, time a page", f"{ours:.0f} ms", f"trafilatura {theirs:.0f} ms", "1.5 times"
        )
    )
    return [*figures, _long_pdf()]


def _ours(page):
    content = page["html"].encode(errors="replace")
    served = {"url": page["url"] or "", "media_type": "text/html", "charset": "utf-8"}
    try:
        return parse_document(content, name="page", limits=Limits(), **served).text
    except SiftdeskError:
        return ""


def _theirs(page):
    return trafilatura.extract(page["html"], url=page["url"], output_format="markdown") or ""


def _f1(what, pages, goal):
    ours, theirs = (fmean(f1(p[side], p["text"]) for p in pages) for side in ("ours", "theirs"))
    return Figure(f"{what} ({len(pages)} pages)", f"{ours:.3f}", f"trafilatura {theirs:.3f}", goal)


def _structure(name, pages):
    path, written, goal = STRUCTURES[name]
    kept = {"ours": [], "theirs": []}
    for page in pages:
        root = lxml.html.fromstring(page["html"].encode(errors="replace"), parser=_UTF8)
        gold = _phrases(units(page["text"]))
        wanted = [words for e in root.xpath(path) if _holds(gold, words := _words(e))]
        for side, results in kept.items():
            output = _phrases(units("\n".join(written.findall(page[side]))))
            results += [_holds(output, words) for words in dict.fromkeys(wanted)]
    ours, theirs = (fmean(results) for results in kept.values())
    what = f"{name} kept as such ({len(kept['ours'])})"
    return Figure(what, f"{ours:.0%}", f"trafilatura {theirs:.0%}", goal)


def _words(element):
    cells = element.xpath(".//td|.//th") or [element]
    return tuple(units(" ".join(cell.text_content() for cell in cells)))


def _phrases(words):
    return {*runs(words), *zip(words, words[1:], words[2:], strict=False), *pairwise(words)}


def _holds(phrases, words):
    """One word is too little to find reliably, and does not count."""
    return len(words) > 1 and fmean(run in phrases for run in runs(words)) >= 0.8


def _long_pdf():
    def seconds(count):
        lines = [f"Line {n} of a long report, which runs on to the margin and" for n in range(40)]
        content = pdf(*([f"Section {page}.", *lines] for page in range(count)))
        started = time.process_time()
        parse_document(content, name="report.pdf", limits=Limits())
        return time.process_time() - started

    seconds(1)
    short, long = min(seconds(100) for _ in range(3)), min(seconds(1000) for _ in range(3))
    figure = f"{long:.2f} s, {long / short:.1f} times"
    return Figure("Reading a 1,000-page PDF", figure, f"100 pages {short:.2f} s", "12 times")
