"""Stored text is Markdown. A report shows its words, and none of its marks."""

import re

from core.messages import Message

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


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def capitalized(question: str) -> str:
    """It may be the second half of a sentence. A name such as iPhone keeps its case."""
    first, space, rest = question.partition(" ")
    is_lower = first.islower() and not isinstance(question, Message)
    return first.capitalize() + space + rest if is_lower else question
