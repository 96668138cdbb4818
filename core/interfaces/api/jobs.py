"""A route for each job, answering with its result or with its events and then its result."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

from fastapi import APIRouter, Response
from sse_starlette import EventSourceResponse

from core.concurrency import running
from core.errors import SiftdeskError
from core.export import export, result_of
from core.factcheck.result import Check
from core.grid.result import Grid
from core.interfaces.api import bodies
from core.library.indexing import Indexing
from core.reading.reader import Texts
from core.search.result import Found
from core.summary.result import Summary
from core.types import Event, Run
from core.workbench import Workbench

Job = Callable[..., Awaitable[Run]]

_STREAM: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}
}


def job_routes(desk: Workbench) -> APIRouter:
    router = APIRouter(prefix="/v1", responses=_STREAM)

    @router.post("/search", response_model=Found)
    async def search(body: bodies.SearchBody) -> Response:
        """Search the web and the library."""
        return await _answer(partial(desk.search, local_fallback=False), body)

    @router.post("/read", response_model=Texts)
    async def read(body: bodies.ReadBody) -> Response:
        """The main text of each source, as Markdown."""
        return await _answer(desk.read, body)

    @router.post("/summarize", response_model=Summary)
    async def summarize(body: bodies.SummarizeBody) -> Response:
        """Answer a request from the sources, with a quote for every finding."""
        return await _answer(desk.summarize, body)

    @router.post("/compare", response_model=Grid)
    async def compare(body: bodies.CompareBody) -> Response:
        """Put each question to each source alone. `answers` has one for every pair."""
        return await _answer(desk.compare, body)

    @router.post("/research", response_model=Summary)
    async def research(body: bodies.ResearchBody) -> Response:
        """Search, read what is found, and summarize it."""
        return await _answer(desk.research, body)

    @router.post("/check", response_model=Check)
    async def check(body: bodies.CheckBody) -> Response:
        """Judge a claim against evidence, or against a search."""
        return await _answer(desk.check, body)

    @router.post("/index", response_model=Indexing)
    async def index(body: bodies.IndexBody) -> Response:
        """Add sources to the library, where searches will find them."""
        return await _answer(desk.index, body)

    return router


async def _answer(job: Job, body: bodies.Body) -> Response:
    if body.stream:
        return EventSourceResponse(_events(job, body))
    run = await job(**body.arguments())
    return Response(await asyncio.to_thread(export, run, "json"), media_type="application/json")


async def _events(job: Job, body: bodies.Body) -> AsyncIterator[dict[str, str]]:
    """A caller that hangs up closes this generator, which cancels the job."""
    events: asyncio.Queue[Event | None] = asyncio.Queue()
    async with running([job(**body.arguments(), on_event=events.put_nowait)]) as (task,):
        task.add_done_callback(lambda _: events.put_nowait(None))
        while event := await events.get():
            yield _message(event.kind, event.model_dump(mode="json"))
        try:
            yield await asyncio.to_thread(lambda: _message("result", result_of(task.result())))
        except SiftdeskError as error:
            yield _message("error", {"kind": error.kind, "message": error.message})


def _message(name: str, content: object) -> dict[str, str]:
    # In ASCII, since some clients also end a line at Unicode's separators.
    return {"event": name, "data": json.dumps(content, default=str)}
