"""The address guard, on a fake resolver and transport, so that no connection is ever tried."""

import asyncio

import httpx
import pytest

from core.errors import Cause, SiftdeskError
from core.net import guard
from core.net.http import Http
from core.net.transport import proxy_for
from core.settings import Settings

PUBLIC = "93.184.216.34"


class FakeInternet:
    def __init__(self, names=None, redirect=None, **network):
        self.names, self.redirect, self.sent = names or {}, redirect, []
        wire = httpx.MockTransport(self.answer)
        self.http = Http(Settings(network=network), resolver=self.resolve, wire=wire)

    async def resolve(self, host):
        answers = self.names.get(host, [[PUBLIC]])
        return answers.pop(0) if len(answers) > 1 else answers[0]

    def answer(self, request):
        self.sent.append(request)
        if self.redirect:
            return httpx.Response(302, headers={"Location": self.redirect})
        return httpx.Response(200, text="page")

    async def refusal(self, url):
        with pytest.raises(SiftdeskError) as raised:
            await self.http.fetch(url)
        return raised.value


@pytest.mark.parametrize(
    "host",
    """127.0.0.1 localhost LOCALHOST. app.localhost 127.1 2130706433 0x7f000001 017700000001 0
    0.0.0.0 10.0.0.8 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 224.0.0.1 [::1] [::]
    [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [::127.0.0.1] [fe80::1] [fd00::1] [fec0::1]
    [64:ff9b::a00:1] [2002:7f00:1::] example.org@127.0.0.1 １２７.０.０.１ 198.18.0.7""".split(),  # noqa: SIM905
)
async def test_a_private_address_is_refused_in_every_spelling(host):
    internet = FakeInternet(allow_fake_ip=True)
    assert (await internet.refusal(f"http://{host}/")).kind in (
        Cause.PRIVATE_ADDRESS,
        Cause.BAD_INPUT,
    )
    assert not internet.sent


@pytest.mark.parametrize(
    "url", ["file:///etc/passwd", "ftp://example.org", "http://", "http://a:99999"]
)
async def test_only_web_addresses_are_fetched(url):
    assert (await FakeInternet().refusal(url)).kind is Cause.BAD_INPUT


async def test_one_private_answer_refuses_the_name_and_the_refusal_offers_the_host():
    internet = FakeInternet({"wiki.example": [[PUBLIC, "10.0.0.8"]]})
    error = await internet.refusal("https://wiki.example/a")
    assert (error.host, internet.sent) == ("wiki.example", [])
    assert "wiki.example" in error.message


async def test_the_checked_address_is_the_one_connected_to_when_dns_changes():
    internet = FakeInternet({"shifty.example": [[PUBLIC], ["127.0.0.1"]]})
    response = await internet.http.fetch("https://shifty.example/a")
    [request] = internet.sent
    assert (request.url.host, request.headers["host"]) == (PUBLIC, "shifty.example")
    assert request.extensions["sni_hostname"] == "shifty.example"
    assert response.url == "https://shifty.example/a"
    assert (await internet.refusal("https://shifty.example/b")).kind is Cause.PRIVATE_ADDRESS


@pytest.mark.parametrize("target", ["http://169.254.169.254/", "//inner.example/", "file://a/b"])
async def test_every_redirect_is_checked(target):
    internet = FakeInternet({"inner.example": [["192.168.0.2"]]}, redirect=target)
    await internet.refusal("https://example.org/")
    assert len(internet.sent) == 1


async def test_behind_a_proxy_the_target_is_resolved_and_checked(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:9")
    internet = FakeInternet({"inner.example": [["10.1.1.1"]]})
    assert (await internet.refusal("http://inner.example/")).kind is Cause.PRIVATE_ADDRESS
    assert (await internet.refusal("http://127.0.0.1:9/")).kind is Cause.PRIVATE_ADDRESS
    await internet.http.fetch("http://example.org/")
    assert [request.url.host for request in internet.sent] == ["example.org"]


@pytest.mark.parametrize(
    ("host", "is_sent"),
    [
        ("www.stats.gov.cn", True),
        ("example.org", True),
        ("wiki", False),
        ("printer.local", False),
        ("wiki.corp.internal", False),
        ("router.home.arpa", False),
        ("app.localhost", False),
        ("10.0.0.8", False),
    ],
)
async def test_behind_a_proxy_only_a_public_name_may_be_unresolvable(host, is_sent):
    internet = FakeInternet({host: [[]]}, proxy="http://127.0.0.1:9")
    if is_sent:
        await internet.http.fetch(f"https://{host}/")
    else:
        assert (await internet.refusal(f"https://{host}/")).kind is Cause.PRIVATE_ADDRESS
    assert len(internet.sent) == is_sent


async def test_behind_a_proxy_a_look_up_that_hangs_is_not_waited_out(monkeypatch):
    monkeypatch.setattr(guard, "PROXY_LOOKUP_SECONDS", 0.01)
    monkeypatch.setattr(FakeInternet, "resolve", lambda *_: asyncio.Event().wait())
    internet = FakeInternet(proxy="http://127.0.0.1:9")
    assert (await internet.http.fetch("https://example.org/")).text == "page"


async def test_an_allowed_port_does_not_open_the_whole_host():
    internet = FakeInternet(allowed_hosts=["10.0.0.8:8080"])
    assert (await internet.http.fetch("http://10.0.0.8:8080/")).text == "page"
    assert (await internet.refusal("http://10.0.0.8/")).kind is Cause.PRIVATE_ADDRESS


async def test_fake_ip_dns_is_named_and_one_switch_allows_it():
    names = {"example.org": [["198.18.0.7"]]}
    assert (await FakeInternet(names).refusal("https://example.org/")).kind is Cause.FAKE_IP
    allowing = FakeInternet(names, allow_fake_ip=True)
    assert (await allowing.http.fetch("https://example.org/")).text == "page"


@pytest.mark.parametrize(
    ("url", "proxied"),
    [
        ("https://example.org", True),
        ("https://wiki.corp.example", False),
        ("https://10.2.3.4", False),
        ("https://localhost:11434", False),
    ],
)
def test_one_proxy_policy_honours_no_proxy(monkeypatch, url, proxied):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:9")
    monkeypatch.setenv("NO_PROXY", ".corp.example, 10.0.0.0/8")
    assert bool(proxy_for(httpx.URL(url), Settings().network)) == proxied
