"""DuckDuckGo and Yahoo through the ddgs library; or, given an address, a `ddgs api` server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

import httpx

from core.concurrency import running
from core.errors import Cause, SiftdeskError
from core.messages import joined, say
from core.net.transport import proxy_for
from core.search.parsing import hit
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.scraping import ENGINES, scrape
from core.services import Services
from core.settings.providers import Access

GRACE_SECONDS = 1  # for the other engines, once one has hits
_UNSURE = say("ddgs found nothing, or its engines are blocking this network for now.")
# A call cannot be interrupted, so an engine that hangs must not use up the threads of another.
_WORKERS = {name: ThreadPoolExecutor(2, name) for name in ENGINES}


class Ddgs(Provider[Access]):
    needs_key = False
    syntax = "site_operators"
    most_characters = 400
    concurrency = 1

    def lacks(self) -> SiftdeskError | None:
        return None

    @property
    def hosts(self) -> list[str]:
        return super().hosts if self.base_url else [engine.host for engine in ENGINES.values()]

    def request(self, query: Query) -> httpx.Request:
        body = {
            "query": query.text,
            "max_results": query.count,
            "backend": ",".join(ENGINES),  # "auto" would put Wikipedia first
            **_options(query),
        }
        url = self.url("/search/text")
        return httpx.Request("POST", url, headers=self.config.bearer, json=body)

    def check(self, response: httpx.Response) -> None:
        if not _says_no_results(response):
            super().check(response)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        if _says_no_results(response):
            return Page(note=_UNSURE)
        items = response.json()["results"]
        return Page(hits=[hit(i.get("href"), i.get("title"), i.get("body")) for i in items])

    async def fetch(self, query: Query, services: Services) -> Page:
        if self.base_url:
            page = await super().fetch(query, services)
        else:
            ask = partial(self._ask_engines, query, services)
            # It keeps its own time, so that the hits that came before the timeout are kept.
            service = replace(self.service, timeout=self.config.timeout + GRACE_SECONDS)
            page = await services.http.manage(service, self.hosts[0], ask)
        if page.note and not page.hits:  # raised out here, so that it does not open the breaker
            raise SiftdeskError(Cause.BLOCKED, page.note)
        return page

    async def _ask_engines(self, query: Query, services: Services) -> Page:
        """The engines' hits in turn. An engine that fails or is late costs only its own."""

        async def ask(name: str) -> Page:
            # The library has its own HTTP client, which knows nothing of our proxy.
            proxy = proxy_for(httpx.URL(f"https://{ENGINES[name].host}"), services.settings.network)
            work = partial(scrape, name, query.text, _options(query), proxy, self.config.timeout)
            hits = await asyncio.wrap_future(_WORKERS[name].submit(work))
            return Page(note=_UNSURE) if hits is None else Page(hits=hits)

        async with running(map(ask, ENGINES)) as tasks:
            await _await_hits(tasks, self.config.timeout)
            return self._merged(tasks)

    def _merged(self, tasks: list[asyncio.Future[Page]]) -> Page:
        pages, failures = [], []
        for engine, task in zip(ENGINES.values(), tasks, strict=True):
            if not task.done():
                message = say("{service} did not answer in time.", service=engine.title)
                failures.append(SiftdeskError(Cause.TIMEOUT, message))
            elif isinstance(error := task.exception(), SiftdeskError):
                failures.append(error)
            else:
                pages.append(task.result())
        reasons = joined(failure.message for failure in failures)
        if not pages:
            raise SiftdeskError(failures[0].kind, reasons)
        if hits := [h for row in zip_longest(*(page.hits for page in pages)) for h in row if h]:
            return Page(hits=hits, note=reasons)
        return min(pages, key=lambda page: page.note)  # one engine's plain "no results" is enough


async def _await_hits(tasks: list[asyncio.Future[Page]], seconds: float) -> None:
    """Wait until all have ended, the time is up, or shortly after the first hits."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            for next_done in asyncio.as_completed(tasks):
                with suppress(SiftdeskError):
                    if (await next_done).hits:
                        await asyncio.wait(tasks, timeout=GRACE_SECONDS)
                        return


def _options(query: Query) -> dict[str, Any]:
    region = "cn-zh" if query.language == "zh" else "us-en"
    return {"region": region, "timelimit": query.period[:1] or None}


def _says_no_results(response: httpx.Response) -> bool:
    """A ddgs server says this also when its engines refused it."""
    return response.status_code == 500 and "no results" in response.text.lower()


PROVIDER = Ddgs
