import io
import threading

import openpyxl
from playwright.sync_api import expect

from tests.support.app import download, settle
from tests.support.documents import pdf
from tests.support.grids import report_text
from tests.support.isolation import NO_MODELS
from tests.support.providers import Item, Providers
from tests.support.web import Reply

ACME = pdf(
    [(20, "Acme Annual Report 2024"), "", "Acme makes turbines for wind farms at sea."],
    [
        "Revenue was $1,577 million in 2024.",
        "",
        "The main plant is in Aarhus.",
        "",
        "The main plant for blades is in Hull.",
    ],
)


def markdown(*facts, **more):
    return Reply(report_text(*facts, **more), headers={"Content-Type": "text/markdown"})


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def cell(page, row, column):
    return page.locator("tbody tr", has_text=row).locator("td").nth(column)


def test_building_editing_adding_to_and_exporting_a_grid(app, web, visit):
    app.configure(**NO_MODELS)
    seen = threading.Event()
    bolt = web.serve("/bolt.md", lambda _: seen.wait(90) and markdown("Bolt", 2400))
    page = visit(app.url + "/compare", width=1440)
    with page.expect_response(lambda response: "upload_file" in response.url):
        file = {"name": "acme.pdf", "mimeType": "application/pdf", "buffer": ACME}
        page.locator("input[type=file]").set_input_files(file)
    page.get_by_label("Links").fill(bolt)
    page.get_by_label("Questions, one on each line").fill("Revenue\nWhere is the main plant?")
    press(page, "Build the grid")

    cell(page, "Acme", 0).get_by_text("1,577").click()  # while Bolt is still on its way
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_text("Page 2 of 2")).to_be_visible()
    seen.set()
    dialog.get_by_label("Type your own answer").fill("1,600")
    press(dialog, "Save")
    expect(cell(page, "Acme", 0)).to_contain_text("1,600")
    expect(cell(page, "Acme", 0)).to_contain_text("typed by you")

    cell(page, "Acme", 1).click()
    dialog.locator(".sd-option", has_text="Hull").get_by_text("Use this one").click()
    expect(cell(page, "Acme", 1)).to_contain_text("your choice")

    page.get_by_label("Another question").fill("Net income")
    page.get_by_role("button", name="Add a column").click()
    expect(page.get_by_text("Cells answered: 5 of 6")).to_be_visible()
    page.get_by_role("button", name="Add rows").click()
    dialog.get_by_label("Links").fill(web.serve("/cora.md", markdown("Cora", 9000, year=2023)))
    press(dialog, "Add")
    expect(page.get_by_text("Mixed periods in: Revenue, Net income.")).to_be_visible()
    assert len(web.received("/bolt.md")) == 1

    page.locator("thead").get_by_text("Revenue").click()
    expect(page.locator("tbody tr").first).to_contain_text("Cora")
    page.locator("thead th").last.hover()
    press(page.locator("thead th").last, "Remove this column")
    expect(page.get_by_text("Click to bring back")).to_be_visible()
    page.reload()
    expect(cell(page, "Acme", 1)).to_contain_text("Hull")
    sheet = openpyxl.load_workbook(io.BytesIO(download(page, "Excel"))).active
    assert [sheet.cell(row, 2).value for row in (2, 3, 4)] == [9000, 2400, 1600]
    assert "Hull" in sheet["C4"].comment.text and "p. 2" in sheet["C4"].comment.text
    assert sheet.max_column == 3

    page.get_by_role("tab", name="Charts").click()
    expect(page.locator(".bars .point")).to_have_count(3)
    assert not page.foreign_requests


def test_ticked_hits_become_rows_and_questions_become_a_template(app, web, visit):
    providers = Providers(web)
    hits = [
        Item(web.serve(f"/{name}.md", markdown(name, revenue)), name, f"{name} revenue, {text}")
        for name, revenue, text in (("Acme", 1577, "turbines"), ("Bolt", 2400, "solar panels"))
    ]
    providers.serve("searxng", hits)
    app.configure(providers=providers.settings, **NO_MODELS)
    page = visit(app.url + "/search")
    page.get_by_role("textbox", name="Question or keywords").fill("Revenue")
    press(page, "Search")
    press(page.locator("article", has_text="Bolt"), "Tick")
    expect(page.get_by_text("Ticked: 1")).to_be_visible()
    page.get_by_role("button", name="Compare").click()
    press(page, "Build the grid")
    expect(page.get_by_text("Cells answered: 1 of 1")).to_be_visible()
    expect(cell(page, "Bolt", 0)).to_contain_text("2,400")

    page.get_by_role("button", name="Save as a template").click()
    page.get_by_role("dialog").get_by_label("Name").fill("Top line")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    fresh = visit(app.url + "/compare", locale="zh-CN")
    fresh.get_by_text("Top line").click()
    expect(fresh.get_by_label("问题，每行一个")).to_have_value("Revenue")
