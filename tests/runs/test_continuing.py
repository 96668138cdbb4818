import asyncio
import random

import pytest

from core import Document, Upload
from core.errors import Cause
from core.runs.compare import compare
from core.runs.runfile import run_file
from core.search.result import Hit
from tests.support.documents import pdf
from tests.support.interfaces import FACT, POWER, REQUEST, TIDES, serve_tides
from tests.support.isolation import NO_MODELS
from tests.support.library import stored_bytes
from tests.support.web import Reply, article

MEMO = Upload(name="memo.txt", content=b"Our gauge in the Bay of Fundy showed a tide of 15 metres.")
BROKEN = Upload(name="broken.pdf", content=b"%PDF-1.7 broken")


@pytest.fixture
def desk(make_desk):
    return make_desk(network={"retries": 0}, **NO_MODELS)


async def cancelled_at_start(desk, job):
    started = asyncio.Event()
    task = asyncio.create_task(job(on_event=lambda _: started.set()))
    await started.wait()
    task.cancel()
    await asyncio.wait([task])
    return desk.history.load(desk.history.find()[0].id)


async def test_retry_goes_on_with_the_same_run_and_fetches_only_what_failed(desk, web):
    urls = web.serve("/tides", TIDES), web.serve("/power", Reply(status=500), POWER)
    run = await desk.summarize(REQUEST, [*urls, MEMO, BROKEN])
    noted = run.findings[0].id
    await desk.mark(run.id, noted, pinned=True, note="Keep this")
    await desk.tune(run.id, controls={"top_n": 7})

    again = await desk.retry(run)
    assert (again.id, len(desk.history.find()), len(again.documents)) == (run.id, 1, 3)
    assert [(p.source, p.kind) for p in again.problems] == [("broken.pdf", Cause.DAMAGED)]
    assert (again.marks[noted].note, again.controls.top_n) == ("Keep this", 7)
    assert [pin.finding_id for pin in desk.history.pins()] == [noted]
    assert len(web.received("/tides")) == 1


async def test_retrying_a_check_does_not_fetch_the_pages_that_its_search_had_read(web, make_desk):
    serve_tides(web)
    desk = make_desk()
    check = await desk.check(FACT)
    assert set((await desk.retry(check)).documents) == set(check.documents)
    assert len(web.received("/tides")) == 1


async def test_retry_keeps_carried_citations_and_a_noted_snippet(desk, web):
    first = await desk.summarize(REQUEST, [MEMO])
    await desk.mark(first.id, first.findings[0].id, pinned=True)
    hits = [
        Hit(id="a", url=web.serve("/a", Reply(status=500), POWER), title="A", snippet=FACT),
        Hit(
            id="b", url=web.url + "/b", title="B", snippet="Fundy has the highest tide of any bay."
        ),
    ]
    run = await desk.summarize(REQUEST, hits, pinned=desk.history.citations(desk.history.pins()))
    snippet = next(finding for finding in run.candidates if finding.quote == FACT)
    await desk.mark(run.id, snippet.id, note="Ask the author")

    again = await desk.retry(run)
    assert {finding.id for finding in run.candidates} <= {one.id for one in again.candidates}
    assert [one.fidelity for one in again.documents].count("full") == 2
    assert desk.history.import_file(run_file(again)).marks[snippet.id].note == "Ask the author"


async def test_a_file_that_was_not_reached_is_read_on_resume_as_it_was(desk, tmp_path):
    (path := tmp_path / "report.txt").write_text(FACT)
    run = await cancelled_at_start(desk, lambda **on: desk.summarize(REQUEST, [path, MEMO], **on))
    path.write_text("Something else by now.")
    assert run.state == "cancelled"
    resumed = await desk.run_again(run)
    assert (resumed.id, resumed.state) == (run.id, "done")
    assert {one.text for one in resumed.documents} == {FACT, MEMO.content.decode()}


async def test_a_cancelled_retry_leaves_the_finished_run_as_it_was(desk, web):
    run = await desk.summarize(
        REQUEST, [MEMO, web.serve("/a", Reply(status=500), Reply(fault="stall"))]
    )
    after = await cancelled_at_start(desk, lambda **on: desk.retry(run, **on))
    assert (after.state, after.findings, after.problems) == ("done", run.findings, run.problems)


async def test_a_run_file_leaves_uploads_behind_and_can_still_be_run_again(desk):
    content = run_file(await desk.summarize(REQUEST, [MEMO, BROKEN]))
    await desk.history.delete(*(listing.id for listing in desk.history.find()))
    again = await desk.run_again(desk.history.import_file(content))
    assert [document.text for document in again.documents] == [MEMO.content.decode()]
    assert [problem.source for problem in again.problems] == ["broken.pdf"]


