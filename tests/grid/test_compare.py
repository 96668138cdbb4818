import asyncio

import pytest

from core import SiftdeskError
from core.errors import Cause
from core.grid.cells import column_id
from core.runs.compare import compare
from core.runs.runfile import run_file
from core.search.result import Hit
from core.types import Answer, Document, Upload
from tests.support.grids import QUESTIONS, report, report_file, report_text
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply

ACME, BOLT, CORA = report("Acme", 1577), report("Bolt", 2400, income=-12), report("Cora", 310)
MARKDOWN = {"Content-Type": "text/markdown"}


def values(grid):
    return [answer.value for answer in grid.answers]


def cell(grid, row, column):
    return grid.table().rows[row].cells[column]


async def test_each_cell_is_an_answer_from_its_own_source(desk):
    grid = await desk.compare(QUESTIONS, [ACME, report_file("Bolt", 2400, income=-12)])
    assert values(grid) == [1577e6, 50e6, None, 2400e6, -12e6, None]
    assert [answer.question for answer in grid.answers] == QUESTIONS * 2
    assert [answer.found for answer in grid.answers] == [True, True, False] * 2
    assert [a.document_id for a in grid.answers] == [d.id for d in grid.documents for _ in "123"]
    for quote in grid.quotes():
        assert grid.document(quote.document_id).text[quote.start : quote.end] == quote.quote
    assert desk.history.load(grid.id).answers == grid.answers
    assert [(run.kind, run.sources) for run in desk.history.find("net income")] == [("compare", 2)]


async def test_cells_are_announced_while_a_source_is_still_on_its_way(desk, web):
    slow = web.serve("/slow", Reply(fault="stall"))
    first = asyncio.Queue()

    def note(event):
        if event.finding:
            first.put_nowait((event.run_id, event.finding.answer.value))

    job = asyncio.ensure_future(desk.compare(["Revenue"], [slow, ACME], on_event=note))
    run_id, value = await first.get()
    job.cancel()
    await asyncio.gather(job, return_exceptions=True)
    stopped = desk.history.load(run_id)
    assert value == 1577e6 and stopped.state == "cancelled"
    assert [one.state for one in stopped.table().cells] == ["pending", "found"]


async def test_an_unread_source_keeps_its_row_and_retry_fills_only_that(desk, web, asked):
    page = Reply(report_text("Bolt", 2400), headers=MARKDOWN)
    url = web.serve("/bolt.md", Reply("busy", 503), page)
    grid = await desk.compare(["Revenue"], [url, ACME])
    assert [one.state for one in grid.table().cells] == ["unread", "found"]
    assert "503" in grid.table().notes()[0] and len(grid.problems) == 1
    await desk.edit_cell(grid, cell(grid, 1, 0).id, "1,600")
    again = await desk.retry(grid)
    assert (again.id, again.problems, values(again)) == (grid.id, [], [2400e6, 1600e6])
    assert asked == [("Acme", "Revenue"), ("Bolt", "Revenue")]


async def test_retry_asks_again_where_a_model_had_failed(make_desk, web, asked):
    web.serve("/rerank", Reply("busy", 500))
    models = NO_MODELS | {"rerank": {"base_url": web.url, "model": "m"}}
    desk = make_desk(**models, network={"retries": 0})
    grid = await desk.compare(["Revenue", "Where is the main plant?"], [ACME])
    assert grid.problems
    await desk.retry(grid)
    assert asked[2:] == [("Acme", "Where is the main plant?")]


@pytest.mark.parametrize("keep_history", [True, False])
async def test_adding_computes_only_new_cells_and_keeps_the_view(
    make_desk, web, asked, keep_history
):
    desk = make_desk(**NO_MODELS, privacy={"keep_history": keep_history})
    url = web.serve("/acme.md", Reply(report_text("Acme", 1577), headers=MARKDOWN))
    grid = await desk.compare(["Revenue"], [url, report_file("Bolt", 2400)])
    await desk.edit_cell(desk.history.load(grid.id), cell(grid, 0, 0).id, "$1.6 billion")
    asked.clear()
    wider = await desk.compare(["Net income", "Revenue"], [], extends=grid)
    assert sorted(asked) == [("Acme", "Net income"), ("Bolt", "Net income")]
    asked.clear()
    longer = await desk.compare([], [CORA, url], extends=wider)
    assert sorted(asked) == [("Cora", "Net income"), ("Cora", "Revenue")]
    assert values(desk.history.load(longer.id)) == [1600e6, 50e6, 2400e6, 50e6, 310e6, 50e6]
    assert longer.spec.follows == wider.id and len(web.requests) == 1
    await desk.history.delete(grid.id, wider.id)
    await desk.edit_cell(longer, cell(longer, 0, 0).id, None)
    assert values(await desk.retry(longer))[::2] == [1577e6, 2400e6, 310e6]


