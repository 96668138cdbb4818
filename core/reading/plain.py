"""Text, Markdown and CSV."""

import re

from core.reading.delimited import find_separator, split_records
from core.reading.markdown import pipe_table, unlinked
from core.types import Document

_MARKDOWN = re.compile(r"^(?:#{1,6} \S.*\n\n|```|\|?\s?:?-{3,}:?\s?\|)|\]\(https?://", re.MULTILINE)


def read_plain(text: str, suffix: str, url: str) -> Document:
    """The name's suffix settles what the content leaves open: code can look like Markdown."""
    is_sheet = suffix in (".csv", ".tsv")
    if suffix in (".md", ".markdown") or (suffix in ("", ".txt") and _MARKDOWN.search(text[:9999])):
        return read_markdown(text, url)
    if separator := find_separator(text, is_expected=is_sheet):
        rows = ([str(cell) for cell in cells] for _, cells in split_records(text, separator))
        return Document(text=pipe_table(rows), format="csv")
    return Document(text=text)


def read_markdown(markdown: str, url: str) -> Document:
    text, links, images = unlinked(markdown, url)
    heading = re.search(r"^# +(.{1,300})", text[:2000], re.MULTILINE)
    title = heading[1].strip() if heading else ""
    return Document(text=text.strip(), title=title, format="markdown", links=links, images=images)
