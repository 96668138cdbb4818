"""Who is using the app, and what they may do."""

import secrets
from collections.abc import Mapping
from typing import Any, Literal

import streamlit as st
from itsdangerous import BadData, URLSafeTimedSerializer

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.settings import layers
from core.settings.layers import loaded_settings
from core.settings.server import Server
from core.types import digest

Role = Literal["analyst", "administrator"]

COOKIE = "siftdesk_pass"
PASS_SECONDS = 7 * 24 * 3600
REMOTE_HEADER = "x-siftdesk-remote"  # the gate adds it to requests from other machines
SIGNING_KEY = secrets.token_hex(32)  # a restart signs everyone out


def issue_pass(role: Role, server: Server) -> str:
    return _signer(server).dumps(role)


def role_of(cookies: Mapping[str, str], server: Server) -> Role | None:
    try:
        role: Role = _signer(server).loads(cookies.get(COOKIE, ""), max_age=PASS_SECONDS)
    except BadData:
        return None
    return role


def _signer(server: Server) -> URLSafeTimedSerializer:
    """Changing who may sign in ends every pass."""
    passwords = [secret.get_secret_value() for secret in (server.password, server.admin_password)]
    return URLSafeTimedSerializer(SIGNING_KEY, salt=digest(*passwords, server.oidc))


def is_shared() -> bool:
    return loaded_settings().settings.server.needs_sign_in


def role() -> Role | None:
    """This session's role, checked anew each time: a connection can outlive its pass."""
    if is_shared():
        return role_of(st.context.cookies, loaded_settings().settings.server)
    return None if REMOTE_HEADER in st.context.headers else "administrator"


def is_admin() -> bool:
    return role() == "administrator"


def save_settings(changes: Mapping[str, Any]) -> None:
    """The one way in which a page changes settings."""
    if not is_admin():
        raise SiftdeskError(Cause.BAD_SETTINGS, say("Only an administrator can change settings."))
    layers.save(changes)
