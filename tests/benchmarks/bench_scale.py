"""Ten times the input, and ten analysts at once, through the Python API with models loaded.

Pages are the longer texts of the extraction sets, served on loopback with no delay from ten ports.
The large run's pages include the small run's, and time is compared for each character read. Every
run starts with an empty cache. Memory is this process's peak, with all three models loaded.
"""

import asyncio
import os
import resource
import tempfile
import time
from contextlib import ExitStack

from core import Workbench
from core.export import FORMATS, export
from core.library.collections import Collections
from core.library.indexing import add_sources
from core.progress import Reporter
from core.ranking.keywords import term_counts
from core.types import Run
from tests.benchmarks.measure import Figure, read_rows
from tests.support.web import Web

LOOPBACK = {"allowed_hosts": ["127.0.0.1"]}
LANGUAGES = {
    "English": ("aeb", "What happened to prices and the economy?", "Prices rose by 3% last year."),
    "Chinese": ("daniel-zh", "疫情对经济和民众有什么影响？", "今年的病例比去年增加了三成。"),
}


async def timed(job):
    with tempfile.TemporaryDirectory() as home:
        os.environ["SIFTDESK_HOME"] = home
        term_counts.cache_clear()
        async with Workbench(network=LOOPBACK) as desk:
            started = time.perf_counter()
            result = await job(desk)
            return result, time.perf_counter() - started


async def index(desk, sources):
    report = Reporter(Run(kind="index"))
    collection = Collections(desk.services).create("Pages")
    await add_sources(collection, sources, desk.services, report)
    return report.run


def growth(what, small, large, sizes):
    times = large / small * 10 * sizes[0] / sizes[1]
    measured = f"{small:.2f} s and {large:.2f} s: {times:.1f} times for ten times the text"
    return Figure(what, measured, "", "12 times")


async def in_language(language, pages, servers):
    _, request, claim = LANGUAGES[language]
    urls = [servers[n % 10].serve(f"/{language}/{n}", page) for n, page in enumerate(pages)]
    jobs = {
        "Read": lambda sources: lambda desk: desk.read(sources),
        "Summarize": lambda sources: lambda desk: desk.summarize(request, sources),
        "Check": lambda sources: lambda desk: desk.check(claim, evidence=sources),
        "Index": lambda sources: lambda desk: index(desk, sources),
    }
    figures = []
    for name, job in jobs.items():
        await timed(job(urls[:1]))
        (small, short), (large, long) = [await timed(job(part)) for part in (urls[::10], urls)]
        sizes = [sum(len(document.text) for document in run.documents) for run in (small, large)]
        figures.append(
            growth(f"{name} {len(urls) // 10} and {len(urls)} {language} pages", short, long, sizes)
        )
    return figures, urls


def exports(summary):
    summary.controls.thresholds.final_score, summary.controls.top_n = 0, 200
    seconds = {}
    for format_ in FORMATS:
        export(summary, format_)
        started = time.perf_counter()
        export(summary, format_)
        seconds[format_] = time.perf_counter() - started
    measured = ", ".join(f"{format_} {took:.2f} s" for format_, took in seconds.items())
    return Figure(f"Export {len(summary.findings)} findings", measured)


async def run(data):
    figures = []
    with ExitStack() as stack:
        servers = [stack.enter_context(Web()) for _ in range(10)]
        for language, (name, _, _) in LANGUAGES.items():
            rows = read_rows(data / "extract" / f"{name}.jsonl.gz")
            pages = [row["html"] for row in rows if len(row["html"]) > 20_000][:100]
            measured, urls = await in_language(language, pages[: len(pages) // 10 * 10], servers)
            figures += measured

        request = LANGUAGES[language][1]

        def together(desk):
            return asyncio.gather(*(desk.summarize(request, urls[n::10]) for n in range(10)))

        _, seconds = await timed(together)
        summary, _ = await timed(lambda desk: desk.summarize(request, urls))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return [
        *figures,
        exports(summary),
        Figure(
            "Ten summaries at once, and peak memory", f"{seconds:.1f} s, {peak:.1f} GB", "", "3 GB"
        ),
    ]
