"""The Library as the Workbench's own jobs use it."""

import subprocess
import sys
from pathlib import Path

from core.library.collections import Collections
from core.library.indexing import update
from core.runs.compare import compare
from core.runs.runfile import run_file
from core.types import Document, Mark
from tests.support.isolation import NO_MODELS
from tests.support.web import article

PRICE = "The lithium price stood at {} yuan a tonne at the end of the trading week."
MEMO = Document(title="备忘录", text="碳酸锂价格在十二月下跌了百分之八，主要因为库存偏高。")

STALLING_INDEXER = """
import asyncio
from core import Workbench
from core.library import collections, indexing
from core.progress import Reporter
from core.types import Run

def stall(event):
    if event.done:
        print(event.done, flush=True)
        input()

services = Workbench().services
[project] = collections.Collections(services).all(["project"])
asyncio.run(indexing.update(project, services, Reporter(on_event=stall)))
"""


async def test_a_run_reopens_offline_and_its_re_run_shows_the_change(make_desk, web):
    desk = make_desk(**NO_MODELS)
    url = web.serve("/price", *(article("Weekly", PRICE.format(n)) for n in ("75,000", "81,000")))
    first = await desk.summarize("lithium price", [url])
    reopened = make_desk(**NO_MODELS).history.load(first.id)
    assert (reopened, len(web.requests)) == (first, 1)
    second = await desk.run_again(reopened)
    assert [listing.id for listing in desk.history.versions(second)] == [first.id]
    [change] = [change for change in compare(first, second) if change.part == "result"]
    assert (change.before, change.after) == (PRICE.format("75,000"), PRICE.format("81,000"))


async def test_a_pinned_citation_is_replayed_and_travels_with_the_later_run(make_desk):
    desk = make_desk(**NO_MODELS)
    history, earlier = desk.history, await desk.summarize("碳酸锂价格", [MEMO])
    earlier.marks[earlier.findings[0].id] = Mark(pinned=True)
    history.save_view(earlier)
    pinned = history.citations(history.pins())
    later = await desk.summarize("lithium", [Document(text=PRICE.format(1))], pinned=pinned)
    assert len(history.pins()) == 1
    await history.delete(earlier.id)
    assert MEMO.text in [finding.quote for finding in history.import_file(run_file(later)).findings]


async def test_a_search_finds_what_an_earlier_run_found(make_desk):
    desk = make_desk(**NO_MODELS)
    await desk.summarize("碳酸锂价格", [MEMO])
    found = await desk.search("碳酸锂库存", types=["experience"])
    assert [hit.snippet for hit in found.hits] == [MEMO.text]


async def test_indexing_goes_on_where_a_killed_process_left_it(services, report, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    for number in range(40):
        (folder / f"{number}.log").write_text(f"Request {number} was served.")
    project = Collections(services).add_project(folder)
    command, root = [sys.executable, "-c", STALLING_INDEXER], Path(__file__).parents[2]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=root, **pipes) as process:
        done = int(process.stdout.readline())
        process.kill()
    events = []
    report.on_event = events.append
    await update(project, services, report)
    assert events[-1].message == f"New or changed files: {40 - done}"
    assert [member.passages for member in Collections(services).members(project)] == [1] * 40
