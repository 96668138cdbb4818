"""Puts a streamed chat reply together into the reply that would have come in one piece."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import httpx

_TEXT_FIELDS = ("content", "refusal", "reasoning_content", "reasoning")


def unstreamed(response: httpx.Response) -> httpx.Response:
    """The reply with a JSON body. Its `finish_reason` is "interrupted" if the stream broke off."""
    if "text/event-stream" not in response.headers.get("content-type", ""):
        return response
    body = json.dumps(_completion(response.content))
    return httpx.Response(response.status_code, content=body, request=response.request)


def _completion(stream: bytes) -> dict[str, Any]:
    texts: dict[str, list[str]] = defaultdict(list)
    ending, usage, fingerprint = "interrupted", None, None
    for chunk in _chunks(stream):
        if chunk.get("error"):
            return chunk
        choice = (chunk.get("choices") or [{}])[0]  # Azure's first chunk has none, as has the last
        for field in _TEXT_FIELDS:
            texts[field].append((choice.get("delta") or {}).get(field) or "")
        ending = choice.get("finish_reason") or ending
        usage = chunk.get("usage") or choice.get("usage") or usage  # Kimi puts it in the choice
        fingerprint = chunk.get("system_fingerprint") or fingerprint
    message = {field: "".join(parts) for field, parts in texts.items()}
    return {
        "choices": [{"message": message, "finish_reason": ending}],
        "usage": usage,
        "system_fingerprint": fingerprint,
    }


def _chunks(stream: bytes) -> Iterator[dict[str, Any]]:
    for line in stream.splitlines():  # as bytes, since a reply's text may hold U+2028
        field, _, value = line.partition(b":")
        if field == b"data" and value.strip() not in (b"", b"[DONE]"):
            yield json.loads(value)
