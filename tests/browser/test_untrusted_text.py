"""Text from pages, files and models shows as typed, fetches nothing and links only to the web."""

from html import escape

from playwright.sync_api import expect

from tests.support.app import ask, settle
from tests.support.isolation import NO_MODELS
from tests.support.web import article, completion

MARKUP = "![a](/x.png) <img src=/x.png> $5 or $6 ~~7~~ [b](javascript:c) :smile: -> d@e.org"
SENTENCE = f"The ferry toll is {MARKUP} each way."
FILE_NAME = "![a](x.png) <img src=x.png> $5 or $6 ~~7~~.txt"


def assert_inert(page):
    settle(page)
    active = "img, del, .katex, a:not([href^=http], [aria-label='Link to heading'])"
    made = page.locator(".stMain, [role=dialog]").locator(active)
    assert [element.evaluate("e => e.outerHTML") for element in made.all()] == []
    assert page.foreign_requests == []


def test_markup_in_requests_titles_pages_file_names_and_replies(app, web, visit):
    statement = f"The toll is {MARKUP} each way."
    reply = {
        "findings": [{"sentences": [1], "statement": statement, "answerability": 1}],
        "sentences": [{"text": SENTENCE, "quotes": [1]}],
    }
    web.serve("/chat/completions", completion(reply))
    app.configure(**NO_MODELS, chat={"base_url": web.url, "model": "writer"})
    page = visit(app.url)
    toll = article(escape(MARKUP), escape(SENTENCE), "Gulls follow the boat. " * 9)
    file = {"name": FILE_NAME, "mimeType": "text/plain", "buffer": b"The ferry toll rose in May."}
    damaged = {"name": f"{FILE_NAME}.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7\n"}
    ask(page, f"ferry toll {MARKUP}", web.serve("/toll", toll), SENTENCE, [file, damaged])

    expect(page.get_by_role("heading", level=2)).to_have_text(f"ferry toll {MARKUP}")
    expect(page.locator(".sd-notice")).to_contain_text([FILE_NAME])
    expect(page.locator(".sd-brief")).to_contain_text("$5 or $6 ~~7~~")
    for tab in ("Scores", "Charts", "Facts", "Hidden", "Sources"):
        page.get_by_role("tab", name=tab).click()
        assert_inert(page)
    expect(page.locator(".sd-row", has_text=FILE_NAME).first).to_be_visible()
    page.locator(".sd-row", has_text="Pasted text").get_by_role("button").first.click()
    expect(page.locator(".sd-source")).to_have_text(SENTENCE)
    assert_inert(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="New summary").click()
    expect(page.locator(".sd-recent").first).to_contain_text("<img src=/x.png> $5 or $6")
    assert_inert(page)


def test_markup_in_a_widgets_label(app, visit):
    app.configure(providers={"custom": {MARKUP: {}}})
    page = visit(app.url + "/settings")
    page.get_by_role("radiogroup", name="Settings").get_by_text("Search").click()
    page.get_by_text("Custom APIs").click()
    label = page.locator("summary p", has_text="~~7~~")
    assert label.inner_text().replace("\u2060", "") == MARKUP
    assert_inert(page)
