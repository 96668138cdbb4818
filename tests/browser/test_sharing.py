import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.app import LOOPBACK, ask
from tests.support.isolation import NO_MODELS
from tests.support.issuer import Issuer

PASSWORDS = {"password": "for-analysts", "admin_password": "for-the-admin"}
TEXT = "The night train to the coast leaves at ten."


def sign_in(page, password):
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_by_default_it_listens_on_loopback_and_checks_the_host(app):
    assert f"URL: {app.url}" in app.log.read_text("utf-8")  # not "Network URL"
    with app.client() as client:
        assert client.get("/").status_code == 200
        assert client.get("/", headers={"Host": "rebound.example"}).status_code == 403


def test_pages_downloads_uploads_and_the_websocket_need_the_password(app, web, visit):
    app.configure(**NO_MODELS, network={}, server=PASSWORDS)
    page = visit(app.url + "/settings")
    sign_in(page, "a wrong guess")
    expect(page.get_by_text("That password is not right")).to_be_visible()
    sign_in(page, "for-analysts")
    expect(page.get_by_text("Only an administrator can change settings")).to_be_visible()
    expect(page.get_by_text("sees the same history")).to_be_visible()
    expect(page.get_by_role("button", name="Save")).to_have_count(0)

    page.get_by_role("link", name="Summarize").click()
    file = {"name": "train.txt", "mimeType": "text/plain", "buffer": TEXT.encode()}
    ask(page, "When does the night train leave?", f"{web.url}/private", files=[file])
    expect(page.get_by_role("button", name="Retry")).to_have_text(["Retry"])  # not "Allow ..."
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="CSV").click()
    assert TEXT in page.request.get(started.value.url).text()

    with app.client() as stranger:
        for path in (started.value.url, "/", "/_stcore/host-config", "/_stcore/metrics"):
            assert stranger.get(path).status_code == 401
        assert stranger.put("/_stcore/upload_file/a/b", content=b"x").status_code == 401
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://127.0.0.1:{app.port}/_stcore/stream", proxy=None)

    page.keyboard.press("Escape")
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_text("Sign in to use this server")).to_be_visible()


def test_setting_a_password_needs_an_administrator_and_ends_open_sessions(app, visit):
    page = visit(app.url + "/settings")
    page.get_by_text("Sharing").click()
    page.get_by_label("Password", exact=True).fill("for-analysts")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Set an administrator too")).to_be_visible()
    assert app.saved_settings == LOOPBACK
    page.get_by_label("Administrator", exact=False).last.fill("for-the-admin")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("You are signed out")).to_be_visible()
    page.reload()
    sign_in(page, "for-the-admin")
    expect(page.get_by_role("button", name="Test connection")).to_be_visible()


def test_single_sign_on_leads_back_to_the_page_asked_for(app, web, visit):
    issuer = Issuer(web)
    issuer.claims["email"] = "admin@example.org"
    app.configure(server={"oidc": issuer.settings})
    page = visit(app.url + "/settings")
    page.get_by_role("link", name="Sign in with your organisation").click()
    expect(page.get_by_role("button", name="Test connection")).to_be_visible()


def test_an_open_dialog_does_nothing_after_signing_out_in_another_tab(app, visit):
    app.configure(**NO_MODELS, server=PASSWORDS)
    page = visit(app.url + "/settings")
    sign_in(page, "for-the-admin")
    page.get_by_text("Sharing").click()
    page.get_by_role("button", name="Restore defaults").click()
    expect(page.get_by_role("dialog")).to_contain_text("Password · Administrator's password")
    page.request.get(app.url + "/sign-out")
    page.get_by_role("button", name="Remove and restore").click()
    expect(page.get_by_text("You are signed out")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert app.saved_settings["server"] == PASSWORDS

    page.reload()
    sign_in(page, "for-the-admin")
    page.get_by_text("Sharing").click()
    page.get_by_role("button", name="Restore defaults").click()
    page.get_by_role("button", name="Remove and restore").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert app.saved_settings["server"] == {}
