"""The gate in this process. A request "arrives" on an outside address without one being bound."""

import httpx
import pytest
from joserfc.jwk import RSAKey
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.testing.v1.util import patch_config_options

from core.errors import SiftdeskError
from core.settings import layers
from pages.widgets.shell import sign_in
from pages.widgets.shell.access import COOKIE, role_of
from pages.widgets.shell.gate import Gate, refuse_open_start
from tests.support.issuer import Issuer

PASSWORDS = {"password": "for-analysts", "admin_password": "for-the-admin"}
HERE, ELSEWHERE = "http://127.0.0.1:8501", "http://desk.example"


async def stream(socket):
    await socket.accept()
    await socket.send_text("inside")
    await socket.close()


async def echo(socket):
    await socket.accept()
    async for message in socket.iter_bytes():
        await socket.send_bytes(message)


INSIDE = Starlette(
    routes=[
        WebSocketRoute("/stream", stream),
        WebSocketRoute("/echo", echo),
        Route("/{path:path}", lambda _: PlainTextResponse("inside"), methods=["GET", "PUT"]),
    ]
)


@pytest.fixture(autouse=True)
def on_loopback(monkeypatch):
    monkeypatch.setattr(sign_in, "WRONG_GUESS_SECONDS", 0)
    with patch_config_options({"server.address": "127.0.0.1"}):
        yield


def client(address=HERE, **headers):
    return TestClient(Gate(INSIDE), base_url=address, headers=headers)


def role(browser):
    return role_of(dict(browser.cookies), layers.load().settings.server)


def streams(browser):
    try:
        with browser.websocket_connect(f"ws://{browser.base_url.netloc.decode()}/stream") as socket:
            return socket.receive_text() == "inside"
    except WebSocketDisconnect:
        return False


@pytest.mark.parametrize("address", [HERE, "http://localhost:8501"])
def test_this_machine_needs_no_password(address):
    assert client(address).get("/").text == "inside"
    assert streams(client(address))


@pytest.mark.parametrize(
    ("address", "headers"),
    [
        (HERE, {"host": "rebound.example"}),
        (HERE, {"host": "[broken"}),
        (HERE, {"origin": "http://other.example"}),
        (HERE, {"origin": "http://127.0.0.1:9"}),
        (HERE, {"x-forwarded-for": "192.0.2.7"}),
        (ELSEWHERE, {}),
        (ELSEWHERE, {"host": "localhost"}),
    ],
)
def test_without_a_password_nothing_else_is_served(address, headers):
    assert client(address, **headers).get("/").status_code == 403
    assert not streams(client(address, **headers))


@pytest.mark.parametrize("address", ["0.0.0.0", "::", None, "192.0.2.1"])
def test_it_does_not_start_on_an_outside_address_without_a_password(address):
    with patch_config_options({"server.address": address}):
        with pytest.raises(SystemExit, match="password"):
            refuse_open_start()
        assert client().get("/").status_code == 403
        layers.save({"server": PASSWORDS})
        refuse_open_start()
        assert client().get("/").status_code == 401


@pytest.mark.parametrize(
    ("password", "expected"),
    [("for-analysts", "analyst"), ("for-the-admin", "administrator"), ("猜", None), ("", None)],
)
def test_the_password_decides_the_role(password, expected):
    layers.save({"server": PASSWORDS})
    browser = client(ELSEWHERE)
    reply = browser.post("/sign-in", data={"password": password})
    assert role(browser) == expected
    assert (reply.text == "inside") == streams(browser) == bool(expected)


def test_an_unset_password_is_not_an_empty_one():
    layers.save({"server": {"password": "for-analysts"}})
    assert client().post("/sign-in", data={"password": ""}).status_code == 401


def test_signing_out_or_a_new_password_ends_the_pass():
    layers.save({"server": PASSWORDS})
    leaving, staying = client(), client()
    for browser in (leaving, staying):
        browser.post("/sign-in", data={"password": "for-analysts"})
    copied = {"cookie": f"{COOKIE}={leaving.cookies[COOKIE]}"}
    assert client(**copied).get("/").status_code == 200
    assert leaving.get("/sign-out").status_code == 401
    assert client(**copied).get("/").status_code == 401
    assert staying.get("/").status_code == 200
    layers.save({"server": {"password": "something-new"}})
    assert staying.get("/").status_code == 401
    layers.save({"server": PASSWORDS})
    assert staying.get("/").status_code == 401


