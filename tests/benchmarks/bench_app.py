"""The app in Chromium: start to first page, and slider to repaint.

Start: from launching `streamlit run` to the form's button being visible in a new browser profile,
the median of three starts. Slider: a stored run with 2,000 findings, all passing; the median of 15
arrow-key presses on a weight, each timed in the browser from the key to the frame after the last
change to the page, leaving out the copy of a table that is kept unseen for screen readers.
The baseline is a plain Streamlit script, measured the same way, with a slider,
a 2,000-row table, a 2,000-point scatter and a bar chart in one fragment.
"""

import asyncio
import random
import statistics
import time

from core import Document, Workbench
from core.settings import layers
from core.settings.scoring import SIGNALS
from core.summary.result import BriefSentence, Finding, Summary
from tests.benchmarks.measure import Figure
from tests.support.app import App, chromium, settle
from tests.support.isolation import NO_MODELS

FINDINGS = 2000
STARTS = 3
PRESSES = 15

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
    return f"{statistics.median(times):.1f} s"


def repaint_ms(page):
    page.wait_for_timeout(2000)
    settle(page)
    times = []
    for press in range(PRESSES):
        page.get_by_role("slider", name="Keywords").focus()
        page.evaluate(WATCH)
        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
        times.append(page.evaluate("window.repaint"))
    return f"{statistics.median(times):.0f} ms"


def measure(run_id):
    plain = layers.home() / "plain" / "plain.py"
    (plain.parent / ".streamlit").mkdir(parents=True)
    (plain.parent / ".streamlit" / "config.toml").write_text(PLAIN_CONFIG, "utf-8")
    plain.write_text(PLAIN_APP, "utf-8")
    with chromium() as browser:
        empty = f"{start_seconds(browser, script=plain)} (one button in plain Streamlit)"
        figures = [Figure("Start to first page drawn", start_seconds(browser), empty, "3 s")]
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(60_000)
        with App(layers.home(), script=plain) as app:
            page.goto(f"{app.url}?run=1")
            page.locator(".js-plotly-plot").nth(1).wait_for()
            baseline = f"{repaint_ms(page)} (plain table and scatter)"
        with App(layers.home()) as app:
            app.configure(**NO_MODELS)
            page.goto(f"{app.url}?run={run_id}")
            for tab in ("Findings", "Scores", "Charts"):
                page.get_by_role("tab", name=tab).click()
                what = f"Slider to repaint, {FINDINGS:,} findings, {tab} tab"
                figures.append(Figure(what, repaint_ms(page), baseline, "200 ms"))
    return figures


async def run(data):
    summary = large_summary()
    async with Workbench() as desk:
        desk.history.save(summary)
    return await asyncio.to_thread(measure, summary.id)
