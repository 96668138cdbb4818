"""Running coroutines side by side, with none left behind."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

T = TypeVar("T")


@asynccontextmanager
async def running(work: Iterable[Awaitable[T]] = ()) -> AsyncIterator[list[asyncio.Future[T]]]:
    """Start the work; more may be appended. Leaving the block cancels what is unfinished.

    Unlike a TaskGroup it lets an error through as itself, so callers can catch it by type.
    """
    tasks: list[asyncio.Future[T]] = [asyncio.ensure_future(item) for item in work]
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def gather_all(work: Iterable[Awaitable[T]]) -> list[T]:
    """Results in order. The first failure cancels the rest."""
    async with running(work) as tasks:
        return await asyncio.gather(*tasks)


async def to_the_end(work: Callable[[], T]) -> T:
    """Do blocking work in a thread. A cancel takes effect only once the work has ended."""
    future = asyncio.get_running_loop().run_in_executor(None, work)
    try:
        return await asyncio.shield(future)
    finally:
        while not future.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([future])
