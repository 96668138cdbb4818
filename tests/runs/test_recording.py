import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from core.errors import Cause, SiftdeskError
from core.runs.specs import SummarizeSpec
from core.store.database import Database
from core.summary.result import Summary
from core.types import Document
from tests.support.library import BATTERY, recording, summary_of

ENDLESS_JOB = """
import asyncio
from core.runs import history, recording
from core.services import Services
from core.settings import layers
from tests.support.library import summary_of, Summary

async def main():
    recording.CHECKPOINT_SECONDS = 0.01
    services, run = Services(layers.load().settings, layers.home()), Summary(id="endless")
    async with recording.Recorder(run, history.History(services), services).recording():
        run.documents, run.candidates = summary_of().documents, summary_of().candidates
        print("started", flush=True)
        await asyncio.sleep(600)

asyncio.run(main())
"""


async def test_a_run_is_in_the_history_from_its_start(history):
    run = Summary(request="prices", spec=SummarizeSpec(request="prices"))
    async with recording(history, run):
        assert history.load(run.id).state == "running"
        run.documents.append(BATTERY)
    assert history.load(run.id) == run
    assert (run.state, run.problems) == ("done", [])
    assert run.seconds > 0


async def test_a_cancelled_run_keeps_its_work(history):
    run, working = Summary(), asyncio.Event()

    async def job():
        async with recording(history, run):
            run.documents.append(BATTERY)
            working.set()
            await asyncio.sleep(600)

    task = asyncio.create_task(job())
    await working.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    stored = history.load(run.id)
    assert (stored.state, stored.documents) == ("cancelled", [BATTERY])


async def test_a_failed_run_says_why(history):
    run = Summary()
    with pytest.raises(SiftdeskError):
        async with recording(history, run):
            raise SiftdeskError(Cause.BAD_INPUT, "No sources.")
    stored = history.load(run.id)
    assert (stored.state, stored.problems[0].message) == ("failed", "No sources.")


async def test_a_run_is_interrupted_only_once_its_process_is_dead(history, home):
    command, root = [sys.executable, "-c", ENDLESS_JOB], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().strip() == b"started"
            async with asyncio.timeout(30):
                while not history.load("endless").candidates:
                    await asyncio.sleep(0.02)
            assert history.find()[0].state == "running"
        finally:
            process.kill()
    run = history.load("endless")
    assert run.state == "interrupted"
    assert run.findings == summary_of().findings
    assert not list((home / "running").iterdir())


def write_newer_database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("write", "advice"),
    [(write_newer_database, "newer Siftdesk"), (lambda p: p.write_bytes(b"junk" * 999), "damaged")],
)
async def test_an_unusable_database_costs_no_result_and_is_left_alone(history, home, write, advice):
    home.mkdir()
    write(path := home / "siftdesk.db")
    before, run, events = path.read_bytes(), summary_of(), []
    async with recording(history, run, events.append):
        pass
    assert (run.state, len(run.findings)) == ("done", 2)
    assert [(p.kind, advice in p.message) for p in run.problems] == [(Cause.STORAGE, True)]
    assert [event.problem for event in events] == run.problems
    assert path.read_bytes() == before


async def test_a_full_disk_costs_neither_the_result_nor_earlier_runs(history, monkeypatch):
    history.save(earlier := summary_of())
    connect = Database._connect

    def without_room(database):
        connection = connect(database)
        connection.execute("PRAGMA max_page_count = 1")  # the file may not grow
        return connection

    monkeypatch.setattr(Database, "_connect", without_room)
    run = Summary()
    async with recording(history, run):
        run.documents.append(Document(text="word " * 100_000))
    assert run.state == "done"
    assert "disk is full" in run.problems[0].message
    assert history.load_result(earlier.id) == earlier
    assert [listing.state for listing in history.find()] == ["interrupted", "done"]


async def test_text_that_is_not_valid_unicode_costs_no_result(history):
    run = Summary()
    async with recording(history, run):
        run.request = "caf\udce9"
    assert (run.state, run.problems) == ("done", [])
    assert history.load(run.id).request == "caf?"
