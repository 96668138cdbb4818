"""A SearXNG instance of the analyst's choice."""

import re

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.search.parsing import hit, plain
from core.search.provider import Page, Provider
from core.search.query import Query
from core.settings.providers import Access

_COMMAND = re.compile(r"(?<!\S)[!:<]+")  # "!!name" would even redirect off the instance
FULL_PAGE = 10
MOST_HITS = 30  # it takes no count, and a page can hold a hundred


class Searxng(Provider[Access]):
    needs_key = False
    syntax = "site_operators"

    def wording(self, query: Query) -> str:
        return _COMMAND.sub("", super().wording(query))

    def request(self, query: Query) -> httpx.Request:
        params = {"q": query.text, "format": "json", "pageno": query.cursor or "1"}
        if query.language == "zh" or query.filters.language:
            params["language"] = "zh-CN" if query.language == "zh" else "en"
        if query.period:
            params["time_range"] = query.period
        url = self.url("/search", params)
        return httpx.Request("GET", url, headers=self.config.bearer)

    def check(self, response: httpx.Response) -> None:
        if response.status_code == 403:
            message = say(
                "SearXNG has JSON output switched off. Add json to search.formats in its "
                "settings.yml and restart it."
            )
            raise SiftdeskError(Cause.BAD_SETTINGS, message)
        if response.status_code == 429:
            message = say(
                "SearXNG's limiter refused the request. Switch the limiter off, or add this "
                "machine to pass_ip in its limiter.toml."
            )
            raise SiftdeskError(Cause.RATE_LIMITED, message)
        super().check(response)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        body = response.json()
        hits = [
            hit(item.get("url"), item.get("title"), item.get("content"), item.get("publishedDate"))
            for item in body["results"][: max(query.count, MOST_HITS)]
        ]
        page = Page(hits=hits)
        if silent := body.get("unresponsive_engines"):
            engines = ", ".join(f"{name} ({reason})" for name, reason in silent)
            page.note = say(
                "These SearXNG engines did not answer: {engines}", engines=plain(engines)
            )
            if not hits and not query.cursor:
                raise SiftdeskError(Cause.BLOCKED, page.note)
        if len(hits) >= FULL_PAGE:
            page.cursor = str(int(query.cursor or 1) + 1)
        return page


PROVIDER = Searxng
