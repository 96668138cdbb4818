"""The ddgs library, which scrapes web engines; or, given an address, a `ddgs api` server."""

import asyncio
import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.transport import proxy_for
from core.search.parsing import hit
from core.search.provider import Page, Provider
from core.search.query import Query
from core.services import Services
from core.settings.providers import Access

# Named, since "auto" puts Wikipedia first, which is a provider of its own here.
ENGINES = {
    "duckduckgo": "duckduckgo.com",
    "yahoo": "search.yahoo.com",
    "startpage": "startpage.com",
}
# A call cannot be interrupted, so abandoned ones must not use up the threads that others share.
_WORKER = ThreadPoolExecutor(1, "ddgs")


class Ddgs(Provider[Access]):
    needs_key = False
    syntax = "site_operators"
    most_characters = 400
    concurrency = 1

    def lacks(self) -> SiftdeskError | None:
        return None

    @property
    def hosts(self) -> list[str]:
        return super().hosts if self.base_url else list(ENGINES.values())

    def request(self, query: Query) -> httpx.Request:
        body = {"query": query.text, **_options(query)}
        url = self.url("/search/text")
        return httpx.Request("POST", url, headers=self.config.bearer, json=body)

    def check(self, response: httpx.Response) -> None:
        if response.status_code == 500 and "Search failed" in response.text:
            raise _failure(response.json()["detail"])
        super().check(response)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        return _page(response.json()["results"])

    async def fetch(self, query: Query, services: Services) -> Page:
        if self.base_url:
            return await super().fetch(query, services)
        # The library has its own HTTP client, which knows nothing of our proxy or privacy rules.
        host = self.hosts[0]
        proxy = proxy_for(httpx.URL(f"https://{host}"), services.settings.network)
        # It asks its engines in two rounds, and a blocked engine takes all the time it is given.
        scrape = partial(_scrape, query, proxy, math.ceil(self.config.timeout / 2))

        async def send() -> Page:
            """Both tries share one timeout, so a network that blocks it does not wait twice."""
            try:
                return await asyncio.wrap_future(_WORKER.submit(scrape))
            except SiftdeskError as error:
                if error.kind is not Cause.TIMEOUT:
                    raise
            return await asyncio.wrap_future(_WORKER.submit(scrape))

        return await services.http.manage(self.service, host, send)


def _options(query: Query) -> dict[str, Any]:
    return {
        "region": "cn-zh" if query.language == "zh" else "us-en",
        "timelimit": query.period[:1] or None,
        "max_results": query.count,
        "backend": ",".join(ENGINES),
    }


def _scrape(query: Query, proxy: str | None, seconds: int) -> Page:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        return _page(DDGS(proxy=proxy, timeout=seconds).text(query.text, **_options(query)))
    except DDGSException as error:
        raise _failure(repr(error)) from error


def _page(items: list[dict[str, Any]]) -> Page:
    return Page(hits=[hit(item.get("href"), item.get("title"), item.get("body")) for item in items])


def _failure(reason: str) -> SiftdeskError:
    lowered = reason.lower()
    if "no results" in lowered:  # an engine's refusal is swallowed, and looks the same
        message = say("ddgs found nothing, or its engines are blocking this network for now.")
        return SiftdeskError(Cause.BLOCKED, message)
    if "ratelimit" in lowered:
        message = say("{service} is limiting requests. Try again shortly.", service="ddgs")
        return SiftdeskError(Cause.RATE_LIMITED, message)
    message = say("The connection to {service} failed: {reason}", service="ddgs", reason=reason)
    if "timed out" in lowered or "timeout" in lowered:
        return SiftdeskError(Cause.TIMEOUT, message)
    return SiftdeskError(Cause.UNREACHABLE, message)


PROVIDER = Ddgs
