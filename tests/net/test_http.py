import asyncio
import gzip
import threading

import httpx
import pytest

from core.errors import Cause, SiftdeskError
from core.messages import translate
from core.net.http import Http, Service
from core.net.transport import KEPT_CONNECTIONS
from core.settings import Settings
from tests.support.web import Reply

SERVICE = Service("Example", "search", timeout=2)
KEY = "planted-Key-0451"


async def cause_of(work):
    with pytest.raises(SiftdeskError) as raised:
        await work
    return raised.value.kind


def call(services, url, service=SERVICE):
    return services.http.call(service, httpx.Request("GET", url), httpx.Response.json)


async def test_pages_and_services_both_go_through_the_proxy(web, monkeypatch):
    async def resolver(_):
        return ["93.184.216.34"]

    monkeypatch.setenv("HTTP_PROXY", web.url)
    web.serve("/a", {"through": "proxy"})
    http = Http(Settings(), resolver=resolver)
    await http.fetch("http://page.example/a")
    await http.call(SERVICE, httpx.Request("GET", "http://api.example/a"), httpx.Response.json)
    await http.aclose()
    assert [r.target for r in web.requests] == ["http://page.example/a", "http://api.example/a"]


async def test_an_endpoint_is_trusted_for_its_calls_but_not_as_a_page(web, make_services):
    url = web.serve("/v1", {"ok": True})
    services = make_services(network={"allowed_hosts": []}, chat={"base_url": url})
    assert await call(services, url) == {"ok": True}
    assert await cause_of(services.http.fetch(url)) is Cause.PRIVATE_ADDRESS


async def test_cookies_last_through_one_pages_redirects_and_no_longer(web, make_services):
    url = web.serve("/a", Reply("", 302, {"Location": "/b", "Set-Cookie": "seen=1"}))
    other = web.serve("/b", "page")
    http = make_services().http
    await http.fetch(url)
    await http.fetch(other)
    assert [request.headers["Cookie"] for request in web.received("/b")] == ["seen=1", None]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("x", fault="drip"), Cause.TIMEOUT),
        (Reply(fault="stall"), Cause.TIMEOUT),
        (Reply(fault="reset"), Cause.UNREACHABLE),
        (Reply("half", fault="truncate"), Cause.UNREACHABLE),
        (Reply("", 302, {"Location": "/a"}), Cause.HTTP_ERROR),
        (Reply("", 429, {"Retry-After": "7200"}), Cause.RATE_LIMITED),
        (Reply(b"x" * 1_100_000), Cause.TOO_LARGE),
        (Reply(gzip.compress(bytes(9**8)), headers={"Content-Encoding": "gzip"}), Cause.TOO_LARGE),
        (Reply(b"x", headers={"Content-Encoding": "gzip, gzip"}), Cause.UNSUPPORTED),
    ],
)
async def test_a_page_that_misbehaves_ends_with_its_cause(web, make_services, reply, cause):
    timeout = 0.3 if cause is Cause.TIMEOUT else 30
    services = make_services(network={"timeout": timeout, "retries": 0}, limits={"download_mb": 1})
    assert await cause_of(services.http.fetch(web.serve("/a", reply))) is cause


@pytest.mark.parametrize(
    ("status", "body", "cause", "calls"),
    [
        (401, "", Cause.BAD_KEY, 1),
        (400, {"error": "Incorrect API key provided"}, Cause.BAD_KEY, 1),
        (400, [{"error": {"message": "API key not valid."}}], Cause.BAD_KEY, 1),
        (403, {"error": {"message": "Access denied"}}, Cause.FORBIDDEN, 1),
        (429, {"error": {"type": "exceeded_current_quota_error"}}, Cause.NO_BALANCE, 1),
        (403, {"code": "403", "message": "You do not have enough money"}, Cause.NO_BALANCE, 1),
        (429, {"error": {"type": "rate_limit_reached_error"}}, Cause.RATE_LIMITED, 2),
        (503, "<html>down</html>", Cause.HTTP_ERROR, 2),
        (200, "<html>a login page</html>", Cause.BAD_REPLY, 1),
    ],
)
async def test_only_passing_failures_are_retried(web, make_services, status, body, cause, calls):
    services = make_services(network={"retries": 1})
    assert await cause_of(call(services, web.serve("/a", Reply(body, status)))) is cause
    assert len(web.requests) == calls


