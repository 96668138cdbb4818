"""With the real local models."""

import asyncio
import json

from mcp import Client, StdioServerParameters

from core import Workbench
from core.interfaces.mcp_server import create_server
from tests.support.interfaces import (
    COMMAND,
    FACT,
    REQUEST,
    child_environment,
    use_local_models,
)


def essence(findings, quote="quote"):
    return [(finding["url"], finding[quote], finding["final_score"]) for finding in findings]


async def test_five_interfaces_give_the_same_findings(urls, siftdesk, serve_api, tool_for):
    use_local_models()
    async with Workbench() as desk:
        summary = await desk.summarize(REQUEST, urls)
    expected, [answer] = essence(summary.model_dump()["findings"]), summary.answers
    assert answer.found and FACT in answer.text
    assert len(expected) > 1 and any(FACT in quote for _, quote, _ in expected)

    printed = await asyncio.to_thread(siftdesk, "summarize", REQUEST, *urls, "--format", "json")
    assert essence(json.loads(printed.out)["findings"]) == expected
    assert json.loads(printed.out)["brief"].startswith(answer.text)

    api = await serve_api()
    reply = await api.post("/v1/summarize", json={"request": REQUEST, "sources": urls})
    assert essence(reply.json()["findings"]) == expected
    assert reply.json()["brief"].startswith(answer.text)

    scraped = json.loads(await tool_for(api).web_scrape(urls, REQUEST))
    assert essence(scraped["summaries"], "content") == expected

    command, *arguments = [*COMMAND, "mcp"]
    server = StdioServerParameters(command=command, args=arguments, env=child_environment())
    async with Client(server) as client:
        result = await client.call_tool("summarize", {"request": REQUEST, "urls": urls})
    assert essence(result.structured_content["findings"]) == expected
    assert result.structured_content["brief"].startswith(answer.text)


async def test_the_command_an_agent_and_a_batch_give_the_same_verdict(
    urls, siftdesk, make_desk, tmp_path
):
    use_local_models()
    claim = "The tide in the Bay of Fundy reaches a height of 61 metres."
    printed = await asyncio.to_thread(siftdesk, "check", claim, "--evidence", urls[0])
    assert printed.code == 0 and "Verdict: refuted" in printed.out

    async with Client(create_server(make_desk())) as client:
        result = await client.call_tool("fact_check", {"claim": claim, "evidence": urls[:1]})
    assert result.structured_content["verdict"] == "refuted"
    assert FACT in result.structured_content["evidence"][0]["quote"]

    (tmp_path / "claims.csv").write_text(f"Claim\n{claim}\n{FACT}\n", encoding="utf-8")
    options = ["--evidence", urls[0], "--format", "json"]
    printed = await asyncio.to_thread(siftdesk, "batch", "claims.csv", *options)
    assert [row["verdict"] for row in json.loads(printed.out)] == ["refuted", "supported"]
