"""Finds the text that a PDF page holds but does not show.

Cheap signs pick the suspects: no ink, the colour of the ground, a shape painted over it, a clip, a
layer. Only then is the page drawn, with and without them. What changes no pixel is hidden.
"""

import ctypes
import math
import re
from collections import defaultdict
from itertools import islice
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from core.reading.layout.spans import Box
from core.reading.pdf.characters import Characters
from core.reading.pdf.drawing import Boxes, Drawing, Indexes
from core.reading.pdf.native import as_object, returned

Mask = NDArray[np.bool_]

_FAINT = 20  # levels of 255, within which two colours look the same
_ALIKE = 2 * _FAINT
_EDGE = 48  # levels between neighbouring pixels, at the edge of a letter
_LETTERED = 0.03  # the share of such edges among the pixels of printed words
_SAMPLE = 250  # objects; a page with more has one for each letter
_MOST_PAIRS = 4_000_000  # of a text and a shape
_MOST_GROUPS = 12
_MARGIN = 4  # pixels
_PIXELS = 700_000
_INKLESS_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
# PDFium does not tell which forms are in a layer, but a form's dictionary is never compressed.
_LAYERED_FORM = re.compile(rb"/OC\s*(?:\d+\s+\d+\s+R|<<)")


class HiddenText:
    """For one file, whose layers need to be tried only once."""

    def __init__(self, content: bytes) -> None:
        self._has_layered_forms = bool(_LAYERED_FORM.search(content))
        self._shown_layers: set[str] = set()

    def on(self, drawing: Drawing, characters: Characters) -> Indexes:
        """The text objects that cannot be seen."""
        texts = drawing.texts
        hidden = [texts[:0]]
        if len(texts) <= _SAMPLE or self._suspects(drawing, texts[:: len(texts) // _SAMPLE + 1]):
            for name, group in islice(self._suspects(drawing, texts).items(), _MOST_GROUPS):
                is_shown = _are_shown(drawing, group)
                if is_shown.any() and name.startswith("layer"):
                    self._shown_layers.add(name)
                hidden.append(group[~is_shown])
        found = np.concatenate(hidden)
        return found[~_are_repainted(drawing, characters, found)] if len(found) else found

    def _suspects(self, drawing: Drawing, texts: Indexes) -> dict[str, Indexes]:
        """In groups that are drawn apart, since a hidden layer may lie on one that is shown."""
        if not len(texts):
            return {}
        colours, forms = drawing.colours(texts), drawing.forms_of(texts)
        boxes = drawing.boxes(texts)
        is_suspect = _are_inkless(drawing, texts, colours)
        is_suspect |= _are_lost_in_shapes(drawing, texts, boxes, colours)
        is_suspect |= _are_clipped(drawing, texts, boxes, forms)
        is_suspect &= boxes[:, 3] > boxes[:, 1]  # a space has no height
        groups = {"painted": texts[is_suspect]} if is_suspect.any() else {}
        layers = _layers(drawing, texts)
        for form in sorted(set(forms.tolist()) - {-1}):
            inside = texts[forms == form].tolist()
            for name in _layers(drawing, np.array([form])):
                layers[name] += inside
            if self._has_layered_forms:
                layers[f"form {form}"] = inside
        unknown = (name for name in layers if name not in self._shown_layers)
        return groups | {name: np.array(layers[name]) for name in unknown}


def _are_shown(drawing: Drawing, texts: Indexes) -> Mask:
    """Whether drawing each changes the page."""
    boxes, scale = drawing.boxes(texts), math.sqrt(_PIXELS / max(drawing.frame.area, 1))
    margin = _MARGIN / scale
    around = [*boxes[:, :2].min(axis=0) - margin, *boxes[:, 2:].max(axis=0) + margin]
    part = Box(*drawing.on_page(np.array([around]))[0].tolist())
    if min(part.right - part.left, part.bottom - part.top) < margin:  # they are off the page
        return np.zeros(len(texts), bool)
    with drawing.without(drawing.texts):
        ground = drawing.render(part, scale).astype(np.int16)
    with drawing.without(np.setdiff1d(drawing.texts, texts)):
        is_changed = np.abs(drawing.render(part, scale) - ground) > _FAINT
    boxes = (boxes - [*part[:2], *part[:2]]) * scale
    # White letters that only nick a rule change a row or two.
    rows = [part.any(axis=(1, 2)).sum() for part in _parts(is_changed, boxes)]
    is_shown: Mask = rows > (boxes[:, 3] - boxes[:, 1]) / 2
    # Text with no ink lets a picture of the same words, or their outlines, be searched.
    is_edge = np.abs(np.diff(ground[:, :, 1], axis=1)) > _EDGE
    is_inkless = _are_inkless(drawing, texts, drawing.colours(texts))
    is_lettered = [part.sum() > _LETTERED * part.size for part in _parts(is_edge, boxes)]
    is_shown |= is_inkless & is_lettered
    return is_shown


def _are_repainted(drawing: Drawing, characters: Characters, hidden: Indexes) -> Mask:
    """Whether a copy shows in its place. PDFium gives only the first of the two any characters."""
    shown = np.setdiff1d(drawing.texts, hidden)
    addresses = [handle.value or 0 for handle in drawing.handles(shown)]
    copies = drawing.boxes(shown[~np.isin(addresses, characters.owners())])[:_SAMPLE]
    offsets = np.abs(drawing.boxes(hidden)[:, None] - copies).max(axis=2)
    is_repainted: Mask = (offsets < (copies[:, 3] - copies[:, 1]) / 4).any(axis=1)
    return is_repainted


def _are_inkless(drawing: Drawing, texts: Indexes, colours: NDArray[Any]) -> Mask:
    modes = returned("FPDFTextObj_GetTextRenderMode", ctypes.c_int, drawing.handles(texts))
    is_inkless: Mask = colours[:, 3] < _FAINT
    for mode in set(modes).intersection(_INKLESS_MODES):
        is_inkless |= np.array(modes) == mode
    return is_inkless


def _are_lost_in_shapes(
    drawing: Drawing, texts: Indexes, boxes: Boxes, colours: NDArray[Any]
) -> Mask:
    """Whether each has the colour of the paper or shape under it, or a box is painted over it."""
    inks = colours[:, :3]
    is_lost: Mask = inks.min(axis=1) >= 255 - _ALIKE
    fills, areas, is_box = drawing.fills()
    paints = drawing.colours(fills)
    is_cover = is_box & (paints[:, 3] > 255 - _FAINT) & (fills > texts[0])
    is_like_ink = (paints[:, :3] <= inks.max(axis=0) + _ALIKE).all(axis=1)
    if not (is_lost.any() or is_cover.any() or is_like_ink.any()):
        return is_lost
    pictures = np.concatenate([drawing.pictures, drawing.shadings])
    shapes = np.concatenate([[-1], fills, pictures])  # the paper is under them all
    if len(shapes) * len(texts) > _MOST_PAIRS:
        return is_lost
    areas = np.concatenate([[drawing.frame], areas, drawing.boxes(pictures)])
    unknown = np.full((len(pictures), 3), np.nan)
    grounds = np.concatenate([[(255, 255, 255)], paints[:, :3], unknown])
    x, y = ((boxes[:, side, None] + boxes[:, side + 2, None]) / 2 for side in (0, 1))
    is_within = (areas[:, 0] <= x) & (x <= areas[:, 2]) & (areas[:, 1] <= y) & (y <= areas[:, 3])
    is_before = shapes < texts[:, None]
    under = np.where(is_within & is_before, shapes, -2).argmax(axis=1)
    is_lost = np.abs(grounds[under] - inks).max(axis=1) <= _ALIKE
    is_lost |= (is_within & ~is_before)[:, 1 + np.flatnonzero(is_cover)].any(axis=1)
    return np.asarray(is_lost)


def _are_clipped(drawing: Drawing, texts: Indexes, boxes: Boxes, forms: Indexes) -> Mask:
    """Whether the middle of each lies outside its clip or its form's, as in a cropped figure."""
    is_clipped = np.zeros(len(texts), bool)
    for owners in (texts, np.where(forms >= 0, forms, texts))[: 1 + int(forms.max() >= 0)]:
        if (clips := drawing.clips(owners)) is not None:
            middles = (boxes[:, :2] + boxes[:, 2:]) / 2
            is_clipped |= ((middles < clips[:, :2]) | (middles > clips[:, 2:])).any(axis=1)
    return is_clipped


def _layers(drawing: Drawing, objects: Indexes) -> defaultdict[str, list[int]]:
    """The objects that are marked as optional content, by their layer."""
    layers: defaultdict[str, list[int]] = defaultdict(list)
    handles = drawing.handles(objects)
    counts = returned("FPDFPageObj_CountMarks", ctypes.c_int, handles)
    if not any(counts):
        return layers
    tags = returned("FPDFPageObj_GetMarkedContentID", ctypes.c_int, handles)
    for index, handle, count, tag in zip(objects.tolist(), handles, counts, tags, strict=True):
        for number in range(count if count > (tag >= 0) else 0):  # a tag alone is no layer
            mark = raw.FPDFPageObj_GetMark(as_object(handle), number)
            if _string(raw.FPDFPageObjMark_GetName, mark) == "OC":
                name = _string(raw.FPDFPageObjMark_GetParamStringValue, mark, b"Name")
                layers[f"layer {name}" if name else "unnamed"].append(index)
    return layers


def _string(read: Any, *arguments: object) -> str:
    buffer = (ctypes.c_ushort * 128)()
    read(*arguments, buffer, ctypes.sizeof(buffer), ctypes.c_ulong())
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _parts(pixels: Mask, boxes: Boxes) -> list[Mask]:
    edges = np.concatenate([np.floor(boxes[:, :2]) - 1, np.ceil(boxes[:, 2:])], axis=1)
    return [pixels[y0:y1, x0:x1] for x0, y0, x1, y1 in edges.clip(0, 1e6).astype(int).tolist()]
