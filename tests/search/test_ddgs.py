"""The real ddgs engines and their HTTP client, with each engine's host moved to loopback."""

from html import escape
from urllib.parse import quote, urlsplit

import pytest
from ddgs.http_client import HttpClient

from core.search.providers import ddgs
from core.search.scraping import ENGINES
from tests.support.providers import WAVES
from tests.support.web import Reply

DUCK, YAHOO = (f"/{engine.host}" for engine in ENGINES.values())
ADDRESSES = [
    "https://mp.weixin.qq.com/s?__biz=MzA5%3D%3D&mid=2650&idx=1&sn=ab12",
    "https://example.org/view?type=news&id=1",
    "https://example.org/view?type=news&id=2",
    "https://example.org/annual%20report+notes%2B.pdf",
]
NOTHING = '<div class="links_main result__body"><div class="no-results">No results.</div></div>'


def duckduckgo(addresses):
    return "".join(
        '<div class="links_main result__body">'
        f'<h2><a href="{link}">Page {number}</a></h2>'
        f'<a class="result__snippet" href="{link}">On <b>tide</b> {number}.</a></div>'
        for number, address in enumerate(addresses)
        if (link := escape(f"//duckduckgo.com/l/?uddg={quote(address, safe='')}&rut=9f"))
    )


def yahoo(addresses):
    return "".join(
        '<div class="algo"><div class="compTitle">'
        f'<a href="https://r.search.yahoo.com/_ylt=A/RV=2/RO=10/RU={quote(address, safe="")}'
        f'/RK=2/RS=x-"><h3>Page {number}</h3></a></div><div><p>On tide {number}.</p></div></div>'
        for number, address in enumerate(addresses)
    )


@pytest.fixture(autouse=True)
def proxies(providers, web, monkeypatch):
    """The proxy that the library's client had, for each request."""
    send, seen = HttpClient.request, []

    def to_loopback(client, method, url, **options):
        seen.append(client.client.proxy)
        return send(client, method, f"{web.url}/{urlsplit(url).hostname}", **options)

    monkeypatch.setattr(HttpClient, "request", to_loopback)
    monkeypatch.setattr(ddgs, "GRACE_SECONDS", 0.3)
    providers.settings["ddgs"] = {"enabled": True, "base_url": "", "per_second": 1000}
    return seen


@pytest.mark.parametrize(("path", "page"), [(DUCK, duckduckgo), (YAHOO, yahoo)])
async def test_a_hit_has_its_true_address(web, find, path, page):
    web.serve(path, page(ADDRESSES))
    found = await find()
    assert [hit.url for hit in found.candidates] == ADDRESSES
    assert (found.candidates[0].title, found.candidates[0].snippet) == ("Page 0", "On tide 0.")


async def test_hits_are_kept_while_another_engine_hangs(web, providers, find):
    web.serve(DUCK, Reply(fault="stall"))
    web.serve(YAHOO, yahoo(ADDRESSES))
    providers.settings["ddgs"]["timeout"] = 600
    found = await find()
    assert (len(found.candidates), found.problems) == (4, [])
    assert "DuckDuckGo did not answer in time." in [outcome.reason for outcome in found.outcomes]


async def test_when_every_engine_hangs_each_is_named(web, providers, find):
    for path in (DUCK, YAHOO):
        web.serve(path, Reply(fault="stall"))
    providers.settings["ddgs"]["timeout"] = 0.5
    [problem] = (await find()).problems
    assert problem.kind == "timeout"


@pytest.mark.parametrize(("page", "causes"), [(NOTHING, []), ("<p>New look</p>", ["blocked"])])
async def test_empty_results_never_rest_it(web, find, services_with, page, causes):
    web.serve(DUCK, page)
    services = services_with()
    for number in range(4):
        assert [p.kind for p in (await find(f"tide {number}", services)).problems] == causes
    assert len(web.received(DUCK)) == 4


async def test_a_ddgs_server_that_finds_nothing_is_not_rested(providers, find, services_with):
    providers.serve("ddgs", Reply({"detail": "Search failed: No results found."}, 500))
    services = services_with()
    for _ in range(4):
        assert [problem.kind for problem in (await find(services=services)).problems] == ["blocked"]


async def test_throttling_is_named_and_other_providers_hits_stay(web, providers, find):
    web.serve(DUCK, Reply("<div class='anomaly-modal'></div>", 202))
    web.serve(YAHOO, Reply(fault="reset"))
    providers.serve("searxng", [WAVES])
    found = await find()
    [problem] = found.problems
    assert (problem.source, problem.kind, len(found.hits)) == ("ddgs", "rate_limited", 1)
    assert "DuckDuckGo is limiting" in problem.message and "to Yahoo failed" in problem.message


async def test_it_takes_the_proxy_and_obeys_the_privacy_settings(web, find, services_with, proxies):
    web.serve(DUCK, duckduckgo(ADDRESSES))
    masking = services_with(privacy={"mask": "everything"}, network={"proxy": web.url})
    await find("ask li@example.com", masking)
    found = await find(services=services_with(privacy={"local_only": True}))
    assert [request.query["q"] for request in web.received(DUCK)] == ["ask [email]"]
    assert (set(proxies), found.problems[0].kind) == ({web.url}, "local_only")
