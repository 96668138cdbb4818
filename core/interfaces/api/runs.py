"""Routes that read the history."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from core.export import FORMATS, export
from core.library.history import Listing
from core.workbench import Workbench

MOST_LISTED = 1000


def run_routes(desk: Workbench) -> APIRouter:
    router = APIRouter(prefix="/v1/runs")

    @router.get("")
    def list_runs(
        words: str = "",
        limit: Annotated[int, Query(ge=1, le=MOST_LISTED)] = 20,
        offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    ) -> list[Listing]:
        """Stored runs that have all the words, newest first."""
        return desk.history.find(words, limit=limit, offset=offset)

    @router.get("/{run_id}")
    def export_run(
        run_id: str, format: Annotated[str, Query(description=", ".join(FORMATS))] = "json"
    ) -> Response:
        """A stored run as a file, under the thresholds that it was left with."""
        return Response(export(desk.history.load(run_id), format), media_type=FORMATS[format].mime)

    return router
