"""A document's passages, and the finding that quoting one gives."""

from dataclasses import dataclass
from functools import cached_property

from core.settings import Settings
from core.summary.result import Finding
from core.text.chunks import CHARACTERS_A_TOKEN, Chunk, split_chunks, table_header
from core.text.sentences import Sentence
from core.types import Document, Scores, digest

_CONTEXT_CHARACTERS = 80


@dataclass(frozen=True, eq=False)
class Passage:
    document: Document
    chunk: Chunk

    def slice(self, span: Sentence | Chunk) -> str:
        return self.document.text[span.start : span.end]

    @cached_property
    def text(self) -> str:
        """What is scored: the passage beneath the heading and table header that it depends on."""
        opens_section = self.chunk.sentences[0].kind == "heading"
        heading = "" if opens_section else self.chunk.heading[:_CONTEXT_CHARACTERS]
        columns = self.chunk.header.partition("\n")[0][: 3 * _CONTEXT_CHARACTERS]
        return "\n".join(
            filter(None, [heading and f"# {heading}", columns, self.slice(self.chunk)])
        )

    @cached_property
    def body(self) -> tuple[Sentence, ...]:
        """The sentences worth quoting: all but the headings that it opens with."""
        sentences = self.chunk.sentences
        first = next((i for i, one in enumerate(sentences) if one.kind != "heading"), None)
        return () if first is None else sentences[first:]

    @property
    def is_code(self) -> bool:
        code = sum(one.end - one.start for one in self.chunk.sentences if one.kind == "code")
        return code > (self.chunk.end - self.chunk.start) / 2

    def holds(self, finding: Finding) -> bool:
        inside = self.chunk.start <= finding.start and finding.end <= self.chunk.end
        return inside and finding.document_id == self.document.id

    def header_above(self, sentence: Sentence) -> str:
        """The header of the table that this sentence is a row of, unless it is that header."""
        if sentence.kind != "row":
            return ""
        rows = [one for one in self.chunk.sentences if one.block == sentence.block]
        return self.chunk.header or table_header(self.document.text, rows, sentence.start)

    def finding(self, scores: Scores, sentences: tuple[Sentence, ...] = ()) -> Finding:
        """Quote the passage's body, or only these neighbouring sentences of it."""
        document, sentences = self.document, sentences or self.body or self.chunk.sentences
        start, end = sentences[0].start, sentences[-1].end
        return Finding(
            id=digest(document.id, start, end),
            document_id=document.id,
            url=document.url,
            title=document.name,
            start=start,
            end=end,
            page=document.page_at(start),
            quote=document.text[start:end],
            text=document.text[start:end],
            header=self.header_above(sentences[0]),
            details=self.chunk.heading,
            snippet_only=document.fidelity == "snippet",
            **dict(scores),
        )


def quoted_passage(finding: Finding, document: Document) -> Passage:
    """An earlier finding as a passage, to be scored against another request."""
    span = Sentence(finding.start, finding.end, "prose", 0)
    return Passage(document, Chunk((span,), finding.details, finding.header, 0))


def split_passages(document: Document, settings: Settings) -> list[Passage]:
    sizes = settings.chunking
    maximum = min(sizes.maximum, settings.limits.citation_characters // CHARACTERS_A_TOKEN)
    chunks = split_chunks(document.text, sizes.target, maximum, sizes.overlap)
    return [Passage(document, chunk) for chunk in chunks]
