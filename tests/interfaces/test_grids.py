import json
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import openpyxl
import pytest
from mcp import Client

from core.interfaces.mcp_server import create_server
from core.settings import layers
from tests.support.grids import report_text
from tests.support.interfaces import COMMAND, events_in, free_port, started, wait_until
from tests.support.web import Reply

ASKED = ["-q", "Revenue", "-q", "Net income"]


def page(name, revenue):
    return Reply(report_text(name, revenue), headers={"Content-Type": "text/markdown"})


@pytest.fixture
def reports(siftdesk, urls, web):
    Path("acme.md").write_text(report_text("Acme", 1577), encoding="utf-8")
    return ["acme.md", web.serve("/bolt.md", page("Bolt", 2400))]


def test_the_command_takes_files_links_templates_and_collections(siftdesk, reports):
    code, out, _ = siftdesk("compare", *reports, "gone.pdf", *ASKED)
    assert code == 3 and "Revenue: 2,400 USD millions (2024)" in out and "Could not be read" in out
    siftdesk("index", "Peers", *reports)
    options = ["--collection", "Peers", "--template", "company results"]
    for more in ([], ["--batch"]):
        assert siftdesk("compare", *options, *more, "-o", "grid.xlsx").code == 0
        sheet = openpyxl.load_workbook("grid.xlsx").active
        assert {sheet["B2"].value, sheet["B3"].value} == {1577, 2400}
    assert siftdesk("compare", *reports).code == siftdesk("compare", *ASKED).code == 2


def test_a_batch_passes_the_limit_on_cells_and_gives_the_same_grid(siftdesk, reports):
    arguments = ["compare", *reports, "gone.pdf", *ASKED, "--format"]
    whole = {format: siftdesk(*arguments, format).out for format in ("csv", "json")}
    layers.save({"limits": {"grid_cells": 5}})
    assert "as a batch" in siftdesk(*arguments, "csv").err
    assert siftdesk(*arguments, "csv", "--batch").out == whole["csv"]
    answers = json.loads(siftdesk(*arguments, "json", "--batch").out)["answers"]
    assert answers == json.loads(whole["json"])["answers"]


def test_a_killed_grid_resumes_on_a_cluster(siftdesk, reports, web):
    released = threading.Event()
    held = [
        web.serve(f"/{n}.md", lambda _, n=n: released.wait(120) and page("Cora", n)) for n in (1, 2)
    ]
    arguments = ["compare", *reports, *held, *ASKED, "--format", "csv"]
    with started([*COMMAND, *arguments, "--batch"]):
        wait_until(lambda: web.received("/2.md") and web.received("/1.md"))
    released.set()
    port, dask = free_port(), [sys.executable, "-m", "dask"]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    Path("acme.md").write_text(report_text("Acme", 1600), encoding="utf-8")
    with ExitStack() as stack:
        stack.enter_context(started([*dask, "scheduler", "--port", str(port), *local], port))
        stack.enter_context(started([*dask, "worker", address, "--no-nanny", *local]))
        code, out, _ = siftdesk(*arguments, "--scheduler", address)
    assert code == 0 and len(web.received("/bolt.md")) == 1
    assert out == siftdesk(*arguments).out and "1600" in out


async def test_http_streams_each_cell_and_exports_the_grid(api, web):
    sources = [web.serve("/bolt.md", page("Bolt", 2400)), {"text": report_text("Acme", 1577)}]
    body = {"questions": ["Revenue"], "sources": sources, "stream": True}
    events = events_in(await api.post("/v1/compare", json=body))
    cells = [data["finding"]["answer"]["value"] for name, data in events if name == "finding"]
    result = events[-1][1]
    assert [answer["value"] for answer in result["answers"]] == [2400e6, 1577e6]
    assert sorted(cells) == [1577e6, 2400e6]
    assert "2,400" in (await api.get(f"/v1/runs/{result['id']}?format=html")).text
    assert "/v1/compare" in (await api.get("/openapi.json")).json()["paths"]


async def test_an_agent_gets_an_answer_for_each_pair(urls, web, make_desk):
    arguments = {
        "questions": ["Revenue", "Inventories"],
        "urls": [web.serve("/b.md", page("Bolt", 2400))],
    }
    async with Client(create_server(make_desk())) as client:
        revenue, missing = (await client.call_tool("compare", arguments)).structured_content[
            "answers"
        ]
    assert revenue["value"] == 2400e6 and "2,400" in revenue["quote"] and missing["found"] is False
