"""Settings of fact-checking."""

from typing import Literal

from pydantic import Field

from core.settings.base import Section

Mode = Literal["thorough", "fast"]


class Rules(Section):
    """What turns stored evidence into a verdict. Each run keeps its own copy."""

    support: float = Field(
        0.5,
        ge=0.05,
        le=1,
        title="Support threshold",
        description="How sure the judge must be before a quote counts for the claim.",
    )
    refute: float = Field(
        0.4,
        ge=0.05,
        le=1,
        title="Refutation threshold",
        description="How sure the judge must be before a quote counts against the claim.",
    )
    origins: int = Field(
        3,
        ge=1,
        le=10,
        title="Origins needed",
        description="Independent origins that must agree before a verdict counts as verified.",
    )


class FactCheck(Section):
    mode: Mode = Field(
        "thorough",
        title="Mode",
        description="Thorough waits for every provider; Fast goes on from the first that succeeds.",
    )
    sources: int = Field(
        10,
        ge=1,
        le=100,
        title="Sources per claim",
        description="The most pages read for one claim.",
    )
    source_seconds: float = Field(
        20,
        gt=0,
        title="Deadline per source",
        description="Seconds allowed for one provider or one page.",
    )
    total_seconds: float = Field(
        45,
        gt=0,
        title="Overall deadline",
        description="Seconds allowed for gathering one claim's evidence.",
    )
    rules: Rules = Field(default_factory=Rules, title="Verdict rules")
