"""The pages shown in the app's place, and signing in by password or OpenID Connect."""

import asyncio
import hmac
import logging
import secrets
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import request_response

from core.messages import say, translate
from core.net.transport import library_client_options
from core.settings.layers import loaded_settings
from core.settings.server import Oidc, Server
from pages.widgets.shell.access import COOKIE, PASS_SECONDS, Role, issue_pass
from pages.widgets.shell.frame import LANGUAGE_COOKIE, preferred_language

SIGN_IN_PATHS = ("sign-in", "signed-in")
WRONG_GUESS_SECONDS = 1
SIGN_ON_SECONDS = 600  # to go to the issuer and come back

log = logging.getLogger(__name__)
_one_guess_at_a_time = asyncio.Lock()

_PAGE = Markup(
    """<!doctype html><html lang="{}"><meta charset="utf-8"><title>Siftdesk</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>
body {{ font: 16px/1.6 system-ui, sans-serif; margin: 16vh auto; max-width: 26rem; padding: 1rem }}
h1 {{ color: #1a8494 }} p {{ overflow-wrap: anywhere }}
input, button, a {{ border: 1px solid #8888; border-radius: .5rem; box-sizing: border-box;
  color: inherit; display: block; font: inherit; margin: .4rem 0 1rem; padding: 8px; width: 100% }}
button {{ background: #0f6674; color: white }} a {{ text-align: center; text-decoration: none }}
</style><h1>Siftdesk</h1><p role="status">{}</p>{}</html>"""
)
_FORM = Markup(
    '<form method="post" action="{}"><label>{}<input type="password" name="password" required '
    'autofocus autocomplete="current-password"></label><button>{}</button></form>'
)


def message_page(request: HTTPConnection, message: str, status: int, more: str = "") -> Response:
    page = _PAGE.format(_language(request), _worded(request, message), more)
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})


def sign_in_page(request: HTTPConnection, server: Server, message: str = "") -> Response:
    """It remembers the page asked for, so that a run's link still opens that run."""
    wanted = f"{request.url.path.rpartition('/')[2]}?{request.url.query}".rstrip("?")
    if wanted.startswith(SIGN_IN_PATHS):
        wanted = request.query_params.get("next", "")
    action = "sign-in?" + request.url.replace_query_params(next=wanted).query
    ways = Markup()
    if server.password or server.admin_password:
        words = [_worded(request, text) for text in (say("Password"), say("Sign in"))]
        ways += _FORM.format(action, *words)
    if server.oidc.ready:
        label = _worded(request, say("Sign in with your organisation"))
        ways += Markup('<a href="{}">{}</a>').format(action, label)
    return message_page(request, message or say("Sign in to use this server."), 401, ways)


def _language(request: HTTPConnection) -> str:
    cookie = request.cookies.get(LANGUAGE_COOKIE)
    return preferred_language(cookie, request.headers.get("accept-language"))


def _worded(request: HTTPConnection, message: str) -> str:
    return translate(message, _language(request))


async def _sign_in(request: Request) -> Response:
    server = loaded_settings().settings.server
    if request.method == "POST":
        return await _by_password(request, server)
    if not server.oidc.ready:
        return sign_in_page(request, server)
    try:
        return await _by_issuer(request, server)
    except Exception as error:  # the OAuth, JOSE and HTTP libraries share no base class
        log.warning("Single sign-on failed: %s", type(error).__name__)
        message = say("Single sign-on failed ({reason}).", reason=type(error).__name__)
        return sign_in_page(request, server, message)


sign_in = SessionMiddleware(
    request_response(_sign_in), secrets.token_hex(32), "siftdesk_sign_in", SIGN_ON_SECONDS
)


async def _by_password(request: Request, server: Server) -> Response:
    async with request.form(max_files=0, max_fields=2, max_part_size=4096) as form:
        guess = str(form.get("password", "")).encode()
    roles: dict[Role, Any] = {"administrator": server.admin_password, "analyst": server.password}
    async with _one_guess_at_a_time:
        for role, password in roles.items():
            if password and hmac.compare_digest(guess, password.get_secret_value().encode()):
                return _admit(request, server, role, request.query_params.get("next", ""))
        await asyncio.sleep(WRONG_GUESS_SECONDS)
    return sign_in_page(request, server, say("That password is not right."))


async def _by_issuer(request: Request, server: Server) -> Response:
    from authlib.integrations.starlette_client import OAuth

    oidc = server.oidc
    issuer = OAuth().register(
        "issuer",
        client_id=oidc.client_id,
        client_secret=oidc.secret.get_secret_value() or None,
        server_metadata_url=f"{oidc.base_url}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email",
            "code_challenge_method": "S256",
            **library_client_options(oidc.base_url, loaded_settings().settings.network),
        },
    )
    if request.url.path.endswith("/sign-in"):
        request.session["next"] = request.query_params.get("next", "")
        back = request.url.replace(path=request.url.path.removesuffix("-in") + "ed-in", query="")
        response: Response = await issuer.authorize_redirect(request, str(back))
        return response
    claims = (await issuer.authorize_access_token(request))["userinfo"]
    if not _is_verified(claims, oidc):
        message = say("The sign-in provider has not verified this account's e-mail address.")
        return sign_in_page(request, server, message)
    if role := _role_of_account(claims, oidc):
        return _admit(request, server, role, request.session.pop("next", ""))
    return sign_in_page(request, server, say("This account is not on the server's list."))


def _is_verified(claims: dict[str, Any], oidc: Oidc) -> bool:
    """With some issuers anyone can put any address on an account, so silence is not a yes."""
    verified = claims.get("email_verified", claims.get("xms_edov"))  # Microsoft Entra's name for it
    return oidc.trust_addresses if verified is None else verified in (True, "true")


def _role_of_account(claims: dict[str, Any], oidc: Oidc) -> Role | None:
    email = str(claims.get("email", "")).lower()
    if "@" not in email:
        return None

    def is_among(names: Sequence[str]) -> bool:
        return any(name.strip().lower() in (email, email[email.rindex("@") :]) for name in names)

    if is_among(oidc.administrators):
        return "administrator"
    return "analyst" if is_among(oidc.analysts) else None


def _admit(request: Request, server: Server, role: Role, wanted: str) -> Response:
    response = RedirectResponse("./" + wanted.lstrip("/\\"), 303)  # relative, so never elsewhere
    is_https = request.url.scheme == "https"
    response.set_cookie(
        COOKIE, issue_pass(role, server), PASS_SECONDS, secure=is_https, httponly=True
    )
    return response