async def test_a_service_that_keeps_failing_is_rested(web, make_services):
    services, url = make_services(), web.serve("/a", Reply("", 400))
    causes = [await cause_of(call(services, url)) for _ in range(4)]
    assert (causes[-1], len(web.requests)) == (Cause.SUSPENDED, 3)


async def test_concurrency_falls_to_what_the_service_accepts(web, make_services):
    places = threading.Semaphore(2)

    def reply(_):
        if not places.acquire(blocking=False):
            return Reply("", 429)
        web.closing.wait(0.05)
        places.release()
        return {}

    services, url = make_services(), web.serve("/a", reply)
    service = Service("Narrow", "chat", concurrency=16, trips_after=0, extra_retries=5)
    assert await asyncio.gather(*(call(services, url, service) for _ in range(24))) == [{}] * 24
    assert len(web.requests) < 60


async def test_an_echoed_key_reaches_no_error_or_log(web, make_services, home):
    services = make_services(chat={"api_key": KEY}, privacy={"debug_log": True})
    with pytest.raises(SiftdeskError) as raised:
        await call(services, web.serve("/a", Reply({"error": f"😀 no model for {KEY}"}, 404)))
    log = (home / "debug.log").read_text(encoding="utf-8")
    assert "😀 no model for [key]" in log
    assert KEY not in log + repr(raised.value)


async def test_local_only_leaves_pages_and_models_on_this_machine(web, make_services):
    services, url = make_services(privacy={"local_only": True}), web.serve("/a", {})
    assert (await services.http.fetch(url)).is_success
    assert await call(services, url, Service("Ollama", "chat")) == {}
    assert await cause_of(call(services, url)) is Cause.LOCAL_ONLY
    remote = services.http.manage(Service("Far", "chat"), "api.example", pytest.fail)
    assert await cause_of(remote) is Cause.LOCAL_ONLY


async def test_sockets_to_hosts_read_long_ago_are_closed_but_a_slow_download_goes_on(web, closing):
    async def resolver(_):
        return ["127.0.0.1"]

    def fetch(host, path):
        return http.fetch(f"http://{host}:{web.server_port}{path}")

    hosts, release = [f"site{n}.example" for n in range(2 * KEPT_CONNECTIONS)], threading.Event()
    web.serve("/a", "page")
    web.serve("/slow", lambda _: release.wait(60) and "slow")
    network = {"allowed_hosts": hosts, "retries": 0}
    http = Http(Settings(network=network), resolver=resolver)
    closing.push_async_callback(http.aclose)
    slow = asyncio.ensure_future(fetch(hosts[0], "/slow"))
    replies = [await fetch(host, "/a") for host in hosts[1:]]
    release.set()
    assert (await slow).text == "slow" and all(reply.text == "page" for reply in replies)
    assert len(http._traffic.connections._idle) == KEPT_CONNECTIONS


async def test_a_text_too_long_for_llama_cpp_is_not_sent_again(web, make_services):
    error = {"error": {"message": "input is too large. increase the physical batch size"}}
    url = web.serve("/embeddings", Reply(error, 500))
    assert await cause_of(call(make_services(), url)) is Cause.HTTP_ERROR
    assert len(web.requests) == 1


async def test_a_page_that_is_unavailable_is_tried_again_and_its_last_reply_kept(
    web, make_services
):
    http = make_services(network={"retries": 1}).http
    no_date = {"Retry-After": f"Wed, 21 Oct {10**20} 07:28:00 GMT"}
    assert (await http.fetch(web.serve("/a", Reply("", 503, no_date), "page"))).text == "page"
    assert (await http.fetch(web.serve("/b", Reply("bot check", 503)))).text == "bot check"


async def test_a_403_gives_the_services_reason_in_either_language(web, make_services):
    reason = "Country, region, or territory not supported"
    url = web.serve("/a", Reply({"error": {"message": reason}}, 403))
    with pytest.raises(SiftdeskError) as raised:
        await call(make_services(), url)
    assert translate(raised.value.message, "zh") == f"Example 拒绝了请求（HTTP 403）：{reason}"


async def test_a_key_that_was_never_sent_is_not_said_to_be_refused(web, make_services):
    with pytest.raises(SiftdeskError, match="dropped when the address changes"):
        await call(make_services(), web.serve("/a", Reply("", 401)))
