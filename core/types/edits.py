"""What analysts change on a run."""

from datetime import date
from typing import Literal

from pydantic import (
    BaseModel,
    Field,
)

from core.types.fields import Text
from core.types.sources import Document


class Mark(BaseModel, extra="forbid"):
    """What the analyst decided about one finding, hit or source."""

    pinned: bool = False
    excluded: bool = False
    note: Text = ""
    ticked: bool = Field(False, description="A hit that was chosen for summarizing.")


class Details(BaseModel, extra="forbid"):
    """The analyst's corrections to how a source is cited. None leaves a field as it was read."""

    title: Text | None = None
    author: Text | None = None
    published: date | Literal[""] | None = None
    period: Text | None = None

    def applied_to(self, document: Document) -> Document:
        changes = {name: value for name, value in self if value is not None}
        if self.published is not None:
            changes |= {"published": self.published or None, "published_from": "analyst"}
        return document.model_copy(update=changes)


class SentenceEdit(BaseModel, extra="forbid", frozen=True):
    """What the analyst did to one sentence of a report."""

    text: Text = Field("", description="Their own wording, if they rewrote it.")
    is_borne_out: bool = Field(False, description="Whether its quotes support that wording.")
    removed: bool = False
    place: float | None = Field(None, allow_inf_nan=False, description="Its order in its section.")


CitationStyle = Literal["apa", "gbt7714"]


class ReportEdits(BaseModel, extra="forbid"):
    title: Text = ""
    style: CitationStyle | None = Field(None, description="None follows the reader's language.")
    appendix: bool = Field(False, description="Add the method, the thresholds and the scores.")
    sentences: dict[str, SentenceEdit] = {}
