"""Open WebUI's external search and loader. Fields that it adds later are ignored."""

import logging

from fastapi import APIRouter
from pydantic import BaseModel, Field

from core.settings.search import MOST_HITS
from core.types import Run
from core.workbench import Workbench

log = logging.getLogger("uvicorn.error")


class ExternalSearch(BaseModel):
    query: str
    count: int = Field(5, ge=1)


class ExternalHit(BaseModel):
    link: str
    title: str
    snippet: str


class ExternalLoad(BaseModel):
    urls: list[str]


class ExternalPage(BaseModel):
    page_content: str
    metadata: dict[str, str]


def open_webui_routes(desk: Workbench) -> APIRouter:
    router = APIRouter(prefix="/open-webui")

    @router.post("/search")
    async def external_search(body: ExternalSearch) -> list[ExternalHit]:
        """Web hits only: every user of Open WebUI sees them."""
        count = min(body.count, MOST_HITS)
        found = await desk.search(body.query, top_k=count, types=["web"], local_fallback=False)
        _log_problems(found)
        return [ExternalHit(link=h.url, title=h.title, snippet=h.snippet) for h in found.hits]

    @router.post("/load")
    async def external_load(body: ExternalLoad) -> list[ExternalPage]:
        """Pages under the address as it was requested. One that fails is left out."""
        if not body.urls:
            return []
        pages = await desk.read(body.urls)
        _log_problems(pages)
        read = {o.source: pages.document(o.document_id) for o in pages.outcomes if o.document_id}
        # Addresses that differ only after # are read once, under the first of them.
        first = {url.partition("#")[0]: url for url in reversed(body.urls)}
        return [
            ExternalPage(page_content=page.text, metadata={"source": url, "title": page.title})
            for url in body.urls
            if (page := read.get(url) or read.get(first[url.partition("#")[0]]))
        ]

    return router


def _log_problems(run: Run) -> None:
    """The contracts have no place for failures, so they go to the server's console."""
    for problem in run.problems:
        log.warning("%r: %r", problem.source, problem.message)
