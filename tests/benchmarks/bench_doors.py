"""The same jobs through Python, HTTP, the command line and the browser, with no chat model.

Ten real pages in each language, and a search engine that finds them, are on loopback with no delay.
Python, HTTP and the browser are timed once, with models loaded and nothing cached. Each command is
a new process, so its time includes loading the models. The last row repeats the app benchmark's
slider while a second browser summarizes 100 pages on the same server.
"""

import asyncio
import subprocess
import time

import httpx

from core import Workbench
from core.settings import layers
from tests.benchmarks.bench_app import large_summary, repaint_ms
from tests.benchmarks.bench_scale import LANGUAGES
from tests.benchmarks.measure import Figure, read_rows
from tests.support.app import App, ask, chromium
from tests.support.interfaces import COMMAND, child_environment, free_port, started
from tests.support.isolation import NO_DEFAULT_PROVIDERS
from tests.support.web import Web

TOKEN = "a-token-for-the-benchmark"
UNHEARD = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
WARM_UP = {"claim": "Tides rise.", "evidence": [{"text": "潮水上涨。"}]}


def jobs(language, urls):
    """For each job: its name, its arguments, and its command line."""
    _, request, claim = LANGUAGES[language]
    evidence = [word for url in urls for word in ("--evidence", url)]
    return [
        ("read", {"sources": urls}, urls),
        ("search", {"query": request}, [request]),
        ("summarize", {"request": request, "sources": urls}, [request, *urls]),
        ("check", {"claim": claim, "evidence": urls}, [claim, *evidence]),
    ]


def seconds(work, *arguments, **options):
    begun = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - begun


def serve(web, data):
    """Each language's page addresses."""
    urls, found = {}, {}
    for language, (name, _, _) in LANGUAGES.items():
        rows = read_rows(data / "extract" / f"{name}.jsonl.gz")
        urls[language] = [web.serve(f"/{name}/{n}", row["html"]) for n, row in enumerate(rows)]
        pairs = zip(urls[language][:10], rows, strict=False)
        hits = [{"url": url, "title": url, "content": row["text"][:200]} for url, row in pairs]
        found[language] = {"results": hits}
    web.serve(
        "/search", lambda asked: found["English" if asked.query["q"].isascii() else "Chinese"]
    )
    return urls


def in_browser(urls, run_id):
    def summarize(page, language, sources, wait=True):
        page.goto(app.url)
        ask(page, LANGUAGES[language][1], " ".join(sources))
        return wait and seconds(page.get_by_role("tab", name="Findings").wait_for, timeout=120_000)

    with chromium() as browser, App(layers.home()) as app:
        page, other = browser.new_page(), browser.new_page()
        cold = summarize(page, "English", urls["English"][10:20])
        warm = [summarize(page, language, urls[language][:10]) for language in LANGUAGES]
        page.goto(f"{app.url}?run={run_id}")
        page.get_by_role("tab", name="Findings").wait_for()
        summarize(other, "Chinese", urls["Chinese"][10:] + urls["English"][20:26], wait=False)
        busy = repaint_ms(page)
    measured = f"{warm[0]:.1f} s, {warm[1]:.1f} s; {cold:.1f} s on a new server"
    return [
        Figure("Summarize in the browser: English, Chinese", measured),
        Figure("Slider to repaint during another analyst's run", busy),
    ]


async def run(data):
    with Web() as web:
        urls, port, figures = serve(web, data), free_port(), []
        layers.save(
            {
                "network": {"allowed_hosts": ["127.0.0.1"]},
                "providers": {**NO_DEFAULT_PROVIDERS, "searxng": {"base_url": web.url}},
                "privacy": {"keep_history": False},  # so that no door finds another's cache
                "agents": {"api_key": TOKEN},
            }
        )
        headers = {"Authorization": f"Bearer {TOKEN}"}
        with (
            started([*COMMAND, "serve", "--port", str(port)], port, **UNHEARD),
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}/v1", headers=headers, timeout=120
            ) as api,
        ):

            def post(job, body):
                api.post(job, json=body).raise_for_status()

            async with Workbench() as desk:
                post("check", WARM_UP)
                post("read", {"sources": urls["English"][-1:]})
                await desk.check(WARM_UP["claim"], evidence=urls["Chinese"][-1:])
                for language in LANGUAGES:
                    for job, body, words in jobs(language, urls[language][:10]):
                        begun = time.perf_counter()
                        await getattr(desk, job)(**body)
                        times = [time.perf_counter() - begun, seconds(post, job, body)]
                        command = [*COMMAND, job, *words]
                        options = {"env": child_environment(), "capture_output": True}
                        times.append(seconds(subprocess.run, command, **options))
                        measured = ", ".join(f"{took:.1f} s" for took in times)
                        figures.append(
                            Figure(f"{job}, {language}: Python, HTTP, command", measured)
                        )
        layers.save({"privacy": {"keep_history": True}})
        async with Workbench() as desk:
            desk.history.save(summary := large_summary())
        return figures + await asyncio.to_thread(in_browser, urls, summary.id)
