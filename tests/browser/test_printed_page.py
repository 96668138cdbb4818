from playwright.sync_api import expect

from tests.support.app import ask, settle
from tests.support.isolation import NO_MODELS
from tests.support.printed import at, printed, statement


def test_a_quote_from_a_pdf_opens_on_its_printed_page(app, visit):
    app.configure(**NO_MODELS)
    page = visit(app.url)
    content = printed(at(60, 100, "Annual report."), statement())
    file = {"name": "report.pdf", "mimeType": "application/pdf", "buffer": content}
    ask(page, "ferry passengers", files=[file])
    page.get_by_role("button", name="Show in source").first.click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("img", name="page 2")).to_be_visible()
    dialog.get_by_label("Page", exact=True).fill("1")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("img", name="page 1")).to_be_visible()
    settle(page)
    dialog.get_by_text("Text", exact=True).click()
    expect(dialog.locator("mark").last).to_contain_text("48,200 passengers")
    expect(dialog.get_by_role("cell", name="(2,310)")).to_be_visible()
    dialog.get_by_role("button", name="Correct its details").click()
    page.get_by_label("Title", exact=True).fill("Ferry accounts")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".sd-card").first).to_contain_text("Ferry accounts")


def test_a_part_of_a_file_that_cannot_be_read_offers_no_retry(app, visit):
    app.configure(**NO_MODELS)
    page = visit(app.url)
    content = "The ferry carried 48,200 passengers in the year \ufffd.".encode()
    ask(page, "ferry", files=[{"name": "a.txt", "mimeType": "text/plain", "buffer": content}])
    expect(page.get_by_text("Characters that could not be read")).to_be_visible()
    expect(page.get_by_role("button", name="Show in source")).to_be_visible()
    settle(page)
    expect(page.get_by_role("button", name="Retry")).to_have_count(0)
