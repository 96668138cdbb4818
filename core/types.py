"""The values that pass between the stages of every job."""

import hashlib
import re
import uuid
from bisect import bisect_right
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    PlainSerializer,
    SerializationInfo,
    SerializeAsAny,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
    computed_field,
    field_serializer,
    field_validator,
)

from core.errors import Cause, SiftdeskError
from core.messages import Message
from core.messages import storable as storable
from core.settings.scoring import Controls

_OPENING = re.compile(
    r"(?:[^\d@:=：\n]|\d{1,4}(?=[一-鿿])){1,40}(?![^\W\u3000-\U0010ffff]|[@.+-]\w)"
)


def digest(*parts: object) -> str:
    """A short, stable identity for the given values."""
    joined = "\0".join(map(str, parts)).encode(errors="replace")
    return hashlib.blake2b(joined, digest_size=12).hexdigest()


def content_hash(content: bytes) -> str:
    """The key under which an upload or a text is stored."""
    return hashlib.sha256(content).hexdigest()


def new_id() -> str:
    return uuid.uuid4().hex[:12]


VIEW = object()  # marks a field of a run that analysts change, and that is stored apart


def _read_text(value: object, as_string: ValidatorFunctionWrapHandler) -> str:
    if isinstance(value, dict):
        return Message.from_stored(value)
    return value if isinstance(value, Message) else storable(as_string(value))


def _write_text(text: str, info: SerializationInfo) -> Any:
    # Cleaned on the way out too, since a run's fields are assigned as its job goes.
    return text.stored() if info.round_trip and isinstance(text, Message) else storable(text)


# A string that may be a message. Storage keeps its id and values; plain JSON has the English.
Text = Annotated[
    str,
    WrapValidator(_read_text),
    PlainSerializer(_write_text, when_used="json"),
    WithJsonSchema({"type": "string"}),
]


class Link(BaseModel, frozen=True):
    url: Text
    label: Text = ""


class Gap(BaseModel, frozen=True):
    """A part of a source that was not read. It becomes a problem of the run."""

    kind: Cause
    message: Text
    retryable: bool = Field(False, description="Reading the source again would get further.")


class Attachment(BaseModel, frozen=True):
    """A PDF or a scan inside an e-mail or a page. Its text is `document.text[start:end]`."""

    file_name: Text
    start: int
    end: int
    page_starts: tuple[int, ...] = Field(description="Counted from `start`.")
    ocr_pages: tuple[int, ...] = ()
    file_hash: str = ""


