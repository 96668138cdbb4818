"""A document's passages: exact slices that fit the local models' window, with their index."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from core.settings import Settings
from core.study.index import KeywordIndex
from core.text.chunks import CHARACTERS_A_TOKEN, Chunk, split_chunks, table_header
from core.text.sentences import Sentence
from core.types import Document, Quote

HEADING_CHARACTERS = 80
STACKED_HEADINGS = 3
CAPTION_CHARACTERS = 200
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
    context: str = ""  # the headings right above its section, and its table's caption

    def slice(self, span: Sentence | Chunk) -> str:
        return self.document.text[span.start : span.end]

    @property
    def text(self) -> str:
        """What is scored: the passage beneath the headings and table header that it depends on."""
        opens_section = self.chunk.sentences[0].kind == "heading"
        heading = "" if opens_section else self.context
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
    def row_labels(self) -> list[str]:
        rows = (self.slice(one) for one in self.chunk.sentences if one.kind == "row")
        return [row[1:].partition("|")[0] for row in rows]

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
        self._passages = [
            Passage(document, chunk, row, context)
            for row, (chunk, context) in enumerate(_in_context(document.text, chunks))
        ]

    def __len__(self) -> int:
        return len(self._passages)

    def __iter__(self) -> Iterator[Passage]:
        return iter(self._passages)

    def __getitem__(self, row: int) -> Passage:
        return self._passages[row]

    @cached_property
    def index(self) -> KeywordIndex:
        return KeywordIndex(passage.text for passage in self)

    @cached_property
    def label_index(self) -> KeywordIndex:
        """Of each passage's headings and caption, and the labels of its rows."""
        return KeywordIndex(" ".join([one.context, *one.row_labels]) for one in self)

    def row_at(self, offset: int) -> int:
        return max(0, bisect_right(self._passages, offset, key=lambda one: one.chunk.start) - 1)

    def around(self, passage: Passage, after: int = 1) -> tuple[int, int]:
        """The span from the passage before this one to some after it, which has whole sentences."""
        row = self.row_at(passage.chunk.start)
        return self[max(0, row - 1)].chunk.start, self[min(len(self) - 1, row + after)].chunk.end

    def span(self, start: int, end: int) -> Passage:
        """The sentences or rows that this span touches, as a passage."""
        near = self._passages[max(0, self.row_at(start) - 1) : self.row_at(end) + 1]
        hosts = {s: p for p in near for s in p.chunk.sentences if s.start < end and start < s.end}
        sentences = tuple(sorted(hosts))
        host = hosts[sentences[0]]
        chunk = host.chunk._replace(sentences=sentences, header=host.header_above(sentences[0]))
        return Passage(self.document, chunk, context=host.context)


def _in_context(text: str, chunks: Sequence[Chunk]) -> Iterator[tuple[Chunk, str]]:
    headings: list[str] = []
    caption, previous = "", Sentence(0, 0, "code", 0)
    for chunk in chunks:
        for sentence in (one for one in chunk.sentences if one.start >= previous.end):
            if sentence.kind == "heading":
                above = headings[1 - STACKED_HEADINGS :] if previous.kind == "heading" else []
                own = text[sentence.start : sentence.end].strip("# ")[:HEADING_CHARACTERS]
                headings = [*above, own]
            if sentence.kind != "row":
                caption = ""
            elif previous.kind == "prose" and previous.end - previous.start <= CAPTION_CHARACTERS:
                caption = " ".join(text[previous.start : previous.end].split())
            previous = sentence
        has_caption = caption and chunk.sentences[0].kind == "row"
        yield chunk, " / ".join([*headings, caption] if has_caption else headings)


def quote_of(document: Document, start: int, end: int) -> Quote:
    text, page = document.text[start:end], document.page_at(start)
    return Quote(document_id=document.id, start=start, end=end, quote=text, page=page)
