import csv
import io

from playwright.sync_api import expect

from tests.support.app import settle
from tests.support.claims import searching
from tests.support.web import article

REOPENED = "After a long renovation, the Linden Museum has reopened to the public."
COST = "The renovation of the Linden Museum cost $9 million."
ABOUT = "The museum stands on the north bank of the river and is known for its maps and prints."


def open_page(app, visit, web):
    urls = [
        web.serve("/story", article("Museum news", REOPENED, COST, ABOUT)),
        web.serve("/copy", article("![x](http://elsewhere.test/x.png) $5", REOPENED, COST, ABOUT)),
    ]
    app.configure(providers=searching(web, *urls))
    return visit(app.url + "/fact_check")


def test_a_claim_gets_a_verdict_that_follows_the_analyst_with_no_new_call(app, visit, web):
    page = open_page(app, visit, web)
    page.get_by_role("textbox", name="Claim").fill("The Linden Museum has reopened.")
    page.get_by_role("button", name="Check", exact=True).click()
    verdict = page.locator(".sd-notice h3")
    expect(verdict).to_have_text("Supported Unverified")
    expect(page.get_by_text("2 pages, 1 origin")).to_be_visible()
    calls = len(web.requests)

    page.get_by_role("button", name="Show in source").first.click()
    expect(page.get_by_role("dialog").locator("mark")).to_have_text(REOPENED)
    page.keyboard.press("Escape")
    settle(page)
    page.get_by_role("button", name="Against", exact=True).first.click()
    expect(verdict).to_have_text("Conflicting Questionable")
    page.get_by_role("button", name="Exclude source").first.click()
    expect(verdict).to_have_text("Refuted")
    page.reload()
    expect(verdict).to_have_text("Refuted")
    assert (len(web.requests), page.foreign_requests) == (calls, [])


def test_a_draft_is_confirmed_first_and_then_coloured_by_verdict(app, visit, web):
    page = open_page(app, visit, web)
    wrong = COST.replace("$9", "$90")
    page.get_by_text("A draft").click()
    draft = f"The Linden Museum has reopened. {wrong} Shall we visit?"
    page.get_by_role("textbox", name="Draft").fill(draft)
    page.get_by_role("button", name="List the claims").click()
    expect(page.get_by_text("The ticked queries may go to: SearXNG (2).")).to_be_visible()
    assert web.requests == []

    page.get_by_role("button", name="Confirm and check (2)").click()
    expect(page.locator(".sd-draft .sd-success")).to_contain_text("has reopened.")
    expect(page.locator(".sd-draft .sd-error")).to_contain_text(wrong)
    expect(page.locator(".sd-notice")).to_contain_text("$9 million")  # the wrong claim opens first
    page.get_by_role("button", name="Supported").click()
    expect(page.locator(".sd-draft [aria-current=true]")).to_contain_text("has reopened.")
    assert not any("visit" in request.target for request in web.requests)


def test_an_edited_claim_is_sent_and_judged_in_place_of_the_drafts_sentence(app, visit, web):
    page = open_page(app, visit, web)
    secret = "The Linden Museum has been sold to Zenith."
    page.get_by_text("A draft").click()
    page.get_by_role("textbox", name="Draft").fill(secret)
    page.get_by_role("button", name="List the claims").click()
    expect(page.get_by_role("button", name="Confirm and check (1)")).to_be_visible()
    settle(page)
    table = page.locator(".dvn-scroller")
    table.click(position={"x": 200, "y": 52})
    table.click(position={"x": 200, "y": 52})
    page.locator("#portal textarea").fill("The Linden Museum has reopened.")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("glide-cell-2-0")).to_have_text("The Linden Museum has reopened.")
    settle(page)

    page.get_by_role("button", name="Confirm and check (1)").click()
    expect(page.locator(".sd-draft .sd-success")).to_contain_text("has reopened.")
    expect(page.locator(".sd-draft del")).to_have_text(secret)
    assert not any("Zenith" in request.target for request in web.requests)


def test_a_sheet_comes_back_with_its_own_columns(app, visit, web):
    page = open_page(app, visit, web)
    rows = f"Ref;Claim;Owner\n01;{COST};张三\n02;The Linden Museum remains closed.;李四\n"
    page.get_by_text("A sheet of claims").click()
    expect(page.get_by_text("A CSV or Excel file")).to_be_visible()
    file = {"name": "claims.csv", "mimeType": "text/csv", "buffer": rows.encode("utf-16")}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_text("claims.csv")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="List the claims").click()
    page.get_by_role("button", name="Confirm and check (2)").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="My sheet with verdicts (CSV)").click()
    table = csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig")))
    assert [(row["Ref"], row["Owner"], row["verdict"]) for row in table] == [
        ("01", "张三", "supported"),
        ("02", "李四", "refuted"),
    ]
