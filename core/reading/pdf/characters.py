"""The text of a PDF page as spans, with the page turned so that its text is upright."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray
from pypdfium2 import PdfMatrix

from core.reading.layout.spans import Rule, Span
from core.reading.pdf.native import character_boxes

_PHRASE_GAP = 0.5  # of a character's height; a word space is about half of that
_FIGURE_GAP = 0.27
_SHIFT = 0.12  # a step up or down, or a change of height, that may mean another type
_SLANT = 8  # degrees off a right angle, past which text is a watermark
_BOLD = re.compile(rb"bold|black|heavy|demi|medi\b|CMBX|SimHei|-B\b|-Bd", re.IGNORECASE)
_FORCE_BOLD = 1 << 18
_SPACES = [ord(space) for space in " \t\r\n\xa0\u2002\u2003\u2009\u3000\0"]
_FIGURE_ENDS = [ord(character) for character in "0123456789)%—–-"]
_FIGURE_STARTS = [ord(character) for character in "0123456789($€£¥—–-"]
# Ligatures, and the radicals that some fonts give in place of the characters that they look like.
_LOOKALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5\uf900-\ufad9]")
_UNPRINTED = re.compile("[\0\x01\x03-\x08\x0e-\x1f\xad\u200b\ufeff]")
_HYPHENS = re.compile("[\ufffe\x02]")  # PDFium's marks for a hyphen that ends a line


class Characters:
    """The characters of a page. `upright` maps the page's coordinates to those of the spans."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._handle = text_page.raw
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range(errors="replace")
        if len(self.text) != count:  # some are left out of the text, or take two places
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        codes_of_text = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self._printed = np.flatnonzero(~np.isin(codes_of_text, _SPACES))
        self._codes = codes_of_text[self._printed]
        self._matrix, self._font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        self._x, self._y, self._flags = ctypes.c_double(), ctypes.c_double(), ctypes.c_int()
        sample = self._printed[:: len(self._printed) // 24 + 1].tolist()
        angles = Counter(round(self._angle(index) / 90) % 4 * 90 for index in sample)
        self.turn = max(angles, key=angles.__getitem__, default=0)
        cos, sin = (
            round(math.cos(math.radians(self.turn))),
            round(math.sin(math.radians(self.turn))),
        )
        self.upright = PdfMatrix(cos, sin, sin, -cos)
        boxes = character_boxes(self._handle, count)[self._printed]
        xs = cos * boxes[:, ::2] + sin * boxes[:, 1::2]
        ys = sin * boxes[:, ::2] - cos * boxes[:, 1::2]
        self.left, self.right = np.minimum(*xs.T), np.maximum(*xs.T)
        self.top, self.bottom = np.minimum(*ys.T), np.maximum(*ys.T)

    def has_columns(self) -> bool:
        """Whether some text stands far enough apart to be the cells of a table."""
        height = self.bottom - self.top
        is_apart = self.left[1:] - self.right[:-1] > _PHRASE_GAP * height[1:]
        return int(is_apart.sum()) > 2

    def spans(self, walls: list[Rule]) -> tuple[list[Span], list[str]]:
        """The upright text, in pieces that cross no wall, and the text that is set sideways."""
        spans: list[Span] = []
        sideways = []
        previous = -1
        for first, last in self._runs(walls):
            start, end = int(self._printed[first]), int(self._printed[last])
            slant = (self._angle(start) - self.turn) % 360
            if _SLANT < slant % 90 < 90 - _SLANT or not (
                text := _clean(self.text[start : end + 1])
            ):
                continue
            if _SLANT < slant < 360 - _SLANT:
                sideways.append((" " if start > previous + 1 else "") + text)
                previous = end
                continue
            scale = math.hypot(self._matrix.a, self._matrix.b) or 1
            height = abs(self._matrix.a * self._matrix.d - self._matrix.b * self._matrix.c) / scale
            size = raw.FPDFText_GetFontSize(self._handle, start) * height
            size = abs(size) or float(self.bottom[first] - self.top[first])
            raw.FPDFText_GetCharOrigin(self._handle, start, self._x, self._y)
            y = self.upright.on_point(self._x.value, self._y.value)[1]
            is_bold = self._is_bold(start) and self._is_bold(end)
            left, right = float(self.left[first]), float(self.right[last])
            if spans and start > previous + 1 and left - spans[-1].right < 0.13 * size:
                left = (
                    min(max(left, spans[-1].right + 0.13 * size), right)
                    if left > spans[-1].left
                    else left
                )
            spans.append(Span(text, left, right, y, max(round(size, 1), 1.0), is_bold))
            previous = end
        return spans, "".join(sideways).split("\n")

    def _runs(self, walls: list[Rule]) -> Iterator[tuple[int, int]]:
        """The first and last of each series of characters that are close and alike."""
        if not len(self._printed):
            return iter(())
        height = np.maximum(self.bottom - self.top, 1)
        unit = np.minimum(height[1:], height[:-1])
        gap = (self.left[1:] - self.right[:-1]) / unit
        is_break = (gap > _PHRASE_GAP) | (self.left[1:] < self.left[:-1] - 0.3 * unit)
        is_break |= np.abs(np.diff(self.bottom)) > _SHIFT * unit
        is_break |= np.abs(np.diff(self.top)) > 2 * _SHIFT * unit
        is_figure = np.isin(self._codes[:-1], _FIGURE_ENDS) & np.isin(
            self._codes[1:], _FIGURE_STARTS
        )
        is_break |= is_figure & (gap > _FIGURE_GAP)
        if walls:
            sides = np.searchsorted(sorted(wall.at for wall in walls), (self.left + self.right) / 2)
            is_break |= np.diff(sides) != 0
        ends: NDArray[Any] = np.flatnonzero(is_break)
        return zip([0, *(ends + 1).tolist()], [*ends.tolist(), len(self._printed) - 1], strict=True)

    def _angle(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return math.degrees(math.atan2(self._matrix.b, self._matrix.a))

    def _is_bold(self, index: int) -> bool:
        raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), self._flags)
        return bool(self._flags.value & _FORCE_BOLD or _BOLD.search(self._font.value))


def _clean(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        text = _LOOKALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = _UNPRINTED.sub("", _HYPHENS.sub("-", text))
    return " ".join(text.split())
