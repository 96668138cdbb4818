import asyncio
import inspect
import json
import re

import pytest

from core.interfaces.open_webui_tool import Tools
from tests.support.interfaces import CHINESE_FACT, FACT, REQUEST
from tests.support.isolation import CLOSED_PORT


class Chat(list):
    """One conversation's events."""

    async def __call__(self, event):
        self.append(event)

    def data(self, kind):
        return [event["data"] for event in self if event["type"] == kind]

    @property
    def cited(self):
        return [citation["source"]["url"] for citation in self.data("citation")]


@pytest.fixture
def tool(api, tool_for):
    return tool_for(api)


def test_the_file_keeps_to_the_loaders_rules(siftdesk):
    text = siftdesk("open-webui-tool").out
    assert text.startswith('"""\ntitle: ')
    assert not re.search("from (utils|apps|main|config|core)", text)
    offered = inspect.getmembers(Tools(), inspect.iscoroutinefunction)
    assert [name for name, _ in offered if not name.startswith("_")] == [
        "kimi_ai_search",
        "search_ai_intelligent",
        "search_chinese_web",
        "search_english_web",
        "web_scrape",
        "web_scrape_raw",
    ]


async def test_web_scrape_returns_scored_summaries_and_errors(tool, urls, web):
    chat = Chat()
    result = json.loads(await tool.web_scrape([urls[0], web.url + "/gone"], REQUEST, chat))
    best = result["summaries"][0]
    assert (result["request"], result["stats"]["pages_read"]) == (REQUEST, 1)
    assert FACT in best["content"] and best["url"] == urls[0] and best["final_score"] > 0
    assert [error["source"] for error in result["errors"]] == [web.url + "/gone"]
    assert chat.cited == urls[:1]
    *earlier, last = [status["done"] for status in chat.data("status")]
    assert earlier and last and not any(earlier)


async def test_web_searches_keep_to_their_language(tool, urls, web):
    chinese = json.loads(await tool.search_chinese_web("钱塘江大潮"))
    english = json.loads(await tool.search_english_web(REQUEST))
    assert [request.query["language"] for request in web.received("/search")] == ["zh-CN", "en"]
    assert chinese["results"][0]["snippet"] == CHINESE_FACT
    assert english["results"][0]["url"] == urls[0]
    assert english["summary"]["total_results"] == len(english["results"])


async def test_kimi_receives_the_context(urls, web, serve_api, tool_for):
    hit = {"url": urls[2], "title": "钱塘江大潮", "snippet": CHINESE_FACT}
    web.serve("/tools/search", {"search_results": [hit]})
    api = await serve_api(providers={"kimi": {"base_url": web.url, "api_key": "test-key"}})
    result = json.loads(await tool_for(api).kimi_ai_search("潮差", "钱塘江"))
    assert web.received("/tools/search")[0].json["text_query"] == "潮差 钱塘江"
    assert result["results"][0]["url"] == urls[2]


async def test_ai_search_returns_answers_and_follow_ups(urls, web, serve_api, tool_for):
    pages = {"value": [{"url": urls[2], "name": "钱塘江大潮", "snippet": CHINESE_FACT}]}
    messages = [
        {"type": "source", "content_type": "webpage", "content": json.dumps(pages)},
        {"type": "answer", "content_type": "text", "content": "约九米。"},
        {"type": "follow_up", "content_type": "text", "content": "何时观潮？"},
    ]
    web.serve("/v1/ai-search", {"code": 200, "messages": messages})
    api = await serve_api(providers={"bocha_ai": {"base_url": web.url, "api_key": "test-key"}})
    result = json.loads(await tool_for(api).search_ai_intelligent("钱塘江潮差"))
    assert (result["ai_answers"], result["follow_up_questions"]) == (["约九米。"], ["何时观潮？"])
    assert result["search_results"][0]["url"] == urls[2]


async def test_citations_never_cross_conversations(tool, urls):
    chats = [Chat() for _ in urls]
    await asyncio.gather(*map(tool.web_scrape_raw, ([url] for url in urls), chats))
    assert [chat.cited for chat in chats] == [[url] for url in urls]


async def test_raw_pages_are_capped_and_one_string_of_addresses_will_do(api, tool_for, urls):
    tool = tool_for(api, page_characters=100)
    pages = json.loads(await tool.web_scrape_raw(f"{urls[0]}, {urls[1]}"))["results"]
    assert [(len(page["content"]), page["truncated"]) for page in pages] == [(100, True)] * 2


@pytest.mark.parametrize(
    ("valves", "reason"),
    [({"api_key": ""}, "siftdesk token"), ({"base_url": CLOSED_PORT}, "No answer"), ({}, "key")],
)
async def test_a_failure_is_explained_and_ends_the_status(api, tool_for, valves, reason):
    chat = Chat()
    result = json.loads(await tool_for(api, **valves).kimi_ai_search("潮差", "", chat))
    assert reason in result["error"]
    assert chat.data("status")[-1] == {"description": result["error"], "done": True}
