"""Styled blocks of plain text. Each format only has to draw them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

Style = Literal[
    "title", "heading", "claim", "body", "entry", "quote", "remark", "note", "item", "charts",
    "aside", "caption", "table", "footnote", "reference",
]  # fmt: skip


class Span(NamedTuple):
    text: str
    link: str = ""  # a web address, or #anchor
    verdict: str = ""  # set on words that a report colours
    footnote: str = ""  # on a citation: its note, for a format that has footnotes


@dataclass(frozen=True)
class Block:
    style: Style
    spans: list[Span]
    number: str = ""  # set on the block that opens an entry, which citations point at
    table: Sequence[Sequence[str]] = ()  # the header first
    marked: Collection[int] = ()  # the rows of the table that are cited

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @cached_property
    def numeric_columns(self) -> list[bool]:
        """Which of the table's columns hold figures, and so are set to the right."""
        columns = [list(filter(None, cells[1:])) for cells in zip(*self.table, strict=True)]
        return [2 * sum(bool(_NUMBER.fullmatch(c)) for c in own) > len(own) for own in columns]


VERDICT_COLOURS = {
    "supported": "00704F",
    "refuted": "B03A00",
    "conflicting": "8A5A00",
    "insufficient": "5B6673",
}
# Control characters drive terminals and break XML; bidirectional overrides disguise text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_BAR = re.compile(r"(?<!\\)\|")
_NUMBER = re.compile(r"[(（+\-−–$€£¥]*\s?[\d,.]*\d\s?[%)）]*|[—–-]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def quoted(quote: str) -> Iterator[Block]:
    """Sources are stored as Markdown, so a table's rows are lines between bars."""
    for is_table, group in groupby(quote.split("\n"), lambda row: row[:1] == row[-1:] == "|"):
        piece = block("quote", "\n".join(group).strip())
        if is_table:
            lines = (row for row in piece.text.split("\n") if row.strip("|-: "))
            rows = [[c.strip().replace("\\|", "|") for c in _BAR.split(x)[1:-1]] for x in lines]
            is_even = len(set(map(len, rows))) == 1 and all(rows)
            yield replace(piece, table=rows if is_even else ())
        elif piece.spans:
            yield piece


def web_link(text: str, url: str) -> Span:
    return Span(text, url if url.lower().startswith(("http://", "https://")) else "")


def line(style: Style, *parts: str | Span) -> Block:
    """The parts that are not empty, with dots between them."""
    spans = block(style, *parts).spans
    return Block(style, [piece for span in spans for piece in (Span(" · "), span)][1:])


def block(style: Style, *parts: str | Span) -> Block:
    """Only a quote keeps its line breaks."""
    spans = [Span(part) if isinstance(part, str) else part for part in parts]
    spaces = r"[^\S\n]+" if style == "quote" else r"\s+"
    cleaned = [
        Span(printable(re.sub(spaces, " ", text)), printable(link), verdict, footnote)
        for text, link, verdict, footnote in spans
    ]
    return Block(style, [span for span in cleaned if span.text])
