"""The app in Chromium.

Start is from launching `streamlit run` to the form's button showing in a new browser profile, the
median of three. The slider moves in a stored run with 2,000 findings, all passing. It is the median
of 15 key presses, each timed in the browser from the key to the frame after the last change to the
page, leaving out a table's unseen copy for screen readers. Its baseline is a plain Streamlit script
with a slider, a 2,000-row table, a 2,000-point scatter and a bar chart in one fragment.

On one server with all four models and OCR loaded, one analyst then summarizes 100 real pages while
another moves the slider. Last, ten analysts summarize ten other pages each, at once; their browsers
share the server's processor. Memory sums each process's own peak.
"""

import asyncio
import random
import re
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from core import Document, Workbench
from core.settings import layers
from core.settings.scoring import SIGNALS
from core.summary.result import BriefSentence, Finding, Summary
from tests.support.app import App, chromium, settle
from tests.support.isolation import NO_MODELS
from tests.support.web import Web
from tools.benchmarks.doors import PATIENCE, prepared, timed, wait_to_show
from tools.benchmarks.material import LANGUAGES, joined_pdf, scanned, served_pages
from tools.benchmarks.measure import MS, at_most, figure

FINDINGS = 2000
STARTS = 3
PRESSES = 15
SCREEN = {"width": 1280, "height": 900}

PLAIN_APP = f"""
import streamlit as st

@st.fragment
def results():
    import numpy as np, pandas as pd, plotly.express as px
    table = pd.DataFrame(np.random.default_rng(0).random(({FINDINGS}, 2)), columns=["a", "b"])
    weight = st.slider("Keywords", 0.0, 1.0, 0.3)
    table["score"] = weight * table.a + (1 - weight) * table.b
    st.dataframe(table.sort_values("score"))
    st.plotly_chart(px.scatter(table, "a", "score"), key="scatter")
    st.plotly_chart(px.bar(table.nlargest(20, "score"), y="score"), key="bar")

results() if "run" in st.query_params else st.button("Try an example")
"""
PLAIN_CONFIG = '[server]\naddress = "127.0.0.1"\n[browser]\ngatherUsageStats = false\n'

WATCH = """() => { window.repaint = new Promise(resolve => {
  let pressed, painted, quiet;
  addEventListener("keydown", event => pressed = event.timeStamp, {once: true, capture: true});
  const observer = new MutationObserver(records => {
    if (records.every(({target}) => target.parentElement?.closest("canvas"))) return;
    requestAnimationFrame(() => setTimeout(() => painted = performance.now()));
    clearTimeout(quiet);
    quiet = setTimeout(() => {
      if (!document.querySelector("[data-test-script-state=notRunning]")) return;
      observer.disconnect();
      resolve(painted - pressed);
    }, 600);
  });
  observer.observe(document.body, {subtree: true, childList: true, characterData: true,
    attributeFilter: ["d", "transform", "data-test-script-state"]});
})}"""


def large_summary():
    chance = random.Random(0)
    run = Summary(request="How did the ports do?", state="done")
    for number in range(FINDINGS):
        text = f"Port {number} handled {chance.randrange(10**6)} containers last year. " * 4
        document = Document(url=f"https://example.org/{number}", title=f"Port {number}", text=text)
        run.documents.append(document)
        span = {"document_id": document.id, "start": 0, "end": len(text), "quote": text}
        signals = {signal: chance.random() for signal in SIGNALS}
        place = {"url": document.url, "title": document.title}
        run.candidates.append(Finding(id=str(number), text=text, **span, **signals, **place))
    run.sentences = [BriefSentence(text=f.text[:50], finding_ids=[f.id]) for f in run.findings[:5]]
    run.controls.top_n, run.controls.thresholds.final_score = FINDINGS, 0
    return run


def start_seconds(browser, **options):
    times = []
    for _ in range(STARTS):
        page, started = browser.new_page(), time.perf_counter()
        with App(layers.home(), **options) as app:
            page.goto(app.url)
            page.get_by_text("Try an example").first.wait_for(timeout=120_000)
            times.append(time.perf_counter() - started)
            page.close()
    return statistics.median(times)


