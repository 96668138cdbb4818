"""Stands before every request and every action in an open tab, however the app was started."""

import sys
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState

from core.errors import SiftdeskError
from core.messages import say
from core.net.guard import is_loopback
from core.settings.layers import loaded_settings
from pages.widgets.shell.access import COOKIE, REMOTE_HEADER, revoke_pass, role_of
from pages.widgets.shell.sign_in import SIGN_IN_PATHS, message_page, sign_in, sign_in_page

NEEDS_SIGN_IN = say(
    "Siftdesk serves only this machine until it has a password or single sign-on. Set one in "
    "Settings, under Sharing, or with SIFTDESK_SERVER__ADMIN_PASSWORD."
)
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_REPLY_HEADERS = {
    # Should outside text ever slip through as markup, it still could not fetch an image.
    "Content-Security-Policy": "img-src 'self' data: blob:; frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
}
# Draws the page afresh with no widget touched, so that the frame says “You are signed out”.
_REDRAW = BackMsg(rerun_script=ClientState()).SerializeToString()


def refuse_open_start() -> None:
    """Stop before listening on an outside address with nothing to keep strangers out."""
    if not _listens_on_loopback():
        try:
            if not loaded_settings().settings.server.needs_sign_in:
                sys.exit(NEEDS_SIGN_IN)
        except SiftdeskError as error:
            sys.exit(error.message)


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_REPLY_HEADERS)
            await send(message)

        async def receive_if_admitted() -> Message:
            """Every click, dialog and fragment comes over the WebSocket, which outlives a pass."""
            message = await receive()
            if message["type"] == "websocket.receive" and _stop(HTTPConnection(scope)):
                return {"type": "websocket.receive", "bytes": _REDRAW}
            return message

        answer = None if scope["type"] == "lifespan" else _stop(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            answer = WebSocketClose(1008)
        await (answer or self._app)(scope, receive_if_admitted, send_with_headers)


def _stop(request: HTTPConnection) -> ASGIApp | None:
    """What answers in the app's place, if anything must."""
    host = request.headers.get("host", "")
    origin = request.headers.get("origin")
    # Refused here, since Streamlit would look up this machine's public address to compare.
    if origin is not None and origin.partition("://")[2] != host:
        return message_page(request, say("This request came from another site."), 403)
    is_local = _is_local(request)
    if not is_local:
        MutableHeaders(scope=request.scope)[REMOTE_HEADER] = "1"
    try:
        server = loaded_settings().settings.server
    except SiftdeskError as error:  # the password may be in there, so nobody gets in
        told = error.message if is_local else say("The server's settings cannot be read.")
        return message_page(request, told, 503)
    if not server.needs_sign_in:
        return None if is_local else message_page(request, NEEDS_SIGN_IN, 403)
    last_part = request.scope["path"].rpartition("/")[2]
    if last_part == "sign-out":
        revoke_pass(request.cookies)
        response = RedirectResponse("./", 303)
        response.delete_cookie(COOKIE)
        return response
    if last_part in SIGN_IN_PATHS:
        return sign_in
    return None if role_of(request.cookies, server) else sign_in_page(request, server)


def _is_local(request: HTTPConnection) -> bool:
    """The socket's own address covers servers that ignore Streamlit's options, such as uvicorn."""
    try:
        named = urlsplit("//" + request.headers.get("host", "")).hostname or ""
    except ValueError:
        return False
    reached = (request.scope.get("server") or [""])[0]
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    return _listens_on_loopback() and is_loopback(reached) and is_loopback(named) and not proxied


def _listens_on_loopback() -> bool:
    return is_loopback(config.get_option("server.address") or "")
