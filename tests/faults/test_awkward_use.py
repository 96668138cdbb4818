"""The Python API as scripts really call it, and a data folder that cannot be written."""

import asyncio
import os
import subprocess
import sys

import pytest

from core import Document, SiftdeskError, Upload, Workbench
from tests.support.interfaces import COMMAND
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply, article

FACT = "Acme revenue rose 12% to 5 billion dollars in 2023."
PAGE = article("Acme", FACT)


@pytest.fixture
def desk(make_desk):
    return make_desk(**NO_MODELS)


async def test_half_a_surrogate_pair_costs_one_character_and_the_run_is_kept(desk):
    page = Document(url="a\udc00", title="\udc00", text=f"收入\ud83d。\n\n{FACT}")
    file = Upload(name="caf\udce9.txt", content=b"Nothing else happened.")
    summary = await desk.summarize("Acme revenue 收入\ud800", [page, file])
    assert page.text.startswith("收入?。") and FACT in summary.findings[0].quote
    assert summary.problems == []
    assert {d.title for d in desk.history.load(summary.id).documents} == {"?", "caf?.txt"}


@pytest.mark.parametrize("form", ["<{}>", '"{}"', "\ufeff{}\r\n", " {}\u200b"])
async def test_an_address_is_read_with_what_copying_left_around_it(desk, web, form):
    url = web.serve("/a", PAGE)
    assert [page.url for page in (await desk.read([form.format(url)])).documents] == [url]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (" ", "is empty"),
        ("/data/report.pdf", "file's path"),
        ("./report.pdf", "file's path"),
        (r"C:\data\report.pdf", "file's path"),
        ("annual report", "not an http or https address"),
    ],
)
async def test_a_string_that_is_no_address_says_so_and_costs_only_itself(desk, source, words):
    run = await desk.read([source, Document(text=FACT)])
    [problem] = run.problems
    assert (problem.kind, len(run.documents)) == ("bad_input", 1) and words in problem.message


@pytest.mark.parametrize("source", [None, float("nan"), {"text": FACT}])
async def test_a_source_of_another_type_is_refused_by_name(desk, source):
    with pytest.raises(SiftdeskError, match=f"not {type(source).__name__}"):
        await desk.read([Document(text=FACT), source])


async def test_a_callback_that_raises_ends_the_job_and_leaves_nothing_running(desk, web):
    def on_event(event):
        if event.kind == "citation":
            raise KeyError("the caller's own")

    before = asyncio.all_tasks()
    with pytest.raises(KeyError, match="the caller's own"):
        await desk.read([web.serve("/a", PAGE), Document(text=FACT)], on_event=on_event)
    assert [run.state for run in desk.history.find()] == ["failed"]
    await asyncio.sleep(0.1)
    assert asyncio.all_tasks() == before


def test_one_workbench_serves_several_event_loops(web):
    url = web.serve("/a", PAGE)
    desk = Workbench(network={"allowed_hosts": "127.0.0.1", "per_host": 2, "concurrency": 1})
    for _ in range(3):
        run = asyncio.run(desk.read([f"{url}?{number}" for number in range(4)]))
        assert (len(run.documents), run.problems) == (4, [])
    asyncio.run(desk.aclose())


async def test_a_debug_log_that_cannot_be_written_is_named_and_stops_nothing(
    make_desk, home, caplog
):
    (home / "debug.log").mkdir(parents=True)
    run = await make_desk(privacy={"debug_log": True}).read([Document(text=FACT)])
    assert len(run.documents) == 1 and "debug log cannot be written" in caplog.text


def test_an_emoji_survives_settings_library_and_log_where_the_locale_is_not_utf8(home):
    script = """
import asyncio
from core import Document, Workbench
from core.library.collections import Collections
from core.library.indexing import add_sources
from core.progress import Reporter
from core.settings import layers
from core.types import Run

async def main():
    off = {name: {"enabled": False} for name in ("embedding", "rerank")}
    custom = {"custom": {"\\U0001f30a": {"base_url": "http://127.0.0.1:9"}}}
    layers.save({**off, "providers": custom, "privacy": {"debug_log": True}})
    async with Workbench(network={"retries": 0}) as desk:
        notes = Collections(desk.services).create("Notes", {})
        memo = Document(text="Tides \\U0001f30a rise.")
        await add_sources(notes, [memo], desk.services, Reporter())
        found = await desk.search("tides \\U0001f30a", types=["knowledge", "custom"])
        assert found.hits[0].snippet == memo.text

asyncio.run(main())
"""
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", script], env={**os.environ, **locale}, check=True)
    assert "🌊" in (home / "debug.log").read_text(encoding="utf-8")


async def test_the_command_uses_a_data_folder_while_a_job_runs_in_it(desk, web):
    slow = asyncio.create_task(desk.read([web.serve("/slow", Reply(fault="stall"))]))
    while not web.requests:
        await asyncio.sleep(0.01)
    command = [*COMMAND, "read", "-"]
    await asyncio.to_thread(subprocess.run, command, input=FACT.encode(), check=True)
    assert [run.state for run in desk.history.find()] == ["done", "running"]
    slow.cancel()
    await asyncio.wait([slow])
