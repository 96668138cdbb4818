"""Every job through every interface.

Each cell is three times in seconds: cold, warm, and warm on ten times the input. Cold is the first
job of a new process with an empty cache, so it includes loading the models. The two servers are
already listening; Python also starts its interpreter. Warm is the next job, on other input. A
command is a new process every time, so all three of its figures are cold. The browser is timed from
the last click to the result on the page, and shares the processor with the server. "Growth" is the
largest ratio of the third time to the second, and its goal is 12.

There is no chat model. Pages are real ones from the extraction sets, with 0.5 to 8 kB of main text,
served on loopback with no delay. The PDFs hold their sentences in random order. Each figure is one
run.
"""

import asyncio
import os
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from core.export import FORMATS
from core.settings import layers
from tests.support.app import LOOPBACK, chromium
from tests.support.isolation import NO_DEFAULT_PROVIDERS
from tests.support.web import Web
from tools.benchmarks import doors
from tools.benchmarks.material import (
    LANGUAGES,
    TENFOLD,
    Archive,
    copy_database,
    long_pdf,
    sentences_in,
    served_pages,
)
from tools.benchmarks.measure import marked

MOST_GROWTH = 12


class Step(NamedTuple):
    job: str
    arguments: dict
    history: Path | None = None  # the database to start from


def page_steps(language, sets, engine):
    """For each row's title, its cold, warm and tenfold steps."""
    lists = [[page["url"] for page in pages] for pages in sets]
    found = {
        f"{language.request} {number}": [
            {"url": page["url"], "title": page["text"][:40], "content": page["text"][40:240]}
            for page in pages
        ]
        for number, pages in enumerate(sets)
    }

    def search(asked):
        return {"results": found[asked.query["q"]] if asked.query["pageno"] == "1" else []}

    engine.serve("/search", search)
    jobs = {
        "read": lambda urls: {"sources": urls},
        "summarize": lambda urls: {"request": language.request, "sources": urls},
        "check": lambda urls: {"claim": language.claim, "evidence": urls},
        "index": lambda urls: {"collection": "Pages", "sources": urls},
    }
    return {
        "Search, 10 hits": [Step("search", {"query": query}) for query in found],
        **{
            f"{job.title()} 10 pages": [Step(job, arguments(urls)) for urls in lists]
            for job, arguments in jobs.items()
        },
    }


def pdf_steps(language, pages, browser, server):
    sentences = sentences_in(pages)
    urls = [
        server.serve(f"/{seed}.pdf", long_pdf(browser, language, sentences, count, seed))
        for seed, count in enumerate((100, 100, 1000))
    ]
    return {"Read a 100-page PDF": [Step("read", {"sources": [url]}) for url in urls]}


def stored_steps(archive):
    runs = [archive.summary(findings) for findings in (21, 20, 200)]
    few, usual, many = (archive.copy_with(count) for count in (0, 1000, 10_000))
    searches = zip(("case00001", "case00002", "case00003"), (usual, usual, many), strict=True)
    return {
        "Find one of 1,000 runs": [Step("history", {"words": w}, db) for w, db in searches],
        **{
            f"Export 20 findings, {format_.title}": [
                Step("export", {"run": run, "format": name}, few) for run in runs
            ]
            for name, format_ in FORMATS.items()
        },
    }


def through(door, steps, engine):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIFTDESK_HOME"] = str(home := Path(folder, "home"))
        providers = {**NO_DEFAULT_PROVIDERS, "searxng": {"base_url": engine.url}}
        layers.save({**LOOPBACK, "providers": providers, "search": {"top_k": TENFOLD}})
        with door() as seconds:
            for step in steps:
                if step.history:
                    copy_database(step.history, home / "siftdesk.db")
                yield seconds(step.job, step.arguments)


def row(language, title, times):
    growth = max(tenfold / warm for _, warm, tenfold in times.values())
    cells = {
        door: " / ".join(f"{took:.{1 if took >= 1 else 2 if took >= 0.1 else 3}f}" for took in own)
        for door, own in times.items()
    }
    return {language.name: title, **cells, "Growth": marked(f"{growth:.1f}", growth <= MOST_GROWTH)}


def measure(data):
    with ExitStack() as stack:
        servers = [stack.enter_context(Web()) for _ in range(10)]
        browser, engine = stack.enter_context(chromium()), servers[0]
        ways = {
            "Python": doors.python,
            "HTTP": doors.http,
            "Command": doors.command,
            "Browser": partial(doors.browser, browser),
        }
        for language in LANGUAGES:
            sets = served_pages(data, language, servers)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            cases = page_steps(language, sets, engine)
            cases |= pdf_steps(language, sets[-1], browser, engine)
            cases |= stored_steps(Archive(folder, sets[-1]))
            for title, steps in cases.items():
                times = {name: list(through(door, steps, engine)) for name, door in ways.items()}
                print(f"{language.name}: {title}: {times}", file=sys.stderr)
                yield row(language, title, times)


async def run(data):
    return await asyncio.to_thread(list, measure(data))