async def test_run_again_looks_past_the_cache(web, make_desk):
    serve_tides(web)
    desk = make_desk()
    found = await desk.search("tide")
    web.serve("/search", {"results": [{"url": "https://example.org/new", "title": "New tide"}]})
    assert (await desk.search("tide")).hits == found.hits
    changes = compare(found, await desk.run_again(found))
    assert ("new", "https://example.org/new") in {(one.change, one.url) for one in changes}


async def test_run_again_reads_a_library_file_that_was_updated(desk):
    await desk.index("Notes", [MEMO])
    hits = (await desk.search("Fundy tide gauge", types=["knowledge"])).hits
    run = await desk.summarize(REQUEST, hits)
    await desk.index("Notes", [Upload(name=MEMO.name, content=MEMO.content.replace(b"15", b"14"))])
    assert "14 metres" in (await desk.run_again(run)).brief


async def test_many_runs_of_one_file_store_it_once_and_deleting_them_frees_it(desk, home):
    words = random.Random(1).choices(["tide", "mud", "boat", "cliff", "bay", "net"], k=60_000)
    upload = Upload(name="log.txt", content=" ".join(words).encode())
    await desk.index("Notes", [MEMO])
    runs = [await desk.read([upload, MEMO]) for _ in range(10)]

    def size():
        desk.services.database.scrub()
        return (home / "siftdesk.db").stat().st_size

    full = size()
    assert full < 3 * len(upload.content)
    await desk.history.delete(*(run.id for run in runs[1:]))
    assert desk.history.load(runs[0].id).documents == runs[0].documents
    await desk.history.delete(runs[0].id)
    assert size() < full - len(upload.content)
    assert b"Our gauge" in stored_bytes(home)
    desk.collections.delete(desk.collections.named("Notes"))
    assert b"Our gauge" not in stored_bytes(home)


async def test_the_original_of_a_pdf_is_kept_for_as_long_as_its_run(desk, web):
    content = pdf([FACT])
    run = await desk.read([web.serve("/report.pdf", content)])
    assert desk.original(desk.history.load(run.id).documents[0]) == content
    await desk.history.delete(run.id)
    assert desk.original(run.documents[0]) is None


async def test_a_large_file_is_parsed_once_for_as_long_as_a_run_has_it(desk, home, monkeypatch):
    upload = Upload(name="log.txt", content=b"The zyxwv gauge was read again. " * 2000)
    first = await desk.read([upload])
    monkeypatch.delattr("core.reading.parse.parse_document")
    second = await desk.read([upload])
    assert second.documents == first.documents
    await desk.history.delete(first.id, second.id)
    assert b"zyxwv" not in stored_bytes(home)


async def test_ratings_can_outlast_their_run_without_its_text(desk, home):
    run = await desk.summarize("zyxwv", [Document(text="Project zyxwv is secret.")])
    desk.ratings.rate(run, run.findings[0], True)
    await desk.history.delete(run.id, keep_ratings=True)
    assert [rating.useful for rating in desk.ratings.all()] == [True]
    assert b"zyxwv" not in stored_bytes(home)


async def test_update_fetches_saved_pages_and_keeps_one_that_fails(desk, web):
    moved = article("Tides", "The spring tide at the harbour mouth now reaches 17 metres. " * 3)
    urls = web.serve("/tides", TIDES, moved), web.serve("/power", POWER, Reply(status=500))
    await desk.index("Coast", urls)
    updated = await desk.index("Coast")
    assert [problem.source for problem in updated.problems] == [urls[1]]
    hits = (await desk.search("tide metres", types=["knowledge"])).hits
    assert {hit.url for hit in hits} == set(urls)
    assert any("17 metres" in hit.snippet for hit in hits)


async def test_a_namesake_is_noticed_and_can_be_kept_beside_the_first(desk):
    await desk.index("Notes", [MEMO])
    notes, other = desk.collections.named("Notes"), Upload(name=MEMO.name, content=b"Other words.")
    assert desk.collections.namesakes(notes, [MEMO]) == []
    assert desk.collections.namesakes(notes, [other]) == [MEMO.name]
    await desk.index(notes, [other], replace=False)
    assert len(desk.collections.members(notes)) == 2


async def test_the_runs_that_hold_a_collections_text_are_known(desk):
    await desk.index("Notes", [MEMO])
    found = await desk.search("Fundy tide gauge", types=["knowledge"])
    summary = await desk.summarize(REQUEST, found.hits)
    await desk.summarize(REQUEST, [Document(text=FACT)])
    notes = desk.collections.named("Notes")
    assert set(desk.collections.runs_holding(notes)) == {found.id, summary.id}
    assert desk.collections.runs_holding(notes, ["another.txt"]) == []


async def test_a_search_starts_at_the_analysts_own_minimum_score(web, make_desk):
    serve_tides(web)
    assert (await make_desk().search("tide")).controls.thresholds.final_score == 0
    strict = make_desk(scoring={"thresholds": {"final_score": 0.4}})
    assert (await strict.search("tide")).controls.thresholds.final_score == 0.4
