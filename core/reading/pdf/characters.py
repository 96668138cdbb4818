"""The text of a PDF page as spans, with the page turned so that its text is upright."""

import ctypes
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from core.reading.layout.spans import WIDE, WORD_GAP, Glyph, Rule, Span, joined_rules
from core.reading.pdf.drawing import Indexes
from core.reading.pdf.native import Handle, returned, written
from core.reading.symbols import symbol

# These four are shares of a character's height.
_PHRASE_GAP = 0.5  # a word space is about half of that
_FIGURE_GAP = 0.27
_SHIFT = 0.12  # a step up or down that may mean another type
_OVERPRINT = 0.1

_TINY = 2.0  # points, under which a character is a speck
_BOLD_LEAD = 9  # characters; a longer run is bold only if its end is too
_FEW_UNMAPPED = 40  # a page of formulas or bullets has as many
_MOST_WALLS = 300
_SLANT = 8  # degrees off a right angle, past which text is a watermark
_TURNS = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}  # with their cosines and sines
_BOLD = re.compile(rb"bold|black|heavy|demi|medi\b|CMBX|SimHei|-B\b|-Bd", re.IGNORECASE)
_FORCE_BOLD = 1 << 18
# Ligatures, and the radicals that some fonts give in place of the characters that they look like.
_LOOKALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5\uf900-\ufad9]")
_UNPRINTED = re.compile("[\0\x01\x03-\x08\x0e-\x1f\xad\u200b\ufeff]")
# PDFium's marks for a hyphen that ends a line, and a soft hyphen that is printed as a minus.
_HYPHENS = re.compile("[\ufffe\x02]|\xad(?= ?\\.?\\d)")
_PRIVATE_SYMBOL = re.compile("[\uf020-\uf0ff]")


def _code_table(characters: str) -> NDArray[np.bool_]:
    table = np.zeros(0x10000, bool)
    table[[ord(character) for character in characters]] = True
    return table


_IS_SPACE = _code_table(" \t\r\n\xa0\u2002\u2003\u2009\u3000\0")
_ENDS_FIGURE = _code_table("0123456789)%—–-")
_STARTS_FIGURE = _code_table("0123456789($€£¥—–-")