@pytest.mark.parametrize(
    "end_pass",
    [
        lambda browser: browser.get("/sign-out"),
        lambda _: layers.save({"server": {"password": "something-new"}}),
        lambda _: layers.settings_file().write_text("{"),
    ],
)
def test_no_action_of_an_open_tab_reaches_the_app_once_its_pass_has_ended(end_pass):
    layers.save({"server": PASSWORDS})
    browser = client()
    browser.post("/sign-in", data={"password": "for-analysts"})
    click = BackMsg(rerun_script={"fragment_id": "verdict"})
    with browser.websocket_connect("ws://127.0.0.1:8501/echo") as socket:
        socket.send_bytes(click.SerializeToString())
        assert BackMsg.FromString(socket.receive_bytes()) == click
        end_pass(browser)
        socket.send_bytes(click.SerializeToString())
        assert BackMsg.FromString(socket.receive_bytes()) == BackMsg(rerun_script={})


def test_analysts_and_the_administrator_cannot_share_a_password():
    with pytest.raises(SiftdeskError, match="must differ"):
        layers.save({"server": dict.fromkeys(PASSWORDS, "one-for-all")})


@pytest.mark.parametrize("wanted", ["//other.example", "https://other.example", "\\other.example"])
def test_signing_in_never_leads_to_another_site(wanted):
    layers.save({"server": PASSWORDS})
    reply = client().post("/sign-in", params={"next": wanted}, data={"password": "for-analysts"})
    assert reply.url.host == "127.0.0.1"


def test_a_damaged_settings_file_shuts_the_gate_and_is_named_only_here(home):
    home.mkdir()
    (home / "settings.json").write_text('{"server": {"password": "for-ana', "utf-8")
    assert "settings.json cannot be read" in client().get("/").text
    assert "无法读取" in client(**{"accept-language": "zh-CN"}).get("/").text
    outside = client(ELSEWHERE).get("/")
    assert outside.status_code == 503
    assert "settings.json" not in outside.text


def sign_on(browser):
    """Out to the issuer and back, as a browser would go."""
    away = browser.get("/sign-in?next=library", follow_redirects=False).headers["location"]
    return browser.get(httpx.get(away, trust_env=False).headers["location"])


@pytest.fixture
def issuer(web):
    issuer = Issuer(web)
    layers.save({"server": {"oidc": issuer.settings}})
    return issuer


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        ({}, "analyst"),
        ({"email": "admin@example.org"}, "administrator"),
        ({"email": "someone@not-example.org"}, None),
        ({"email_verified": False}, None),
        ({"email_verified": None}, None),
        ({"aud": "another-app"}, None),
        ({"iss": "http://other.example"}, None),
        ({"nonce": "replayed"}, None),
        ({"exp": 1}, None),
    ],
)
def test_single_sign_on_admits_only_listed_accounts_with_a_sound_token(issuer, claims, expected):
    issuer.claims |= claims
    browser = client(ELSEWHERE)
    reply = sign_on(browser)
    assert role(browser) == expected
    assert (reply.url.path == "/library") == bool(expected)


def test_an_address_not_marked_as_verified_needs_the_issuer_to_be_trusted(issuer):
    del issuer.claims["email_verified"]
    assert "has not verified" in sign_on(client()).text
    layers.save({"server": {"oidc": {"trust_addresses": True}}})
    assert sign_on(client()).text == "inside"


def test_single_sign_on_goes_through_the_proxy(web):
    oidc = Issuer(web, "http://login.example").settings
    layers.save({"server": {"oidc": oidc}, "network": {"proxy": web.url}})
    assert sign_on(client()).text == "inside"
    assert web.requests[0].target == "http://login.example/.well-known/openid-configuration"


def test_a_token_signed_with_another_key_is_refused(issuer):
    issuer.key = RSAKey.generate_key(2048, {"kid": "1"})
    assert "Single sign-on failed" in sign_on(client()).text


def test_a_return_that_this_browser_did_not_start_is_refused(issuer):
    assert client().get("/signed-in?code=granted&state=made-up").status_code == 401
