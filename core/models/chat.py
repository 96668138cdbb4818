"""Any OpenAI-compatible chat endpoint, asked for JSON of a given shape."""

import re
from dataclasses import replace
from typing import Any

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.models.dialect import Dialect, first_dialect
from core.models.replies import Shape, parse_reply, strict_schema
from core.models.stream import unstreamed
from core.net.http import Http, Service
from core.net.replies import failure
from core.settings.models import Chat as ChatSettings
from core.store.cache import Cache
from core.store.calls import Call, CallLog
from core.text.tokens import count_tokens
from core.types import Usage, digest

_TOO_LONG = re.compile(
    r"context.length|exceed_context_size|available context size|maximum prompt length"
    r"|model token limit",
    re.IGNORECASE,
)
_REFUSED = re.compile(
    r"content.exists.risk|content_filter|content_policy|high risk|SensitiveContent"
    r"|data_inspection_failed",
    re.IGNORECASE,
)
_BUSY = re.compile(r"busy|no slot|slots? (?:un)?available|overloaded|queue", re.IGNORECASE)
_THINKING_ALLOWANCE = 6000
_TOKEN_SLACK = 50  # our count of a short text's tokens may be off by this many


class Chat:
    def __init__(self, config: ChatSettings, http: Http, cache: Cache, calls: CallLog) -> None:
        self._config, self._http, self._cache, self._calls = config, http, cache, calls
        self._dialect = first_dialect(config)
        self.context_tokens = config.context_tokens
        # No breaker: one chunk's failure says little about the next.
        self._service = Service(
            config.host,
            "chat",
            config.timeout,
            concurrency=config.concurrency,
            trips_after=0,
            extra_retries=5,
            retry_timeouts=False,  # the service may have done the work, and would charge again
            streams=True,
        )

    async def ask(
        self,
        instructions: str,
        material: str,
        shape: type[Shape],
        usage: Usage,
        reply_tokens: int = 1000,
        fresh: bool = False,
    ) -> Shape:
        """One validated answer, or a SiftdeskError that names the cause.

        `instructions` are ours, describe the shape and contain the word "json". `material` is
        untrusted and has been through `masking.outgoing`. Answers are cached unless `fresh`.
        """
        key = digest("chat", self._config.base_url, self._config.model, instructions, material)
        if not fresh and (entry := await self._cache.get(key)):
            self._calls.record(Call(self._service.name, "chat", cache_hits=1))
            return shape.model_validate_json(entry.value)
        try:
            answer = await self._ask_once(instructions, material, shape, usage, reply_tokens)
        except SiftdeskError as error:
            if error.kind is not Cause.BAD_REPLY:
                raise
            instructions += "\nAnswer with the json object alone."
            answer = await self._ask_once(instructions, material, shape, usage, reply_tokens)
        await self._cache.put(key, answer.model_dump_json().encode())
        return answer

    async def _ask_once(
        self, instructions: str, material: str, shape: type[Shape], usage: Usage, reply_tokens: int
    ) -> Shape:
        prompt_tokens = count_tokens(instructions + material)

        def parse(response: httpx.Response) -> Shape | Dialect:
            """The answer, or the dialect to try in place of one that did not work."""
            response = unstreamed(response)
            if response.is_success and not (body := response.json()).get("error"):
                self._count(body, usage)
                self._check_read_whole(body, prompt_tokens)
                choice = body["choices"][0]
                if _thought_too_long(body) and not dialect.extra_tokens:
                    return replace(dialect, extra_tokens=_THINKING_ALLOWANCE)
                return parse_reply(self._content(choice), shape)
            simpler = dialect.after_rejection(response.text)
            if response.status_code in (400, 422, 500) and simpler != dialect:
                return simpler
            raise self._refusal(response)

        dialect = self._dialect
        while True:
            room = max(reply_tokens, self.context_tokens - prompt_tokens)
            cap = min(reply_tokens + dialect.extra_tokens, room)
            request = self._request(dialect, instructions, material, shape, cap)
            result = await self._http.call(self._service, request, parse, check=lambda *_: None)
            if not isinstance(result, Dialect):
                return result
            self._dialect = dialect = result

    def _request(
        self, dialect: Dialect, instructions: str, material: str, shape: type[Shape], cap: int
    ) -> httpx.Request:
        body: dict[str, Any] = {
            "model": self._config.model,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": material},
            ],
            dialect.cap_field: cap,
            **dialect.fields,
        }
        if dialect.formats:
            body["response_format"] = {"type": dialect.formats[0]}
            if dialect.formats[0] == "json_schema":
                schema = {"name": shape.__name__, "strict": True, "schema": strict_schema(shape)}
                body["response_format"]["json_schema"] = schema
        url = self._config.url("/chat/completions")
        return httpx.Request("POST", url, headers=self._config.bearer, json=body)

    def _count(self, body: dict[str, Any], usage: Usage) -> None:
        read, written = _tokens(body)
        usage.chat_calls += 1
        usage.prompt_tokens += read
        usage.completion_tokens += written
        self._calls.record(Call(self._service.name, "chat", tokens=read + written))

    def _check_read_whole(self, body: dict[str, Any], sent: int) -> None:
        """Ollama cuts a long prompt without a word; only its token count gives that away."""
        read = (body.get("usage") or {}).get("prompt_tokens") or sent
        if body.get("system_fingerprint") == "fp_ollama" and read < 0.7 * sent:
            raise self._too_long()

    def _content(self, choice: dict[str, Any]) -> str:
        message, ending = choice["message"], choice.get("finish_reason") or "stop"
        if message.get("refusal") or ending == "content_filter":
            raise self._refused()
        if ending == "interrupted":
            # llama-cpp-python drops a call when another arrives, so fewer are sent at once.
            text = say("The reply of {service} broke off.", service=self._service.name)
            raise SiftdeskError(Cause.RATE_LIMITED, text, retryable=True)
        if ending not in ("stop", "tool_calls"):
            text = say("The reply of {service} was cut off.", service=self._service.name)
            raise SiftdeskError(Cause.CUT_OFF, text)
        return str(message.get("content") or "")

    def _refusal(self, response: httpx.Response) -> SiftdeskError:
        if _TOO_LONG.search(response.text):
            return self._too_long()
        if _REFUSED.search(response.text):
            return self._refused()
        if response.status_code == 503 and _BUSY.search(response.text):
            return failure(self._service.name, response, 429)
        # A gateway reports a failure under HTTP 200 once generation has begun.
        inner = re.search(r'"code":\s*"?([45]\d\d)\b', response.text)
        status = (int(inner[1]) if inner else 502) if response.is_success else None
        return failure(self._service.name, response, status)

    def _too_long(self) -> SiftdeskError:
        message = say(
            "The text is too long for {model}. Lower the context window in Settings.",
            model=self._config.model,
        )
        return SiftdeskError(Cause.PROMPT_TOO_LONG, message)

    def _refused(self) -> SiftdeskError:
        message = say("{service} declined to handle this content.", service=self._service.name)
        return SiftdeskError(Cause.CONTENT_REFUSED, message)


def _tokens(body: dict[str, Any]) -> tuple[int, int]:
    """The tokens read and written. Gemini counts its thinking in the total alone."""
    usage = body.get("usage") or {}
    read, written, total = (
        int(usage.get(f"{part}_tokens") or 0) for part in ("prompt", "completion", "total")
    )
    return read, max(written, total - read)


def _thought_too_long(body: dict[str, Any]) -> bool:
    """Whether thinking used up the cap. OpenAI and Gemini hide it, and only count its tokens."""
    choice = body["choices"][0]
    message, usage = choice["message"], body.get("usage") or {}
    content = message.get("content") or ""
    shown = message.get("reasoning_content") or message.get("reasoning") or "<think" in content
    counted = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    unexplained = _tokens(body)[1] > 2 * count_tokens(content) + _TOKEN_SLACK
    thought = shown or counted or unexplained or not content
    return choice.get("finish_reason") == "length" and bool(thought)
