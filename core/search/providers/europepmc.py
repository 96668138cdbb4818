"""Europe PMC, which covers PubMed and gives abstracts in one call."""

from typing import Any

import httpx

from core.net.replies import failure
from core.search.keywords import as_phrase
from core.search.parsing import hit, without_markup
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.result import Hit
from core.settings.providers import Access


class EuropePmc(Provider[Access]):
    topics = ("medicine",)
    languages = ("en",)
    needs_key = False
    syntax = "keywords"
    most_words = 10  # every word is required

    def wording(self, query: Query) -> str:
        dates = " AND FIRST_PDATE:[{} TO {}]".format(*query.dates) if query.dates else ""
        return " ".join(map(as_phrase, super().wording(query).split())) + dates

    def request(self, query: Query) -> httpx.Request:
        params = {
            "query": query.text,
            "format": "json",
            "resultType": "core",
            "pageSize": str(query.count),
        }
        return httpx.Request("GET", self.url("/search", params))

    def parse(self, response: httpx.Response, query: Query) -> Page:
        body = response.json()
        if code := body.get("errCode"):
            raise failure(self.title, response, int(code))
        return Page(hits=[_hit(paper) for paper in body["resultList"].get("result") or []])


def _hit(paper: dict[str, Any]) -> Hit:
    return hit(
        f"https://europepmc.org/article/{paper['source']}/{paper['id']}",
        without_markup(paper.get("title")),
        without_markup(paper.get("abstractText")),
        paper.get("firstPublicationDate"),
        paper.get("authorString"),
        {"status": "preprint" if paper["source"] == "PPR" else None},
    )


PROVIDER = EuropePmc
