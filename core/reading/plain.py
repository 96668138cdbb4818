"""Text, Markdown and CSV."""

import re
from collections.abc import Iterable

from core.reading.delimited import Record, find_separator, split_records
from core.reading.markdown import unlinked
from core.reading.sheet_layout import Line, sheet_blocks
from core.reading.subtitles import is_subtitles, read_subtitles
from core.types import Cell, Document

_MARKDOWN = re.compile(r"^(?:#{1,6} \S.*\n\n|```|\|?\s?:?-{3,}:?\s?\|)|\]\(https?://", re.MULTILINE)


def read_plain(text: str, suffix: str, url: str) -> Document:
    """The name's suffix settles what the content leaves open: code can look like Markdown."""
    if is_subtitles(text):
        return read_subtitles(text)
    is_sheet = suffix in (".csv", ".tsv")
    if suffix in (".md", ".markdown") or (suffix in ("", ".txt") and _MARKDOWN.search(text[:9999])):
        return read_markdown(text, url)
    if separator := find_separator(text, is_expected=is_sheet):
        return Document(text=_tables(split_records(text, separator)), format="csv")
    return Document(text=text)


def _tables(records: Iterable[Record]) -> str:
    filled = (
        (number, {column: text for column, cell in enumerate(cells) if (text := _shown(cell))})
        for number, cells in records
    )
    return "\n\n".join(sheet_blocks([Line.of(number, cells) for number, cells in filled]))


def _shown(cell: Cell) -> str:
    """Exports write ="000001" so that a spreadsheet keeps the zeros."""
    text = str(cell).strip()
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def read_markdown(markdown: str, url: str) -> Document:
    text, links, images = unlinked(markdown, url)
    heading = re.search(r"^# +(.{1,300})", text[:2000], re.MULTILINE)
    title = heading[1].strip() if heading else ""
    return Document(text=text.strip(), title=title, format="markdown", links=links, images=images)
