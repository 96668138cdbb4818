import asyncio
import base64

import pytest

from core.library.collections import Collections
from core.library.indexing import add_sources
from core.settings import layers
from core.types import Document
from tests.support.interfaces import CHINESE_FACT, FACT, REQUEST, events_in
from tests.support.web import Reply


async def test_each_job_has_a_route(api, urls):
    async def post(job, **body):
        return (await api.post(f"/v1/{job}", json=body)).raise_for_status().json()

    assert [hit["url"] for hit in (await post("search", query=REQUEST, top_k=1))["hits"]] == urls[
        :1
    ]
    assert CHINESE_FACT in (await post("read", sources=urls[2:]))["documents"][0]["text"]
    assert FACT in (await post("summarize", request=REQUEST, sources=urls))["brief"]
    assert FACT in (await post("research", question=REQUEST))["brief"]
    assert FACT in (await post("check", claim=FACT, evidence=urls[:1]))["evidence"][0]["quote"]


async def test_a_source_may_be_text_or_a_files_bytes(api):
    file = {"name": "潮汐.txt", "content": base64.b64encode(CHINESE_FACT.encode()).decode()}
    reply = await api.post("/v1/read", json={"sources": [{"text": FACT}, file]})
    assert {page["text"] for page in reply.json()["documents"]} == {FACT, CHINESE_FACT}


async def test_a_stream_gives_events_and_then_the_result(api, urls, web):
    body = {"request": REQUEST, "sources": [urls[0], web.url + "/gone"], "stream": True}
    *events, (last, result) = events_in(await api.post("/v1/summarize", json=body))
    assert {name for name, _ in events} == {"status", "finding", "citation", "problem"}
    assert last == "result" and FACT in result["findings"][0]["quote"]


async def test_bad_input_is_refused_with_its_cause_streamed_or_not(api):
    body = {"claim": "x" * 1201}
    plain = await api.post("/v1/check", json=body)
    streamed = await api.post("/v1/check", json=body | {"stream": True})
    assert (plain.status_code, plain.json()["kind"]) == (413, "too_large")
    assert events_in(streamed)[-1] == ("error", plain.json())


async def test_hanging_up_on_a_stream_cancels_the_job(api, web, make_desk):
    body = {"sources": [web.serve("/slow", Reply(fault="stall"))], "stream": True}
    async with api.stream("POST", "/v1/read", json=body) as response:
        lines = response.aiter_lines()
        run_id = [await anext(lines), await anext(lines)][1].split('"run_id": "')[1][:12]
    history = make_desk().history
    async with asyncio.timeout(20):
        while history.load(run_id).state != "cancelled":
            await asyncio.sleep(0.02)


async def test_the_openapi_description_has_every_route_and_the_token(api):
    description = (await api.get("/openapi.json")).json()
    jobs = {
        f"/v1/{job}"
        for job in (
            "search",
            "read",
            "summarize",
            "compare",
            "research",
            "check",
            "index",
            "compare",
        )
    }
    others = {"/v1/runs", "/v1/runs/{run_id}", "/open-webui/search", "/open-webui/load"}
    assert set(description["paths"]) == jobs | others
    assert all(
        route["security"] for path in description["paths"].values() for route in path.values()
    )
    assert "findings" in description["components"]["schemas"]["Summary"]["properties"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer"}, 401),
        ({"Authorization": "Bearer wrông".encode()}, 401),
        ({"Origin": "http://127.0.0.1:8501"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "rebound.example"}, 400),
    ],
)
async def test_every_route_needs_the_token_a_known_host_and_no_browser(api, headers, status):
    for path in ("/v1/read", "/open-webui/load", "/mcp", "/openapi.json"):
        reply = await api.post(path, json={}, headers=headers)
        assert reply.status_code == status and "access-control-allow-origin" not in reply.headers


async def test_a_host_name_can_be_allowed(serve_api):
    api = await serve_api(agents={"host_names": ["Host.Docker.Internal"]})
    assert (await api.get("/openapi.json", headers={"Host": "host.docker.internal:1"})).is_success


async def test_a_body_over_the_limit_is_refused_with_or_without_a_length(serve_api):
    async def pieces():
        yield b" " * 2000

    api = await serve_api(agents={"request_mb": 0.001})
    for content in (b" " * 2000, pieces()):
        assert (await api.post("/v1/read", content=content)).status_code == 413


async def test_a_caller_cannot_name_a_local_file(api, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("The combination is 1234.", encoding="utf-8")
    reply = await api.post("/v1/read", json={"sources": [str(secret), secret.as_uri()]})
    assert reply.json()["documents"] == [] and len(reply.json()["problems"]) == 2
    assert (
        await api.post("/v1/read", json={"sources": [{"path": str(secret)}]})
    ).status_code == 422


async def test_a_caller_cannot_allow_a_private_host(urls, web, serve_api):
    layers.save({"network": {"allowed_hosts": []}})
    api = await serve_api()
    lifting = await api.post("/v1/read", json={"sources": urls, "allow_host": ["127.0.0.1"]})
    plain = await api.post("/v1/read", json={"sources": urls[:1]})
    assert lifting.status_code == 422 and "allow_host" in lifting.json()["message"]
    assert plain.json()["problems"][0]["kind"] == "private_address" and not web.requests


async def test_open_webui_search_gets_a_bare_array(api, urls):
    reply = await api.post("/open-webui/search", json={"query": REQUEST, "count": 1})
    assert reply.json() == [{"link": urls[0], "title": "Tides of Fundy", "snippet": FACT}]


async def test_an_outage_never_hands_the_library_to_a_caller_who_asked_for_the_web(
    api, web, make_services, report
):
    services = make_services()
    await add_sources(
        Collections(services).create("Notes", {}), [Document(text=FACT)], services, report
    )
    web.serve("/search", Reply(status=400))
    assert (await api.post("/open-webui/search", json={"query": REQUEST})).json() == []
    for source_type, count in (("web", 0), ("knowledge", 1)):
        reply = await api.post("/v1/search", json={"query": REQUEST, "types": [source_type]})
        assert len(reply.json()["hits"]) == count


async def test_open_webui_loader_keeps_requested_addresses_and_omits_failures(api, urls, web):
    moved = web.serve("/moved", Reply(status=302, headers={"Location": "/tides"}))
    asked = [moved, web.url + "/gone", urls[0], urls[0] + "#part"]
    pages = (await api.post("/open-webui/load", json={"urls": asked})).json()
    assert [page["metadata"]["source"] for page in pages] == [moved, *asked[2:]]
    assert all(FACT in page["page_content"] for page in pages)
