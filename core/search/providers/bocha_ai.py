"""Bocha AI search: web hits with a written answer and follow-up questions."""

import json
import re

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.replies import error_detail
from core.search.parsing import plain
from core.search.provider import Page
from core.search.providers.bocha import Bocha, common_fields, web_pages
from core.search.query import Query
from core.types import Link


class BochaAi(Bocha):
    yields_to = "bocha"

    def request(self, query: Query) -> httpx.Request:
        freshness = f"one{query.period.title()}" if query.period else "noLimit"  # no ranges here
        body = common_fields(query) | {"freshness": freshness, "answer": True, "stream": False}
        url = self.url("/v1/ai-search")
        return httpx.Request("POST", url, headers=self.config.bearer, json=body)

    def check(self, response: httpx.Response) -> None:
        if response.status_code == 401 and "无接口调用权限" in error_detail(response):
            message = say("This key may not use Bocha AI search. Ask Bocha to enable it.")
            raise SiftdeskError(Cause.BAD_KEY, message)
        super().check(response)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        page = Page()
        for message in response.json()["messages"] or []:
            kind, content = message.get("type"), plain(message.get("content"))
            if kind == "source" and message.get("content_type") == "webpage":
                page.hits += web_pages(json.loads(content or "{}"))
            elif kind == "answer":
                page.answer += content
            elif kind == "follow_up":
                questions = json.loads(content) if re.match(r'\s*\[\s*"', content) else [content]
                page.follow_ups += [plain(text) for text in questions if text.strip("[]{} ")]
        page.links = [Link(url=found.url, label=found.title) for found in page.hits]
        return page


PROVIDER = BochaAi
