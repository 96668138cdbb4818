"""The page's host is a made-up public one: a fake resolver and wire stand in for it."""

from datetime import date

import httpx
import pytest

from core.errors import Cause, SiftdeskError
from core.net.http import Http
from core.reading.web import read_url
from tests.support.web import Reply, article

URL = "https://news.example/tides"
TEXT = "The tide turns twice a day."
JINA = {"title": "Tides", "content": f"{TEXT} [Map](/map)", "publishedTime": "Tue, 5 Mar 2024 GMT"}


class Wire(httpx.AsyncHTTPTransport):
    """Lets only loopback through, and answers for every other host."""

    status = 403

    async def handle_async_request(self, request):
        if request.url.host == "127.0.0.1":
            return await super().handle_async_request(request)
        return httpx.Response(self.status, stream=httpx.ByteStream(article("T", TEXT).encode()))


@pytest.fixture
def wire():
    return Wire()


@pytest.fixture
def reading(web, wire, make_services, closing):
    async def resolver(host):
        return ["10.0.0.5" if host == "intranet.example" else "93.184.216.34"]

    def make(*order, key="key-for-tests", privacy=None, **readers):
        endpoints = {
            name: {"base_url": web.url, "api_key": key} for name in ("jina", "kimi", "grok")
        }
        services = make_services(
            readers={"order": order, **endpoints, **readers},
            network={"retries": 0},
            privacy=privacy or {},
        )
        services.http = Http(services.settings, resolver=resolver, wire=wire)
        closing.push_async_callback(services.http.aclose)
        return services

    return make


async def failure(services, url=URL):
    with pytest.raises(SiftdeskError) as caught:
        await read_url(url, services)
    return caught.value


def grok(url, **fields):
    part = {"type": "output_text", "text": f"{TEXT}[[1]]({url})", "annotations": [{"url": url}]}
    return {"status": "completed", "output": [{"type": "message", "content": [part]}], **fields}


async def test_no_service_is_asked_while_the_direct_reader_succeeds(web, wire, reading):
    wire.status = 200
    page = await read_url(URL, reading("direct", "jina"))
    assert (TEXT in page.text, page.private, web.requests) == (True, False, [])


async def test_a_service_that_is_not_listed_is_never_asked(web, reading):
    assert (await failure(reading("direct"))).kind is Cause.BLOCKED
    assert web.requests == []


async def test_jina_takes_over_without_a_key_and_is_asked_once(web, reading):
    web.serve("/", {"code": 200, "data": JINA})
    services = reading("direct", "jina", key="")
    page = await read_url(URL, services)
    assert (page.text, page.published, page.private) == (f"{TEXT} Map", date(2024, 3, 5), False)
    assert await read_url(URL, services) == page
    (request,) = web.requests
    assert (request.json, request.headers["Accept"]) == ({"url": URL}, "application/json")
    assert "Authorization" not in request.headers


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        ({**JINA, "warning": "Target URL returned error 403: Forbidden"}, Cause.BLOCKED),
        ({**JINA, "warning": "This page maybe requiring CAPTCHA"}, Cause.BLOCKED),
        ({**JINA, "httpStatus": 404}, Cause.NOT_FOUND),
        ({"content": "## 环境异常\n\n当前环境异常，完成验证后即可继续访问。"}, Cause.BLOCKED),
        ({"content": ""}, Cause.EMPTY),
    ],
)
async def test_a_failure_that_jina_reports_as_success_is_a_failure(web, reading, data, kind):
    web.serve("/", {"code": 200, "data": data})
    assert (await failure(reading("jina"))).kind is kind


@pytest.mark.parametrize(
    ("reader", "path"), [("jina", "/"), ("kimi", "/tools/fetch"), ("grok", "/responses")]
)
@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply(b"", 401), Cause.BAD_KEY),
        (Reply({"message": "no tokens"}, 402), Cause.NO_BALANCE),
        (Reply({"error": {"type": "rate_limited"}}, 429), Cause.RATE_LIMITED),
        (Reply("<html>"), Cause.BAD_REPLY),
    ],
)
async def test_a_service_s_refusal_is_named(web, reading, reader, path, reply, kind):
    web.serve(path, reply)
    assert (await failure(reading(reader))).kind is kind


async def test_pages_that_kimi_refuses_are_no_key_problem_and_do_not_suspend_it(web, reading):
    risk = Reply({"error": {"type": "security_risk", "message": "Not allowed."}}, 403)
    web.serve("/tools/fetch", *[risk] * 4, {"title": "Tides", "markdown": TEXT * 9})
    services = reading("kimi", max_characters=100)
    for _ in range(4):
        assert (await failure(services)).message.endswith("could not read the page: Not allowed.")
    page = await read_url(URL, services)
    assert (page.title, len(page.text), page.fidelity) == ("Tides", 100, "truncated")


async def test_when_all_fail_each_reason_is_given(reading):
    error = await failure(reading("direct", "kimi", key=""))
    assert error.kind is Cause.BLOCKED
    assert error.message.endswith("failed too: Kimi fetch needs a key. Add it in Settings.")


async def test_grok_s_text_is_marked_as_a_retelling(web, reading):
    web.serve("/responses", grok(URL + "/"))
    page = await read_url(URL, reading("grok"))
    assert (page.text, page.fidelity) == (TEXT, "retelling")
    assert web.requests[0].json["tools"][0]["filters"] == {"allowed_domains": ["news.example"]}


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (grok("https://news.example/other"), "did not open the page"),
        (grok(URL, status="failed", error={"message": "Overloaded"}), "Overloaded"),
        ({"status": "incomplete", "output": []}, "stopped before"),
    ],
)
async def test_grok_is_not_believed_unless_it_read_the_page(web, reading, reply, words):
    web.serve("/responses", reply)
    assert words in (await failure(reading("grok"))).message


@pytest.mark.parametrize(
    "url",
    [
        "https://intranet.example/a",
        "{allowed}/a",
        "https://desk:password@news.example/a",
        "https://news.example/a?key=sk-abcdefghijklmnop",
    ],
)
async def test_no_service_sees_a_private_address(web, reading, url):
    error = await failure(reading("jina", "kimi", "grok"), url.format(allowed=web.url))
    assert (error.kind, web.requests) == (Cause.PRIVATE_ADDRESS, [])


async def test_local_only_stops_the_services(web, reading):
    error = await failure(reading("jina", privacy={"local_only": True}))
    assert (error.kind, web.requests) == (Cause.LOCAL_ONLY, [])