def repaint_ms(page):
    page.wait_for_timeout(2000)
    settle(page)
    times = []
    for press in range(PRESSES):
        page.get_by_role("slider", name="Keywords").focus()
        page.evaluate(WATCH)
        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
        times.append(page.evaluate("window.repaint"))
    return statistics.median(times)


def alone(browser, run_id):
    plain = layers.home() / "plain" / "plain.py"
    (plain.parent / ".streamlit").mkdir(parents=True)
    (plain.parent / ".streamlit" / "config.toml").write_text(PLAIN_CONFIG, "utf-8")
    plain.write_text(PLAIN_APP, "utf-8")
    empty = f"One button in plain Streamlit, {start_seconds(browser, script=plain):.1f} s"
    yield at_most("Start to first page drawn", start_seconds(browser), 3, empty)
    page = browser.new_page(viewport=SCREEN)
    with App(layers.home(), script=plain) as app:
        page.goto(f"{app.url}?run=1")
        page.locator(".js-plotly-plot").nth(1).wait_for()
        baseline = f"Plain Streamlit, {repaint_ms(page):.0f} ms"
    with App(layers.home()) as app:
        app.configure(**NO_MODELS)
        page.goto(f"{app.url}?run={run_id}")
        for tab in ("Findings", "Scores", "Charts"):
            page.get_by_role("tab", name=tab).click()
            yield at_most(f"Slider to repaint, {tab} tab", repaint_ms(page), 200, baseline, MS)
    page.close()


def in_company(browser, run_id, data, servers):
    def ready(job, pages, **given):
        page, urls = browser.new_page(viewport=SCREEN), [one["url"] for one in pages]
        page.set_default_timeout(1000 * PATIENCE)
        return page, prepared(page, app.url, job, sources=urls, **given)

    def press(page):
        page.get_by_role("button", name="Summarize", exact=True).click()

    (first, _, many), (usual, _, others) = (served_pages(data, one, servers) for one in LANGUAGES)
    english, chinese = LANGUAGES
    with App(layers.home()) as app:
        app.configure()
        ready("check", first, claim=english.claim)[1]()
        ready("check", usual, claim=chinese.claim)[1]()
        scan = scanned(joined_pdf(data, english.reports, 5), [3, 4])
        ready("read", [{"url": servers[0].serve("/scan.pdf", scan)}])[1]()
        single = timed(ready("summarize", usual, request=chinese.request)[1])

        (tuning := browser.new_page(viewport=SCREEN)).goto(f"{app.url}?run={run_id}")
        wait_to_show(tuning, "Export")
        working, _ = ready("summarize", many, request=english.request)
        press(working)
        yield figure("The Findings tab during another's run", MS.format(repaint_ms(tuning)))
        tuning.close()
        assert working.get_by_role("button", name="Cancel").is_visible(), "the run ended too soon"
        wait_to_show(working, "Export")

        crowd = [ready("summarize", others[n::10], request=chinese.request)[0] for n in range(10)]
        seconds = timed(lambda: [*map(press, crowd), *(wait_to_show(p, "Export") for p in crowd)])
        yield figure("Ten summaries at once", f"{seconds:.1f} s", f"One alone, {single:.1f} s")
        server = psutil.Process(app.process.pid)
        peak = sum(map(peak_gigabytes, [server, *server.children(recursive=True)]))
        yield at_most("Peak memory, the workers' included", peak, 3.5, style="{:.1f} GB")


def peak_gigabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text("utf-8")
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e9


def measure(run_id, data):
    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        servers = [stack.enter_context(Web()) for _ in range(10)]
        return [*alone(browser, run_id), *in_company(browser, run_id, data, servers)]


async def run(data):
    summary = large_summary()
    async with Workbench() as desk:
        desk.history.save(summary)
    return await asyncio.to_thread(measure, summary.id, data)
