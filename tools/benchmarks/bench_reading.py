"""Reading.

F1 compares runs of four words or CJK characters with the gold text, averaged over pages. The
baseline is `trafilatura.extract` with Markdown output. Weights were fitted on three quarters of the
sites, and the rest held out. A heading, code block or table is kept as such when four fifths of it
is so marked in the output. The figures are those of `verify/tables`, written as pages, and are not
held out. Times are CPU times; only ours include decoding, date and author.
"""

import re
import time
from html import escape
from itertools import pairwise
from statistics import fmean

import lxml.html
import trafilatura

from core.errors import SiftdeskError
from core.reading.parse import parse_document
from core.settings.general import Limits
from tools.benchmarks.measure import at_least, figure, read_rows
from tools.benchmarks.shingles import f1, load_pages, runs, units

_UTF8 = lxml.html.HTMLParser(encoding="utf-8")
_FENCED = re.compile(r"^[ \t>-]*```.*?\n(.*?)^[ \t>]*```", re.MULTILINE | re.DOTALL)
_YEAR = re.compile(r"\b20\d\d\b")
STRUCTURES = {
    "Tables": (
        "//table[not(.//table) and count(.//tr[count(td|th) > 1]) > 1]",
        re.compile(r"^[ \t]*\|.*", re.MULTILINE),
        0.95,
    ),
    "Code blocks": ("//pre", _FENCED, 0.95),
    "Headings": ("//h1|//h2|//h3|//h4|//h5|//h6", re.compile(r"^#{1,6} .*", re.MULTILINE), 0.9),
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
        figures.append(_f1(f"F1, {scope}", chosen, above=0.03))
        figures.append(_f1(f"Forums, {scope}", forums, least=0.8))
    figures += [_structure(name, pages) for name in STRUCTURES]
    figures.append(_figures_in_place(read_rows(data / "verify/tables.jsonl.gz")))
    ours, theirs = (seconds[side] / len(pages) * 1000 for side in seconds)
    times = f"{ours:.0f} ms, {ours / theirs:.2f} times", f"{theirs:.0f} ms"
    return [*figures, figure("Time a page", *times, "1.5 times", ours <= 1.5 * theirs)]


def _ours(page):
    content = page["html"].encode(errors="replace")
    served = {"url": page["url"] or "", "media_type": "text/html", "charset": "utf-8"}
    try:
        return parse_document(content, name="page", limits=Limits(), **served).text
    except SiftdeskError:
        return ""


def _theirs(page):
    return trafilatura.extract(page["html"], url=page["url"], output_format="markdown") or ""


def _f1(what, pages, above=0, least=None):
    ours, theirs = (fmean(f1(p[side], p["text"]) for p in pages) for side in ("ours", "theirs"))
    return at_least(f"{what} ({len(pages)} pages)", ours, least or theirs + above, f"{theirs:.3f}")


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
    return at_least(what, ours, goal, f"{theirs:.0%}", "{:.0%}")


def _figures_in_place(cases):
    results = []
    for case in cases:
        rows = ("".join(f"<td>{escape(cell)}" for cell in row) for row in case["table"])
        html = "".join(f"<p>{escape(text)}</p>" for text in case["paragraphs"])
        text = _ours({"html": f"{html}<table><tr>{'<tr>'.join(rows)}</table>", "url": ""})
        found, header = set(), None
        for line in text.split("\n"):
            cells = line.replace(" ", "").split("|")[1:-1]
            header = (header or line.split("|")[1:-1]) if cells else None
            for name, cell in zip(header or (), cells, strict=False):
                found.add((cells[0], *_YEAR.findall(name), cell))
        results += [cell in found for cell in _dated_figures(case["table"])]
    what = f"Figures under their row and year ({len(results):,} in {len(cases)} tables)"
    return at_least(what, fmean(results), 0.95, "", "{:.0%}")


def _dated_figures(table):
    """Each as its row's label, the year that last stood above it, and the figure."""
    years = {}
    for row in table:
        for column, cell in enumerate(row[1:], 1):
            if year := _YEAR.search(cell):
                years[column] = year[0]
            elif column in years and re.search(r"\d", cell):
                yield "".join(row[0].split()), years[column], "".join(cell.split())


def _words(element):
    cells = element.xpath(".//td|.//th") or [element]
    return tuple(units(" ".join(cell.text_content() for cell in cells)))


def _phrases(words):
    return {*runs(words), *zip(words, words[1:], words[2:], strict=False), *pairwise(words)}


def _holds(phrases, words):
    """One word is too little to find reliably, and does not count."""
    return len(words) > 1 and fmean(run in phrases for run in runs(words)) >= 0.8