async def test_a_removed_column_comes_back_when_it_is_asked_again(desk, asked):
    grid = await desk.compare(QUESTIONS, [ACME])
    await desk.mark(grid.id, column_id("Revenue"), excluded=True)
    assert len(desk.history.load(grid.id).table().columns) == 2
    again = await desk.compare("Revenue", [], extends=grid)
    assert len(again.table().columns) == len(asked) == 3


async def test_the_analyst_picks_a_candidate_or_rejects_them_all(desk):
    text = "The main plant is in Aarhus.\n\nRain fell.\n\nThe main plant for blades is in Hull."
    grid = await desk.compare(["Where is the main plant?"], [Document(text=text)])
    id_ = cell(grid, 0, 0).id
    other = grid.candidates_of(id_)[1]
    await desk.edit_cell(grid, id_, other)
    assert desk.history.load(grid.id).answers == [other] and cell(grid, 0, 0).edited == "picked"
    await desk.edit_cell(grid, id_, Answer(question=""))
    assert (grid.answers[0].found, grid.answers[0].document_id) == (False, grid.documents[0].id)
    with pytest.raises(SiftdeskError, match="not one of"):
        await desk.edit_cell(grid, id_, other.model_copy(update={"text": "In Oslo."}))


@pytest.mark.parametrize(
    ("typed", "value", "unit"),
    [
        ("1,600", 1600e6, "USD"),
        ("$1,600", 1600e6, "USD"),
        ("(25.5)", -25.5e6, "USD"),
        ("1.2 billion", 1.2e9, "USD"),
        ("€300 million", 300e6, "EUR"),
        ("12亿元", 12e8, "CNY"),
        ("not disclosed", None, ""),
    ],
)
async def test_a_typed_value_is_read_in_the_columns_unit(desk, typed, value, unit):
    grid = await desk.compare(["Revenue"], [ACME, BOLT])
    await desk.edit_cell(grid, cell(grid, 0, 0).id, "$5 million")
    await desk.edit_cell(grid, cell(grid, 0, 0).id, typed)
    answer = desk.history.load(grid.id).answers[0]
    assert (answer.text, answer.value, answer.unit, answer.quotes) == (typed, value, unit, [])


async def test_rows_come_from_hits_and_from_a_collection(desk, web):
    await desk.index("Peers", [report_file("Acme", 1577), report_file("Bolt", 2400)])
    gone = Hit(url=f"{web.url}/gone", title="Cora", snippet="Cora's revenue was $310 million.")
    grid = await desk.compare(["Revenue"], [desk.collections.named("Peers"), gone])
    assert values(grid)[:2] == [1577e6, 2400e6]
    assert "snippet" in grid.table().rows[2].caveat
    await desk.index("Peers", [report_file("Acme", 1600)])
    again = await desk.run_again(grid)
    assert values(again)[:2] == [1600e6, 2400e6]
    assert any("1,600" in change.after for change in compare(grid, again))


async def test_a_run_file_carries_the_edits_and_can_be_added_to(desk):
    grid = await desk.compare(["Revenue"], [report_file("Acme", 1577), BOLT])
    await desk.edit_cell(grid, cell(grid, 1, 0).id, "2,500")
    content = run_file(grid)
    await desk.history.delete(grid.id)
    wider = await desk.compare(["Net income"], [], extends=desk.history.import_file(content))
    assert values(wider) == [1577e6, 50e6, 2500e6, -12e6] and not wider.problems


async def test_bad_input_is_refused_before_anything_is_read_or_stored(desk, web):
    urls = [f"{web.url}/{n}" for n in range(201)]
    with pytest.raises(SiftdeskError, match="2,010 cells are over the limit of 2,000") as refusal:
        await desk.compare([f"Question {n}" for n in range(10)], urls)
    for questions, sources in ([" "], [ACME]), (["Revenue"], []), ([None], [ACME]):
        with pytest.raises(SiftdeskError):
            await desk.compare(questions, sources)
    assert refusal.value.kind is Cause.TOO_LARGE and not web.requests and not desk.history.find()


async def test_repeats_count_once_and_an_empty_file_is_named(desk):
    sources = [ACME, ACME, Upload(name="blank.txt", content=b"")]
    grid = await desk.compare(["Revenue", " Revenue "], sources)
    assert [(row.name, row.cells[0].state) for row in grid.table().rows] == [
        ("Acme, Annual Report 2024", "found"),
        ("blank.txt", "unread"),
    ]


def test_templates_are_shipped_in_both_languages_and_can_be_saved(desk):
    templates = desk.templates
    assert templates.named("company results").questions[0] == "Revenue"
    assert templates.named("公司业绩").questions[0] == "营业收入"
    templates.save("Banks", ["Deposits", ""])
    for name in ("banks", "Research papers", " "):
        with pytest.raises(SiftdeskError):
            templates.save(name, ["Loans"])
    templates.save("BANKS", ["Loans"], replace=True)
    assert templates.all("zh")[2:] == [("Banks", ("Loans",), False)]
    templates.delete("Banks")
    with pytest.raises(SiftdeskError, match="Company results"):
        templates.named("Banks")
