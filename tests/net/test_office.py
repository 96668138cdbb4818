"""Real TLS, HTTP/2 and a proxy that inspects traffic, where DNS finds no outside name."""

import asyncio
import socket

import httpx
import pytest

from core.errors import Cause, SiftdeskError
from core.models.download import Download, fetch_model
from core.net import tls
from core.net.http import Http, Service
from core.settings import Settings
from tests.support.inspecting_proxy import Office
from tests.support.web import Reply

SITE, MIRROR = "news.example.org", "mirror.example.org"


@pytest.fixture
def office(web, tmp_path, monkeypatch):
    """Its root certificate is in what stands for the system's store."""
    with Office(web, [SITE, MIRROR]) as office:
        office.authority.cert_pem.write_to_path(store := tmp_path / "ca-certificates.crt")
        monkeypatch.setattr(tls, "SYSTEM_BUNDLES", (str(store),))
        tls.tls_context.cache_clear()
        web.serve("/a", "page")
        yield office
    tls.tls_context.cache_clear()


@pytest.fixture
def connect(office, closing):
    async def no_outside_names(_):
        raise socket.gaierror

    async def the_office(_):
        return ["127.0.0.1"]

    def connect(proxied=True, **network):
        way = {"proxy": office.url} if proxied else {"allowed_hosts": [SITE, MIRROR, "other.test"]}
        resolver = no_outside_names if proxied else the_office
        http = Http(Settings(network=way | network), resolver=resolver)
        closing.push_async_callback(http.aclose)
        return http

    return connect


async def test_pages_and_services_work_behind_the_proxy_over_http2(office, connect):
    http = connect()
    assert (await http.fetch(f"https://{SITE}/a")).text == "page"
    request = httpx.Request("GET", f"https://{SITE}/a")
    assert await http.call(Service("News", "search"), request, lambda reply: reply.text) == "page"
    assert (office.tunnels, office.protocols) == ([f"{SITE}:443"], ["h2"])


async def test_http2_goes_to_the_checked_address_under_the_pages_name(office, connect, web):
    http = connect(proxied=False)
    await http.fetch(f"https://{SITE}:{office.port}/a")
    assert web.requests[0].headers[":authority"] == f"{SITE}:{office.port}"
    with pytest.raises(SiftdeskError, match=r"certificate of other\.test"):
        await http.fetch(f"https://other.test:{office.port}/a")


async def test_an_unknown_authority_is_refused_with_advice(office, connect, monkeypatch):
    monkeypatch.setattr(tls, "SYSTEM_BUNDLES", ())
    with pytest.raises(SiftdeskError, match="add its root certificate"):
        await connect().fetch(f"https://{SITE}/a")
    assert len(office.tunnels) == 1


async def test_a_server_that_fails_at_http2_is_asked_again_without_it(office, connect):
    office.breaks_http2 = True
    assert (await connect().fetch(f"https://{SITE}/a")).text == "page"
    assert office.protocols == ["h2", "http/1.1"]


async def test_an_abandoned_reply_closes_its_connection(office, connect, web):
    web.serve("/endless", Reply("x" * 2000, fault="drip"))
    http = connect()
    http._settings.limits.download_mb = 0.001
    with pytest.raises(SiftdeskError) as raised:
        await http.fetch(f"https://{SITE}/endless")
    assert raised.value.kind is Cause.TOO_LARGE
    assert await asyncio.to_thread(office.hung_up.wait, 30)
    assert (await http.fetch(f"https://{SITE}/a")).text == "page"


def test_weights_come_from_the_mirror_through_the_proxy(office, web, tmp_path, monkeypatch):
    """The hub marks weights as stored in Xet, and a mirror passes those headers on."""
    from huggingface_hub import constants

    for name, value in {"HF_HUB_DISABLE_XET": False, "HF_HUB_CACHE": tmp_path / "hub"}.items():
        monkeypatch.setattr(constants, name, value)
    commit, weights = "c" * 40, b"weights"
    listed = {"type": "file", "path": "model.safetensors", "size": len(weights), "oid": "e" * 40}
    about = {"id": "desk/tiny", "sha": commit, "siblings": [{"rfilename": listed["path"]}]}
    web.serve("/api/models/desk/tiny/revision/main", about)
    web.serve(f"/api/models/desk/tiny/tree/{commit}", [listed])
    headers = {
        "X-Repo-Commit": commit,
        "ETag": listed["oid"],
        "X-Xet-Hash": "a" * 64,
        "X-Xet-Refresh-Route": web.serve("/xet-read-token", Reply("", 404)),
    }
    web.serve(f"/desk/tiny/resolve/{commit}/model.safetensors", Reply(weights, headers=headers))
    settings = Settings(downloads={"mirror": f"https://{MIRROR}"}, network={"proxy": office.url})
    folder = fetch_model("desk/tiny", settings, Download())
    assert (folder / "model.safetensors").read_bytes() == weights
    assert set(office.tunnels) == {f"{MIRROR}:443"}
    assert not web.received("/xet-read-token")
