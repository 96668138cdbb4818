"""What callers may send. No field names a file or changes a setting."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Base64Bytes, BaseModel, Field

from core.search.result import Filters
from core.settings.search import MOST_HITS, Mode, SourceType
from core.types import Document, Source, Upload


class Text(BaseModel, extra="forbid"):
    """A source whose text the caller has."""

    text: str
    url: str = ""
    title: str = ""


class File(BaseModel, extra="forbid"):
    """A source sent as a file's bytes, in Base64."""

    name: str
    content: Base64Bytes


def _source(given: str | Text | File) -> Source:
    if isinstance(given, Text):
        return Document(**dict(given))
    return Upload(**dict(given)) if isinstance(given, File) else given


Sources = Annotated[
    list[Annotated[str | Text | File, AfterValidator(_source)]],
    Field(min_length=1, description="A string is a web address, never a file."),
]


class Body(BaseModel, extra="forbid"):
    stream: bool = Field(
        False, description="Answer with server-sent events, the last being `result` or `error`."
    )

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments of the Workbench's method."""
        return {name: getattr(self, name) for name in self.model_fields_set - {"stream"}}


class ReadBody(Body):
    sources: Sources
    links: bool = False


class SummarizeBody(Body):
    request: str = Field("", description="Empty asks for an overview.")
    sources: Sources
    depth: Literal["full", "quick"] | None = None

    def arguments(self) -> dict[str, Any]:
        return {"request": self.request} | super().arguments()


class CompareBody(Body):
    questions: list[str] = Field(min_length=1, description="The grid's columns.")
    sources: Sources


class _Searching(Body):
    types: list[SourceType] | None = None
    providers: list[str] | None = None
    filters: Filters | None = None
    mode: Mode | None = None


class SearchBody(_Searching):
    query: str
    top_k: int | None = Field(None, ge=1, le=MOST_HITS)
    context: str = Field("", description="Background for providers that are models.")


class ResearchBody(_Searching):
    question: str


class IndexBody(Body):
    collection: str = Field(description="A knowledge collection, which is made if need be.")
    sources: Sources


class CheckBody(Body):
    claim: str
    evidence: Sources | None = Field(None, description="Without it, the claim is searched for.")
