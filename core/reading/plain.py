"""Text, Markdown and CSV."""

import re

from core.reading.delimited import find_separator, split_records
from core.reading.files import unsupported
from core.reading.markdown import pipe_table, unlinked
from core.types import Document

_MARKDOWN = re.compile(r"^(?:#{1,6} \S|```|\|?\s?:?-{3,}:?\s?\|)|\]\(https?://", re.MULTILINE)
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")


def read_plain(text: str, suffix: str, url: str) -> Document:
    text = re.sub(r"\r\n?", "\n", text)
    if len(_CONTROL.findall(text[:8000])) > 2 + len(text[:8000]) / 100:
        raise unsupported()
    is_sheet = suffix in (".csv", ".tsv")
    if suffix in (".md", ".markdown") or (not suffix and _MARKDOWN.search(text[:20_000])):
        return read_markdown(text, url)
    if is_sheet and (separator := find_separator(text)):
        rows = [[str(cell) for cell in cells] for _, cells in split_records(text, separator)]
        return Document(text=pipe_table(rows), format="csv")
    return Document(text=text.replace("\0", ""))


def read_markdown(markdown: str, url: str) -> Document:
    text, links, images = unlinked(markdown, url)
    heading = re.search(r"^# +(.{1,300})", text[:2000], re.MULTILINE)
    title = heading[1].strip() if heading else ""
    return Document(text=text.strip(), title=title, format="markdown", links=links, images=images)
