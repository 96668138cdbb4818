"""Kimi's search tool, which needs no chat model."""

from dataclasses import replace
from typing import Any

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.search.parsing import hit
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.result import Hit
from core.settings.providers import Access


class Kimi(Provider[Access]):
    languages = ("zh",)

    def wording(self, query: Query) -> str:
        # The tool has no field for context, and reads natural language.
        return super().wording(replace(query, text=f"{query.text} {query.context}"))

    def request(self, query: Query) -> httpx.Request:
        filters: dict[str, Any] = {}
        if 0 < len(query.filters.include_sites) <= 5:
            filters["sites"] = query.filters.include_sites
        if dates := query.dates:
            filters["time_window"] = {"start": str(dates[0]), "end": str(dates[1])}
        body = {"text_query": query.text, "limit": min(query.count, 20), **filters}
        url = self.url(f"/tools/{'search_pro' if filters else 'search'}")
        return httpx.Request("POST", url, headers=self.config.bearer, json=body)

    def check(self, response: httpx.Response) -> None:
        if response.status_code == 401:
            message = say(
                "Kimi refused the key. Check it, and that the address is the one it was issued "
                "for: api.moonshot.cn or api.moonshot.ai."
            )
            raise SiftdeskError(Cause.BAD_KEY, message)
        super().check(response)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        return Page(hits=[_hit(item) for item in response.json()["search_results"] or []])


def _hit(item: dict[str, Any]) -> Hit:
    chunks = " … ".join(chunk["text"] for chunk in item.get("chunks") or [])
    return hit(item.get("url"), item.get("title"), item.get("snippet") or chunks, item.get("date"))


PROVIDER = Kimi
