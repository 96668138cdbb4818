"""Stored text is Markdown. A report shows its words, and none of its marks."""

import re

from core.messages import Message, say
from core.types import Document, Quote

_HEADING_OR_BULLET = re.compile(r"^\s*(?:#{1,6}|[-*+>])\s+", re.MULTILINE)
_RULE = re.compile(r"^\|[ :|-]*-[ :|-]*$", re.MULTILINE)
_ROW = re.compile(r"^\|(.*)\|$", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")


def plain_words(text: str) -> str:
    """On one line. A table's row becomes its filled cells, with dots between them."""

    def cells(row: re.Match[str]) -> str:
        filled = filter(None, map(str.strip, _BAR.split(row[1])))
        return " · ".join(filled).replace("\\|", "|")

    text = _ROW.sub(cells, _RULE.sub("", _HEADING_OR_BULLET.sub("", text)))
    return " ".join(text.replace("**", "").split())


def place_of(document: Document, quote: Quote) -> list[str]:
    """The attachment and the page that a quote is from, and whether OCR read it."""
    attachment = document.attachment_at(quote.start)
    parts = [
        attachment.file_name if attachment else "",
        say("p. {number}", number=quote.page) if quote.page else "",
        say("read by OCR") if document.is_ocr(quote.start) else "",
    ]
    return list(filter(None, parts))


def capitalized(question: str) -> str:
    """It may be the second half of a sentence. A name such as iPhone keeps its case."""
    first, space, rest = question.partition(" ")
    is_lower = first.islower() and not isinstance(question, Message)
    return first.capitalize() + space + rest if is_lower else question
