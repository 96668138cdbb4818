"""What an analyst did stays done: across tabs, page switches, reloads and the Back button."""

import re
import threading

from playwright.sync_api import expect

from tests.support.app import ask, settle
from tests.support.interfaces import FACT, POWER, REQUEST, TIDES
from tests.support.isolation import NO_MODELS
from tests.support.providers import Item, Providers
from tests.support.web import Reply, article


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).first.click()
    settle(page)


def write_note(page, text):
    press(page, "Add a note")
    page.get_by_role("textbox", name="Your note").fill(text)
    press(page, "Save")
    expect(page.locator(".sd-note")).to_have_text(text)


def nudge(page, slider, key="ArrowRight"):
    page.get_by_role("slider", name=slider).press(key)
    page.wait_for_timeout(500)  # a slider waits for further keys before it reports
    settle(page)


def go_to(page, name):
    page.get_by_role("link", name=name).first.click()
    settle(page)


def test_the_sliders_come_back_from_a_retrys_progress_view_as_they_were(app, web, visit):
    app.configure(network={"allowed_hosts": ["127.0.0.1"], "retries": 0}, **NO_MODELS)
    seen = threading.Event()
    slow = web.serve("/power", Reply(status=500), lambda _: seen.wait(60) and POWER)
    page = visit(app.url)
    ask(page, REQUEST, links=f"{web.serve('/tides', TIDES)} {slow}")
    expect(page.get_by_role("slider", name="Keywords")).to_have_value("0.35")

    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)
    seen.set()
    expect(page.get_by_text("Sources: 2")).to_be_visible()
    expect(page.get_by_role("slider", name="Keywords")).to_have_value("0.35")
    nudge(page, "Results shown")
    page.reload()
    expect(page.get_by_role("slider", name="Results shown")).to_have_value("21")
    expect(page.get_by_role("slider", name="Keywords")).to_have_value("0.35")


def test_a_note_outlasts_another_tabs_slider_and_a_retry_but_not_deletion(app, web, visit):
    app.configure(network={"allowed_hosts": ["127.0.0.1"], "retries": 0}, **NO_MODELS)
    urls = web.serve("/tides", TIDES), web.serve("/power", Reply(status=500), POWER)
    first = visit(app.url)
    ask(first, REQUEST + " Twice", links=" ".join(urls))
    expect(first.locator("article").first).to_contain_text(FACT)
    link = first.url
    second = visit(link)
    expect(second.locator("article").first).to_contain_text(FACT)

    write_note(first, "Check with the harbour")
    nudge(second, "Results shown")
    expect(second.locator(".sd-note")).to_have_text("Check with the harbour")
    press(first, "Retry")
    expect(first.get_by_text("Sources: 2")).to_be_visible()
    expect(first.locator(".sd-note")).to_have_text("Check with the harbour")
    expect(first.get_by_role("slider", name="Results shown")).to_have_value("21")
    assert (first.url, len(web.received("/tides"))) == (link, 1)

    go_to(first, "Library")
    press(first, "Delete", first.locator(".sd-row", has_text="Twice"))
    press(first, "Delete for good")
    expect(first.locator(".sd-row", has_text="Twice")).to_have_count(0)
    press(second, "Pin")
    expect(second.get_by_text("It was deleted or never saved").first).to_be_visible()
    first.reload()
    expect(first.get_by_role("textbox", name="Find a run")).to_be_visible()
    expect(first.locator(".sd-row", has_text="Twice")).to_have_count(0)


def test_two_people_on_one_check_and_a_new_check_after_it(app, visit):
    first = visit(app.url + "/fact_check")
    first.get_by_role("textbox", name="Claim").fill(FACT)
    first.get_by_text("Use my own sources").click()
    first.get_by_role("textbox", name="Text").fill(FACT)
    press(first, "Check")
    expect(first.locator(".sd-notice h3")).to_contain_text("Supported")
    second = visit(first.url)
    expect(second.locator(".sd-notice h3")).to_contain_text("Supported")

    press(second, "Against")
    first.get_by_text("Thresholds").click()
    nudge(first, "Origins needed")
    go_to(first, "Library")
    go_to(first, "Fact-check")
    for page in first, second:
        page.reload()
        expect(page.locator(".sd-notice h3")).to_contain_text("Refuted")
        page.get_by_text("Thresholds").click()
        expect(page.get_by_role("slider", name="Origins needed")).to_have_value("4")

    press(first, "New check")
    first.get_by_text("Use my own sources").click()
    expect(first.get_by_role("textbox", name="Text")).to_have_value("")


def test_back_in_a_drafts_review_keeps_the_uploaded_report(app, visit):
    page = visit(app.url + "/fact_check")
    page.get_by_text("A draft").click()
    page.get_by_role("textbox", name="Draft").wait_for()
    settle(page)  # until then, the last uploader on the page may be one that is about to go
    page.get_by_role("textbox", name="Draft").fill(FACT)
    page.get_by_text("Use my own sources").click()
    settle(page)
    report = {"name": "report.txt", "mimeType": "text/plain", "buffer": FACT.encode()}
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").last.set_input_files(report)
    settle(page)
    press(page, "List the claims")
    press(page, "Back")
    expect(page.get_by_text("report.txt")).to_be_visible()
    press(page, "List the claims")
    expect(page.get_by_text("No search provider will get a query.")).to_be_visible()


def test_a_search_keeps_its_filters_and_ticks_and_back_leads_to_it(app, web, visit):
    facts = [f"The {name} lagoon makes 254 megawatts." for name in ("Sihwa", "Rance", "Annapolis")]
    providers = Providers(web)
    hits = [Item(web.serve(f"/{n}", article("L", f)), f"Lagoon {n}") for n, f in enumerate(facts)]
    providers.serve("searxng", hits)
    app.configure(providers=providers.settings, **NO_MODELS)
    page = visit(app.url + "/search")
    page.get_by_role("textbox", name="Question or keywords").fill("lagoon megawatts")
    page.get_by_text("Sources and filters").click()
    page.get_by_role("textbox", name="Never these sites").fill("example.net")
    press(page, "Search")
    for number in 0, 1:
        press(page, "Tick", page.locator("article", has_text=f"Lagoon {number}"))
    press(page, "Exclude", page.locator("article", has_text="Lagoon 0"))

    page.reload()
    expect(page.get_by_text("Ticked: 1")).to_be_visible()
    page.get_by_text("Sources and filters (changed)").click()
    expect(page.get_by_role("textbox", name="Never these sites")).to_have_value("example.net")
    link = page.url
    page.get_by_role("button", name=re.compile("Summarize$")).click()
    expect(page.locator(".sd-brief").first).to_contain_text(facts[1])
    assert web.received("/0") == []
    page.go_back()
    expect(page.get_by_text("Ticked: 1")).to_be_visible()
    assert page.url == link
