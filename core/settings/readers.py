"""Settings of the ways to read a page."""

from typing import Literal

from pydantic import Field

from core.settings.base import Address, Endpoint, Section

ReaderName = Literal["direct", "jina", "kimi", "grok"]


class Jina(Endpoint):
    base_url: Address = "https://r.jina.ai"


class Kimi(Endpoint):
    base_url: Address = "https://api.moonshot.cn/v1"


class Grok(Endpoint):
    base_url: Address = "https://api.x.ai/v1"
    model: str = Field("grok-4.6", title="Model", description="The model's name at the service.")


class Readers(Section):
    order: list[ReaderName] = Field(
        ["direct"],
        min_length=1,
        title="Readers, in order",
        description="Any of direct, jina, kimi and grok. Each is tried when the one before fails. "
        "A service sees addresses only when it is listed here, and never a private one.",
    )
    run_scripts: bool = Field(
        True,
        title="Run a page's scripts",
        description="Where the direct reader finds no text, load the page in the Chrome, Edge or "
        "Chromium that is installed.",
    )
    script_seconds: float = Field(
        20,
        ge=1,
        le=300,
        title="Time for a page's scripts",
        description="Seconds that such a page has to show its text.",
    )
    max_characters: int = Field(
        200_000,
        ge=100,
        title="Cap on a reader's text",
        description="Characters kept of a page that a service has read.",
    )
    jina: Jina = Field(default_factory=Jina, title="Jina Reader", description="Needs no key.")
    kimi: Kimi = Field(default_factory=Kimi, title="Kimi fetch", description="Needs a key.")
    grok: Grok = Field(
        default_factory=Grok,
        title="Grok",
        description="Needs a key. It retells a page, so its text is never quoted as the page.",
    )
