import csv
import io
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.app import ask, download, settle
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply, article, completion

REQUEST = "How much did the harbour ferry cost?"
COST = "The harbour ferry cost $12 million to build, the port authority said on 3 March 2026."
FERRY = article(
    "Harbour ferry",
    "The town has waited ten years for a crossing, and the old jetty has stood empty meanwhile.",
    COST,
    "Gardens along the waterfront are planted with lavender and rosemary every spring.",
)
FARES = "Running the harbour ferry will cost 900,000 dollars a year, about half of it from fares."
MEMO = {"name": "渡轮.txt", "mimeType": "text/plain", "buffer": FARES.encode()}


def cards(page):
    return page.locator("article.sd-card")


def set_slider(page, label, key):
    page.get_by_role("slider", name=label).press(key)
    settle(page)


@pytest.fixture
def summary(app, web, visit):
    """A finished summary of one page and one text, ranked by keywords."""
    app.configure(**NO_MODELS)
    page = visit(app.url)
    ask(page, REQUEST, web.serve("/ferry", FERRY), text=FARES)
    expect(cards(page)).to_have_count(2)
    return page


def test_from_sources_to_a_tuned_csv(app, web, visit):
    page = visit(app.url)
    links = f"- [ferry]({web.serve('/ferry', FERRY)}), and also {web.url}/gone"
    ask(page, REQUEST, links, files=[MEMO])
    expect(page.locator(".sd-brief")).to_contain_text("$12 million")
    expect(page.get_by_text("Problems: 1")).to_be_visible()
    fetched = len(web.requests)

    page.locator(".sd-brief p", has_text="$12 million").get_by_role("button").first.click()
    expect(page.get_by_role("dialog").locator("mark")).to_contain_text(COST)
    page.keyboard.press("Escape")

    page.get_by_role("tab", name="Charts").click()
    expect(page.locator(".js-plotly-plot")).to_contain_text("What each signal adds")
    for chart in ("Similarity against rerank", "Score distribution"):
        page.get_by_role("radio", name=chart).click()
        expect(page.locator(".js-plotly-plot", has_text=chart).first).to_be_visible()
    page.get_by_role("tab", name="Scores").click()
    expect(page.get_by_test_id("stDataFrame")).to_be_visible()
    page.get_by_role("tab", name="Facts").click()
    expect(page.get_by_role("row", name="12,000,000")).to_be_visible()
    page.get_by_role("tab", name="Sources").click()
    expect(page.locator(".sd-row .sd-badge")).to_have_text(["Failed", "Used", "Used"])
    expect(page.locator(".sd-row").nth(1)).to_contain_text("findings shown: 1")

    page.get_by_role("tab", name="Findings").click()
    set_slider(page, "Results shown", "Home")
    expect(cards(page)).to_have_count(1)
    content = download(page, "CSV")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert content.startswith(b"\xef\xbb\xbf")
    expect(cards(page)).to_contain_text([row["quote"]])  # downloading left the result in place

    page.reload()
    expect(cards(page)).to_have_count(1)
    assert len(web.requests) == fetched
    assert page.foreign_requests == []


def test_findings_can_be_excluded_annotated_rated_and_brought_back(summary):
    page, fares = summary, cards(summary).filter(has_text="900,000")
    fares.get_by_role("button", name="Add a note").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("Ask the treasurer")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(fares).to_contain_text("Ask the treasurer")
    fares.get_by_role("button", name="Useful", exact=True).click()
    expect(fares.get_by_role("button", name="Useful", exact=True, pressed=True)).to_be_visible()

    cards(page).filter(has_text="$12").get_by_role("button", name="Exclude").click()
    expect(cards(page)).to_have_count(1)
    expect(page.locator(".sd-brief")).not_to_contain_text("$12")
    assert b"$12" not in download(page, "Markdown")
    expect(page.locator(".sd-brief")).to_contain_text("900,000")

    page.get_by_role("tab", name="Hidden").click()
    cards(page).filter(has_text="Excluded by you").get_by_role("button", name="Exclude").click()
    expect(page.get_by_text("Excluded by you")).to_be_hidden()


