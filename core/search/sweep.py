"""Asks one query of its providers side by side, under one deadline, and accounts for each."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from core.concurrency import running
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.search.catalog import catalog
from core.search.merging import identity, merge_repeats
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.result import LEFT_OUT, STAGE, Hit, Route
from core.search.screening import objection
from core.services import Services
from core.settings.providers import LIBRARY_TYPES
from core.settings.search import Mode
from core.types import Outcome


class Sweep:
    def __init__(self, query: Query, route: Route, services: Services, report: Reporter) -> None:
        self.query, self.route = query, route
        self._services, self._report = services, report
        self._known = catalog(services.settings)
        self._backups = list(route.backups)
        self._started: dict[str, float] = {}
        self.asked: list[Provider[Any]] = []
        self.pending: dict[asyncio.Future[Page], Provider[Any]] = {}
        self.pages: dict[str, Page] = {}
        self.is_down = False  # remote providers were asked, and none answered

    def hits(self) -> list[Hit]:
        """In the route's order, so that the same replies always give the same list."""
        pages = [self.pages[p.name] for p in self.asked if p.name in self.pages]
        return merge_repeats(hit for page in pages for hit in page.hits)

    async def run(
        self,
        mode: Mode,
        timeout: float | None,
        on_change: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        """In mode "first" the remote providers race. The Library is always waited for."""
        chosen = [self._known[choice.provider] for choice in self.route.chosen]
        usual = self._services.settings.search.timeout
        seconds = timeout or max([usual, *(p.config.timeout for p in chosen if p.is_slow)])
        deadline = time.monotonic() + seconds
        async with running(map(self._start, chosen)) as tasks:
            while self.pending and (left := deadline - time.monotonic()) > 0:
                done, _ = await asyncio.wait(
                    self.pending, timeout=left, return_when=asyncio.FIRST_COMPLETED
                )
                for task in done:
                    await self._settle(self.pending.pop(task), task)
                if mode == "first":
                    self._end_race()
                if self._backups and self._engines_failed():
                    tasks.append(self._start(self._known[self._backups.pop(0)]))
                if on_change:
                    await on_change()
        for provider in self.pending.values():
            message = say(
                "{service} had not answered by the deadline of {seconds} seconds.",
                service=provider.title,
                seconds=f"{seconds:g}",
            )
            await self._fail(provider, SiftdeskError(Cause.TIMEOUT, message))
        self.pending.clear()
        remote = [provider for provider in self.asked if not provider.is_local]
        if remote and not any(provider.name in self.pages for provider in remote):
            self.is_down = True
            await self._recall(remote)

    async def add_library(self) -> None:
        """Ask the parts of the Library that a default search covers and this one left out."""
        for name in self._services.settings.search.types:
            if name in LIBRARY_TYPES and name not in self._started:
                async with running([self._start(self._known[name])]) as (task,):
                    await asyncio.wait([task])
                await self._settle(self.pending.pop(task), task)

    async def _recall(self, providers: list[Provider[Any]]) -> None:
        """Take whatever the cache still holds from them, however old."""
        for provider in providers:
            if page := await provider.recall(self.query, self._services):
                for hit in page.hits:
                    hit.cached_at = page.cached_at
                page.answer, page.follow_ups = "", []  # they could not be shown with their age
                self._take(provider, page)

    def _start(self, provider: Provider[Any]) -> asyncio.Future[Page]:
        task = asyncio.ensure_future(provider.search(self.query, self._services, self._report))
        self.asked.append(provider)
        self.pending[task], self._started[provider.name] = provider, time.monotonic()
        return task

    async def _settle(self, provider: Provider[Any], task: asyncio.Future[Page]) -> None:
        try:
            page = task.result()
        except SiftdeskError as error:
            await self._fail(provider, error)
        else:
            self._take(provider, page)
            self._account(provider, page)

    def _engines_failed(self) -> bool:
        """Whether failures have left no engine at work or with hits. Only then is a backup paid."""
        engines = [provider for provider in self.asked if "engine" in provider.topics]
        pages = [self.pages[engine.name] for engine in engines if engine.name in self.pages]
        is_waiting = any(engine in engines for engine in self.pending.values())
        return len(pages) < len(engines) and not is_waiting and not any(p.hits for p in pages)

    def _take(self, provider: Provider[Any], page: Page) -> None:
        kept = []
        for hit in page.hits:
            hit.providers, hit.source_type = [provider.name], provider.source_type
            if reason := objection(hit, self.query.filters):
                self._left_out(hit.url or hit.title or provider.title, reason)
            else:
                hit.id = hit.id or identity(hit)
                kept.append(hit)
        if page.note:
            self._left_out(provider.title, page.note)
        self.pages[provider.name] = page.model_copy(update={"hits": kept})

    def _account(self, provider: Provider[Any], page: Page) -> None:
        count = len(page.hits)
        if provider.is_local and not count:
            self._outcome(provider, "skipped", say("Nothing in it matches."))
        elif page.cached_at:
            reason = say("{count} found for “{sent}”, in the cache", count=count, sent=page.sent)
            self._outcome(provider, "used", reason)
        else:
            reason = say("{count} found for “{sent}”", count=count, sent=page.sent)
            self._outcome(provider, "used", reason)

    def _end_race(self) -> None:
        if any(page.hits for name, page in self.pages.items() if not self._known[name].is_local):
            self._backups.clear()
            for task, provider in list(self.pending.items()):
                if not provider.is_local:
                    task.cancel()
                    del self.pending[task]
                    self._outcome(provider, "skipped", say("Another provider answered first."))

    async def _fail(self, provider: Provider[Any], error: SiftdeskError) -> None:
        await self._report.failed(STAGE, provider.name, error, self._seconds(provider))

    def _outcome(
        self, provider: Provider[Any], state: Literal["used", "skipped"], reason: str
    ) -> None:
        seconds = self._seconds(provider)
        self._report.outcome(
            Outcome(stage=STAGE, source=provider.name, state=state, reason=reason, seconds=seconds)
        )

    def _left_out(self, source: str, reason: str) -> None:
        self._report.outcome(Outcome(stage=LEFT_OUT, source=source, state="skipped", reason=reason))

    def _seconds(self, provider: Provider[Any]) -> float:
        return time.monotonic() - self._started[provider.name]
