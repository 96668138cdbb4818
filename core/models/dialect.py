"""What each chat endpoint accepts: a first guess by its address, corrected by its refusals."""

import re
from dataclasses import dataclass, replace
from typing import Any

from core.settings.models import Chat

_FORMAT_REJECTED = re.compile(
    r"response.format|json.schema|json.object|structured"
    r"|grammar|initialize samplers",  # llama.cpp, when it cannot hold a model to the schema
    re.IGNORECASE,
)
# Sent until an endpoint refuses one by name.
_OPTIONS: dict[str, Any] = {
    "thinking": {"type": "disabled"},
    "reasoning_effort": "none",
    "return_progress": True,  # llama.cpp then reports while it reads a long prompt
    "stream_options": {"include_usage": True},
    "stream": True,
}
_STREAMING = frozenset({"stream", "stream_options"})


@dataclass(frozen=True)
class Dialect:
    """The optional parts of a request that an endpoint accepts. No temperature is ever sent."""

    formats: tuple[str, ...] = ("json_schema", "json_object")
    cap_field: str = "max_tokens"
    options: frozenset[str] = _STREAMING
    extra_tokens: int = 0  # room for a model that thinks regardless

    @property
    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in _OPTIONS.items() if name in self.options}

    def after_rejection(self, body: str) -> "Dialect":
        """This dialect less what the error names; itself if the error is about something else."""
        for name in _OPTIONS:
            if name in self.options and re.search(rf"\b{name}(?:ing)?\b", body):
                return replace(self, options=self.options - _needing(name))
        if self.cap_field == "max_tokens" and "max_completion_tokens" in body:
            return replace(self, cap_field="max_completion_tokens")
        if _FORMAT_REJECTED.search(body):
            return replace(self, formats=self.formats[1:])
        return self


def _needing(option: str) -> frozenset[str]:
    return _STREAMING | {"return_progress"} if option == "stream" else frozenset({option})


def first_dialect(config: Chat) -> Dialect:
    if config.host == "api.openai.com":
        return Dialect(cap_field="max_completion_tokens", options=_STREAMING | {"reasoning_effort"})
    if config.host == "api.deepseek.com":
        return Dialect(formats=("json_object",), options=_STREAMING | {"thinking"})
    if config.host.endswith(("moonshot.cn", "moonshot.ai", "volces.com")):
        return Dialect(options=_STREAMING | {"thinking"})
    if ":11434" in config.base_url:
        return Dialect(options=_STREAMING | {"reasoning_effort"})
    is_self_hosted = config.base_url.startswith("http://")
    return Dialect(options=_STREAMING | {"return_progress"}) if is_self_hosted else Dialect()