def test_a_pinned_citation_is_replayed_and_a_follow_up_fetches_nothing(summary, web):
    page = summary
    cards(page).filter(has_text="$12").get_by_role("button", name="Pin").click()
    expect(page.get_by_role("button", name="Pin", pressed=True)).to_be_visible()
    page.get_by_placeholder("Ask a follow-up").fill("What is planted in the gardens?")
    page.keyboard.press("Enter")
    expect(cards(page).first).to_contain_text("lavender")
    page.get_by_role("button", name="Back to the earlier question").click()
    expect(page.get_by_role("heading", name=REQUEST)).to_be_visible()

    page.get_by_role("button", name="New summary").click()
    page.get_by_role("combobox", name="Citations that you pinned").click()
    page.get_by_role("option").filter(has_text="Harbour ferry").first.click()
    page.keyboard.press("Escape")
    ask(page, "What does a ticket cost?", text="A single ticket will cost three dollars.")
    expect(cards(page).filter(has_text="$12")).to_be_visible()
    assert len(web.requests) == 1


def test_a_missing_signal_is_shown_as_missing_and_a_preset_brings_settings_back(summary):
    page = summary
    expect(page.get_by_role("slider", name="Rerank (not used)")).to_be_disabled()
    set_slider(page, "Minimum score", "End")
    expect(page.get_by_text("The near misses are under Hidden")).to_be_visible()
    page.get_by_text("More thresholds").click()
    expect(page.get_by_role("slider", name="Keywords")).to_have_count(2)
    page.get_by_text("Presets").click()
    page.get_by_role("button", name="Default").click()
    expect(cards(page)).to_have_count(2)


@pytest.mark.parametrize("keep_history", [True, False])
def test_a_run_survives_a_page_switch_and_a_reload_and_can_be_cancelled(
    app, web, visit, keep_history
):
    app.configure(**NO_MODELS, privacy={"keep_history": keep_history})
    page = visit(app.url)
    slow = web.serve("/slow", Reply(fault="stall"), article("Fares", FARES))
    ask(page, REQUEST, f"{web.serve('/ferry', FERRY)} {slow}")
    expect(page.get_by_text("Found so far")).to_be_visible()
    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_role("heading", name="Settings")).to_be_visible()
    page.get_by_role("link", name="Summarize").click()
    # Streamlit sets the query a moment before the path, so the whole address must match.
    expect(page).to_have_url(re.compile(re.escape(f"{app.url}/?run=")))
    page.reload()
    expect(page.get_by_text("Read 1 of 2")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("This run was cancelled")).to_be_visible()
    expect(cards(page)).to_contain_text([COST])
    page.get_by_role("button", name="Resume").click()
    expect(cards(page)).to_have_count(2)


def test_a_question_that_nothing_answers_is_named(app, visit):
    app.configure(**NO_MODELS)
    page = visit(app.url)
    text = f"{COST}\n\n## Views\n\nGulls nest on the old lighthouse every spring."
    ask(page, f"{REQUEST} Who designed, built and paid for the lighthouse?", text=text)
    expect(page.locator(".sd-answer")).to_contain_text(["$12 million", "Not found"])
    expect(page.locator(".sd-brief h4")).to_contain_text([REQUEST, "the lighthouse"])
    page.get_by_text("Nearest passages").click()
    expect(
        page.get_by_test_id("stExpanderDetails").get_by_text("Show in source").first
    ).to_be_visible()


def test_a_quoted_table_is_drawn_as_a_table(app, visit):
    app.configure(**NO_MODELS)
    page = visit(app.url)
    ask(page, REQUEST, text="| Item | Cost |\n|---|---|\n| Harbour ferry | $12 million |")
    expect(cards(page).get_by_role("cell")).to_have_text(["Harbour ferry", "$12 million"])


