"""Puts the routes and the MCP endpoint behind one gate."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.exceptions import HTTPException

from core import __version__
from core.errors import Cause, SiftdeskError
from core.interfaces.api.access import Gate, refusal
from core.interfaces.api.jobs import job_routes
from core.interfaces.api.open_webui import open_webui_routes
from core.interfaces.api.runs import run_routes
from core.interfaces.mcp_server import create_server
from core.workbench import Workbench

_STATUSES = {Cause.NOT_FOUND: 404, Cause.TOO_LARGE: 413, Cause.STORAGE: 500}


def create_app(desk: Workbench) -> FastAPI:
    """The app closes the Workbench when it stops."""
    agents, tools = desk.settings.agents, create_server(desk)
    # The gate checks hosts and origins, by the same rules for every route.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    mcp = tools.streamable_http_app(stateless_http=True, transport_security=unchecked)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with desk, tools.session_manager.run():
            yield

    app = FastAPI(
        title="Siftdesk",
        version=__version__,
        docs_url=None,  # both viewers are web pages, which may not call the API
        redoc_url=None,
        lifespan=lifespan,
        max_body_size=int(agents.request_mb * 1e6),
        dependencies=[Depends(HTTPBearer())],  # puts the token into the OpenAPI description
    )
    app.include_router(job_routes(desk))
    app.include_router(run_routes(desk))
    app.include_router(open_webui_routes(desk))
    app.router.routes.extend(mcp.routes)
    app.add_middleware(Gate, agents)

    @app.exception_handler(SiftdeskError)
    async def refused(_: Request, error: SiftdeskError) -> Response:
        return refusal(_STATUSES.get(error.kind, 400), error.kind, error.message)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        return refusal(422, Cause.BAD_INPUT, "; ".join(faults))

    @app.exception_handler(HTTPException)
    async def unserved(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, Cause.HTTP_ERROR, error.detail)

    return app
