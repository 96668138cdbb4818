"""Reads a reply of the Responses API, as xAI, OpenAI and Perplexity send it."""

from dataclasses import dataclass, field
from typing import Any

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.replies import error_detail


@dataclass
class ResponsesReply:
    text: str = ""
    # Each source has a "url", and may have a "title", a "snippet" and a "date".
    cited: list[dict[str, Any]] = field(default_factory=list)
    consulted: list[dict[str, Any]] = field(default_factory=list)  # found or opened, not cited
    complete: bool = True


def parse_responses(service: str, response: httpx.Response) -> ResponsesReply:
    """Raises for a failure reported under HTTP 200. Sources may repeat."""
    body = response.json()
    if body.get("status") == "failed" or body.get("error"):
        detail = error_detail(response)
        message = say("{service} could not answer: {detail}", service=service, detail=detail)
        raise SiftdeskError(Cause.HTTP_ERROR, message)
    reply = ResponsesReply(complete=body.get("status") != "incomplete")
    for item in body["output"]:
        if item.get("type") == "message":
            for part in item.get("content") or ():
                if part.get("type") == "output_text":
                    reply.text += part.get("text") or ""
                    reply.cited += _with_url(part.get("annotations"))
        elif item.get("type") == "search_results":
            reply.cited += _with_url(item.get("results"))
        elif action := item.get("action"):
            reply.consulted += _with_url([action, *(action.get("sources") or ())])
    reply.cited += [{"url": url} for url in body.get("citations") or ()]
    if not (reply.complete or reply.text):
        message = say("{service} stopped before it wrote an answer.", service=service)
        raise SiftdeskError(Cause.CUT_OFF, message)
    return reply


def _with_url(items: list[dict[str, Any]] | None) -> list[dict[str, Any]]:
    return [item for item in items or () if item.get("url")]
