"""Tavily search."""

import httpx

from core.search.parsing import hit, plain
from core.search.provider import Page, Provider
from core.search.query import Query
from core.settings.providers import Access


class Tavily(Provider[Access]):
    languages = ("en",)
    most_characters = 400

    def request(self, query: Query) -> httpx.Request:
        include, exclude = query.filters.include_sites, query.filters.exclude_sites
        fields = {
            "query": query.text,
            "max_results": min(query.count, 20),
            "topic": "news" if query.recent else "general",
            "start_date": plain(query.filters.since),
            "end_date": plain(query.filters.until),
            "include_domains": include if len(include) <= 300 else [],
            "exclude_domains": exclude[:150],
        }
        body = {name: value for name, value in fields.items() if value}
        url = self.url("/search")
        return httpx.Request("POST", url, headers=self.config.bearer, json=body)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        return Page(
            hits=[
                hit(
                    item.get("url"),
                    item.get("title"),
                    item.get("content"),
                    item.get("published_date"),
                )
                for item in response.json()["results"] or []
            ]
        )


PROVIDER = Tavily
