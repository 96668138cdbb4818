"""Who is using the app, and what they may do."""

import secrets
import threading
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import streamlit as st
from cachetools import TTLCache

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
MOST_PASSES = 10_000


class _Pass(NamedTuple):
    role: Role
    rules: str  # who could sign in when it was issued


# On the server, so that a pass can be ended. A restart signs everyone out.
_passes: TTLCache[str, _Pass] = TTLCache(MOST_PASSES, PASS_SECONDS)
_passes_lock = threading.Lock()


def issue_pass(role: Role, server: Server) -> str:
    """The value for the cookie."""
    token = secrets.token_urlsafe(32)
    with _passes_lock:
        _passes[token] = _Pass(role, _rules(server))
    return token


def revoke_pass(cookies: Mapping[str, str]) -> None:
    with _passes_lock:
        _passes.pop(cookies.get(COOKIE, ""), None)


def role_of(cookies: Mapping[str, str], server: Server) -> Role | None:
    """Changing who may sign in ends every pass, and changing it back does not restore them."""
    rules = _rules(server)
    with _passes_lock:
        for token in [token for token, issued in _passes.items() if issued.rules != rules]:
            _passes.pop(token, None)
        issued = _passes.get(cookies.get(COOKIE, ""))
    return issued.role if issued else None


def _rules(server: Server) -> str:
    passwords = [secret.get_secret_value() for secret in (server.password, server.admin_password)]
    return digest(*passwords, server.oidc)


def is_shared() -> bool:
    return loaded_settings().settings.server.needs_sign_in


def role() -> Role | None:
    """This session's role, checked anew each time: a connection can outlive its pass."""
    if is_shared():
        return role_of(st.context.cookies, loaded_settings().settings.server)
    return None if REMOTE_HEADER in st.context.headers else "administrator"


def is_admin() -> bool:
    return role() == "administrator"


def save_settings(changes: Mapping[str, Any]) -> list[layers.FieldPath]:
    """The one way in which a page changes settings. Returns the keys that it dropped."""
    if not is_admin():
        raise SiftdeskError(Cause.BAD_SETTINGS, say("Only an administrator can change settings."))
    return layers.save(changes)
