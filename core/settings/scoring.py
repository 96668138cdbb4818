"""The controls that turn a run's raw signals into the rows shown."""

from pydantic import Field

from core.settings.base import Section


class Weights(Section):
    keyword_score: float = Field(
        0.35, ge=0, le=1, title="Keywords", description="The request's words occur in the passage."
    )
    rag_similarity: float = Field(
        0.25, ge=0, le=1, title="Similarity", description="The passage is close in meaning."
    )
    rerank_score: float = Field(
        0.25, ge=0, le=1, title="Rerank", description="A model that read both finds it relevant."
    )
    answerability: float = Field(
        0.15,
        ge=0,
        le=1,
        title="Answerability",
        description="The passage holds the kind of answer asked for.",
    )


SIGNALS = tuple(Weights.model_fields)


class Thresholds(Section):
    final_score: float = Field(
        0.12, ge=0, le=1, title="Minimum score", description="Hide results that score below this."
    )
    keyword_score: float = Field(
        0, ge=0, le=1, title="Minimum keywords", description="Hide results below this signal."
    )
    rag_similarity: float = Field(
        0, ge=0, le=1, title="Minimum similarity", description="Hide results below this signal."
    )
    rerank_score: float = Field(
        0, ge=0, le=1, title="Minimum rerank", description="Hide results below this signal."
    )
    answerability: float = Field(
        0, ge=0, le=1, title="Minimum answerability", description="Hide results below this signal."
    )


class Controls(Section):
    weights: Weights = Field(default_factory=Weights, title="Weights")
    thresholds: Thresholds = Field(default_factory=Thresholds, title="Thresholds")
    top_n: int = Field(
        20, ge=1, le=5000, title="Results shown", description="Show at most this many results."
    )
    relaxed_domains: list[str] = Field(
        ["wikipedia.org"],
        title="Relaxed sites",
        description="Sites, with their subdomains, whose thresholds are lower.",
    )
    relaxation: float = Field(
        0.2,
        ge=0,
        le=1,
        title="Relaxation",
        description="The share by which thresholds drop on relaxed sites.",
    )
