import csv
import sqlite3
import threading
from contextlib import closing

from playwright.sync_api import expect

from tests.support import providers as wire
from tests.support.app import settle
from tests.support.isolation import NO_MODELS
from tests.support.providers import TIDES, WAVES, Item, Providers
from tests.support.web import Reply, article, completion

TRAP = Item("https://example.com/trap", "![x](http://pixel.test/a.png) <b>$5 or $6</b>", "=1+1")


def search(page, query, button="Search", box="Question or keywords"):
    page.get_by_role("textbox", name=box).fill(query)
    page.get_by_role("button", name=button, exact=True).click()


def test_from_question_to_csv_with_one_provider_hanging_and_one_failing(app, web, visit):
    providers = Providers(web)
    providers.serve("searxng", [WAVES, TIDES, TRAP])
    providers.serve("tavily", Reply(fault="stall"), timeout=2)
    seen = threading.Event()
    providers.serve("brave", lambda _: seen.wait(90) and wire.brave([]), timeout=90)
    providers.serve("serper", wire.CONTRACTS["serper"].no_balance)
    app.configure(providers=providers.settings, search={"timeout": 90}, **NO_MODELS)
    page = visit(app.url + "/search")

    search(page, "When does tidal power come?")
    expect(page.get_by_text("Found so far: 3")).to_be_visible()  # before Brave has answered
    seen.set()
    expect(page.locator("article")).to_have_count(3)
    expect(page.locator("article").first).to_contain_text(TIDES.text)
    expect(page.get_by_role("link", name=TRAP.title)).to_be_visible()

    page.get_by_role("tab", name="Providers").click()
    rows = page.get_by_role("row")
    expect(rows.filter(has_text="SearXNG")).to_contain_text("3 found for “When does tidal power")
    expect(rows.filter(has_text="Tavily")).to_contain_text("did not answer within 2 seconds")
    expect(rows.filter(has_text="Serper")).to_contain_text("no balance")

    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["url"] for row in table] == [TIDES.url, WAVES.url, TRAP.url]
    assert (table[0]["providers"], table[2]["snippet"]) == ("searxng", "'=1+1")
    assert (len(providers.received("searxng")), page.foreign_requests) == (1, [])


def test_ticked_hits_alone_are_summarized_and_research_reads_the_rest(app, web, visit):
    facts = "The Sihwa lagoon makes 254 megawatts.", "The Rance lagoon makes 240 megawatts."
    pages = [
        Item(web.serve(f"/{number}", article("Lagoons", fact)), f"Lagoon {number}")
        for number, fact in enumerate(facts)
    ]
    providers = Providers(web)
    providers.serve("searxng", pages)
    app.configure(providers=providers.settings, **NO_MODELS)
    page = visit(app.url + "/search")

    search(page, "lagoon megawatts")
    page.locator("article", has_text="Lagoon 1").get_by_role("button", name="Tick").click()
    expect(page.get_by_text("Ticked: 1")).to_be_visible()
    page.get_by_role("button", name="Summarize").click()
    expect(page.locator(".sd-brief")).to_contain_text(facts[1])
    assert not web.received("/0")

    page.goto(app.url + "/search")
    search(page, "lagoon megawatts", "Research")
    expect(page.locator("article", has_text=facts[0])).to_be_visible()


def test_an_answer_is_marked_and_its_follow_up_is_one_click(app, web, visit):
    messages = [
        {"type": "answer", "content_type": "text", "content": "一天两次。"},
        {"type": "follow_up", "content_type": "text", "content": '["成本是多少？"]'},
    ]
    providers = Providers(web)
    providers.serve("bocha_ai", wire.bocha_ai([TIDES], *messages), [WAVES])
    app.configure(providers=providers.settings, **NO_MODELS)
    page = visit(app.url + "/search", locale="zh-CN", width=820)

    search(page, "潮汐多久一次", "搜索", "问题或关键词")
    expect(page.locator(".sd-brief")).to_contain_text("模型生成，不作为证据")
    settle(page)
    page.get_by_role("button", name="成本是多少？").click()
    expect(page.locator("article")).to_contain_text(WAVES.text)
    expect(page.get_by_role("textbox", name="问题或关键词")).to_have_value("成本是多少？")


def test_an_outage_shows_old_hits_with_their_age_and_offers_the_chat_model(app, web, visit):
    providers = Providers(web)
    providers.serve("searxng", [TIDES, WAVES], Reply("", 400))
    app.configure(providers=providers.settings, **NO_MODELS)
    page = visit(app.url + "/search")
    page.get_by_text("Sources and filters").click()
    page.get_by_role("textbox", name="Never these sites").fill("example.net, example.com")
    search(page, "estuary outage")
    expect(page.locator("article")).to_contain_text([TIDES.text])
    with closing(sqlite3.connect(app.home / "cache.db")) as cache, cache:
        cache.execute("UPDATE entries SET stored = stored - 3 * 24 * 3600")
    web.serve("/chat/completions", completion({"answer": "Twice a day."}))
    app.configure(
        providers=providers.settings, chat={"base_url": web.url, "model": "m"}, **NO_MODELS
    )

    settle(page)
    search(page, "estuary outage")
    expect(page.get_by_text("Cached 3 days ago")).to_have_count(1)
    assert not web.received("/chat/completions")
    page.get_by_role("button", name="Ask the chat model").click()
    expect(page.locator(".sd-brief")).to_contain_text("No sourcesTwice a day.")
