"""Prepares RTF for the converter, which reads deleted, hidden and raised text into a sentence."""

import re
from typing import NamedTuple

from core.messages import say
from core.reading.legacy.prepared import LOWERED_DIGITS, RAISED, Prepared, unprepared
from core.reading.parts import Unread, unread
from core.reading.symbols import in_font

# A control word with its number, a group's brace, or else text in any of its escapes.
_TOKEN = re.compile(
    r"\\([a-zA-Z]+)(-?\d{1,9})? ?|([{}]|\\\*|[\r\n]+)|\\'[0-9a-fA-F]{2}|\\.|[^\\{}\r\n]+", re.DOTALL
)
_FONT = re.compile(r"\{\\f(\d+)(?:\\[a-z]+\d* ?|\{[^{}]*\})* ?([^;{}\\]+);")
_MARGIN = re.compile(r"\{\\(?:header|footer)[lrf]?(?![a-z]) ?")
_CHARACTERS = ("u", "tab", "endash", "emdash", "lquote", "rquote", "ldblquote", "rdblquote")
_LONGEST_FONT_TABLE = 200_000


class _Format(NamedTuple):
    is_hidden: bool = False
    is_deleted: bool = False
    is_raised: bool = False
    is_lowered: bool = False
    font: str = ""


def prepare_rtf(content: bytes) -> Prepared:
    text = content.decode("latin-1")
    gaps = Unread(objects=text.count(r"\objdata")).gaps()
    if count := text.count(r"\*\annotation"):
        gaps += (
            unread(
                say("Comments that were not read: {count}. Save the file as DOCX.", count=count)
            ),
        )
    if re.search(r"\\bin\d", text):  # raw bytes, which cannot be told from markup
        return unprepared(content)
    text = _MARGIN.sub("{", text)  # which makes its paragraphs part of the body
    fonts = dict(_FONT.findall(text[:_LONGEST_FONT_TABLE]))
    formats = [_Format()]
    pieces = []
    is_marked = False  # whether raised text is open
    for token in _TOKEN.finditer(text):
        piece, word, number = token[0], token[1], token[2]
        is_text = word in _CHARACTERS or not (word or token[3])
        if is_marked and not is_text and (word or piece in "{}"):
            pieces.append(_escaped(RAISED))
            is_marked = False
        if is_text:
            piece = _shown(piece, number, formats[-1])
            if piece and formats[-1].is_raised and not is_marked:
                piece, is_marked = _escaped(RAISED) + piece, True
        elif word:
            formats[-1] = _changed(formats[-1], word, number, fonts)
        elif piece == "{":
            formats.append(formats[-1])
        elif piece == "}" and len(formats) > 1:
            formats.pop()
        pieces.append(piece)
    return Prepared("".join(pieces).encode("latin-1"), gaps=gaps)


def _changed(format: _Format, word: str, number: str | None, fonts: dict[str, str]) -> _Format:
    match word:
        case "v":
            return format._replace(is_hidden=number != "0")
        case "deleted":
            return format._replace(is_deleted=number != "0")
        case "super" | "sub" | "nosupersub":
            script = "" if number == "0" else word
            return format._replace(is_raised=script == "super", is_lowered=script == "sub")
        case "f":
            return format._replace(font=fonts.get(number or "", ""))
    return _Format() if word == "plain" else format


def _shown(piece: str, code: str | None, format: _Format) -> str:
    if format.is_hidden or format.is_deleted:
        return ""
    if format.is_lowered and piece.isdecimal():
        return "".join(map(_escaped, piece.translate(LOWERED_DIGITS)))
    if code is None:
        return piece
    return f"\\u{_signed(in_font(chr(int(code) % 0x10000), format.font))} "


def _escaped(character: str) -> str:
    return f"{{\\uc1\\u{_signed(character)}?}}"


def _signed(character: str) -> int:
    return (ord(character) ^ 0x8000) - 0x8000
