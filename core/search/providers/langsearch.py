"""LangSearch, which answers in Bocha's format but takes sites as lists."""

import httpx

from core.search.providers.bocha import Bocha, common_fields
from core.search.query import Query


class LangSearch(Bocha):
    languages = ("zh", "en")

    def request(self, query: Query) -> httpx.Request:
        body = common_fields(query) | {
            "includeDomains": query.filters.include_sites,
            "excludeDomains": query.filters.exclude_sites,
        }
        url = self.url("/v1/web-search")
        return httpx.Request("POST", url, headers=self.config.bearer, json=body)


PROVIDER = LangSearch
