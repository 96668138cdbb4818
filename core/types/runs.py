"""A run, with its spec, its record of what failed, and its progress."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    Field,
    SerializeAsAny,
)

from core.errors import Cause, SiftdeskError
from core.settings.scoring import Controls
from core.types.edits import Details, Mark, ReportEdits
from core.types.evidence import Quote, Scored
from core.types.fields import VIEW, Text, new_id
from core.types.sources import Document


class Problem(BaseModel, frozen=True):
    source: Text
    kind: Cause
    message: Text
    host: str | None = Field(None, description="The host to allow, when that would help.")

    @classmethod
    def of(cls, source: str, error: SiftdeskError) -> Self:
        return cls(source=source, kind=error.kind, message=error.message, host=error.host)


class Outcome(BaseModel):
    """How one provider, source or chunk ended."""

    stage: str
    source: Text
    state: Literal["used", "skipped", "failed"]
    reason: Text = ""
    seconds: float | None = None
    document_id: str | None = None


class Usage(BaseModel):
    chat_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


Cell = str | int | float | bool | date | None
Row = dict[str, Cell]


class Spec(BaseModel, frozen=True):
    """What was asked. Each kind of job adds its options and its sources."""

    kind: str = ""
    request: Text = ""
    follows: str = Field("", description="The run that this one was started from.")


class Ledger(BaseModel):
    """What a piece of work read and spent, what failed, and the weights that it scored with."""

    id: str = Field(default_factory=new_id)
    documents: list[Document] = []
    problems: list[Problem] = []
    outcomes: list[Outcome] = []
    usage: Usage = Field(default_factory=Usage)
    read_from: dict[Text, str] = Field({}, description="Document ids by address or file hash.")
    controls: Annotated[Controls, VIEW] = Field(default_factory=Controls)

    def document(self, document_id: str) -> Document:
        return next(document for document in self.documents if document.id == document_id)

    def is_ocr(self, quote: Quote) -> bool:
        """Whether the quote is from a page that OCR read."""
        return any(d.id == quote.document_id and d.is_ocr(quote.start) for d in self.documents)


class Run(Ledger):
    """A job's result, with the spec that it was given and the view that analysts have of it.

    The job fills in the result as it goes, so a stopped run keeps its work. The three parts are
    stored apart.
    """

    kind: str
    request: Text = ""
    title: str = Field("", description="The analyst's own name for the run.")
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0.0
    state: Literal["running", "done", "cancelled", "interrupted", "failed"] = "running"
    marks: Annotated[dict[str, Mark], VIEW] = {}
    details: Annotated[dict[str, Details], VIEW] = Field({}, description="By document id.")
    report: Annotated[ReportEdits, VIEW] = Field(default_factory=ReportEdits)
    spec: Spec = Field(Spec(), exclude=True, repr=False)
    revision: int = Field(0, exclude=True, description="Counts the saves of the result.")
    is_unsaved: bool = Field(False, exclude=True, description="It is kept in memory only.")
    saved_view: dict[str, Any] = Field({}, exclude=True, repr=False)

    def rows(self) -> list[Row]:
        """The result as a table, under the current controls. Pages and exports both show this."""
        return []

    def prose(self) -> list[str]:
        """The result's conclusion as plain-text paragraphs, which open every report."""
        return []

    def shown(self) -> Sequence[Scored]:
        """The findings or hits that pass the current controls, best first."""
        return []

    def quotes(self) -> Sequence[Quote]:
        """Every span that the result points at."""
        return []


class Event(BaseModel):
    """Progress of a running job. `finding` events with the same `finding.id` replace each other."""

    kind: Literal["status", "finding", "citation", "problem"]
    run_id: str
    run: Ledger | None = Field(None, exclude=True, repr=False, description="The run so far.")
    message: Text = ""
    stage: str = ""
    done: int = 0
    total: int = 0
    finding: SerializeAsAny[Scored] | None = None
    problem: Problem | None = None
    url: str = ""
    title: str = ""
    quote: str = ""


OnEvent = Callable[[Event], Awaitable[object] | object]