class Document(BaseModel, frozen=True):
    """Stored source text, in Markdown. Every quote is a slice of `text`."""

    url: Text = ""
    title: Text = ""
    text: Text
    published: date | None = None
    published_from: str = Field("", description="Where the date was found.")
    author: Text = Field("", description="The byline, a paper's authors or a platform's account.")
    format: str = Field("text", description="html, pdf, docx, xlsx, pptx, csv, markdown or text.")
    page_starts: tuple[int, ...] = Field((), description="The offset at which each page begins.")
    links: tuple[Link, ...] = ()
    images: tuple[Link, ...] = ()
    fidelity: Literal["full", "truncated", "snippet", "retelling"] = "full"
    private: bool = Field(True, description="False only for what came from the public web.")
    period: Text = Field("", description="What it reports on, as its cover says: 2022, 2018 Q1.")
    file_name: Text = Field("", description="The name of the file that it was read from.")
    file_hash: str = Field("", description="The key of the stored bytes, for the printed page.")
    ocr_pages: tuple[int, ...] = Field((), description="The pages that OCR read, from 1.")
    retracted: bool = Field(False, description="A search provider lists the paper as retracted.")
    gaps: tuple[Gap, ...] = Field((), description="The parts that could not be read.")
    attachments: tuple[Attachment, ...] = ()

    # With a store of blobs as the context, the text is stored apart and the JSON has its hash.

    @field_serializer("text", when_used="json")
    def _text_out(self, text: str, info: SerializationInfo) -> Any:
        if not info.context:
            return text
        for key in filter(None, [self.file_hash, *(one.file_hash for one in self.attachments)]):
            info.context.keep(key)
        return {"blob": info.context.keep(content_hash(content := text.encode()), content)}

    @field_validator("text", mode="before")
    @classmethod
    def _text_in(cls, text: Any, info: ValidationInfo) -> Any:
        return info.context.text(text["blob"]) if info.context and isinstance(text, dict) else text

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def id(self) -> str:
        # Cached, so build a new Document to change `url` or `text`; model_copy would keep the id.
        return digest(self.url, self.text)

    @property
    def name(self) -> str:
        """With no title or address, the opening words, short of any that masking would hide."""
        opening = _OPENING.match(self.text[:200].lstrip("# \n"))
        return self.title or self.url or (opening[0].strip() if opening else "…")

    def page_at(self, offset: int) -> int | None:
        """In an attachment, its own page."""
        if attachment := self.attachment_at(offset):
            return bisect_right(attachment.page_starts, offset - attachment.start) or None
        return bisect_right(self.page_starts, offset) or None

    def attachment_at(self, offset: int) -> Attachment | None:
        return next((one for one in self.attachments if one.start <= offset < one.end), None)

    def is_ocr(self, offset: int) -> bool:
        return self.page_at(offset) in (self.attachment_at(offset) or self).ocr_pages

    def printed_part(self, start: int, end: int) -> "tuple[Document, int, int]":
        """The attachment that this span is in, or else the document, and the span within it."""
        if not (one := self.attachment_at(start)):
            return self, start, end
        own = one.model_dump(exclude={"start", "end"})
        part = Document(text=self.text[one.start : one.end], format="pdf", **own)
        return part, start - one.start, min(end, one.end) - one.start


class Upload(BaseModel, frozen=True):
    """A file that arrived as bytes."""

    name: str
    content: bytes = Field(repr=False)


def _upload_out(upload: Upload | None, info: SerializationInfo) -> Any:
    if not (upload and info.context):
        return None
    key = info.context.keep(content_hash(upload.content), upload.content)
    return {"name": storable(upload.name), "blob": key}


def _upload_in(value: Any, info: ValidationInfo) -> Any:
    if info.context and isinstance(value, dict):
        return {"name": value["name"], "content": info.context.read(value["blob"])}
    return value


# An upload inside a result. The database keeps its bytes; exports and run files leave it out.
KeptUpload = Annotated[
    Upload | None, BeforeValidator(_upload_in), PlainSerializer(_upload_out, when_used="json")
]


class Unopened(BaseModel, frozen=True):
    """A file whose bytes could not be had."""

    name: Text
    gap: Gap


Source = str | Path | Document | Upload | Unopened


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


class Scores(BaseModel):
    """Each signal runs from 0 to 1, and is None where it was not computed."""

    keyword_score: float | None = None
    rag_similarity: float | None = None
    rerank_score: float | None = None
    answerability: float | None = None
    final_score: float = 0.0


class Scored(Scores):
    """What findings and hits share, so that one set of sliders, plots and exports serves both."""

    id: str
    url: str = ""
    title: str = ""

    @property
    def label(self) -> str:
        """One line that stands for this item in a table or a chart."""
        return self.title or self.url

    @property
    def group(self) -> str:
        """Groups take turns for the places in the top N."""
        return ""


class Quote(BaseModel):
    """An exact span of a stored document: `document.text[start:end] == quote`."""

    document_id: str
    start: int
    end: int
    quote: str
    page: int | None = None


class Answer(BaseModel):
    """What the sources say to one question, or that they do not say."""

    question: Text
    found: bool = False
    text: Text = ""
    document_id: str | None = None
    quotes: list[Quote] = []
    value: float | None = Field(None, description="In base units: $1,577 million is 1577000000.")
    unit: str = Field("", description="A currency's code, %, or a unit of measure.")
    period: Text = ""
    working: Text = Field("", description="How the value was computed, in words.")
    items: list[str] = Field([], description="If it is a list, the items that `text` ends with.")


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
