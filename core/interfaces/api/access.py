"""Who may call the API: a program that holds the token, and never a web page."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from core.net.guard import literal_address
from core.settings import layers
from core.settings.agents import Agents


def ensure_token() -> str:
    """The token in the settings, which is made and saved on first use."""
    if not (token := layers.load().settings.agents.api_key.get_secret_value()):
        token = secrets.token_urlsafe(32)
        layers.save({"agents": {"api_key": token}})
    return token


def refusal(status: int, kind: str, message: str) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"kind": kind, "message": message}, status, headers)


class Gate:
    """Checks every request before any of its body is read."""

    def __init__(self, app: ASGIApp, agents: Agents) -> None:
        self._app = app
        self._token = agents.api_key.get_secret_value().encode()
        self._names = {"localhost", *(name.strip().lower() for name in agents.host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = None if scope["type"] == "lifespan" else self._check(Headers(scope=scope))
        await (refused or self._app)(scope, receive, send)

    def _check(self, headers: Headers) -> JSONResponse | None:
        if not self._is_known(headers.get("host", "")):
            return refusal(400, "bad_host", "Add this host name to the setting agents.host_names.")
        if "origin" in headers:
            return refusal(403, "browser", "Web pages may not call this API.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(given.strip().encode(), self._token)
        if not (self._token and matches and scheme.lower() == "bearer"):
            return refusal(401, "bad_key", "Send the bearer token that `siftdesk token` prints.")
        return None

    def _is_known(self, host: str) -> bool:
        """DNS rebinding needs a name, so any IP address is safe."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return name in self._names or literal_address(name) is not None
