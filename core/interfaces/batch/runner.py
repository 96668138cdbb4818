"""Feeds a batch's tasks to a crew, a few at a time, and goes back to those that met an outage."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, NamedTuple

from core.concurrency import gather_all
from core.errors import SiftdeskError
from core.interfaces.batch.journal import Journal
from core.interfaces.batch.tasks import Result, Task, failure, perform
from core.net import pacing
from core.types import Document, Spec
from core.workbench import Workbench

PAUSE_SECONDS = 5.0  # before trying again what failed without opening a breaker
PROBES = 3  # tasks that fail on one service again, after which a round stops asking it


class Crew(NamedTuple):
    """Whoever does the tasks."""

    perform: Callable[[Spec], Awaitable[Result]]
    processes: int


@asynccontextmanager
async def local_crew(
    overrides: Mapping[str, Any], evidence: Sequence[Document]
) -> AsyncIterator[Crew]:
    async with Workbench(**overrides) as desk:
        yield Crew(partial(perform, desk=desk, evidence=evidence), 1)


class Rounds:
    """The first round does what the journal lacks. Later ones follow while they mend something."""

    def __init__(
        self, tasks: Iterable[Task], journal: Journal, on_change: Callable[["Rounds"], None]
    ) -> None:
        self.outcomes = Counter[str]()
        self.waiting: dict[str, set[str]] = {}  # the tasks that met an outage, and whose it was
        self.newly_done = 0
        self.pause = 0.0  # the seconds that are being waited out just now
        self._tasks, self._journal, self._on_change = tasks, journal, on_change
        self._next_round = 0.0
        self._misses = Counter[str]()
        self._has_met_breaker = False

    @property
    def is_worth_resuming(self) -> bool:
        """Not once a whole attempt got nowhere, or a dead address would keep it for ever."""
        return bool(self.waiting and self.newly_done)

    async def work(self, crew: Crew, jobs: int) -> None:
        await self._round(self._first_try, crew, jobs)
        before = None
        # A breaker that opened at the very end of a round is first met in the next one.
        while self.waiting and (now := (len(self.waiting), self._has_met_breaker)) != before:
            before = now
            self.pause = max(0, self._next_round - time.monotonic())
            self._on_change(self)
            await asyncio.sleep(self.pause)
            self.pause, self._misses = 0, Counter()
            await self._round(self._next_try, crew, jobs)

    async def _round(
        self, attempt: Callable[[Task, Crew], Awaitable[None]], crew: Crew, jobs: int
    ) -> None:
        tasks = iter(self._tasks)

        async def take_tasks() -> None:
            for task in tasks:
                await attempt(task, crew)

        await gather_all(take_tasks() for _ in range(jobs * crew.processes))

    async def _first_try(self, task: Task, crew: Crew) -> None:
        result = await asyncio.to_thread(self._journal.get, task.key)
        if not (result and result.is_final):
            result = await self._perform(task, crew, result)
        self.outcomes[result.outcome] += 1
        self._on_change(self)

    async def _next_try(self, task: Task, crew: Crew) -> None:
        if any(self._misses[source] < PROBES for source in self.waiting.get(task.key, ())):
            earlier = await asyncio.to_thread(self._journal.get, task.key)
            result = await self._perform(task, crew, earlier)
            self._misses.update(result.awaited)
            self.outcomes[result.outcome] += 1
            self.outcomes -= Counter([earlier.outcome] if earlier else [])
            self._on_change(self)

    async def _perform(self, task: Task, crew: Crew, earlier: Result | None) -> Result:
        try:
            spec = await asyncio.to_thread(task.spec)
        except SiftdeskError as error:
            result = failure(error)
        else:
            result = await crew.perform(spec)
        if earlier and (earlier.outcome, result.outcome) == ("partial", "failed"):
            result = earlier
        await asyncio.to_thread(self._journal.put, task.key, result)
        self.waiting.pop(task.key, None)
        if result.awaited:
            self.waiting[task.key] = result.awaited
            self._has_met_breaker |= result.was_suspended
            rest = pacing.COOL_DOWN_SECONDS if result.was_suspended else PAUSE_SECONDS
            self._next_round = max(self._next_round, time.monotonic() + rest)
        elif result.outcome != "failed":
            self.newly_done += 1
        return result
