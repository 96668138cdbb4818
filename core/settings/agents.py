"""Settings of the MCP tools and the HTTP API."""

from typing import Any, Self

from pydantic import Field, SecretStr, model_validator

from core.messages import say
from core.settings.base import Key, Section

SHORTEST_TOKEN = 16


class Tool(Section):
    enabled: bool = Field(True, title="Offer this tool", description="Agents can see and call it.")
    name: str = Field(
        pattern=r"^[A-Za-z0-9_-]{1,64}$",
        title="Tool name",
        description="What agents call it: letters, digits, hyphens and underscores.",
    )
    description: str = Field(
        "",
        title="Tool description",
        description="Tells an agent when to use it; empty keeps the built-in text.",
    )


def _tool(name: str, title: str) -> Any:
    return Field(default_factory=lambda: Tool(name=name), title=title)


class Tools(Section):
    fact_check: Tool = _tool("fact_check", "Fact-check tool")
    web_fetch: Tool = _tool("web_fetch", "Fetch tool")
    summarize: Tool = _tool("summarize", "Summary tool")
    compare: Tool = _tool("compare", "Comparison tool")
    search: Tool = _tool("search", "Search tool")

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if len({tool.name for _, tool in self}) < len(type(self).model_fields):
            raise ValueError(say("Two tools have the same name."))
        return self


class Agents(Section):
    tools: Tools = Field(default_factory=Tools, title="MCP tools")
    input_characters: int = Field(
        1200,
        ge=1,
        title="Longest tool input",
        description="Characters in a claim, request or query from an agent.",
    )
    sources: int = Field(
        20, ge=1, title="Most sources for a tool", description="Sources in one call or its result."
    )
    source_characters: int = Field(
        3000,
        ge=100,
        title="Text from each source",
        description="Characters quoted from one source in a tool's result.",
    )
    page_characters: int = Field(
        8000,
        ge=100,
        title="Text from a fetched page",
        description="Characters that one fetch returns. The agent can ask for the next part.",
    )
    api_key: Key = Field(
        SecretStr(""),
        title="HTTP API token",
        description="The bearer token of siftdesk serve. One is made when this is empty.",
    )
    host_names: list[str] = Field(
        [],
        title="HTTP API host names",
        description="Names by which callers reach the API, besides localhost and IP addresses.",
    )
    request_mb: float = Field(
        20, gt=0, title="Largest API request", description="Megabytes in one request's body."
    )

    @model_validator(mode="after")
    def _check_token(self) -> Self:
        if 0 < len(self.api_key) < SHORTEST_TOKEN:
            raise ValueError(say("A token has at least {count} characters.", count=SHORTEST_TOKEN))
        return self
