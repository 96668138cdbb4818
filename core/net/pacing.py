"""How hard one service or host may be pressed."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiolimiter import AsyncLimiter

from core.errors import Cause, SiftdeskError

COOL_DOWN_SECONDS = 60


class Lane:
    """Spaces calls, and finds how many at once the other side accepts."""

    def __init__(self, concurrency: int, per_second: float | None, burst: int = 1) -> None:
        self._ceiling = concurrency
        self._limit = float(concurrency)
        self._growth = 1.0
        self._recovering = False
        self._active = 0
        self._freed = asyncio.Event()
        self._resume_at = 0.0
        self._rate = AsyncLimiter(burst, burst / per_second) if per_second else None

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        while self._active >= int(self._limit):
            self._freed.clear()
            await self._freed.wait()
        self._active += 1
        try:
            await asyncio.sleep(max(0, self._resume_at - time.monotonic()))
            if self._rate:
                await self._rate.acquire()
            yield
        except SiftdeskError as error:
            if error.kind is Cause.RATE_LIMITED:
                self._limit = max(1, min(self._limit, self._active - 1))
                # Refused again while speeding up: the limit is real, so probe it rarely.
                self._growth = 0.1 if self._recovering else self._growth
            raise
        else:
            self._recovering = self._limit < self._ceiling
            self._limit = min(self._ceiling, self._limit + self._growth)
        finally:
            self._active -= 1
            self._freed.set()

    def pause(self, seconds: float) -> None:
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)


class Breaker:
    """Rests a service after failures in a row. One more failure after the rest opens it again."""

    def __init__(self, trips_after: int) -> None:
        self._trips_after = trips_after
        self._failures = 0
        self._failed_at = 0.0
        self.last_failure = ""

    @property
    def is_open(self) -> bool:
        resting = time.monotonic() - self._failed_at < COOL_DOWN_SECONDS
        return resting and 0 < self._trips_after <= self._failures

    def succeeded(self) -> None:
        self._failures = 0

    def failed(self, reason: str) -> None:
        self._failures += 1
        self._failed_at = time.monotonic()
        self.last_failure = reason
