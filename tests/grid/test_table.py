import csv
import io
import re
from functools import partial

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.export import FORMATS, export
from core.grid.cells import column_id
from core.grid.naming import name_of
from core.grid.samples import sample_grid
from core.grid.scales import scale_for
from core.messages import translate
from core.types import Document
from tests.support.grids import QUESTIONS, report

CHINESE = partial(translate, language="zh")
TRAP = '=HYPERLINK("http://x.test") <img src=x> ![a](http://x.test) | \x07'


@pytest.fixture
async def grid(desk):
    return await desk.compare(QUESTIONS, [report("Acme", 1577), report("Bolt", 12400, income=-12)])


async def test_a_column_shows_one_unit_in_the_readers_way_of_counting(grid):
    assert grid.table().matrix() == [
        [
            "Source",
            "Revenue (USD millions, 2024)",
            "Net income (USD millions, 2024)",
            "Inventories",
        ],
        ["Acme, Annual Report 2024", "1,577", "50", "Not found"],
        ["Bolt, Annual Report 2024", "12,400", "−12", "Not found"],
    ]
    header, first, _ = grid.table(CHINESE).matrix()
    assert "亿美元" in header[1] and first[1:] == ["15.77", "5,000", "未找到"]
    assert grid.table().notes() == []


async def test_mixed_periods_and_currencies_are_flagged_and_sorted_apart(desk):
    sources = [
        report("Acme", 1577),
        report("Bolt", 2000, 2023, currency="euros"),
        report("Cora", 3000),
    ]
    grid = await desk.compare(["Revenue"], [Document(text="Rain fell."), *sources])
    await desk.tune(grid.id, order={"by": column_id("Revenue"), "descending": True})
    table = desk.history.load(grid.id).table()
    assert list(table.columns[0].flags) == ["Mixed currencies", "Mixed periods"]
    assert [row[1] for row in table.matrix()] == [
        "Revenue",
        "2,000 (EUR millions, 2023)",
        "3,000 (USD millions, 2024)",
        "1,577 (USD millions, 2024)",
        "Not found",
    ]


@given(st.lists(st.floats(1e-6, 1e13), min_size=1, max_size=6), st.booleans())
def test_no_figure_is_rounded_out_of_recognition(values, chinese):
    scale = scale_for("USD", values, chinese=chinese)
    for value in values:
        assert float(scale.digits(value).replace(",", "")) * scale.size == pytest.approx(
            value, 0.05
        )


@pytest.mark.parametrize(
    ("details", "name"),
    [
        (
            {"title": "Acme Annual Report 2024", "author": "Acme", "period": "2024"},
            "Acme, Annual Report 2024",
        ),
        (
            {"title": "Acme: Results", "author": "Acme", "period": "2024 Q2"},
            "Acme, Results 2024 Q2",
        ),
        (
            {"title": "Tides", "author": "Harbour Office", "published": "2021-05-01"},
            "Tides, Harbour Office, 2021",
        ),
        ({"title": "Tides", "url": "https://www.sea.example/a"}, "Tides, sea.example"),
    ],
)
def test_a_row_is_named_by_what_it_is(details, name):
    assert str(name_of(Document(text="x", **details))) == name


async def test_the_workbook_has_numbers_comments_and_evidence(desk, grid):
    await desk.edit_cell(grid, grid.table().rows[1].cells[2].id, "$7 million")
    book = openpyxl.load_workbook(io.BytesIO(export(grid, "xlsx")))
    sheet, evidence = book["Grid"], list(book["Evidence"].values)
    assert [cell.value for cell in sheet[3]] == ["Bolt, Annual Report 2024", 12400, -12, 7]
    assert "Revenue | 1,577 | 900" in sheet["B2"].comment.text
    assert "Typed by the analyst." in sheet["D3"].comment.text and "†" in sheet["D3"].number_format
    assert len(evidence) == 6 and evidence[1][3:6] == (1577e6, "USD", "2024")


async def test_every_format_holds_the_same_grid(grid):
    header, *rows = csv.reader(io.StringIO(export(grid, "csv").decode("utf-8-sig")))
    assert header[:4] == grid.table().matrix()[0]
    assert rows[1][:4] == ["Bolt, Annual Report 2024", "12400", "-12", "Not found"]
    table = docx.Document(io.BytesIO(export(grid, "docx"))).tables[0]
    assert [cell.text.split()[0] for cell in table.rows[2].cells] == [
        "Bolt",
        "12,400",
        "−12",
        "Not",
    ]
    for format in ("html", "md"):
        text = export(grid, format).decode()
        assert all(part in text for part in ("12,400", "−12", "Not found", "USD millions"))


async def test_text_from_a_source_stays_text_in_every_format(desk):
    grid = await desk.compare([TRAP], [Document(title=TRAP, url="javascript:x", text=TRAP)])
    await desk.edit_cell(grid, grid.table().cells[0].id, TRAP)
    files = {format: export(grid, format) for format in FORMATS}
    book = openpyxl.load_workbook(io.BytesIO(files["xlsx"]))
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    cells = [c for row in csv.reader(io.StringIO(files["csv"].decode("utf-8-sig"))) for c in row]
    assert not any(cell.startswith("=") for cell in cells)
    assert not re.search(rb'<img|href="java', files["html"]) and b"![a]" not in files["md"]


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_the_example_is_answered_from_its_tables(desk, language):
    grid = await desk.compare(*sample_grid(language))
    assert [answer.value for answer in grid.answers[::5]] == [4812e6, 2957e6, 1366e6]
    assert [answer.found for answer in grid.answers[3::5]] == [True, True, False]
    if language == "zh":
        assert not re.search("[A-Za-z]", export(grid, "md", CHINESE).decode())
