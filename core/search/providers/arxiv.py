"""arXiv's preprints, from its Atom feed."""

from xml.etree import ElementTree

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.search.keywords import as_phrase
from core.search.parsing import hit
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.result import Hit
from core.settings.providers import Access

_NAMES = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}


class Arxiv(Provider[Access]):
    topics = ("science",)
    languages = ("en",)
    needs_key = False
    syntax = "keywords"
    most_words = 8  # every word is required
    concurrency = 1

    def wording(self, query: Query) -> str:
        clauses = [f"all:{as_phrase(word)}" for word in super().wording(query).split()]
        if query.dates:
            clauses.append("submittedDate:[{:%Y%m%d}0000 TO {:%Y%m%d}2359]".format(*query.dates))
        return " AND ".join(clauses)

    def request(self, query: Query) -> httpx.Request:
        params = {
            "search_query": query.text,
            "max_results": str(query.count),
            "sortBy": "relevance",
        }
        return httpx.Request("GET", self.url("/api/query", params))

    def check(self, response: httpx.Response) -> None:
        if response.status_code == 429:  # it says for no set time, so a quick retry is wasted
            message = say("{service} is limiting requests. Try again shortly.", service=self.title)
            raise SiftdeskError(Cause.RATE_LIMITED, message)
        if "/api/errors" in response.text:
            for entry in _entries(response):
                if "/api/errors" in _text(entry, "id"):
                    reason = _text(entry, "summary").strip()
                    message = say("arXiv refused the query: {reason}", reason=reason)
                    raise SiftdeskError(Cause.HTTP_ERROR, message)
        super().check(response)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        return Page(hits=[_hit(entry) for entry in _entries(response)])


def _entries(response: httpx.Response) -> list[ElementTree.Element]:
    feed = ElementTree.fromstring(response.content)
    if not feed.tag.endswith("}feed"):
        raise ValueError("not an Atom feed")
    return feed.findall("entry", _NAMES)


def _text(entry: ElementTree.Element, path: str) -> str:
    return entry.findtext(path, "", _NAMES)


def _hit(entry: ElementTree.Element) -> Hit:
    category = entry.find("arxiv:primary_category", _NAMES)
    return hit(
        _text(entry, "id").replace("http://arxiv.org", "https://arxiv.org"),
        _text(entry, "title"),
        _text(entry, "summary"),
        _text(entry, "published"),
        ", ".join(_text(author, "name") for author in entry.findall("author", _NAMES)),
        {"category": None if category is None else category.get("term")},
    )


PROVIDER = Arxiv
