"""
title: Siftdesk
description: Search, read and summarize the web through a Siftdesk server, with quotes.
version: 0.1.0
required_open_webui_version: 0.12.0
"""

# This file runs inside Open WebUI, so it imports nothing of Siftdesk's. One instance serves
# every conversation, so nothing about a call is kept on it.

import json
from collections.abc import Awaitable, Callable
from typing import Any

import httpx
from pydantic import BaseModel, Field

Json = dict[str, Any]
Emitter = Callable[[Json], Awaitable[None]] | None

SCORES = ("final_score", "keyword_score", "rag_similarity", "rerank_score", "answerability")
HIT = ("title", "url", "snippet", "published", "providers", "final_score")
FINDING = ("title", "url", *SCORES, "key_points", "covers_aspects", "details", "extract_method")


class Refused(Exception):
    """The server turned the call down, and said why."""


class Tools:
    class Valves(BaseModel):
        base_url: str = Field("http://127.0.0.1:8765", description="Where siftdesk serve listens.")
        api_key: str = Field(
            "",
            description="What siftdesk token prints.",
            json_schema_extra={"input": {"type": "password"}},
        )
        timeout: float = Field(120, gt=0, description="Seconds of silence before giving up.")
        page_characters: int = Field(8000, ge=100, description="Text returned from a raw page.")
        citation_characters: int = Field(3000, ge=100, description="Text in one citation.")

    def __init__(self) -> None:
        self.valves = self.Valves()

    async def kimi_ai_search(
        self, query: str, context: str = "", __event_emitter__: Emitter = None
    ) -> str:
        """
        Search the web with Kimi, for questions that need background to be understood.
        :param query: What to look for.
        :param context: What the conversation has established so far.
        """
        body = {"query": query, "context": context, "providers": ["kimi"]}
        return await self._call("search", body, _results, __event_emitter__)

    async def search_chinese_web(self, query: str, __event_emitter__: Emitter = None) -> str:
        """
        Search Chinese-language web pages.
        :param query: What to look for, best in Chinese.
        """
        body = {"query": query, "types": ["web"], "filters": {"language": "zh"}}
        return await self._call("search", body, _results, __event_emitter__)

    async def search_english_web(self, query: str, __event_emitter__: Emitter = None) -> str:
        """
        Search English-language web pages.
        :param query: What to look for, best in English.
        """
        body = {"query": query, "types": ["web"], "filters": {"language": "en"}}
        return await self._call("search", body, _results, __event_emitter__)

    async def search_ai_intelligent(self, query: str, __event_emitter__: Emitter = None) -> str:
        """
        Search the web, and also get a model's answer and follow-up questions.
        :param query: The question.
        """
        body = {"query": query, "providers": ["bocha_ai"]}
        return await self._call("search", body, _answers, __event_emitter__)

    async def web_scrape(
        self, urls: list[str], user_request: str, __event_emitter__: Emitter = None
    ) -> str:
        """
        Read web pages and return what bears on a request, each finding with an exact quote.
        :param urls: The addresses of the pages.
        :param user_request: What the user wants to know.
        """
        body = {"request": user_request, "sources": _listed(urls)}
        return await self._call("summarize", body, _summaries, __event_emitter__)

    async def web_scrape_raw(self, urls: list[str], __event_emitter__: Emitter = None) -> str:
        """
        Return the main text of web pages as Markdown.
        :param urls: The addresses of the pages.
        """
        return await self._call("read", {"sources": _listed(urls)}, self._pages, __event_emitter__)

    def _pages(self, run: Json) -> Json:
        most = self.valves.page_characters
        pages = [
            _pick(page, "title", "url", "published")
            | {"content": page["text"][:most], "truncated": len(page["text"]) > most}
            for page in run["documents"]
        ]
        return {"results": pages}

    async def _call(
        self, job: str, body: Json, shape: Callable[[Json], Json], emitter: Emitter
    ) -> str:
        async def emit(kind: str, **data: Any) -> None:
            if emitter is not None:
                await emitter({"type": kind, "data": data})

        outcome = "Stopped"
        try:
            run = await self._stream(job, body, emit)
            for citation in _citations(run, self.valves.citation_characters):
                await emit("citation", **citation)
            errors = [_pick(problem, "source", "kind", "message") for problem in run["problems"]]
            outcome = f"Results: {len(run['rows'])}" + f", failures: {len(errors)}" * bool(errors)
            result = shape(run) | {"errors": errors}
        except Refused as error:
            result = {"error": (outcome := str(error))}
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            outcome = f"No answer from Siftdesk at {self.valves.base_url} ({type(error).__name__})."
            result = {"error": outcome}
        finally:
            await emit("status", description=outcome, done=True)
        return json.dumps(result, ensure_ascii=False)

    async def _stream(self, job: str, body: Json, emit: Callable[..., Awaitable[None]]) -> Json:
        url = f"{self.valves.base_url.strip().rstrip('/')}/v1/{job}"
        headers = {"Authorization": f"Bearer {self.valves.api_key}".strip()}
        # The token is for the server alone, not for a proxy that the environment names.
        async with (
            httpx.AsyncClient(timeout=self.valves.timeout, trust_env=False) as client,
            client.stream("POST", url, json=body | {"stream": True}, headers=headers) as response,
        ):
            if response.is_error:
                raise Refused(json.loads(await response.aread()).get("message", response))
            kind = ""
            async for line in response.aiter_lines():
                field, _, value = line.partition(": ")
                if field == "event":
                    kind = value
                elif field == "data":
                    data: Json = json.loads(value)
                    if kind == "result":
                        return data
                    if kind == "error":
                        raise Refused(data["message"])
                    if kind == "status":
                        await emit("status", description=data["message"], done=False)
        raise Refused("Siftdesk stopped before it had a result.")


def _listed(urls: list[str] | str) -> list[str]:
    """Models sometimes send one string where a list is asked for."""
    return [url.strip("[],\"'") for url in urls.split()] if isinstance(urls, str) else urls


def _pick(item: Json, *names: str) -> Json:
    return {name: item[name] for name in names}


def _results(run: Json) -> Json:
    hits = [_pick(hit, *HIT) for hit in run["hits"]]
    summary = {"query": run["request"], "total_results": len(hits), "providers": list(run["sent"])}
    return {"summary": summary, "results": hits}


def _answers(run: Json) -> Json:
    return {
        "search_results": [_pick(hit, *HIT) for hit in run["hits"]],
        "ai_answers": [answer["text"] for answer in run["answers"]],
        "follow_up_questions": run["follow_ups"],
    }


def _summaries(run: Json) -> Json:
    summaries = [
        _pick(finding, *FINDING) | {"snippet": finding["text"], "content": finding["quote"]}
        for finding in run["findings"]
    ]
    stats = {
        "pages_read": len(run["documents"]),
        "failures": len(run["problems"]),
        "findings": len(summaries),
        "seconds": round(run["seconds"], 1),
    }
    return {"request": run["request"], "stats": stats, "summaries": summaries}


def _citations(run: Json, most: int) -> list[Json]:
    """One for each source, holding all that was taken from it."""
    excerpts: dict[tuple[str, str], list[str]] = {}
    for row in run["rows"]:
        text = row.get("quote") or row.get("snippet") or row.get("text") or row["title"]
        excerpts.setdefault((row["url"], row["title"]), []).append(text)
    return [
        {
            "document": ["\n\n".join(texts)[:most]],
            "metadata": [{"source": url}],
            "source": {"name": title or url, "url": url},
        }
        for (url, title), texts in excerpts.items()
    ]
