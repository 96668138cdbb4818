"""OpenAlex's index of scholarly works. A key is optional."""

from typing import Any

import httpx

from core.search.parsing import hit, without_markup
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.result import Hit
from core.settings.providers import Access

_FIELDS = (
    "id,doi,display_name,publication_date,is_retracted,authorships,primary_location,"
    "abstract_inverted_index"
)


class OpenAlex(Provider[Access]):
    topics = ("science", "medicine")
    needs_key = False
    syntax = "keywords"
    most_words = 10  # every word is required

    def request(self, query: Query) -> httpx.Request:
        params = {"search": query.text, "per_page": str(min(query.count, 100)), "select": _FIELDS}
        if query.dates:
            params["filter"] = "from_publication_date:{},to_publication_date:{}".format(
                *query.dates
            )
        url = self.url("/works", params)
        return httpx.Request("GET", url, headers=self.config.bearer)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        return Page(hits=[_hit(work) for work in response.json()["results"]])


def _hit(work: dict[str, Any]) -> Hit:
    index = work.get("abstract_inverted_index") or {}
    words = sorted((place, word) for word, places in index.items() for place in places)
    authors = [(a.get("author") or {}).get("display_name") for a in work.get("authorships") or []]
    return hit(
        (work.get("primary_location") or {}).get("landing_page_url")
        or work.get("doi")
        or work["id"],
        without_markup(work.get("display_name")),
        " ".join(word for _, word in words),
        work.get("publication_date"),
        ", ".join(filter(None, authors)),
        {"status": "retracted" if work.get("is_retracted") else None},
    )


PROVIDER = OpenAlex
