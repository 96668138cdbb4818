"""What each kind of job is asked. A spec is stored before any work, and never changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Discriminator, Field, SerializationInfo, Tag, field_serializer

from core.errors import Cause, SiftdeskError
from core.factcheck.plan import Plan
from core.messages import say
from core.reading.files import load_file
from core.reading.reader import source_name, wrong_source
from core.search.result import Hit
from core.search.searcher import Options
from core.settings.factcheck import Mode
from core.settings.general import Limits
from core.summary.result import Finding
from core.types import Document, Gap, Source, Spec, Text, Unopened, Upload, content_hash, digest


class StoredFile(BaseModel, frozen=True):
    """An upload by its hash. The bytes are fetched only when a job needs them."""

    name: Text
    hash: str
    content: bytes | None = Field(None, exclude=True, repr=False)

    @field_serializer("hash")
    def _keep(self, key: str, info: SerializationInfo) -> str:
        return str(info.context.keep(key, self.content)) if info.context else key


def _sort_of(source: Any) -> str:
    if isinstance(source, dict) and "values" not in source:
        marks = {"hash": "StoredFile", "gap": "Unopened", "text": "Document"}
        return next((sort for field, sort in marks.items() if field in source), "Hit")
    return type(source).__name__ if isinstance(source, BaseModel) else "address"


# Never a path: a run file from elsewhere must not be able to name a file of this machine.
Given = Annotated[
    Annotated[Text, Tag("address")]
    | Annotated[StoredFile, Tag("StoredFile")]
    | Annotated[Unopened, Tag("Unopened")]
    | Annotated[Document, Tag("Document")]
    | Annotated[Hit, Tag("Hit")],
    Discriminator(_sort_of),
]


class SourcesSpec(Spec, frozen=True):
    sources: tuple[Given, ...] = ()

    def files(self) -> Iterator[StoredFile]:
        return (source for source in self.sources if isinstance(source, StoredFile))


class ReadSpec(SourcesSpec, frozen=True):
    kind: str = "read"
    links: bool = False


class SummarizeSpec(SourcesSpec, frozen=True):
    kind: str = "summarize"
    depth: Literal["full", "quick"] | None = None
    pinned: tuple[tuple[Finding, Document], ...] = ()


class CompareSpec(SourcesSpec, frozen=True):
    kind: str = "compare"
    questions: tuple[Text, ...] = ()

    @classmethod
    def of(cls, questions: Sequence[str], sources: Sequence[Given], follows: str = "") -> Self:
        """A question or a source that is given twice counts once."""
        asked, rows = tuple(dict.fromkeys(questions)), dict[str, Given]()
        for source in sources:
            rows.setdefault(row_id(source), source)
        given = tuple(rows.values())
        return cls(request="; ".join(asked), questions=asked, sources=given, follows=follows)


def row_id(source: Given) -> str:
    """The same for the same source, in every grid."""
    if isinstance(source, Hit):
        return digest(source.entry_id or source.url or source.snippet)
    if isinstance(source, StoredFile):
        return digest(source.hash)
    return digest(source.id if isinstance(source, Document) else source)


class SearchSpec(Spec, frozen=True):
    kind: str = "search"
    options: Options = Field(default_factory=Options)
    ask_model: bool = False
    local_fallback: bool = True


class ResearchSpec(Spec, frozen=True):
    kind: str = "research"
    options: Options = Field(default_factory=Options)


class CheckSpec(SourcesSpec, frozen=True):
    kind: str = "check"
    searches: bool = Field(True, description="False when the sources are the only evidence.")
    mode: Mode | None = None


class AuditSpec(CheckSpec, frozen=True):
    kind: str = "audit"
    plan: Plan = Field(default_factory=Plan)


def given(sources: Iterable[Source | Hit], limits: Limits) -> tuple[Given, ...]:
    """The sources as a spec holds them. Files are read now, so a later change cannot matter."""
    return tuple(_given(source, limits) for source in sources)


def _given(source: Source | Hit, limits: Limits) -> Given:
    if isinstance(source, str | Document | Hit | Unopened):
        return source
    if not isinstance(source, Path | Upload):
        raise wrong_source(source)
    try:
        content = load_file(source, limits)
    except SiftdeskError as error:
        return Unopened(name=source_name(source), gap=Gap(kind=error.kind, message=error.message))
    return StoredFile(name=source_name(source), hash=content_hash(content), content=content)


def opened(
    sources: Iterable[Given], contents: Mapping[str, bytes], earlier: Mapping[str, Document]
) -> list[Any]:
    """The sources as jobs take them. A file that is not at hand gives way to its earlier text."""

    def open_file(file: StoredFile) -> Source:
        content = contents.get(file.hash) if file.content is None else file.content
        if content is not None:
            return Upload(name=file.name, content=content)
        message = say("The file did not come along with this run. Upload it again.")
        missing = Unopened(name=file.name, gap=Gap(kind=Cause.NOT_FOUND, message=message))
        return earlier.get(file.hash, missing)

    return [open_file(one) if isinstance(one, StoredFile) else one for one in sources]
