"""Tells what the pictures on a page of text hold: words to read, a chart, or neither."""

import ctypes
import zlib
from collections.abc import Sequence

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from core.reading.layout.spans import Box, Span
from core.reading.pdf.drawing import Drawing
from core.reading.pdf.native import Handle, as_object
from core.reading.pdf.results import Inset, InsetKind

_SMALLEST_AREA, _SHORTEST_SIDE = 12_000, 36  # points; a signature is smaller
_BACKGROUND = 200  # characters that the page itself prints on the picture
_MOST_INSETS = 12
_SCALE, _MOST_PIXELS = 2.0, 1_500_000
_STRIP = 20  # points, about a short word
_LETTER_HEIGHTS = (3, 16)  # points
_EDGE = 36  # levels of 255 between neighbouring pixels
_EDGES_IN_A_WORD = 5  # in one row of a strip; a line that crosses it has two
_FEWEST_WORDS, _FEWEST_LINES = 6, 3
_BANNER = 3  # times as wide as high
_SHADES, _MAIN_SHADES, _PLAIN_SHARE = 64, 4, 0.65
_FULL_LINE = 3  # strips with a word in them
_LINE_PITCH = 24  # points
_WORDED_SHARE = 0.68  # of the height, that is near a full line


class Insets:
    """For one file, in which a letterhead needs to be looked at only once."""

    def __init__(self) -> None:
        self._kinds: dict[int, InsetKind | None] = {}

    def on(self, drawing: Drawing, spans: Sequence[Span]) -> tuple[Inset, ...]:
        insets = []
        for box, handle in _pictures(drawing)[:_MOST_INSETS]:
            printed = sum(len(span.text) for span in spans if box.holds(span.middle, span.y))
            if printed > _BACKGROUND:
                continue
            key = _checksum(handle)
            if key not in self._kinds:
                scale = min(_SCALE, (_MOST_PIXELS / box.area) ** 0.5)
                with drawing.without(drawing.texts):
                    self._kinds[key] = _kind(drawing.render(box, scale), scale, printed)
            if kind := self._kinds[key]:
                insets.append(Inset(box, kind, key))
        return tuple(insets)


def _pictures(drawing: Drawing) -> list[tuple[Box, Handle]]:
    """The large ones, as far as they are on the page. Some are stored in bands."""
    if not len(drawing.pictures):
        return []
    boxes = drawing.on_page(drawing.boxes(drawing.pictures))
    found: list[tuple[Box, Handle]] = []
    for sides, handle in zip(boxes.tolist(), drawing.handles(drawing.pictures), strict=True):
        box = Box(*sides)
        last = found[-1][0] if found else box
        is_flush = bool(found) and abs(box.left - last.left) + abs(box.right - last.right) < 2
        if is_flush and min(abs(box.top - last.bottom), abs(box.bottom - last.top)) < 1:
            box = box._replace(top=min(box.top, last.top), bottom=max(box.bottom, last.bottom))
            found.pop()
        found.append((box, handle))
    return [
        (box, handle)
        for box, handle in found
        if box.area > _SMALLEST_AREA
        and min(box.right - box.left, box.bottom - box.top) > _SHORTEST_SIDE
    ]


def _checksum(handle: Handle) -> int:
    picture = as_object(handle)
    data = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(picture, None, 0))
    raw.FPDFImageObj_GetImageDataRaw(picture, data, len(data))
    return zlib.crc32(data)


def _kind(pixels: NDArray[np.uint8], scale: float, printed: int) -> InsetKind | None:
    """Cut into upright strips, a word is a few rows full of edges. A logo has few, being large."""
    steps = np.abs(np.diff(pixels[:, :, 1].astype(np.int16), axis=1))
    is_edge = steps > _EDGE
    is_edge[:, 1:] &= ~is_edge[:, :-1].copy()
    counts = np.add.reduceat(is_edge, range(0, steps.shape[1], round(_STRIP * scale)), axis=1)
    is_lettered = np.pad(counts >= _EDGES_IN_A_WORD, ((2, 2), (0, 0)))
    is_lettered = is_lettered[1:-1] | (is_lettered[:-2] & is_lettered[2:])
    tops, bottoms = np.nonzero(np.diff(is_lettered.T))[1].reshape(-1, 2).T
    least, most = (height * scale for height in _LETTER_HEIGHTS)
    is_word = (least <= bottoms - tops) & (bottoms - tops <= most)
    tops, bottoms = tops[is_word], bottoms[is_word]
    words = np.zeros(len(counts), int)  # in each row
    for top, bottom in zip(tops.tolist(), bottoms.tolist(), strict=True):
        words[top:bottom] += 1
    lines = np.count_nonzero(np.diff(words > 0, prepend=False, append=False)) // 2
    is_banner = lines < _FEWEST_LINES and steps.shape[1] > _BANNER * len(steps)
    if is_banner or len(tops) < max(_FEWEST_WORDS, printed / 2) or _is_photograph(pixels):
        return None
    # A chart has its words at the rim, and a table or prose has full lines all the way down.
    inked = np.flatnonzero(words)
    is_near = np.convolve(words >= _FULL_LINE, np.ones(round(_LINE_PITCH * scale)), "same") > 0
    return "words" if is_near[inked[0] : inked[-1]].mean() > _WORDED_SHARE else "chart"


def _is_photograph(pixels: NDArray[np.uint8]) -> bool:
    """A few shades fill most of a drawing or a page, and not of a photograph."""
    counts = np.bincount(pixels[::3, ::3, 1].ravel() // (256 // _SHADES))
    return bool(np.sort(counts)[-_MAIN_SHADES:].sum() < _PLAIN_SHARE * counts.sum())
