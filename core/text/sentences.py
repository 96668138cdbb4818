"""Sentence spans in Markdown, for Chinese and English."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from core.text.tokens import CJK, STOP_WORDS

Kind = Literal["prose", "heading", "row", "code"]


class Sentence(NamedTuple):
    start: int
    end: int
    kind: Kind
    block: int  # shared by the sentences of one paragraph, table or code block


_LINE = re.compile(r"[^\n]*\n?")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_HEADING = re.compile(r"#{1,6}\s")
_ITEM = re.compile(r"[-*+•>]\s|\d{1,3}[.)]\s|\d{1,3}、")
_CJK = re.compile(f"[{CJK}]")
_CLOSERS = "\"'”’」』）)】》*_"
_BOUNDARY = re.compile(
    r"(?P<atom>\[[^\[\]\n]{1,300}\]\([^()\s]{0,2000}\)|`[^`\n]{1,300}`"
    r"|https?://[!-~]*[\w/=#])"
    rf"|(?P<chinese>[。！？；]+[{_CLOSERS}]*|(?<=[{CJK}])[!?;]+[{_CLOSERS}]*)"
    rf"|(?<![.!?…])[.!?…]++[{_CLOSERS}]*+(?:\[\d{{1,3}}\]){{0,9}}"
    rf"(?=(?u:\s+(?P<next>[^\W\d]+|\S))|[{CJK}])",
    re.ASCII,
)
_ABBREVIATION = re.compile(
    r"(?:(?<![\w'’°])(?:[A-Z]|Mrs?|Ms|Dr|Prof|Sr|Jr|St|Mt|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Rev|vs?|cf"
    r"|e\.g|i\.e|approx)|^\W*\d{1,3})\.$"
)
# These may close a sentence too, which shows in a word such as "The" or "We" after them.
_CLOSES_NAME = re.compile(r"\b(?:(?i:inc|ltd|corp|co|bros|pty|pte|plc|bhd)|[A-Z]\.[A-Z])\.$")
_BEFORE_NUMBER = re.compile(
    r"\b(?:nos?|figs?|eq|vol|pp?|ch|sec|art|ca?|al|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$",
    re.IGNORECASE,
)
_LONGEST_ABBREVIATION = 12
_WRAPPED_LINE = 50  # a line of fewer columns was ended on purpose


def split_sentences(text: str) -> list[Sentence]:
    """Spans that cover all but white space. A table row or a line of code is one sentence."""
    found: list[Sentence] = []
    block, previous = 0, None
    for start, end, kind, opens_block in _lines(text):
        if opens_block or kind != previous:
            block += 1
        previous = kind
        spans = _split_prose(text, start, end) if kind == "prose" else [(start, end)]
        found.extend(Sentence(*trim(text, *span), kind, block) for span in spans)
    return [sentence for sentence in found if sentence.start < sentence.end]


def one_line(text: str) -> str:
    return " ".join(text.split())


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without white space at either end."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def _lines(text: str) -> list[tuple[int, int, Kind, bool]]:
    """Logical lines: prose that was only wrapped to a width is joined again."""
    lines: list[tuple[int, int, Kind, bool]] = []
    fence = previous = ""
    for match in _LINE.finditer(text):
        line, (start, end) = match.group().strip(), match.span()
        if fence:
            lines.append((start, end, "code", False))
            fence = "" if line.startswith(fence) and not line.strip(fence[0]) else fence
        elif opening := _FENCE.match(line):
            fence = opening.group()
            lines.append((start, end, "code", True))
        elif _HEADING.match(line):
            lines.append((start, end, "heading", True))
        elif line.startswith("|"):
            lines.append((start, end, "row", not previous))
        elif line and previous and lines[-1][2] == "prose" and _continues(previous, line):
            lines[-1] = (lines[-1][0], end, "prose", lines[-1][3])
        elif line:
            lines.append((start, end, "prose", True))
        previous = line
    return lines


def _continues(previous: str, line: str) -> bool:
    if _ITEM.match(line):
        return False
    columns = len(previous) + len(_CJK.findall(previous))
    return line[0].islower() or (_WRAPPED_LINE <= columns <= 160 and previous[-1] not in ":：")


def _split_prose(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for match in _BOUNDARY.finditer(text, start, end):
        tail = text[max(start, match.end() - _LONGEST_ABBREVIATION) : match.end()]
        if match["chinese"] or (not match["atom"] and _is_end(tail, match["next"] or "")):
            yield start, match.end()
            start = match.end()
    yield start, end


def _is_end(tail: str, next_word: str) -> bool:
    """Whether the stop that closes `tail` ends a sentence, and not only an abbreviation."""
    if _CLOSES_NAME.search(tail):
        return next_word.istitle() and next_word.lower() in STOP_WORDS
    is_before_number = not next_word.isalpha() and _BEFORE_NUMBER.search(tail)
    return not (next_word[:1].islower() or _ABBREVIATION.search(tail) or is_before_number)
