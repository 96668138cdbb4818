"""The front of a document as lines, and the words that covers share."""

import re
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from core.text.tokens import is_chinese, simplify
from core.types import Document

_FRONT_CHARACTERS = 8000  # about two pages
_COVER_LINES = 40
_PROSE_BYTES = 220
_HAN = "\u3400-\u9fff"
_SPACE_IN_CHINESE = re.compile(
    rf"(?<=[{_HAN}]) (?=[{_HAN}\d])|(?<=\d) (?=[{_HAN}])"
    rf"|(?<=[{_HAN}]) (?=[()（）] ?[{_HAN}])|(?<=[()（）]) (?=[{_HAN}])"
)
# A name in Chinese with the same in English after it, as on covers from Hong Kong.
_TWO_LANGUAGES = re.compile(
    rf"([{_HAN}\d()（）]{{2,40}}(?:公司|[报報]告|年[报報])) ?"
    r"([A-Z\d](?=.*[a-zA-Z]{3} )[ -~]{8,80})"
)
_RULE = re.compile(r"[_=]{4,}|-{4,}")
_WORKBOOKS = ("xlsx", "xls", "xlsb", "ods")

# A name for a document that covers a period.
REPORT = re.compile(
    r"\b(?:reports?|results|earnings|bulletin|review|statements|accounts|yearbook)\b"
    r"|报告|公报|[年季中财]报|报表|业绩|年鉴|运行情况",
    re.IGNORECASE,
)


class Identity(NamedTuple):
    title: str = ""
    author: str = ""
    period: str = ""
    published: date | None = None
    published_from: str = ""


class Line(NamedTuple):
    text: str
    level: int  # of a heading; 0 for other lines
    in_table: bool

    @property
    def simplified(self) -> str:
        """In one Chinese script, for matching."""
        return simplify(self.text)

    @property
    def is_prose(self) -> bool:
        is_sentence = self.text.endswith(("。", ".")) and len(self.text.encode()) > _PROSE_BYTES / 3
        return is_sentence or len(self.text.encode()) > _PROSE_BYTES


class Front:
    def __init__(self, document: Document) -> None:
        self.whole_text = document.text
        self.lines = split_lines(document.text[:_FRONT_CHARACTERS])
        if document.format in _WORKBOOKS:  # its headings are only the sheets' names
            self.lines = [line for line in self.lines if not line.level]
        self.text = "\n".join(line.text for line in self.lines)
        self.is_chinese = is_chinese(self.text)
        self.cover = list(takewhile(lambda line: not line.is_prose, self.lines[:_COVER_LINES]))


def split_lines(text: str) -> list[Line]:
    """Without Markdown's marks, printed rules, and the spaces that spread out a Chinese title."""
    lines = []
    for row in _RULE.sub("\n", text).splitlines():
        heading, in_table = re.match(r"#{1,6}(?= )", row), row.startswith("|")
        level = len(heading[0]) if heading else 0
        words = (row.replace("|", " ") if in_table else row[level:]).replace("**", "").split()
        if any(map(str.isalnum, tidy := _SPACE_IN_CHINESE.sub("", " ".join(words)))):
            pair = _TWO_LANGUAGES.fullmatch(tidy)
            lines += [Line(text, level, in_table) for text in (pair.groups() if pair else [tidy])]
    return lines
