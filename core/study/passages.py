"""A document's passages: exact slices that fit the local models' window, with their index."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from core.settings import Settings
from core.study.index import KeywordIndex
from core.text.chunks import CHARACTERS_A_TOKEN, Chunk, split_chunks, table_header
from core.text.sentences import Sentence
from core.types import Document, Quote

HEADING_CHARACTERS = 80
COLUMNS_CHARACTERS = 240


class Sizes(NamedTuple):
    """The settings that decide where passages are cut."""

    target: int
    maximum: int
    overlap: int

    @classmethod
    def of(cls, settings: Settings) -> Self:
        sizes = settings.chunking
        quotable = settings.limits.citation_characters // CHARACTERS_A_TOKEN
        return cls(sizes.target, min(sizes.maximum, quotable), sizes.overlap)


@dataclass(frozen=True, eq=False)
class Passage:
    document: Document
    chunk: Chunk
    row: int | None = None  # among the document's passages; None for a span chosen another way

    def slice(self, span: Sentence | Chunk) -> str:
        return self.document.text[span.start : span.end]

    @property
    def text(self) -> str:
        """What is scored: the passage beneath the heading and table header that it depends on."""
        opens_section = self.chunk.sentences[0].kind == "heading"
        heading = "" if opens_section else self.chunk.heading[:HEADING_CHARACTERS]
        columns = self.chunk.header.partition("\n")[0][:COLUMNS_CHARACTERS]
        return "\n".join(
            filter(None, [heading and f"# {heading}", columns, self.slice(self.chunk)])
        )

    @property
    def body(self) -> tuple[Sentence, ...]:
        """The sentences worth quoting: all but the headings that it opens with."""
        sentences = self.chunk.sentences
        first = next((i for i, one in enumerate(sentences) if one.kind != "heading"), None)
        return () if first is None else sentences[first:]

    @property
    def is_code(self) -> bool:
        code = sum(one.end - one.start for one in self.chunk.sentences if one.kind == "code")
        return code > (self.chunk.end - self.chunk.start) / 2

    def holds(self, quote: Quote) -> bool:
        inside = self.chunk.start <= quote.start and quote.end <= self.chunk.end
        return inside and quote.document_id == self.document.id

    def header_above(self, sentence: Sentence) -> str:
        """The header of the table that this sentence is a row of, unless it is that header."""
        if sentence.kind != "row":
            return ""
        rows = [one for one in self.chunk.sentences if one.block == sentence.block]
        return self.chunk.header or table_header(self.document.text, rows, sentence.start)


class Passages:
    """All of one document's passages, in order. Row n of `index` is passage n."""

    def __init__(self, document: Document, sizes: Sizes) -> None:
        self.document = document
        chunks = split_chunks(document.text, *sizes)
        self._passages = [Passage(document, chunk, row) for row, chunk in enumerate(chunks)]

    def __len__(self) -> int:
        return len(self._passages)

    def __iter__(self) -> Iterator[Passage]:
        return iter(self._passages)

    def __getitem__(self, row: int) -> Passage:
        return self._passages[row]

    @cached_property
    def index(self) -> KeywordIndex:
        return KeywordIndex(passage.text for passage in self)


def quote_of(document: Document, start: int, end: int) -> Quote:
    text, page = document.text[start:end], document.page_at(start)
    return Quote(document_id=document.id, start=start, end=end, quote=text, page=page)
