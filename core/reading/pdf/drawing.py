"""The objects that a PDF page draws, where they lie, and the rules among them."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from core.reading.layout.spans import Box, Rule
from core.reading.pdf.native import Handle, as_object, returned, set_flag, written

Indexes = NDArray[np.intp]
Boxes = NDArray[np.float64]  # a row for each: left, top, right, bottom

_THICKEST_RULE = 3.0
_TALLEST_RULE = 20_000  # PDFium gives some short strokes bounds that are taller
_MOST_PATHS = 6000  # more are a drawing
_MOST_SEGMENTS = 2000
_DEEPEST_FORM = 4
_RECTANGLE = 5  # segments
_PALEST = 222  # of 255


class Drawing:
    """An object is given by its index in the order of painting. A form's objects follow the form.

    Lengths are those of the page once it is turned by `turn` degrees, which `upright` does.
    """

    def __init__(self, page: pdfium.PdfPage, turn: int, upright: pdfium.PdfMatrix) -> None:
        self._page, self._turn = page, turn
        self.frame = Box(*upright.on_rect(*page.get_bbox()))
        self._handles: list[Handle] = []
        self._matrices: list[pdfium.PdfMatrix] = []
        self._forms: list[int] = []  # the form that each matrix is of, or -1 for the page
        self._stretches: list[tuple[int, int]] = []  # a matrix, and how many objects it places
        kinds = np.frombuffer(self._add(page.raw, upright, -1, 0), np.uint8)
        self._matrix_of = np.repeat(*np.array(self._stretches).T)
        self.texts, self.pictures, self.shadings = (
            np.flatnonzero(kinds == kind)
            for kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING)
        )
        self.paths = np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_PATH)[:_MOST_PATHS]

    def handles(self, indexes: Indexes) -> list[Handle]:
        return [self._handles[index] for index in indexes.tolist()]

    def forms_of(self, indexes: Indexes) -> Indexes:
        """The form that holds each, or -1."""
        return np.array(self._forms)[self._matrix_of[indexes]]

    def boxes(self, indexes: Indexes) -> Boxes:
        bounds = written("FPDFPageObj_GetBounds", 4, np.float32, self.handles(indexes))
        return self.placed(bounds, indexes)

    def placed(self, boxes: NDArray[Any], indexes: Indexes) -> Boxes:
        """Boxes in the coordinates of those objects, as boxes on the page."""
        matrices = np.array([matrix.get() for matrix in self._matrices])
        a, b, c, d, e, f = matrices[self._matrix_of[indexes] if len(matrices) > 1 else 0].T
        left, bottom, right, top = boxes.T
        xs = a * left + c * bottom + e, a * right + c * top + e
        ys = b * left + d * bottom + f, b * right + d * top + f
        return np.array([np.minimum(*xs), np.minimum(*ys), np.maximum(*xs), np.maximum(*ys)]).T

    def on_page(self, boxes: Boxes) -> Boxes:
        """What the page's edges leave of them."""
        return boxes.clip([*self.frame[:2]] * 2, [*self.frame[2:]] * 2)

    def clips(self, objects: Indexes) -> Boxes | None:
        """A box round each one's last clip, if any has one. PDFium drops those that are idle."""
        clips = returned("FPDFPageObj_GetClipPath", Handle, self.handles(objects))
        counts = returned("FPDFClipPath_CountPaths", ctypes.c_int, clips)
        if max(counts) <= 0:
            return None
        boxes = np.full((len(objects), 4), np.nan)
        known: dict[int, tuple[float, ...]] = {}  # by the address of the first segment
        for row, (handle, count) in enumerate(zip(clips, counts, strict=True)):
            if count > 0:
                clip = ctypes.cast(handle, raw.FPDF_CLIPPATH)
                first = raw.FPDFClipPath_GetPathSegment(clip, count - 1, 0)
                key = ctypes.cast(first, ctypes.c_void_p).value or 0
                if key not in known:
                    known[key] = _extent(clip, count - 1)
                boxes[row] = known[key]
        return self.placed(boxes, objects)

    def colours(self, indexes: Indexes, name: str = "FPDFPageObj_GetFillColor") -> NDArray[Any]:
        """The red, green, blue and opacity of each, from 0 to 255."""
        return written(name, 4, np.int32, self.handles(indexes))

    @cached_property
    def _path_boxes(self) -> Boxes:
        return self.boxes(self.paths)

    @cached_property
    def _is_thin(self) -> NDArray[np.bool_]:
        sizes = self._path_boxes[:, 2:] - self._path_boxes[:, :2]
        return np.minimum(sizes[:, 0], sizes[:, 1]) <= _THICKEST_RULE

    @cached_property
    def _shapes(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[Any]]:
        """Whether each path that is not thin is filled, and stroked, and its number of segments."""
        large = self.handles(self.paths[~self._is_thin])
        is_filled, is_stroked = (written("FPDFPath_GetDrawMode", 2, np.int32, large) > 0).T
        counts = returned("FPDFPath_CountSegments", ctypes.c_int, large)
        return is_filled, is_stroked, np.array(counts)

    def fills(self) -> tuple[Indexes, Boxes, NDArray[np.bool_]]:
        """The filled shapes that may lie under or over text, and whether each is a rectangle."""
        is_filled, _, counts = self._shapes
        chosen = np.flatnonzero(~self._is_thin)[is_filled]
        return self.paths[chosen], self._path_boxes[chosen], counts[is_filled] <= _RECTANGLE

    def rules(self) -> tuple[list[Rule], list[Rule]]:
        """The horizontal and the vertical ones: thin paths, and the straight sides of outlines."""
        if not len(self.paths):
            return [], []
        paths, boxes = self.paths[self._is_thin], self._path_boxes[self._is_thin]
        _, is_stroked, counts = self._shapes
        is_outline = (is_stroked | (counts > _RECTANGLE)) & (counts < _MOST_SEGMENTS)
        outlines = self.paths[~self._is_thin][is_outline]
        if sides := [(path, *side) for path in outlines.tolist() for side in self._sides(path)]:
            paths = np.concatenate([paths, [side[0] for side in sides]])
            boxes = np.concatenate([boxes, [side[1:] for side in sides]])
        left, top, right, bottom = boxes.T
        width, height = right - left, bottom - top
        is_across = (height <= _THICKEST_RULE) & (width > height)
        is_down = (width <= _THICKEST_RULE) & (height > _THICKEST_RULE)
        is_down &= height < _TALLEST_RULE
        if is_down.any():
            is_down[is_down] = ~self._are_pale(paths[is_down])
        across = np.stack([(top + bottom) / 2, left, right], axis=1)[is_across]
        down = np.stack([(left + right) / 2, top, bottom], axis=1)[is_down]
        return list(map(Rule._make, across.tolist())), list(map(Rule._make, down.tolist()))

    def render(self, box: Box, scale: float) -> NDArray[np.uint8]:
        """The red, green and blue pixels of that part of the page, `scale` of them to a point."""
        frame = self.frame
        crop = (
            box.left - frame.left,
            frame.bottom - box.bottom,
            frame.right - box.right,
            box.top - frame.top,
        )
        rotation = (self._turn - self._page.get_rotation()) % 360
        bitmap = self._page.render(scale, rotation, crop, draw_annots=False, rev_byteorder=True)
        return np.array(bitmap.to_numpy()[:, :, :3])

    @contextmanager
    def without(self, indexes: Indexes) -> Iterator[None]:
        """Leave those objects out of what is rendered."""
        set_flag("FPDFPageObj_SetIsActive", self.handles(indexes), is_set=False)
        yield
        set_flag("FPDFPageObj_SetIsActive", self.handles(indexes), is_set=True)

    def _add(self, parent: Any, matrix: pdfium.PdfMatrix, form: int, depth: int) -> bytes:
        """List the objects of the page or of a form, and return their kinds."""
        if form < 0:
            places = range(raw.FPDFPage_CountObjects(parent))
            handles = returned("FPDFPage_GetObject", Handle, places, parent)
        else:
            longs = map(ctypes.c_ulong, range(raw.FPDFFormObj_CountObjects(parent)))
            handles = returned("FPDFFormObj_GetObject", Handle, longs, parent)
        own = bytes(returned("FPDFPageObj_GetType", ctypes.c_int, handles))
        number, kinds, start = len(self._matrices), [], 0
        self._matrices.append(matrix)
        self._forms.append(form)
        while True:
            after_form = own.find(raw.FPDF_PAGEOBJ_FORM, start) + 1 if depth < _DEEPEST_FORM else 0
            end = after_form or len(own)
            self._handles += handles[start:end]
            self._stretches.append((number, end - start))
            kinds.append(own[start:end])
            if not after_form:
                return b"".join(kinds)
            inner, start = as_object(handles[end - 1]), end
            placing = _own_matrix(inner).multiply(matrix)
            kinds.append(self._add(inner, placing, len(self._handles) - 1, depth + 1))

    def _sides(self, index: int) -> Iterator[tuple[float, float, float, float]]:
        path = as_object(self._handles[index])
        matrix = _own_matrix(path).multiply(self._matrices[self._matrix_of[index]])
        x, y, x0, y0 = ctypes.c_float(), ctypes.c_float(), 0.0, 0.0
        for number in range(raw.FPDFPath_CountSegments(path)):
            segment = raw.FPDFPath_GetPathSegment(path, number)
            kind = raw.FPDFPathSegment_GetType(segment)
            if kind == raw.FPDF_SEGMENT_BEZIERTO:
                return
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            x1, y1 = matrix.on_point(x.value, y.value)
            if kind == raw.FPDF_SEGMENT_LINETO:
                yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
            x0, y0 = x1, y1

    def _are_pale(self, paths: Indexes) -> NDArray[np.bool_]:
        """Whether each is white or a tint. Narrow strips of shading look like rules otherwise."""
        is_stroked = written("FPDFPath_GetDrawMode", 2, np.int32, self.handles(paths))[:, 1] > 0
        colours = self.colours(paths)
        colours[is_stroked] = self.colours(paths[is_stroked], "FPDFPageObj_GetStrokeColor")
        is_pale: NDArray[np.bool_] = colours[:, :3] @ [0.3, 0.6, 0.1] > _PALEST
        is_pale |= colours[:, 3] == 0
        return is_pale


def _own_matrix(item: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _extent(clip: Any, path: int) -> tuple[float, ...]:
    x, y, xs, ys = ctypes.c_float(), ctypes.c_float(), [], []
    for number in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, number), x, y)
        xs.append(x.value)
        ys.append(y.value)
    return (min(xs), min(ys), max(xs), max(ys)) if xs else (math.nan,) * 4
