"""How the reading of a long file tells whoever asked for it how far it is."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar

# Set it in the task that reads a source. It is given a message, the pages done, and their total.
on_page: ContextVar[Callable[[str, int, int], Awaitable[None]] | None] = ContextVar(
    "on_page", default=None
)


async def tell(message: str, done: int, total: int) -> None:
    if listener := on_page.get():
        await listener(message, done, total)
