"""Each job through each interface.

A cell gives seconds: cold, warm, and warm on ten times the input. Cold is a new process's first
job, so it includes loading the models; warm is its next, on other input. A command is a new process
each time. The browser is timed from the last click to the result, and shares the processor. Over
HTTP a memo is one request for each sentence. "Growth" is the largest ratio of the third time to the
second. There is no chat model. Pages and reports are real, and come from loopback with no delay;
a long PDF is several reports joined, which in Chinese repeats two. Each figure is one run.
"""

import asyncio
import os
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from core.settings import layers
from tests.support.app import LOOPBACK, chromium
from tests.support.web import Web
from tools.benchmarks import doors
from tools.benchmarks.material import LANGUAGES, joined_pdf, memos, scanned, served_pages
from tools.benchmarks.measure import marked

MOST_GROWTH = 12
PAGES = (75, 75, 750)
SCANNED_PAGES = (1, 1, 10)


def cases(data, language, servers):
    """For each row's title, its job and the cold, warm and tenfold arguments."""
    lists = [[page["url"] for page in pages] for pages in served_pages(data, language, servers)]
    yield (
        "Summarize 10 pages",
        "summarize",
        [{"request": language.request, "sources": urls} for urls in lists],
    )
    yield (
        "A grid's column of 10 pages",
        "compare",
        [{"questions": [language.request], "sources": urls} for urls in lists],
    )
    firsts = (language.reports * 2)[:3]
    pdfs = [
        joined_pdf(data, [first, *language.reports[::-1]], count)
        for first, count in zip(firsts, PAGES, strict=True)
    ]
    urls = [servers[0].serve(f"/{language.name}/{n}.pdf", pdf) for n, pdf in enumerate(pdfs)]
    yield (
        "A question on a 75-page report",
        "summarize",
        [{"request": language.lookup, "sources": [url]} for url in urls],
    )
    yield (
        "A memo against that report",
        "audit",
        [
            {"sentences": [text for text, _ in memos(data)[first]], "evidence": [url]}
            for first, url in zip(firsts, urls, strict=True)
        ],
    )
    scans = map(scanned, pdfs, (range(4, 4 + count) for count in SCANNED_PAGES))
    urls = [servers[0].serve(f"/{language.name}/scan{n}.pdf", one) for n, one in enumerate(scans)]
    yield "Read a scanned page", "read", [{"sources": [url]} for url in urls]


def through(door, job, steps):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIFTDESK_HOME"] = str(Path(folder, "home"))
        layers.save(LOOPBACK)
        with door() as seconds:
            return [seconds(job, arguments) for arguments in steps]


def row(language, title, times):
    growth = max(tenfold / warm for _, warm, tenfold in times.values())
    cells = {door: " / ".join(f"{took:.1f}" for took in own) for door, own in times.items()}
    return {language.name: title, **cells, "Growth": marked(f"{growth:.1f}", growth <= MOST_GROWTH)}


def measure(data):
    with ExitStack() as stack:
        servers = [stack.enter_context(Web()) for _ in range(10)]
        ways = {
            "Python": doors.python,
            "HTTP": doors.http,
            "Command": doors.command,
            "Browser": partial(doors.browser, stack.enter_context(chromium())),
        }
        for language in LANGUAGES:
            for title, job, steps in cases(data, language, servers):
                times = {name: through(door, job, steps) for name, door in ways.items()}
                print(found := row(language, title, times), file=sys.stderr)
                yield found


async def run(data):
    return await asyncio.to_thread(list, measure(data))
