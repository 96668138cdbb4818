"""Indexing, the history and stored runs' exports, outside the browser."""

import io
import json
import os
from pathlib import Path

import docx

from core.library.collections import Collections
from tests.support.interfaces import CHINESE_FACT, FACT, REQUEST


def test_the_command_indexes_what_a_search_then_finds(siftdesk, urls, web):
    assert siftdesk("index", "Tides", urls[0]).out == "Sources indexed: 1\n"
    partial = siftdesk("index", " tides ", urls[2], web.url + "/gone")
    assert (partial.code, partial.out) == (3, "Sources indexed: 1\n") and "/gone" in partial.err
    assert FACT in siftdesk("search", REQUEST, "--type", "knowledge").out
    assert CHINESE_FACT in siftdesk("search", "钱塘江大潮的潮差", "--type", "knowledge").out
    assert siftdesk("index", "Tides").out == "“Tides” is up to date.\n"
    unknown = siftdesk("index", "Waves")
    assert unknown.code == 1 and "no collection or project named “Waves”" in unknown.err


def test_a_file_replaces_only_itself_and_standard_input_nothing(siftdesk, urls):
    def index(folder, text):
        Path(folder).mkdir(exist_ok=True)
        Path(folder, "notes.txt").write_text(text, "utf-8")
        siftdesk("index", "Notes", f"{folder}/notes.txt")

    index("a", "The tide is high.")
    index("b", "The tide is old.")
    index("b", "The tide is new.")
    for text in (b"The tide is early.", b"The tide is late."):
        siftdesk("index", "Notes", "-", stdin=text)
    found = json.loads(siftdesk("search", "tide", "--type", "knowledge", "--format", "json").out)
    assert {hit["snippet"].split()[-1] for hit in found["hits"]} == {
        "high.",
        "new.",
        "early.",
        "late.",
    }


def test_arguments_in_another_encoding_get_an_answer(siftdesk, urls):
    garbled = os.fsdecode("资料".encode("gbk"))
    commands = [("index", garbled, urls[0]), ("history", garbled), ("export", garbled)]
    assert [siftdesk(*command).code for command in commands] == [0, 0, 1]


async def test_a_project_is_updated_by_its_name(urls, make_desk, tmp_path):
    (folder := tmp_path / "tool").mkdir()
    desk = make_desk()
    Collections(desk.services).add_project(folder)
    (folder / "notes.md").write_text(FACT, "utf-8")
    assert not (await desk.index("tool")).problems
    assert [hit.snippet for hit in (await desk.search(REQUEST, types="project")).hits] == [FACT]


def test_the_command_lists_runs_and_exports_one_with_no_new_fetch(siftdesk, urls, web):
    shown = siftdesk("summarize", REQUEST, *urls).out
    siftdesk("search", "潮汐")
    fetched = len(web.requests)
    assert [line.split()[-1] for line in siftdesk("history").out.splitlines()] == ["潮汐", "Fundy?"]
    [run] = json.loads(siftdesk("history", "FUNDY", "high", "--format", "json").out)
    assert siftdesk("export", run["id"]).out == shown
    assert siftdesk("export", run["id"], "--output", "run.docx").code == 0
    assert FACT in "".join(p.text for p in docx.Document(Path("run.docx")).paragraphs)
    assert len(web.requests) == fetched
    assert siftdesk("history", "xylophone")[:2] == (0, "")
    assert siftdesk("export", "unknown").code == 1
    assert siftdesk("export", run["id"], "--output", "run.pdf").code == 2


async def test_the_api_indexes_lists_and_exports(api, urls):
    indexed = await api.post("/v1/index", json={"collection": "Tides", "sources": urls[:1]})
    assert (indexed.json()["state"], indexed.json()["problems"]) == ("done", [])
    found = (await api.post("/v1/search", json={"query": REQUEST, "types": ["knowledge"]})).json()
    assert [run["id"] for run in (await api.get("/v1/runs?words=fundy")).json()] == [found["id"]]

    stored = f"/v1/runs/{found['id']}"
    assert (await api.get(stored)).json()["hits"] == found["hits"]
    word = await api.get(stored, params={"format": "docx"})
    assert FACT in "".join(p.text for p in docx.Document(io.BytesIO(word.content)).paragraphs)
    assert (await api.get(stored, params={"format": "pdf"})).status_code == 400
    assert (await api.get("/v1/runs?word=typo")).status_code == 422
    assert (await api.get("/v1/runs/unknown")).status_code == 404
    assert (await api.get(stored, headers={"Authorization": ""})).status_code == 401
