"""Each search service's documented wire contract, as replies for the loopback web."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from xml.sax.saxutils import escape

from tests.support.isolation import NO_DEFAULT_PROVIDERS
from tests.support.web import Reply, completion

KEY = "key-0123456789"


class Item(NamedTuple):
    url: str
    title: str
    text: str = ""
    date: str | None = None


TIDES = Item("https://example.org/tides", "Tides", "Tidal power comes twice daily.", "2026-03-01")
WAVES = Item("https://example.net/waves", "Waves", "Wave farms float far from the shore.")


def listed(items, url, title, text, date="date"):
    return [{url: i.url, title: i.title, text: i.text, date: i.date} for i in items]


def searxng(items, **rest):
    return {"results": listed(items, "url", "title", "content", "publishedDate"), **rest}


def bocha(items):
    pages = {"value": listed(items, "url", "name", "summary", "datePublished")} if items else None
    return {"code": 200, "msg": None, "data": {"webPages": pages}}


def bocha_ai(items, *messages):
    content = json.dumps(bocha(items)["data"]["webPages"])
    sources = [{"type": "source", "content_type": "webpage", "content": content}] if items else []
    return {"code": 200, "messages": [*sources, *messages]}


def langsearch(items):
    pages = listed(items, "url", "name", "snippet", "datePublished")
    return {"code": 200, "data": {"webPages": {"value": pages}}}


def kimi(items):
    return {"search_results": listed(items, "url", "title", "snippet")}


def tavily(items):
    return {"results": listed(items, "url", "title", "content", "published_date")}


def serper(items):
    return {"organic": listed(items, "link", "title", "snippet")}


def brave(items, more=False):
    web = {"web": {"results": listed(items, "url", "title", "description", "page_age")}}
    return {"type": "search", "query": {"more_results_available": more}, **(web if items else {})}


def wikipedia(items):
    pages = [
        {"index": index, "title": item.title, "extract": item.text, "fullurl": item.url}
        for index, item in enumerate(items, 1)
    ]
    return {"query": {"pages": pages[::-1]}} if items else {"batchcomplete": True}


def arxiv(items):
    entries = "".join(
        f"<entry><id>{item.url}</id><title>\n  {escape(item.title)}</title>"
        f"<summary>{escape(item.text)}\n</summary><published>{item.date or ''}</published></entry>"
        for item in items
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'


def openalex(items):
    def work(item):
        index = {}
        for position, word in enumerate(item.text.split()):
            index.setdefault(word, []).append(position)
        return {
            "id": "https://openalex.org/W1",
            "display_name": item.title,
            "publication_date": item.date,
            "primary_location": {"landing_page_url": item.url},
            "abstract_inverted_index": dict(sorted(index.items())) or None,
        }

    return {"results": [work(item) for item in items]}


def europepmc(items):
    papers = listed(items, "id", "title", "abstractText", "firstPublicationDate")
    for paper in papers:
        paper.update(
            source="MED", id=paper["title"], abstractText=f"<p>{paper['abstractText']}</p>"
        )
    return {"hitCount": len(items), "resultList": {"result": papers}}


def responses(items, text="Twice a day.", status="completed", **part):
    found = {"type": "search_results", "results": listed(items, "url", "title", "snippet")}
    message = {"type": "message", "content": [{"type": "output_text", "text": text, **part}]}
    return {"status": status, "output": [{"type": "reasoning"}, found, message]}


def cited_completion(items):
    citations = listed(items, "url", "title", "content")
    notes = [{"type": "url_citation", "url_citation": citation} for citation in citations]
    return completion("Twice a day.", annotations=notes)


def custom(items, last_id=None):
    return {"items": listed(items, "url", "title", "snippet"), "meta": {"last_id": last_id}}


def _error(status, **error):
    return Reply({"error": error}, status)


@dataclass
class Contract:
    """Where a service documents no refusal of some kind, the usual HTTP status stands in."""

    path: str
    found: Callable
    key_header: str | None = "Authorization"
    bad_key: Reply = field(default_factory=lambda: Reply("", 401))
    no_balance: Reply = field(default_factory=lambda: Reply("", 402))
    rate_limit: Reply = field(default_factory=lambda: Reply("Too many requests", 429))
    turns_away: Callable = lambda request: None  # gives a Reply to a request that it dislikes
    section: str = ""
    config: dict = field(default_factory=dict)


def _model(style, path, found, **refusals):
    return Contract(
        path, found, section="models", config={"model": "m", "style": style}, **refusals
    )


def _anonymous(request):
    if not re.search("@|://", request.headers["User-Agent"]):
        return Reply(b"Please set a user-agent and respect our robot policy.", 403)
    return None


def _bare(request):
    return None if request.headers["Accept"] else Reply(b"", 406)


_BOCHA_REFUSALS = {
    "bad_key": Reply({"code": "401", "message": "Invalid API KEY"}, 401),
    "no_balance": Reply({"code": "403", "message": "You do not have enough money"}, 403),
    "rate_limit": Reply({"code": "429", "message": "Too many requests"}, 429),
}

CONTRACTS = {
    "searxng": Contract("/search", searxng),
    "bocha": Contract("/v1/web-search", bocha, **_BOCHA_REFUSALS),
    "bocha_ai": Contract("/v1/ai-search", bocha_ai, **_BOCHA_REFUSALS),
    "langsearch": Contract("/v1/web-search", langsearch, bad_key=Reply({"code": 401, "msg": "no"})),
    "kimi": Contract(
        "/tools/search",
        kimi,
        no_balance=_error(429, type="exceeded_current_quota_error"),
        rate_limit=_error(429, type="rate_limited"),
    ),
    "tavily": Contract(
        "/search",
        tavily,
        bad_key=Reply({"detail": {"error": "Unauthorized"}}, 401),
        no_balance=Reply({"detail": {"error": "Plan limit"}}, 432),
    ),
    "serper": Contract(
        "/search",
        serper,
        "X-API-KEY",
        bad_key=Reply({"message": "Unauthorized.", "statusCode": 403}, 403),
        no_balance=Reply({"message": "Not enough credits", "statusCode": 400}, 400),
    ),
    "brave": Contract(
        "/res/v1/web/search",
        brave,
        "X-Subscription-Token",
        bad_key=_error(422, code="SUBSCRIPTION_TOKEN_INVALID"),
        no_balance=_error(429, code="QUOTA_LIMITED"),
        rate_limit=_error(429, code="RATE_LIMITED"),
    ),
    "ddgs": Contract(
        "/search/text", lambda items: {"results": listed(items, "href", "title", "body")}
    ),
    "wikipedia": Contract(
        "/w/api.php", wikipedia, rate_limit=_error(200, code="ratelimited"), turns_away=_anonymous
    ),
    "arxiv": Contract(
        "/api/query", arxiv, None, rate_limit=Reply("Rate exceeded.", 429), turns_away=_bare
    ),
    "openalex": Contract(
        "/works", openalex, no_balance=Reply({"error": "x", "message": "Insufficient budget"}, 429)
    ),
    "europepmc": Contract("/search", europepmc, None, rate_limit=Reply({"errCode": 429})),
    "openai": _model(
        "responses", "/responses", responses, no_balance=_error(429, type="insufficient_quota")
    ),
    "grok": _model(
        "grok",
        "/responses",
        responses,
        bad_key=Reply({"code": "invalid", "error": "Incorrect API key provided"}, 400),
        no_balance=Reply({"code": "x", "error": "Your team has used all available credits"}, 403),
    ),
    "perplexity": _model(
        "perplexity", "/responses", responses, no_balance=_error(401, type="insufficient_quota")
    ),
    "gateway": _model("chat", "/chat/completions", cited_completion),
    "openrouter": _model(
        "openrouter",
        "/chat/completions",
        cited_completion,
        no_balance=_error(402, code=402),
        rate_limit=_error(200, code=429),
    ),
    "intranet": Contract("", custom, section="custom"),
}


class Providers:
    """Serves providers on the loopback web, and collects the settings that point at them."""

    def __init__(self, web):
        self.web = web
        self.settings = dict(NO_DEFAULT_PROVIDERS)

    def serve(self, name, *replies, **config):
        """A list of Items is sent in the service's own format; other replies, as they are."""
        contract = CONTRACTS[name]
        bodies = [contract.found(r) if isinstance(r, list) else r for r in replies]

        def answer(body, request):
            return contract.turns_away(request) or (body(request) if callable(body) else body)

        self.web.serve(f"/{name}{contract.path}", *(partial(answer, body) for body in bodies))
        section = self.settings.setdefault(contract.section, {}) if contract.section else None
        (self.settings if section is None else section)[name] = {
            "enabled": True,
            "base_url": f"{self.web.url}/{name}",
            "api_key": KEY,
            "per_second": 1000,
            **contract.config,
            **config,
        }

    def received(self, name):
        return self.web.received(f"/{name}{CONTRACTS[name].path}")