class Characters:
    """Those that a reader sees. `upright` maps the page's coordinates to the spans', and back."""

    def __init__(self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> None:
        self._handle = text_page.raw
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range(errors="replace")
        if len(self.text) != count:  # some are left out of the text, or take two places
            each = self._each("FPDFText_GetUnicode", ctypes.c_uint, np.arange(count))
            self.text = "".join(map(chr, np.minimum(each, sys.maxunicode).tolist()))
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self._indexes = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
        self._codes = codes[self._indexes]
        self.turn = self._usual_turn()
        cos, sin = _TURNS[self.turn]
        self.upright = pdfium.PdfMatrix(cos, sin, sin, -cos)
        indexes = self._indexes.tolist()
        boxes = written("FPDFText_GetLooseCharBox", 4, np.float32, indexes, self._handle)
        xs = cos * boxes[:, ::2] + sin * boxes[:, 1::2]
        ys = sin * boxes[:, ::2] - cos * boxes[:, 1::2]
        self._left, self._right = np.minimum(*xs.T), np.maximum(*xs.T)
        self._top, self._bottom = np.minimum(*ys.T), np.maximum(*ys.T)
        self._shown, self._has_chinese = (
            self.text,
            not self.text.isascii() and bool(WIDE.search(self.text)),
        )
        self._close_up()
        left, top, right, bottom = self.upright.on_rect(*page.get_bbox())
        is_outside = (self._right < left) | (self._left > right)
        self._drop(is_outside | (self._bottom < top) | (self._top > bottom))
        sizes = np.maximum(self._bottom - self._top, self._right - self._left)
        if (is_tiny := sizes < _TINY).any() and np.quantile(sizes, 0.9) > 2 * _TINY:
            self._drop(is_tiny)  # but not from a sheet that was shrunk to fit the page

    def unmapped_share(self) -> float:
        """The share of the characters for which the font gives no Unicode."""
        if 1 not in self._each("FPDFText_HasUnicodeMapError", ctypes.c_int, self._sample(120)):
            return 0
        unmapped = self._each("FPDFText_HasUnicodeMapError", ctypes.c_int, self._indexes).count(1)
        return (
            unmapped / len(self._indexes)
            if unmapped > min(_FEW_UNMAPPED, len(self._indexes) / 2)
            else 0
        )

    def is_invisible(self) -> bool:
        """Whether the text is only there to be searched, as over a scan."""
        modes = self._modes(self._sample(5))
        return int((modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE).sum()) * 2 > len(modes)

    def drop_struck_out(self, rules: list[Rule]) -> None:
        """Leave out the words that a rule of just their length runs through."""
        if not rules or not len(self._indexes):
            return
        heights, centres = self._bottom - self._top, (self._left + self._right) / 2
        middles = self._top + 0.56 * heights  # where the rule runs through small letters
        levels, at = np.unique(np.round(middles, 1)), np.array([rule.at for rule in rules])
        reach = 0.14 * float(np.median(heights))
        is_near = np.searchsorted(levels, at - reach) < np.searchsorted(levels, at + reach)
        struck = np.zeros(len(middles), bool)
        for rule in compress(rules, is_near):
            crossed = np.abs(middles - rule.at) < reach
            crossed &= (rule.start < centres) & (centres < rule.end)
            if crossed.sum() > 1:
                left, right = self._left[crossed].min(), self._right[crossed].max()
                if max(abs(left - rule.start), abs(right - rule.end)) < 0.4 * heights[crossed][0]:
                    struck |= crossed
        self._drop(struck)

    def owners(self) -> list[int]:
        """The address of each character's text object."""
        return self._each("FPDFText_GetTextObject", ctypes.c_size_t, self._indexes)

    def drop_objects(self, hidden: list[Handle]) -> None:
        """Leave out the characters of those text objects."""
        if hidden:
            self._drop(np.isin(self.owners(), [handle.value or 0 for handle in hidden]))

    def spans(self, walls: list[Rule]) -> list[Span]:
        """The text in pieces that cross no wall. What is set sideways follows as one line."""
        self._drop(self._overprinted())
        if not len(self._indexes):
            return []
        firsts, lasts = self._runs(walls)
        starts, ends = self._indexes[firsts], self._indexes[lasts]
        angles, sizes = self._types(self._indexes[(firsts + lasts) // 2])  # past small capitals
        sizes = np.where(sizes > 0, sizes, (self._bottom - self._top)[firsts])
        origins = written("FPDFText_GetCharOrigin", 2, np.float64, starts.tolist(), self._handle)
        are_bold = self._are_bold(starts)
        is_long = are_bold & (ends - starts >= _BOLD_LEAD)
        are_bold[is_long] = self._are_bold(ends[is_long])
        columns = (
            starts,
            ends,
            (angles - self.turn) % 360,
            self._left[firsts],
            self._right[lasts],
            origins @ [self.upright.b, self.upright.d],
            np.maximum(sizes.round(1), 1),
            are_bold,
        )
        spans: list[Span] = []
        sideways, previous = "", -1
        for start, end, slant, left, right, y, size, is_bold in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            is_spaced, previous = self._shown[start - 1].isspace() and start > previous + 1, end
            text = self._words(start, end)
            if not text or _SLANT < slant % 90 < 90 - _SLANT:
                continue
            if _SLANT < slant < 360 - _SLANT:
                sideways += " " * is_spaced + text
                continue
            if spans and is_spaced and abs(left - spans[-1].right) < WORD_GAP * size:
                left = min(spans[-1].right + 1.1 * WORD_GAP * size, right)  # keep a narrow space
            spans.append(Span(text, left, right, y, size, is_bold, len(spans)))
        if sideways.strip():
            last_line = max(spans, key=lambda span: span.y, default=Span("", 0, 0, 0, 10))
            y = last_line.y + 5 * last_line.size
            spans.append(Span(sideways.strip(), 0, 1, y, last_line.size * 0.8))
        return spans

    def glyphs_in(self, span: Span) -> list[Glyph]:
        """The characters that the span was made of."""
        across, down = (self._left + self._right) / 2, (self._top + self._bottom) / 2
        inside = (span.left - 1 <= across) & (across <= span.right + 1)
        inside &= (span.y - 0.85 * span.size < down) & (down < span.y + 0.15 * span.size)
        boxes = np.stack([self._left, self._top, self._right, self._bottom], axis=1)[inside]
        characters = (self.text[index] for index in self._indexes[inside].tolist())
        return [Glyph(c, *box) for c, box in zip(characters, boxes.tolist(), strict=True)]

    def _close_up(self) -> None:
        """PDFium takes some pages for vertical writing, and ends a line after every character."""
        slack = _OVERPRINT * (self._bottom - self._top)[1:]
        is_touching = np.abs(self._left[1:] - self._right[:-1]) < slack
        is_touching &= (np.diff(self._indexes) == 3) & (np.abs(np.diff(self._bottom)) < slack)
        ends = self._indexes[:-1][is_touching].tolist()
        self._hide(end + step for end in ends if self.text[end + 1] == "\r" for step in (1, 2))

    def _hide(self, indexes: Iterable[int]) -> None:
        if hidden := list(indexes):
            shown = list(self._shown)
            for index in hidden:
                shown[index] = "\0"
            self._shown = "".join(shown)

    def _drop(self, unwanted: NDArray[np.bool_]) -> None:
        if not unwanted.any():
            return
        self._hide(self._indexes[unwanted].tolist())
        kept = ~unwanted
        self._indexes, self._codes = self._indexes[kept], self._codes[kept]
        self._left, self._right = self._left[kept], self._right[kept]
        self._top, self._bottom = self._top[kept], self._bottom[kept]

    def _overprinted(self) -> NDArray[np.bool_]:
        """The later copies of characters that are printed again, a hair apart, to look bold."""
        copies = np.zeros(len(self._indexes), bool)
        slack = _OVERPRINT * (self._bottom - self._top)
        is_back = (np.diff(self._left) < slack[1:]) & (np.diff(self._bottom) < slack[1:])
        if not is_back.any():
            return copies
        for offset in (0, 2):  # two sets of bands, as a pair may lie across the edge of one
            bands = np.floor((self._bottom.astype(float) + offset) / 4)
            order = np.argsort(self._codes * 1e9 + bands * 1e5 + self._left)
            a, b = np.minimum(order[:-1], order[1:]), np.maximum(order[:-1], order[1:])
            across, down = (np.abs(side[a] - side[b]) for side in (self._left, self._bottom))
            is_copy = (self._codes[a] == self._codes[b]) & (across < slack[a]) & (down < slack[a])
            is_ligature = (b == a + 1) & (across + down == 0)  # the two f of one glyph
            copies[b[is_copy & ~is_ligature]] = True
        return copies

    def _runs(self, walls: list[Rule]) -> tuple[Indexes, Indexes]:
        """The first and last of each series of characters that are close and alike."""
        height = np.maximum(self._bottom - self._top, 1)
        unit = np.minimum(height[1:], height[:-1])
        gap = (self._left[1:] - self._right[:-1]) / unit
        is_break = (gap > _PHRASE_GAP) | (np.diff(self._left) < -0.3 * unit)
        is_break |= np.abs(np.diff(self._bottom)) > _SHIFT * unit
        is_break |= np.abs(np.diff(self._top)) > 2 * _SHIFT * unit
        ends = _ENDS_FIGURE.take(self._codes[:-1], mode="clip")
        starts = _STARTS_FIGURE.take(self._codes[1:], mode="clip")
        is_break |= ends & starts & (gap > _FIGURE_GAP)
        is_break |= ends & (self._codes[1:] == ord("$"))
        if walls:
            across, down = (self._left + self._right) / 2, (self._top + self._bottom)[1:] / 2
            for wall in joined_rules(walls)[:_MOST_WALLS]:
                is_beside = (wall.start < down) & (down < wall.end)
                is_break |= is_beside & (across[:-1] < wall.at) & (wall.at <= across[1:])
        lasts = np.flatnonzero(is_break)
        return np.append(0, lasts + 1), np.append(lasts, len(height) - 1)

    def _sample(self, most: int) -> Indexes:
        return self._indexes[:: len(self._indexes) // most + 1]

    def _each(self, name: str, result: type, indexes: Indexes) -> list[Any]:
        return returned(name, result, indexes.tolist(), self._handle)

    def _usual_turn(self) -> int:
        angles = self._types(self._sample(24))[0].tolist()
        square = [angle for angle in angles if not _SLANT < angle % 90 < 90 - _SLANT]
        turns = Counter(round(angle / 90) % 4 * 90 for angle in square)
        return max(turns, key=turns.__getitem__, default=0)

    def _types(self, indexes: Indexes) -> tuple[NDArray[Any], NDArray[Any]]:
        """The angle in degrees at which each character is set, and its size of type."""
        matrices = written("FPDFText_GetMatrix", 4, np.float32, indexes.tolist(), self._handle)
        a, b, c, d = matrices.T.astype(float)
        heights = (a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
        sizes = heights * self._each("FPDFText_GetFontSize", ctypes.c_double, indexes)
        return np.degrees(np.arctan2(b, a)), np.abs(sizes)

    def _font(self, index: int) -> tuple[bytes, int]:
        """The name and the flags of the character's font."""
        name, flags = ctypes.create_string_buffer(128), ctypes.c_int()
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), flags)
        return name.value, flags.value

    def _are_bold(self, indexes: Indexes) -> NDArray[np.bool_]:
        owners = self._each("FPDFText_GetTextObject", Handle, indexes)
        fonts = returned("FPDFTextObj_GetFont", ctypes.c_size_t, owners)
        examples = dict(zip(fonts, indexes.tolist(), strict=True))
        named = {font: self._font(index) for font, index in examples.items()}
        bold = {
            f for f, (name, flags) in named.items() if _BOLD.search(name) or flags & _FORCE_BOLD
        }
        are_bold = np.array([font in bold for font in fonts], bool)
        if self._has_chinese:  # Chinese fonts often have no bold face, and are outlined instead
            are_bold |= self._modes(indexes) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        return are_bold

    def _modes(self, indexes: Indexes) -> NDArray[Any]:
        owners = self._each("FPDFText_GetTextObject", Handle, indexes)
        return np.array(returned("FPDFTextObj_GetTextRenderMode", ctypes.c_int, owners))

    def _words(self, start: int, end: int) -> str:
        text = self._shown[start : end + 1]
        if not (text.isascii() and text.isprintable()):
            text = _PRIVATE_SYMBOL.sub(lambda m: self._symbol(start + m.start()), text)
            text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
            text = _LOOKALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
            text = _UNPRINTED.sub("", _HYPHENS.sub("-", text))
        return " ".join(text.split())

    def _symbol(self, index: int) -> str:
        return symbol(self._font(index)[0].decode("latin-1"), ord(self.text[index]))
