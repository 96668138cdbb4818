import csv
import io
import json
import sys
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import openpyxl
import pytest

from core import Workbench
from core.interfaces.batch import cluster, runner
from core.net import pacing
from core.settings import layers
from tests.support.interfaces import (
    CHINESE_FACT,
    COMMAND,
    FACT,
    REQUEST,
    free_port,
    started,
    wait_until,
)
from tests.support.isolation import CLOSED_PORT
from tests.support.web import Reply, article


def records(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


class Harbours:
    """A sheet with a page for each row. Pages from row `held` on wait until they are released."""

    def __init__(self, web, count, held):
        self.web, self.released = web, threading.Event()
        urls = [web.serve(f"/{n}", self._page(n, n >= held)) for n in range(count)]
        lines = [f"{n},{url},How deep is the harbour?" for n, url in enumerate(urls)]
        Path("in.csv").write_text("\n".join(["id,url,request", *lines]), encoding="utf-8")

    def _page(self, number, is_held):
        def reply(_):
            assert not is_held or self.released.wait(120)
            return article(f"Harbour {number}", f"The harbour is {number + 10} metres deep. " * 2)

        return reply

    @property
    def visits(self):
        return Counter(int(request.path[1:]) for request in self.web.requests)


def test_results_stand_beside_the_inputs_own_columns_in_order(siftdesk, urls):
    lines = ["本周任务", "", "编号;网址;要求;备注", f"007;{urls[2]};最大潮差;=1+1", ";;;"]
    Path("in.csv").write_bytes("\r\n".join([*lines, f"8;{urls[0]};{REQUEST};-5"]).encode("gbk"))
    code, out, err = siftdesk("batch", "in.csv")
    first, second = records(out)
    assert list(first)[:5] == ["编号", "网址", "要求", "备注", "brief"]
    assert [(row["编号"], row["备注"]) for row in (first, second)] == [
        ("007", "'=1+1"),
        ("8", "-5"),
    ]
    assert CHINESE_FACT in first["quotes"] and FACT in second["quotes"]
    assert code == 0 and "2 of 2 rows" in err


def test_a_workbook_of_questions_is_researched_and_keeps_its_numbers(siftdesk, urls):
    book = openpyxl.Workbook()
    for row in (["Budget", "Question", "Sources"], [12.5, REQUEST, "mine"]):
        book.active.append(row)
    book.save("in.xlsx")
    assert siftdesk("batch", "in.xlsx", "--output", "out.xlsx").code == 0
    row = dict(zip(*openpyxl.load_workbook("out.xlsx").active.values, strict=True))
    assert (row["Budget"], row["Sources"]) == (12.5, "mine")
    assert FACT in row["siftdesk_brief"] and urls[0] in row["siftdesk_sources"]


def test_one_bad_row_costs_that_row_alone(siftdesk, urls, web, monkeypatch):
    run = Workbench.run

    def fragile(desk, spec):
        return run(desk, spec) if spec.request != "crash" else 1 / 0

    monkeypatch.setattr(Workbench, "run", fragile)
    bad = [f"{web.url}/gone,x", ",x", f"{urls[0]},x,stray", "in.csv,x", f"{urls[0]},crash"]
    lines = ["url,request", *bad, f"{urls[0]},{'x' * 5000}", f"{urls[0]},{REQUEST}"]
    Path("in.csv").write_text("\n".join(lines), encoding="utf-8")
    code, out, _ = siftdesk("batch", "in.csv")
    *failed, good = records(out)
    assert [row["outcome"] for row in failed] == ["failed"] * 6 and failed[2][
        "request"
    ] == "x,stray"
    assert len({row["problems"] for row in failed}) == 6
    assert code == 3 and good["outcome"] == "done" and FACT in good["brief"]


@pytest.mark.parametrize("format", ["text", "json", "md"])
def test_a_list_of_addresses_takes_one_request_for_all(siftdesk, urls, format):
    Path("in.txt").write_text("\n".join(urls[:2]), encoding="utf-8")
    assert "--request" in siftdesk("batch", "in.txt").err
    code, out, _ = siftdesk("batch", "in.txt", "--request", REQUEST, "--format", format)
    assert code == 0 and FACT in out
    if format == "json":
        assert [row["url"] for row in json.loads(out)] == urls[:2]


def test_a_column_can_be_named(siftdesk, urls):
    Path("in.csv").write_text(f"a,b\n1,{REQUEST}\n", encoding="utf-8")
    assert "The columns are: a, b" in siftdesk("batch", "in.csv").err
    assert FACT in records(siftdesk("batch", "in.csv", "--column", "question=B").out)[0]["brief"]


def test_evidence_that_cannot_be_read_stops_the_batch(siftdesk, urls):
    Path("in.csv").write_text(f"claim\n{FACT}\n", encoding="utf-8")
    code, out, err = siftdesk("batch", "in.csv", "--evidence", "gone.pdf")
    assert (code, out) == (1, "") and "gone.pdf" in err


def test_evidence_with_a_part_that_can_never_be_read_is_used_and_the_part_is_named(siftdesk, urls):
    Path("in.csv").write_text(f"claim\n{FACT}\n", encoding="utf-8")
    Path("notes.txt").write_text(f"{FACT}\n\nSigned by J\ufffdrg.", encoding="utf-8")
    [row] = records(siftdesk("batch", "in.csv", "--evidence", "notes.txt")[1])
    assert FACT in row["quotes"] and "could not be read" in row["problems"]


def test_a_killed_batch_resumes_with_no_row_lost_or_repeated(siftdesk, urls, web):
    harbours = Harbours(web, count=8, held=4)
    arguments = ["batch", "in.csv", "--output", "out.csv", "--jobs", "2"]
    with started([*COMMAND, *arguments]):
        wait_until(lambda: len(harbours.visits) == 6)
        assert "already running" in siftdesk(*arguments).err
    assert not Path("out.csv").exists()
    harbours.released.set()
    assert siftdesk(*arguments).code == 0
    rows = records(Path("out.csv").read_text("utf-8-sig"))
    assert [row["id"] for row in rows] == [str(n) for n in range(8)]
    assert all(f"is {n + 10} metres" in row["brief"] for n, row in enumerate(rows))
    assert [harbours.visits[n] for n in range(8)] == [1, 1, 1, 1, 2, 2, 1, 1]
    siftdesk(*arguments)
    assert harbours.visits[0] == 2, "a finished batch leaves nothing to resume"


@pytest.fixture
def short_waits(monkeypatch):
    monkeypatch.setattr(pacing, "COOL_DOWN_SECONDS", 1.5)
    monkeypatch.setattr(runner, "PAUSE_SECONDS", 0.05)


def questions(count):
    lines = [f"{REQUEST} Part {n}" for n in range(count)]
    Path("in.csv").write_text("\n".join(["question", *lines]), encoding="utf-8")


@pytest.mark.parametrize("rows", [3, 12])
def test_a_short_outage_of_a_provider_is_waited_out(siftdesk, urls, web, short_waits, rows):
    web.serve("/search", *[Reply("busy", 503)] * 3, *web.routes["/search"])
    questions(rows)
    code, out, err = siftdesk("batch", "in.csv", "--jobs", "1")
    assert code == 0 and all(FACT in row["brief"] for row in records(out))
    assert "Trying again" in err


def test_a_provider_that_stays_down_is_given_up_on(siftdesk, urls, web, short_waits):
    web.serve("/search", Reply("busy", 503))
    questions(20)
    code, out, _ = siftdesk("batch", "in.csv", "--jobs", "1")
    assert code == 1 and len(records(out)) == 20 and len(web.received("/search")) < 10


def test_running_it_again_retries_only_the_rows_that_met_an_outage(
    siftdesk, urls, web, short_waits
):
    harbours = Harbours(web, count=3, held=3)
    page = web.routes["/1"]
    web.serve("/1", Reply("busy", 503))
    code, _, err = siftdesk("batch", "in.csv")
    assert code == 3 and "Run this again" in err
    web.serve("/1", *page)
    code, out, _ = siftdesk("batch", "in.csv")
    assert code == 0 and "is 11 metres" in records(out)[1]["brief"]
    assert (harbours.visits[0], harbours.visits[2]) == (1, 1)


def test_evidence_that_changed_after_a_kill_decides_every_row(siftdesk, urls, web):
    harbours = Harbours(web, count=3, held=2)
    claims = [f"{web.url}/{n},The lighthouse is 40 metres tall." for n in range(3)]
    Path("in.csv").write_text("\n".join(["url,claim", *claims]), encoding="utf-8")
    Path("notes.txt").write_text("The lighthouse is 40 metres tall.", encoding="utf-8")
    arguments = ["batch", "in.csv", "--evidence", "notes.txt", "--jobs", "1"]
    with started([*COMMAND, *arguments]):
        wait_until(lambda: len(harbours.visits) == 3)
    harbours.released.set()
    Path("notes.txt").write_text("The lighthouse is 25 metres tall.", encoding="utf-8")
    rows = records(siftdesk(*arguments).out)
    assert ["25 metres tall" in row["quotes"] for row in rows] == [True] * 3


def test_with_history_off_a_killed_batch_leaves_no_quote_behind(siftdesk, urls, web, home):
    layers.save({"privacy": {"keep_history": False}})
    harbours = Harbours(web, count=4, held=3)
    with started([*COMMAND, "batch", "in.csv", "--jobs", "1"]):
        wait_until(lambda: len(harbours.visits) == 4)
    harbours.released.set()
    files = [path for path in home.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"metres deep" in path.read_bytes()] == []
    code, out, err = siftdesk("batch", "in.csv")
    assert code == 0 and len(records(out)) == 4 and "History is off" in err


def test_a_cluster_that_loses_a_worker_gives_the_in_process_output(siftdesk, urls, web):
    harbours, port = Harbours(web, count=12, held=4), free_port()
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        stack.enter_context(started([*dask, "scheduler", "--port", str(port), *local], port))
        worker = [*dask, "worker", address, "--no-nanny", "--nthreads", "1", *local]
        workers = [stack.enter_context(started(worker)) for _ in range(2)]
        command = [*COMMAND, "batch", "in.csv", "--scheduler", address, "-o", "out.csv"]
        batch = stack.enter_context(started(command))
        wait_until(lambda: sum(n >= 4 for n in harbours.visits) == 2)  # each worker holds a row
        workers[0].kill()
        workers[0].wait()
        harbours.released.set()
        assert batch.wait(120) == 0
    assert max(harbours.visits.values()) == 2, "the lost worker's row went to the other"
    assert Path("out.csv").read_bytes().decode("utf-8-sig") == siftdesk("batch", "in.csv").out


async def test_workers_share_out_rate_limits_and_are_sent_no_key():
    layers.save({"chat": {"base_url": CLOSED_PORT, "api_key": "a-secret-key"}})
    overrides = cluster.shared_settings(layers.load().settings)
    desks = cluster.Desks(overrides, [])
    assert desks.among(4).settings.network.rate_share == 0.25
    assert desks.among(4) is desks.among(4)
    assert "secret" not in json.dumps(overrides)
    await desks.teardown(None)


def test_a_scheduler_that_is_not_there_is_named(siftdesk, urls, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    Path("in.csv").write_text(f"question\n{REQUEST}\n", encoding="utf-8")
    address = f"tcp://127.0.0.1:{free_port()}"
    code, out, err = siftdesk("batch", "in.csv", "--scheduler", address)
    assert (code, out) == (1, "") and f"The cluster at {address} cannot be used" in err
