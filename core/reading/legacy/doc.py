"""Prepares a Word 97-2003 file for the converter, which ignores what would change a figure.

Deleted, hidden and struck-out text is blanked in place, and symbols are written out. The converter
knows strike-through but not raised text, so raised text is passed to it as struck. Offsets and
codes are those of [MS-DOC].
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate, pairwise
from typing import NamedTuple

from olefile import OleFileIO

from core.reading.legacy.prepared import LOWERED_DIGITS, Prepared, unprepared
from core.reading.parts import Unread, comment
from core.reading.symbols import in_font, inserted_symbol

WORD_STREAM = "WordDocument"
_NARROW_UNKNOWN = "¤"  # for a symbol that text of one byte a character cannot hold

_OBJECTS = "ObjectPool"
_WORD_97 = 0xC1
_USES_SECOND_TABLE, _ENCRYPTED = 0x0200, 0x0100
_STORY_LENGTHS = 0x4C  # body, footnotes, headers, unused, comments, endnotes, text boxes
_HEADERS, _COMMENTS, _TEXT_BOXES = 2, 4, 6
_FORMAT_PAGES, _FONTS, _PIECES = 0xFA, 0x112, 0x1A2  # where each table's place is given
_PAGE = 512
_IS_NARROW = 0x4000_0000
_DELETED, _HIDDEN, _STRUCK, _DOUBLE_STRUCK = 0x0800, 0x083C, 0x0837, 0x2A53
_SCRIPT, _SYMBOL, _FONT = 0x2A48, 0x6A09, 0x4A4F
_RAISED, _LOWERED = 1, 2
_ON = (1, 0x81)
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)  # 0: the first byte tells
_FONT_NAME = 40
_BLANK, _NO_BREAK_HYPHEN = "\x1f", "\x1e"  # an optional hyphen shows as nothing
_FIELD = re.compile(r"\x13\s*(?:PAGE|NUMPAGES)\b[^\x13\x15]*\x15|\x13[^\x13\x14\x15]*")


class _Piece(NamedTuple):
    """A stretch of the text, by its bytes in the stream."""

    start: int
    end: int
    width: int  # bytes to a character

    @property
    def encoding(self) -> str:
        return "cp1252" if self.width == 1 else "utf-16-le"


def prepare_doc(content: bytes) -> Prepared:
    copy = BytesIO(content)
    file = OleFileIO(copy, write_mode=True)
    stream = bytearray(file.openstream(WORD_STREAM).read())
    version, flags = struct.unpack_from("<2xH6xH", stream)
    if version < _WORD_97 or flags & _ENCRYPTED:
        return unprepared(content)
    table = file.openstream("1Table" if flags & _USES_SECOND_TABLE else "0Table").read()
    document = _Document(stream, table)
    document.repair()
    file.write_stream(WORD_STREAM, bytes(stream))
    stories = document.stories()
    asides = [*_lines(stories[_TEXT_BOXES]), *map(comment, _lines(stories[_COMMENTS]))]
    folders = file.listdir(streams=False, storages=True)
    gaps = Unread(objects=sum(path[:-1] == [_OBJECTS] for path in folders)).gaps()
    return Prepared(copy.getvalue(), _lines(stories[_HEADERS]), asides, gaps, struck_is_raised=True)


def _lines(story: str) -> list[str]:
    shown = re.sub(r"[\0-\x06\x08\x0e-\x1f]", "", _FIELD.sub("", story))
    lines = re.split("[\r\x07]", shown)
    return [" ".join(line.split()) for line in lines if line.strip()]


def _fitted(text: str, piece: _Piece) -> str:
    if piece.width == 2:
        return text
    narrow = text.replace("−", "-")
    return "".join(c if c.encode("cp1252", "ignore") else _NARROW_UNKNOWN for c in narrow)


class _Document:
    def __init__(self, stream: bytearray, table: bytes) -> None:
        self._stream, self._table = stream, table
        self._pieces = list(self._read_pieces())
        self._in_file_order = sorted(self._pieces)
        self._fonts = list(self._read_fonts())

    def stories(self) -> list[str]:
        text = "".join(map(self._text, self._pieces))
        ends = accumulate(struct.unpack_from("<7I", self._stream, _STORY_LENGTHS), initial=0)
        return [text[start:end] for start, end in pairwise(ends)]

    def repair(self) -> None:
        for piece in self._pieces:
            self._write(piece, self._text(piece).replace(_NO_BREAK_HYPHEN, "-"))
        runs = list(self._runs())
        for start, end, formats in runs:
            switches = {code for code, at in formats.items() if self._stream[at] in _ON}
            for piece in self._within(start, end):
                text = self._text(piece)
                if switches & {_DELETED, _HIDDEN, _STRUCK, _DOUBLE_STRUCK}:
                    self._write(piece, re.sub(r"[^\0-\x08\x0a-\x1f]", _BLANK, text))  # marks stay
                elif _SYMBOL in formats:  # its place in the text is held by a bracket
                    (code,) = struct.unpack_from("<H", self._stream, formats[_SYMBOL] + 2)
                    shown = inserted_symbol(self._font(formats[_SYMBOL]), code)
                    self._write(piece, text.replace("(", _fitted(shown, piece)))
                elif _SCRIPT in formats and self._is_lowered_after_digit(piece, formats[_SCRIPT]):
                    self._write(piece, _fitted(text.translate(LOWERED_DIGITS), piece))
                elif (
                    _FONT in formats
                    and (shown := in_font(text, self._font(formats[_FONT]))) != text
                ):
                    self._write(piece, _fitted(shown, piece))
        for _, _, formats in runs:  # last, since runs share their formats
            if _SCRIPT in formats and self._stream[formats[_SCRIPT]] == _RAISED:
                struct.pack_into("<H", self._stream, formats[_SCRIPT] - 2, _STRUCK)

    def _is_lowered_after_digit(self, piece: _Piece, operand: int) -> bool:
        before = self._text(piece._replace(start=piece.start - piece.width, end=piece.start))
        return self._stream[operand] == _LOWERED and before.isdigit()

    def _font(self, operand: int) -> str:
        (number,) = struct.unpack_from("<H", self._stream, operand)
        return self._fonts[number] if number < len(self._fonts) else ""

    def _text(self, piece: _Piece) -> str:
        """With one character to each of Word's, which counts UTF-16 units."""
        data = self._stream[piece.start : piece.end]
        if piece.width == 1:
            return data.decode("cp1252", "surrogateescape")
        return "".join(chr(unit) for (unit,) in struct.iter_unpack("<H", data))

    def _write(self, piece: _Piece, text: str) -> None:
        errors = "surrogateescape" if piece.width == 1 else "surrogatepass"
        self._stream[piece.start : piece.end] = text.encode(piece.encoding, errors)

    def _within(self, start: int, end: int) -> Iterator[_Piece]:
        first = max(0, bisect_right(self._in_file_order, start, key=lambda piece: piece.start) - 1)
        for index in range(first, len(self._in_file_order)):
            piece = self._in_file_order[index]
            if piece.start >= end:
                break
            if piece.end > start:
                yield _Piece(max(start, piece.start), min(end, piece.end), piece.width)

    def _block(self, place: int) -> bytes:
        start, length = struct.unpack_from("<II", self._stream, place)
        return self._table[start : start + length]

    def _read_pieces(self) -> Iterator[_Piece]:
        block, at = self._block(_PIECES), 0
        while block[at] == 1:  # formats of a quick save come first
            at += 3 + struct.unpack_from("<H", block, at + 1)[0]
        count = (struct.unpack_from("<I", block, at + 1)[0] - 4) // 12
        positions = struct.unpack_from(f"<{count + 1}I", block, at + 5)
        for number, (first, last) in enumerate(pairwise(positions)):
            (place,) = struct.unpack_from("<I", block, at + 5 + 4 * (count + 1) + 8 * number + 2)
            start, width = ((place ^ _IS_NARROW) // 2, 1) if place & _IS_NARROW else (place, 2)
            yield _Piece(start, start + (last - first) * width, width)

    def _read_fonts(self) -> Iterator[str]:
        block, at = self._block(_FONTS), 4
        while at < len(block):
            end = at + 1 + block[at]
            yield block[at + _FONT_NAME : end].decode("utf-16-le", "replace").partition("\0")[0]
            at = end

    def _runs(self) -> Iterator[tuple[int, int, dict[int, int]]]:
        """Each formatted run's bytes, and where the operand of each of its formats lies."""
        block = self._block(_FORMAT_PAGES)
        pages = max(0, len(block) - 4) // 8
        for number in struct.unpack_from(f"<{pages}I", block, len(block) - 4 * pages):
            page = number * _PAGE
            count = self._stream[page + _PAGE - 1]
            bounds = struct.unpack_from(f"<{count + 1}I", self._stream, page)
            for index, (start, end) in enumerate(pairwise(bounds)):
                if offset := self._stream[page + 4 * (count + 1) + index]:
                    yield start, end, dict(self._formats(page + 2 * offset))

    def _formats(self, start: int) -> Iterator[tuple[int, int]]:
        at, end = start + 1, start + 1 + self._stream[start]
        while at + 2 < end:
            (code,) = struct.unpack_from("<H", self._stream, at)
            yield code, at + 2
            at += 2 + (_OPERAND_SIZES[code >> 13] or 1 + self._stream[at + 2])
