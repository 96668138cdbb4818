"""Routes that read the history."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from core.export import FORMATS, export
from core.runs.history import Listing
from core.workbench import Workbench


class Wanted(BaseModel, extra="forbid"):
    words: str = ""
    limit: int = Field(20, ge=1, le=1000)
    offset: int = Field(0, ge=0, lt=2**31)


def run_routes(desk: Workbench) -> APIRouter:
    router = APIRouter(prefix="/v1/runs")

    @router.get("")
    def list_runs(wanted: Annotated[Wanted, Query()]) -> list[Listing]:
        """Stored runs that have all the words, newest first."""
        return desk.history.find(**dict(wanted))

    @router.get("/{run_id}")
    def export_run(
        run_id: str, format: Annotated[str, Query(description=", ".join(FORMATS))] = "json"
    ) -> Response:
        """A stored run as a file, under the thresholds that it was left with."""
        return Response(export(desk.history.load(run_id), format), media_type=FORMATS[format].mime)

    return router
