"""ddgs has an HTTP client of its own, so its object is faked and not the wire."""

from time import sleep

import pytest
from ddgs.exceptions import DDGSException, RatelimitException, TimeoutException

from tests.support import providers as wire
from tests.support.providers import TIDES, WAVES


@pytest.fixture
def scraper(providers, monkeypatch):
    """The ddgs library's object. Each of `replies` is returned or raised in turn."""

    class Scraper:
        replies, calls = [], []

        def __init__(self, proxy=None, timeout=5):
            self.proxy, self.timeout = proxy, timeout

        def text(self, query, **options):
            self.calls.append({"query": query, "proxy": self.proxy, **options})
            if (reply := self.replies.pop(0)) == "blocked":
                sleep(2 * self.timeout + 0.2)  # each of its two rounds runs out of time
                raise TimeoutException("timed out")
            if isinstance(reply, Exception):
                raise reply
            return wire.listed(reply, "href", "title", "body")

    monkeypatch.setattr("ddgs.DDGS", Scraper)
    providers.settings["ddgs"] = {"enabled": True, "base_url": "", "per_second": 1000}
    return Scraper


async def test_ddgs_is_handed_the_proxy_and_tries_a_timeout_again(
    scraper, find, services_with, web
):
    scraper.replies += [TimeoutException("timed out"), [TIDES]]
    found = await find(services=services_with(network={"proxy": web.url}))
    assert [hit.snippet for hit in found.hits] == [TIDES.text]
    assert [call["proxy"] for call in scraper.calls] == [web.url] * 2


async def test_a_blocked_ddgs_is_waited_for_once(scraper, providers, find):
    scraper.replies += ["blocked", "blocked"]
    providers.settings["ddgs"]["timeout"] = 2
    [problem] = (await find()).problems
    assert (problem.message, len(scraper.calls)) == ("ddgs did not answer within 2 seconds.", 1)


async def test_ddgs_obeys_the_privacy_settings(scraper, find, services_with):
    scraper.replies.append([TIDES])
    await find("ask li@example.com", services_with(privacy={"mask": "everything"}))
    found = await find(services=services_with(privacy={"local_only": True}))
    assert [call["query"] for call in scraper.calls] == ["ask [email]"]
    assert found.problems[0].kind == "local_only"


@pytest.mark.parametrize(
    ("error", "cause", "words"),
    [
        (DDGSException("No results found."), "blocked", "found nothing, or its engines are block"),
        (RatelimitException("202"), "rate_limited", "limiting requests"),
        (DDGSException(ConnectionError("refused")), "unreachable", "refused"),
    ],
)
async def test_a_throttled_ddgs_is_named_and_others_hits_stay(
    error, cause, words, scraper, providers, find
):
    scraper.replies.append(error)
    providers.serve("searxng", [WAVES])
    found = await find()
    [problem] = found.problems
    assert (problem.source, problem.kind, len(found.hits)) == ("ddgs", cause, 1)
    assert words in problem.message
