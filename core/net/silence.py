"""Times out streamed calls on silence, however long their replies take."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count

KEEP_ALIVE_TIMEOUTS = 10  # how many timeouts a call may spend on keep-alive lines alone


@dataclass
class _Call:
    timer: asyncio.Timeout
    progress_at: float


class SilenceTimer:
    """The timeouts of the calls to one service.

    A server that takes one call at a time is silent on the others meanwhile. So data on one call
    also restarts the timers of the calls that may be queued behind it.
    """

    def __init__(self, seconds: float, concurrency: int) -> None:
        self._seconds, self._concurrency = seconds, concurrency
        self._numbers = count()
        self._calls: dict[int, _Call] = {}

    @asynccontextmanager
    async def watch(self) -> AsyncIterator[Callable[[bytes], None]]:
        """Time one call. Give each piece of its reply to the function that this yields."""
        number, now = next(self._numbers), asyncio.get_running_loop().time

        def heard(piece: bytes) -> None:
            for other, call in self._calls.items():
                # Calls sent much later do not count, or a busy service could hide a lost call.
                if not _is_keep_alive(piece) and number < other + self._concurrency:
                    call.progress_at = now()
                elif other != number:
                    continue
                if not call.timer.expired():
                    latest = call.progress_at + KEEP_ALIVE_TIMEOUTS * self._seconds
                    call.timer.reschedule(min(now() + self._seconds, latest))

        async with asyncio.timeout(self._seconds) as timer:
            self._calls[number] = _Call(timer, now())
            try:
                yield heard
            finally:
                del self._calls[number]


def _is_keep_alive(piece: bytes) -> bool:
    """Blank lines, as from DeepSeek, or an event stream's comments, as from llama.cpp."""
    return all(line.startswith(b":") or not line.strip() for line in piece.splitlines())
