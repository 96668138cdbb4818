import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.errors import Cause, SiftdeskError
from core.factcheck.result import Check
from core.library.index import search_library
from core.library.ratings import Presets, Ratings
from core.runs.history import History
from core.runs.kinds import KINDS
from core.search.result import Found, Hit
from core.types import Document, Mark
from tests.support.library import BATTERY, recording, stored_bytes, summary_of

VERSION_1 = Path(__file__).parents[1] / "library" / "version1"


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_run_reopens_equal(history, kind):
    run = KINDS[kind].result(kind=kind, request="电池 🔋", documents=[BATTERY], state="done")
    run.spec = KINDS[kind].spec(request=run.request)
    history.save(run)
    assert history.load_result(run.id) == run


def test_a_run_reopens_with_its_sliders_and_marks(history):
    run = summary_of()
    history.save(run)
    run.controls.thresholds.final_score = 0.99
    run.marks[run.candidates[1].id] = Mark(pinned=True, note="核对")
    history.save_view(run)
    reopened = history.load(run.id)
    assert reopened == run
    assert [finding.quote for finding in reopened.findings] == ["电池产能在一年内翻了一番。"]


def test_a_check_reopens_with_its_corrections(history):
    run = Check(request="Prices fell.", state="done")
    history.save(run)
    run.corrections["evidence"] = "refutes"
    history.save_view(run)
    assert history.load(run.id).corrections == {"evidence": "refutes"}


def test_saving_the_view_writes_neither_documents_nor_candidates(history, services, home):
    run = summary_of(Document(text="One more sentence. " * 2000))
    history.save(run)
    services.database.scrub()
    run.controls.top_n = 3
    history.save_view(run)
    log = (home / "siftdesk.db-wal").read_bytes()
    assert b'"top_n": 3' in log
    assert b"One more sentence" not in log


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", ["新能源汽车销量", "battery prices"]),
        ("汽车", ["新能源汽车销量"]),
        ("銷量 汽車", ["新能源汽车销量"]),
        ("KILOWATT batt", ["battery prices"]),
        ("battery 汽车", []),
        ("%", []),
        ("' OR 1 --", []),
    ],
)
def test_runs_are_found_by_all_the_words_newest_first(history, words, expected):
    history.save(summary_of())
    history.save(Found(request="新能源汽车销量", state="done"))
    assert [listing.request for listing in history.find(words)] == expected


def test_the_list_is_filtered_by_kind_and_paged(history):
    for number in range(5):
        history.save(Found(request=str(number), state="done"))
    history.save(summary_of())
    assert [run.name for run in history.find(kind="search", limit=2, offset=2)] == ["2", "1"]


async def test_a_new_name_is_searchable_and_outlasts_the_job(history):
    run = summary_of()
    async with recording(history, run):
        history.rename(run.id, " 周报 ")
    assert history.load(run.id).title == "周报"
    assert [listing.name for listing in history.find("周報")] == ["周报"]


@pytest.mark.parametrize("keep_history", [True, False])
async def test_deleting_leaves_no_trace_on_disk(
    history, services, make_services, home, keep_history
):
    kept, run = summary_of(), summary_of(Document(text="Project zyxwv is secret."), request="zyxwv")
    history.save(kept)
    run.marks[run.candidates[0].id] = Mark(pinned=True)
    async with recording(history, run):
        await services.cache.put("reply", b"about zyxwv")
    Ratings(services).rate(run, run.candidates[0], True)
    assert b"zyxwv" in stored_bytes(home)

    run.controls.top_n = 3
    await History(make_services(privacy={"keep_history": keep_history})).delete(run.id)
    with pytest.raises(SiftdeskError, match="deleted"):
        history.save_view(run)  # a page that still had it open

    assert b"zyxwv" not in stored_bytes(home)
    assert [listing.id for listing in history.find()] == [kept.id]
    with pytest.raises(SiftdeskError) as refusal:
        history.load(run.id)
    assert refusal.value.kind is Cause.NOT_FOUND


async def test_a_live_run_cannot_be_deleted(history):
    run = summary_of()
    async with recording(history, run):
        with pytest.raises(SiftdeskError, match="Stop the run"):
            await history.delete(run.id)


async def test_with_history_off_nothing_is_written(make_services, home):
    services, run = make_services(privacy={"keep_history": False}), summary_of()
    history = History(services)
    async with recording(history, run):
        await services.cache.put("reply", b"battery")
    history.save(run)
    Ratings(services).opened(run, run.candidates[0])
    assert run.state == "done"
    assert not home.exists()


def test_pinned_findings_come_back_with_their_sources(history):
    run = summary_of()
    run.marks[run.candidates[1].id] = Mark(pinned=True)
    search = Found(candidates=[Hit(id="h")], marks={"h": Mark(pinned=True)}, state="done")
    history.save(run)
    history.save(search)
    assert history.citations(history.pins()) == [(run.candidates[1], BATTERY)]
    run = history.load(run.id)
    run.marks.clear()
    history.save_view(run)
    assert history.pins() == []


def test_a_damaged_run_gets_a_clear_message(history, services):
    history.save(run := summary_of())
    with services.database.transaction() as connection:
        connection.execute("UPDATE run_results SET body = substr(body, 9)")
    with pytest.raises(SiftdeskError, match="damaged"):
        history.load(run.id)


async def test_a_version_1_database_still_opens(history, services, home, report):
    home.mkdir()
    shutil.copy(VERSION_1 / "siftdesk.db", home)
    with closing(sqlite3.connect(home / "siftdesk.db")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    runs = {listing.kind: history.load(listing.id) for listing in history.find()}
    summary = runs["summarize"]
    assert (summary.title, summary.controls.top_n) == ("电池周报", 7)
    assert summary.findings[0].quote == "Pack prices fell to $115 a kilowatt-hour."
    assert runs["search"].hits[0].url == BATTERY.url
    assert runs["check"].verdict == "supported"
    assert [pin.run_id for pin in history.pins()] == [summary.id]
    assert [rating.useful for rating in Ratings(services).all()] == [True]
    assert list(Presets(services).all()) == ["Weekly"]
    matches = await search_library("产能", services, report, types=["knowledge"], limit=5)
    assert [match.metadata["category"] for match in matches] == ["energy"]
