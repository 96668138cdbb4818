import io

import openpyxl
from playwright.sync_api import expect

from tests.support.app import ask
from tests.support.isolation import NO_MODELS
from tests.support.reports import ANNUAL


def test_a_figure_is_shown_with_its_meaning_and_its_table_downloads(app, visit):
    app.configure(**NO_MODELS)
    page = visit(app.url)
    ask(page, "cost of sales", text=ANNUAL.text)
    page.get_by_role("tab", name="Facts").click()
    row = page.get_by_role("row", name="-650,000,000 USD")
    expect(row).to_contain_text("Cost of sales")
    expect(row).to_contain_text("fiscal 2023")
    page.get_by_text("Tables in the sources").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download all 5 tables").click()
    book = openpyxl.load_workbook(io.BytesIO(started.value.path().read_bytes()))
    assert book["Table 3"]["B2"].value == 1250
