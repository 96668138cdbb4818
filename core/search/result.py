"""A search: its stored hits and answers, and the views that the controls give of them."""

from datetime import date, datetime
from typing import Literal, Self

from pydantic import BaseModel, Field, computed_field, field_validator, model_validator

from core.messages import say
from core.ranking.fusion import Selection, select
from core.settings.scoring import SIGNALS
from core.settings.search import Sites, SourceType
from core.text.tokens import fold
from core.types import Link, Mark, Outcome, Row, Run, Scored, Text

Language = Literal["zh", "en"]

STAGE = "search"
LEFT_OUT = "screen"  # the stage of outcomes for hits that were dropped


class Filters(BaseModel, extra="forbid", frozen=True):
    """A web hit that lacks a date or a metadata field is not dropped for it."""

    since: date | None = Field(None, title="From")
    until: date | None = Field(None, title="To")
    include_sites: Sites = Field([], title="Only these sites")
    exclude_sites: Sites = Field([], title="Never these sites")
    language: Language | None = Field(None, title="Language of hits")
    metadata: dict[str, list[str]] = Field(
        {}, title="Metadata", description="For each name, such as category, the values to accept."
    )

    @field_validator("metadata", mode="before")
    @classmethod
    def _read_pairs(cls, value: object) -> object:
        """Also takes single values, and ["team=grid", "energy"], where energy is a category."""
        if isinstance(value, dict):
            return {name: [one] if isinstance(one, str) else one for name, one in value.items()}
        if not isinstance(value, list):
            return value
        accepted: dict[str, list[str]] = {}
        for pair in value:
            name, _, text = str(pair).replace("＝", "=").rpartition("=")
            accepted.setdefault(fold(name.strip()) or "category", []).append(text.strip())
        return accepted

    @model_validator(mode="after")
    def _check_dates(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError(say("The first date is after the last."))
        return self


class Hit(Scored):
    id: str = ""
    snippet: str = ""
    providers: list[str] = Field([], description="Every provider that found it.")
    source_type: SourceType = "web"
    published: date | None = None
    author: str = ""
    metadata: dict[str, str] = {}
    also_at: list[str] = Field([], description="Other addresses with the same text.")
    line: int | None = Field(None, description="Where a project's passage begins in its file.")
    page: int | None = None
    entry_id: int | None = Field(None, description="Its source in the Library; None on the web.")
    cached_at: datetime | None = Field(
        None, description="Set on an old hit that is shown because every provider is down."
    )

    @property
    def label(self) -> str:
        return (
            f"{self.title}:{self.line}"
            if self.line
            else self.title or self.url or self.snippet[:80]
        )


class ProviderAnswer(BaseModel):
    """A model's prose. It is never evidence."""

    provider: Text
    text: str
    links: list[Link] = Field([], description="Empty when the model answered from memory.")


class Choice(BaseModel):
    provider: str
    reason: Text


class Route(BaseModel):
    kinds: list[str] = Field([], description="chinese or english, then recent, science, medicine.")
    chosen: list[Choice] = []
    backups: list[str] = Field([], description="They take over in turn when the engines fail.")
    unserved: list[str] = Field([], description="Source types asked for that have no provider.")
    left_out: list[str] = Field([], description="Named providers of a type that was not asked for.")


class Found(Run):
    kind: str = "search"
    route: Route = Field(default_factory=Route)
    sent: dict[str, str] = Field({}, description="The query as each provider received it.")
    candidates: list[Hit] = []
    answers: list[ProviderAnswer] = []
    follow_ups: list[str] = []
    is_down: bool = Field(False, description="No remote provider answered.")

    def asked(self) -> list[Outcome]:
        """How each provider fared."""
        return [outcome for outcome in self.outcomes if outcome.stage == STAGE]

    def selection(self) -> Selection[Hit]:
        return select(self.candidates, self.controls, self.marks)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def hits(self) -> list[Hit]:
        return self.selection().kept

    def shown(self) -> list[Hit]:
        return self.hits

    def ticked(self) -> list[Hit]:
        """The hits that the analyst chose, unless they have since been excluded."""
        marks = [self.marks.get(hit.id, Mark()) for hit in self.candidates]
        pairs = zip(self.candidates, marks, strict=True)
        return [hit for hit, mark in pairs if mark.ticked and not mark.excluded]

    def prose(self) -> list[str]:
        return [
            say("Answer of {provider}, a model; not evidence: {text}", **dict(answer))
            if answer.links
            else say("Answer of {provider}, a model, with no sources: {text}", **dict(answer))
            for answer in self.answers
        ]

    def rows(self) -> list[Row]:
        return [self.row(hit, number) for number, hit in enumerate(self.hits, 1)]

    def row(self, hit: Hit, number: int | None = None) -> Row:
        mark = self.marks.get(hit.id)
        return {
            "number": number,
            "title": hit.title,
            "snippet": hit.snippet,
            "url": hit.url,
            "published": hit.published,
            **{name: getattr(hit, name) for name in ("final_score", *SIGNALS)},
            "providers": "; ".join(hit.providers),
            "source_type": hit.source_type,
            "line": hit.line,
            "page": hit.page,
            "also_at": " ".join(hit.also_at),
            "cached_at": hit.cached_at and hit.cached_at.isoformat(timespec="minutes"),
            "pinned": bool(mark and mark.pinned),
            "note": mark.note if mark else "",
        }
