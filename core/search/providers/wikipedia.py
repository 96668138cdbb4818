"""Wikipedia in the query's language: search and introductions in one call."""

from typing import Any

import httpx

from core.net.replies import failure
from core.search.parsing import hit
from core.search.provider import Page, Provider
from core.search.query import Query
from core.settings.base import url_under
from core.settings.providers import Access
from core.text.tokens import simplify

_PASSING = ("ratelimited", "maxlag", "cirrussearch-too-busy-error")


class Wikipedia(Provider[Access]):
    topics = ("background",)
    needs_key = False
    syntax = "keywords"
    most_characters = 300
    most_words = 8  # every word is required
    concurrency = 3

    @property
    def hosts(self) -> list[str]:
        return sorted({self._url(language).host for language in self.languages})

    def request(self, query: Query) -> httpx.Request:
        params: dict[str, Any] = {
            "action": "query",
            "format": "json",
            "formatversion": 2,
            "generator": "search",
            "gsrsearch": query.text,
            "gsrlimit": min(query.count // 2, 20),  # so that it cannot fill the list alone
            "prop": "extracts|info",
            "exintro": 1,
            "explaintext": 1,
            "inprop": "url",
        }
        if query.language == "zh":
            params["variant"] = "zh-cn" if simplify(query.text) == query.text else "zh-tw"
        url = self._url(query.language).copy_merge_params(params)
        return httpx.Request("GET", url, headers=self.config.bearer)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        body = response.json()
        if error := body.get("error"):
            raise failure(self.title, response, 429 if error.get("code") in _PASSING else 400)
        pages = sorted(body.get("query", {}).get("pages", []), key=lambda page: page["index"])
        return Page(hits=[hit(p.get("fullurl"), p.get("title"), p.get("extract")) for p in pages])

    def _url(self, language: str) -> httpx.URL:
        return httpx.URL(url_under(self.base_url.replace("{language}", language), "/w/api.php"))


PROVIDER = Wikipedia