def test_a_private_host_is_refused_until_it_is_allowed(app, web, visit):
    app.configure(**NO_MODELS, network={})
    page = visit(app.url)
    ask(page, REQUEST, web.serve("/ferry", FERRY))
    page.get_by_text("What can I do?").click()
    expect(page.get_by_text("Only public addresses are read")).to_be_visible()
    assert web.requests == []
    page.get_by_role("button", name="Allow 127.0.0.1 and retry").click()
    expect(cards(page)).to_contain_text([COST])
    assert app.saved_settings["network"] == {"allowed_hosts": ["127.0.0.1"]}


def test_a_models_statement_stands_above_its_quote_and_widgets_repeat_no_call(app, web, visit):
    statement = "Running the ferry will cost 900,000 dollars a year."
    reply = {
        "findings": [{"sentences": [1], "statement": statement, "answerability": 0.9}],
        "sentences": [{"text": statement, "quotes": [1]}],
    }
    web.serve("/chat/completions", completion(reply))
    app.configure(**NO_MODELS, chat={"base_url": web.url, "model": "writer"})
    page = visit(app.url)
    ask(page, "What will running the harbour ferry cost?", text=FARES)
    expect(cards(page).locator(".sd-body")).to_have_text(statement)
    expect(cards(page).locator("blockquote")).to_have_text(FARES)
    expect(page.get_by_text("the chat model read 100%")).to_contain_text("58 tokens")
    set_slider(page, "Keywords", "ArrowRight")
    download(page, "Word")
    assert len(web.requests) == 2


def test_raw_mode_gives_the_text_and_lists_links_on_request(app, web, visit):
    page = visit(app.url)
    linked = FERRY.replace("the port authority", '<a href="/port">the port authority</a>')
    ask(page, "", web.serve("/ferry", linked), button="Just get the text")
    expect(page.locator(".sd-source")).to_contain_text("lavender and rosemary")
    page.get_by_text("List links and images").click()
    expect(page.get_by_role("link", name=f"{web.url}/port")).to_be_visible()
    assert b"links,images" in download(page, "CSV")


def test_the_form_says_what_it_lacks(app, visit):
    page = visit(app.url)
    for request, links, text, message in [
        (REQUEST, "", "", "Add a link, a file or some text"),
        (REQUEST, "the ferry page", "", "There is no web address under Links"),
        ("why " * 2000, "", FARES, "over the limit of 4000 characters"),
    ]:
        ask(page, request, links, text=text)
        expect(page.get_by_text(message)).to_be_visible()
    expect(page.get_by_label("Text", exact=True)).to_have_value(FARES)


def test_the_language_follows_the_browser_and_a_choice_is_kept(app, visit):
    app.configure(**NO_MODELS)
    page = visit(app.url, locale="zh-CN", width=820)
    page.get_by_role("button", name="试试示例").click()
    expect(cards(page).first).to_contain_text("示例")
    assert page.evaluate("document.querySelector('.stMain').scrollWidth") <= 820
    page.get_by_text("EN", exact=True).click()
    expect(page.get_by_role("tab", name="Findings")).to_be_visible()
    page.reload()
    expect(page.get_by_role("tab", name="Findings")).to_be_visible()


def test_a_first_start_with_no_models_and_then_damaged_files(start_app, tmp_path, visit):
    app = start_app(HF_HUB_CACHE=str(tmp_path / "no-models"), HF_HUB_OFFLINE="1")
    page = visit(app.url + "/settings")  # a deep link into a cold server
    page.get_by_role("link", name="Summarize").click()
    page.get_by_role("button", name="Try an example").click()
    expect(cards(page).first).to_contain_text("Sample")
    expect(page.get_by_role("button", name="Use the mirror hf-mirror.com")).to_be_visible()
    assert page.foreign_requests == []

    with closing(sqlite3.connect(app.home / "siftdesk.db")) as database:
        database.execute("PRAGMA user_version = 999")
    app.configure(**NO_MODELS)
    page.get_by_role("button", name="New summary").click()
    expect(page.get_by_text("was written by a newer Siftdesk")).to_have_count(1)

    (app.home / "settings.json").write_text("{", "utf-8")
    page.reload()
    expect(page.get_by_text("settings.json cannot be read")).to_be_visible()
    assert (app.home / "settings.json").read_text("utf-8") == "{"
