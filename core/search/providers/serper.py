"""Google's results, through Serper."""

import re
from dataclasses import replace
from typing import Any

import httpx

from core.errors import Cause, SiftdeskError
from core.search.parsing import hit
from core.search.provider import Page, Provider
from core.search.query import Query
from core.services import Services
from core.settings.providers import Access

PAGE_SIZE = 10  # asking for more is refused on free accounts


class Serper(Provider[Access]):
    syntax = "site_operators"

    def request(self, query: Query) -> httpx.Request:
        body: dict[str, Any] = {"q": query.text, "page": int(query.cursor or 1)}
        if query.language == "zh":
            body |= {"gl": "cn", "hl": "zh-cn"}
        if query.period:
            body["tbs"] = f"qdr:{query.period[0]}"
        url = self.url("/search")
        return httpx.Request("POST", url, headers={"X-API-KEY": self.key}, json=body)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        body, number = response.json(), int(query.cursor or 1)
        return Page(
            hits=[
                hit(item.get("link"), item.get("title"), item.get("snippet"), item.get("date"))
                for item in body["organic"] or []
            ],
            cursor=str(number + 1) if number * PAGE_SIZE < query.count else "",
            sent=query.text,
        )

    async def fetch(self, query: Query, services: Services) -> Page:
        try:
            return await super().fetch(query, services)
        except SiftdeskError as error:
            if error.kind is not Cause.HTTP_ERROR or "pattern not allowed" not in error.message:
                raise
        # Free accounts may not use quotes or operators.
        words = re.sub(r'(?: OR)? ?-?\bsite:\S+|["“”]', "", query.text).strip()
        return await super().fetch(replace(query, text=words), services)


PROVIDER = Serper
