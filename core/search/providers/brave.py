"""Brave Search."""

from typing import Any

import httpx

from core.search.parsing import hit, without_markup
from core.search.provider import Page, Provider
from core.search.query import Query
from core.settings.providers import Access


class Brave(Provider[Access]):
    languages = ("en",)
    syntax = "site_operators"
    most_characters = 400
    most_words = 50

    def request(self, query: Query) -> httpx.Request:
        params: dict[str, Any] = {
            "q": query.text,
            "count": min(query.count, 20),
            "offset": query.cursor or 0,  # in pages
            "country": "ALL",
            "search_lang": "zh-hans" if query.language == "zh" else "en",
            "result_filter": "web",
            "text_decorations": False,
        }
        if query.dates:
            params["freshness"] = "{}to{}".format(*query.dates)
        headers = {"X-Subscription-Token": self.key, "Accept": "application/json"}
        url = self.url("/res/v1/web/search", params)
        return httpx.Request("GET", url, headers=headers)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        body, following = response.json(), int(query.cursor or 0) + 1
        more = (body.get("query") or {}).get(
            "more_results_available"
        ) and following * 20 < query.count
        return Page(
            hits=[
                hit(
                    item.get("url"),
                    without_markup(item.get("title")),
                    without_markup(item.get("description")),
                    item.get("page_age") or item.get("age"),
                )
                for item in (body.get("web") or {}).get("results") or []
            ],
            cursor=str(following) if more else "",
        )


PROVIDER = Brave
