"""Bocha web search, and the reply format that Bocha AI and LangSearch share with it."""

from typing import Any, ClassVar

import httpx

from core.net.replies import failure
from core.search.parsing import hit
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.result import Hit, Language
from core.settings.providers import Access


class Bocha(Provider[Access]):
    languages: ClassVar[tuple[Language, ...]] = ("zh",)

    def request(self, query: Query) -> httpx.Request:
        body = common_fields(query) | {"summary": True}
        for name, sites in (
            ("include", query.filters.include_sites),
            ("exclude", query.filters.exclude_sites),
        ):
            if 0 < len(sites) <= 100:
                body[name] = "|".join(sites)
        url = self.url("/v1/web-search")
        return httpx.Request("POST", url, headers=self.config.bearer, json=body)

    def check(self, response: httpx.Response) -> None:
        super().check(response)
        if (code := int(response.json()["code"])) != 200:
            raise failure(self.title, response, code)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        return Page(hits=web_pages(response.json()["data"].get("webPages") or {}))


def common_fields(query: Query) -> dict[str, Any]:
    freshness = "{}..{}".format(*query.dates) if query.dates else "noLimit"
    return {"query": query.text, "count": min(query.count, 50), "freshness": freshness}


def web_pages(block: dict[str, Any]) -> list[Hit]:
    return [
        hit(
            item.get("url"),
            item.get("name"),
            item.get("text") or item.get("summary") or item.get("snippet"),
            item.get("datePublished") or item.get("dateLastCrawled"),  # which is no crawl's date
        )
        for item in block.get("value") or []
    ]


PROVIDER = Bocha
