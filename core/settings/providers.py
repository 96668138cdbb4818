"""Settings of the search providers. A line in `Providers` names a file in core/search/providers."""

from typing import Any, Literal, Self

from pydantic import Field, SecretStr, model_validator

from core.messages import say
from core.settings.base import Endpoint, Key, Section
from core.settings.search import SourceType

LIBRARY_TYPES: tuple[SourceType, ...] = ("knowledge", "project", "experience")


class Access(Endpoint):
    enabled: bool = Field(
        True,
        title="Use this provider",
        description="It is asked once it has the address and the key that it needs.",
    )
    timeout: float = Field(10, gt=0, title="Timeout", description="Seconds to wait for one reply.")
    per_second: float = Field(
        1, gt=0, title="Requests a second", description="The rate that your plan allows."
    )
    per_day: int = Field(
        0,
        ge=0,
        title="Requests a day",
        description="No more are sent until midnight UTC; 0 sets no limit.",
    )


class SearchModel(Access):
    model: str = Field("", title="Model", description="The model's name at the service.")
    style: Literal["responses", "grok", "perplexity", "chat", "openrouter"] = Field(
        "responses",
        title="Protocol",
        description="responses (OpenAI), grok and perplexity call /responses; "
        "chat and openrouter call /chat/completions.",
    )
    timeout: float = Field(120, gt=0, title="Timeout", description="Seconds to wait for one reply.")


def _parameter(default: str, title: str) -> Any:
    return Field(default, title=title, description="The parameter's name; empty leaves it out.")


def _path(default: str, title: str) -> Any:
    return Field(
        default, title=title, description="A dotted path in the reply, such as data.items."
    )


class CustomApi(Access):
    method: Literal["GET", "POST"] = Field(
        "GET", title="Method", description="GET sends parameters in the address; POST, as JSON."
    )
    secret: Key = Field(
        SecretStr(""),
        title="Signing secret",
        description="With one, requests are signed with HMAC-SHA256 in place of a bearer key.",
    )
    query_parameter: str = _parameter("q", "Query parameter")
    count_parameter: str = _parameter("size", "Count parameter")
    cursor_parameter: str = _parameter("after", "Cursor parameter")
    items_path: str = _path("items", "List of results")
    cursor_path: str = _path("", "Next cursor")
    url_path: str = _path("url", "A result's address")
    title_path: str = _path("title", "A result's title")
    snippet_path: str = _path("snippet", "A result's text")
    date_path: str = _path("date", "A result's date")
    metadata_paths: list[str] = Field(
        [],
        title="A result's other fields",
        description="Paths to keep as metadata, such as category, which filters can then use.",
    )


def _built_in(title: str, base_url: str, kind: type[Access] = Access, **defaults: Any) -> Any:
    return Field(default_factory=lambda: kind(base_url=base_url, **defaults), title=title)


class Providers(Section):
    searxng: Access = _built_in("SearXNG", "", per_second=20)
    bocha: Access = _built_in("Bocha", "https://api.bocha.cn")
    bocha_ai: Access = _built_in("Bocha AI", "https://api.bocha.cn", timeout=20)
    langsearch: Access = _built_in("LangSearch", "https://api.langsearch.com")
    kimi: Access = _built_in("Kimi", "https://api.moonshot.cn/v1", timeout=20)
    tavily: Access = _built_in("Tavily", "https://api.tavily.com", per_second=1.5)
    serper: Access = _built_in("Serper", "https://google.serper.dev", per_second=5)
    brave: Access = _built_in("Brave", "https://api.search.brave.com")
    ddgs: Access = _built_in("ddgs", "", timeout=8)
    wikipedia: Access = _built_in(
        "Wikipedia", "https://{language}.wikipedia.org", timeout=6, per_second=3
    )
    arxiv: Access = _built_in("arXiv", "https://export.arxiv.org", timeout=6, per_second=0.33)
    openalex: Access = _built_in("OpenAlex", "https://api.openalex.org", per_second=10)
    europepmc: Access = _built_in("Europe PMC", "https://www.ebi.ac.uk/europepmc/webservices/rest")
    models: dict[str, SearchModel] = Field(
        {}, title="Search models", description="Models that search the web and cite it, by name."
    )
    custom: dict[str, CustomApi] = Field(
        {}, title="Custom APIs", description="Search services that answer in JSON, by name."
    )
    plugins: dict[str, Access] = Field(
        {},
        title="Plugins",
        description="The address, key and limits of installed plugins, by name.",
    )

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        taken = {*type(self).model_fields, *LIBRARY_TYPES}
        for name in (*self.models, *self.custom, *self.plugins):
            if name.casefold() in taken:
                raise ValueError(say("The name {name} is taken. Choose another.", name=name))
            taken.add(name.casefold())
        return self
