"""Asks one web engine, with the ddgs library's client, request and selectors.

Not through `DDGS.text`: that unquotes a result's link before cutting it at &, which gives another
page's address. It also waits for its slowest engine, and takes a refusal for an empty result.
"""

import math
import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.search.parsing import hit
from core.search.result import Hit


class Engine(NamedTuple):
    title: str
    host: str
    no_results: str  # what its page holds when nothing matched


# Startpage, the library's third engine, wants a proof of work that the library does not do.
ENGINES = {
    "duckduckgo": Engine("DuckDuckGo", "html.duckduckgo.com", 'class="no-results'),
    "yahoo": Engine("Yahoo", "search.yahoo.com", "We did not find results for"),
}
_THROTTLED = (202, 429)  # DuckDuckGo sends its puzzle with 202
_REDIRECTS = (
    re.compile(r"(?:https?:)?//duckduckgo\.com/l/\?(?:[^#]*&)?uddg=([^&#]+)"),
    re.compile(r"https?://r\.search\.yahoo\.com/.*?/RU=([^/]+)"),
)


def scrape(
    name: str, text: str, options: dict[str, Any], proxy: str | None, seconds: float
) -> list[Hit] | None:
    """The engine's hits; None for a page that has none and does not say that nothing matched."""
    from ddgs.engines import ENGINES as LIBRARY_ENGINES
    from ddgs.exceptions import DDGSException, TimeoutException

    title = ENGINES[name].title
    engine: Any = LIBRARY_ENGINES["text"][name](proxy=proxy, timeout=math.ceil(seconds))
    fields = engine.build_payload(text, safesearch="moderate", page=1, **options)
    payload = {"params" if engine.search_method == "GET" else "data": fields}
    try:
        reply = engine.http_client.request(engine.search_method, engine.search_url, **payload)
    except TimeoutException:
        message = say("{service} did not answer in time.", service=title)
        raise SiftdeskError(Cause.TIMEOUT, message) from None
    except DDGSException as error:
        # The library's own words begin with the address, and so with the query.
        reason = str(error.__cause__ or error).rpartition(" > ")[2]
        message = say("The connection to {service} failed: {reason}", service=title, reason=reason)
        raise SiftdeskError(Cause.UNREACHABLE, message) from None
    _check_status(title, reply.status_code)
    items = engine.extract_tree(reply.text).xpath(engine.items_xpath) if reply.text.strip() else []
    found = [
        {field: "".join(item.xpath(path)) for field, path in engine.elements_xpath.items()}
        for item in items
    ]
    hits = [hit(true_address(f["href"]), f["title"], f["body"]) for f in found if f["href"]]
    return hits if hits or ENGINES[name].no_results in reply.text else None


def true_address(link: str) -> str:
    """Where an engine's redirect leads. It is unquoted once, after it has been cut out."""
    for redirect in _REDIRECTS:
        if match := redirect.match(link):
            return unquote(match[1])
    return link


def _check_status(title: str, status: int) -> None:
    if status in _THROTTLED:
        message = say("{service} is limiting requests. Try again shortly.", service=title)
        raise SiftdeskError(Cause.RATE_LIMITED, message)
    if status != 200:
        message = say(
            "{service} turned the request away (HTTP {status}).", service=title, status=status
        )
        raise SiftdeskError(Cause.BLOCKED, message)
