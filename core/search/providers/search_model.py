"""A model that searches the web and cites it, over the Responses or the chat protocol."""

import re
from collections.abc import Iterator
from typing import Any

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.models.replies import without_thinking
from core.net.replies import failure
from core.reading.responses import ResponsesReply, parse_responses
from core.search.parsing import hit, plain
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.result import Hit
from core.settings.providers import SearchModel
from core.types import Link

Json = dict[str, Any]

_MARKER = re.compile(r"\[(\[\d+\])\]\([^\s()]*\)")  # Grok writes [[1]](address)


class SearchingModel(Provider[SearchModel]):
    topics = ("any",)
    needs_key = False  # a local gateway may want none
    is_slow = True

    def lacks(self) -> SiftdeskError | None:
        message = say("{service} needs a model's name. Add it in Settings.", service=self.title)
        return super().lacks() if self.config.model else SiftdeskError(Cause.BAD_SETTINGS, message)

    def request(self, query: Query) -> httpx.Request:
        prompt = f"Search the web, then answer briefly and cite your sources.\n\n{query.text}"
        style, sites = self.config.style, query.filters.include_sites
        sites = sites if len(sites) <= 5 else []
        body: Json = {"model": self.config.model}
        if style in ("chat", "openrouter"):
            path = "chat/completions"
            body["messages"] = [{"role": "user", "content": prompt}]
            if style == "openrouter":
                parameters = {"allowed_domains": sites} if sites else {}
                body["tools"] = [{"type": "openrouter:web_search", "parameters": parameters}]
        else:
            path = "responses"
            field = "search_domain_filter" if style == "perplexity" else "allowed_domains"
            tool: Json = {"type": "web_search"} | ({"filters": {field: sites}} if sites else {})
            if style == "responses":  # or OpenAI searches as if from the United States
                tool["user_location"] = {"type": "approximate"}
            body |= {"input": prompt, "tools": [tool]}
            if style != "perplexity":
                body |= {"store": False, "include": ["web_search_call.action.sources"]}
        url = self.url(f"/{path}")
        return httpx.Request("POST", url, headers=self.config.bearer, json=body)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        body = response.json()
        if error := body.get("error"):  # under HTTP 200, once generation has begun
            code = str(error.get("code")) if isinstance(error, dict) else ""
            raise failure(self.title, response, int(code) if code.isdecimal() else 502)
        reply = self._chat(body) if "choices" in body else parse_responses(self.title, response)
        hits = list(_hits(reply.cited + reply.consulted))
        return Page(
            hits=hits,
            answer=_MARKER.sub(r"\1", without_thinking(plain(reply.text))),
            links=[Link(url=found.url, label=found.title) for found in hits],
            note="" if reply.complete else self._cut_off(),
        )

    def _chat(self, body: Json) -> ResponsesReply:
        choice = body["choices"][0]
        notes = choice["message"].get("annotations") or []
        reply = ResponsesReply(
            text=choice["message"].get("content") or "",
            # Gateways still send Perplexity's old top-level lists, which its [n] markers count.
            cited=[{"url": url} for url in body.get("citations") or []]
            + (body.get("search_results") or [])
            + [note.get(note.get("type")) or {} for note in notes],
            complete=choice.get("finish_reason") in ("stop", None),
        )
        if not (reply.complete or reply.text):
            raise SiftdeskError(Cause.CUT_OFF, self._cut_off())
        return reply

    def _cut_off(self) -> str:
        return say("The reply of {service} was cut off.", service=self.title)


def _hits(cited: list[Json]) -> Iterator[Hit]:
    """One hit for each address. A snippet is the page's own text, never the model's."""
    by_url: dict[str, Json] = {}
    for source in cited:
        if url := source.get("url"):
            by_url[url] = {**source, **by_url.get(url, {})}
    for url, source in by_url.items():
        title = plain(source.get("title"))
        if not title or title.isdecimal():  # Grok gives the citation's number
            title = url.partition("://")[2]
        snippet = source.get("snippet") or source.get("content") or source.get("cited_text")
        yield hit(url, title, snippet, source.get("date"))
