import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from core import SiftdeskError
from core.interfaces.mcp_server import create_server
from tests.support.interfaces import FACT, REQUEST
from tests.support.web import article

FILLERS = ("Boats wait on the mud. ", "Gulls follow each ferry. ", "Cliffs glow red at dusk. ")


@pytest.fixture
def connect(urls, make_desk):
    return lambda **agents: Client(create_server(make_desk(agents=agents)))


async def test_summarize_reports_progress_and_links_its_sources(connect, urls):
    steps = []

    async def note(progress, total, message):
        steps.append(progress)

    async with connect() as client:
        arguments = {"request": REQUEST, "urls": urls[:1]}
        result = await client.call_tool("summarize", arguments, progress_callback=note)
    assert FACT in result.structured_content["findings"][0]["quote"]
    assert [(link.uri, link.name) for link in result.content[1:]] == [(urls[0], "Tides of Fundy")]
    assert len(steps) > 2 and steps == sorted(set(steps))


async def test_search_looks_only_in_the_source_types_asked_for(connect, urls, web):
    async with connect() as client:
        await client.call_tool("search", {"query": REQUEST, "types": ["knowledge"]})
        assert not web.requests
        result = await client.call_tool("search", {"query": REQUEST, "types": ["web"]})
    assert result.structured_content["hits"][0]["url"] == urls[0]


async def test_a_long_page_comes_in_parts_that_lose_nothing(connect, make_desk, web):
    url = web.serve("/long", article("Long", *(f"Line {n} is short." * 9 for n in range(70))))
    async with connect() as client:
        first = (await client.call_tool("web_fetch", {"url": url})).structured_content
        arguments = {"url": url, "offset": first["next_offset"]}
        second = (await client.call_tool("web_fetch", arguments)).structured_content
    assert len(first["text"]) == 8000 and second["next_offset"] is None
    assert first["text"] + second["text"] == (await make_desk().read([url])).documents[0].text


async def test_results_keep_to_the_caps_and_say_what_was_left_out(connect, web):
    parts = (f"</p><h2>Port {n}</h2><p>{FACT} {words * 9}" for n, words in enumerate(FILLERS))
    url = web.serve("/ports", article("Ports", *parts))
    async with connect(sources=2, source_characters=100) as client:
        found = await client.call_tool("search", {"query": REQUEST, "top_k": 50})
        summary = await client.call_tool("summarize", {"request": REQUEST, "urls": [url]})
    assert len(found.structured_content["hits"]) == 2
    assert 0 < sum(len(f["quote"]) for f in summary.structured_content["findings"]) <= 100
    assert summary.structured_content["left_out"] > 0


async def test_input_over_a_cap_is_refused_with_the_limit(connect, urls, web):
    async with connect() as client:
        long = await client.call_tool("search", {"query": "x" * 1201})
        many = await client.call_tool("summarize", {"request": REQUEST, "urls": urls * 7})
    assert long.is_error and "1200 characters" in long.content[0].text
    assert many.is_error and "limit of 20" in many.content[0].text and not web.requests


async def test_an_agent_cannot_read_a_local_file(connect, tmp_path):
    (tmp_path / "secret.txt").write_text("The combination is 1234.", encoding="utf-8")
    async with connect() as client:
        result = await client.call_tool("web_fetch", {"url": str(tmp_path / "secret.txt")})
    assert result.is_error and result.structured_content["problems"][0]["kind"] == "bad_input"


async def test_tools_can_be_renamed_described_and_switched_off(connect):
    tools = {"search": {"name": "find", "description": "查找资料"}, "web_fetch": {"enabled": False}}
    async with connect(tools=tools) as client:
        offered = {tool.name: tool.description for tool in (await client.list_tools()).tools}
        assert not (await client.call_tool("find", {"query": REQUEST})).is_error
    assert set(offered) == {"fact_check", "summarize", "compare", "find"}
    assert offered["find"] == "查找资料"


async def test_two_tools_cannot_share_a_name(connect):
    with pytest.raises(SiftdeskError, match="same name"):
        connect(tools={"search": {"name": "summarize"}})


async def test_the_http_server_also_speaks_mcp(api, urls):
    async with (
        httpx2.AsyncClient(headers={"Authorization": api.headers["Authorization"]}) as http,
        Client(streamable_http_client(str(api.base_url.join("/mcp")), http_client=http)) as client,
    ):
        result = await client.call_tool("web_fetch", {"url": urls[0]})
    assert FACT in result.structured_content["text"]
