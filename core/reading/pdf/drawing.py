"""The rules and pictures on a PDF page."""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray
from pypdfium2 import PdfMatrix

from core.reading.layout.spans import Rule
from core.reading.pdf.native import children, handle, outputs, results

Box = tuple[float, float, float, float]  # the least x and y, then the greatest

_THICKEST_RULE = 3.0
_MOST_PATHS = 6000  # more are a drawing
_MOST_SEGMENTS = 2000
_DEEPEST_FORM = 4
_RECTANGLE = 5  # segments
_PALEST = 222  # of 255


def rules_of(page: Any, upright: PdfMatrix) -> tuple[list[Rule], list[Rule]]:
    """The horizontal and the vertical rules."""
    horizontal, vertical = [], []
    for paths, matrix in _objects(page, raw.FPDF_PAGEOBJ_PATH, upright):
        for path, (left, top, right, bottom) in _strokes(paths[:_MOST_PATHS], matrix):
            if bottom - top <= _THICKEST_RULE and right - left > bottom - top:
                horizontal.append(Rule((top + bottom) / 2, left, right))
            elif right - left <= _THICKEST_RULE < bottom - top and not _is_pale(handle(path)):
                vertical.append(Rule((left + right) / 2, top, bottom))
    return horizontal, vertical


def pictured_area(page: Any) -> float:
    """The square points that images cover."""
    boxes = (_bounds(*found) for found in _objects(page, raw.FPDF_PAGEOBJ_IMAGE, PdfMatrix()))
    return sum(float(np.prod(box[:, 2:] - box[:, :2], axis=1).sum()) for box in boxes)


def path_count(page: Any) -> int:
    return sum(len(paths) for paths, _ in _objects(page, raw.FPDF_PAGEOBJ_PATH, PdfMatrix()))


def hide_all_but_pictures(page: Any) -> None:
    """Until the page is closed."""
    for kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH):
        for objects, _ in _objects(page, kind, PdfMatrix()):
            for address in objects:
                raw.FPDFPageObj_SetIsActive(handle(address), False)


def _objects(
    parent: Any, kind: int, matrix: PdfMatrix, depth: int = 0
) -> Iterator[tuple[list[int], PdfMatrix]]:
    """The objects of that kind in the page and in each form, with the matrix that places them."""
    found = children(parent, {kind, raw.FPDF_PAGEOBJ_FORM}, is_form=depth > 0)
    if wanted := [address for other, address in found if other == kind]:
        yield wanted, matrix
    if depth < _DEEPEST_FORM:
        for form in (handle(address) for other, address in found if other != kind):
            yield from _objects(form, kind, _own_matrix(form).multiply(matrix), depth + 1)


def _own_matrix(item: Any) -> PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return PdfMatrix.from_raw(matrix)


def _bounds(objects: list[int], matrix: PdfMatrix) -> NDArray[Any]:
    corners = outputs("FPDFPageObj_GetBounds", objects, 4, np.float32).reshape(-1, 2, 2)
    corners = corners @ [[matrix.a, matrix.b], [matrix.c, matrix.d]] + [matrix.e, matrix.f]
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def _strokes(paths: list[int], matrix: PdfMatrix) -> Iterator[tuple[int, Box]]:
    """A thin path as it is, and a larger one as its straight sides. Shading has none."""
    boxes = _bounds(paths, matrix)
    is_thin = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) <= _THICKEST_RULE
    addresses = np.array(paths, np.uintp)
    yield from zip(addresses[is_thin].tolist(), boxes[is_thin].tolist(), strict=True)
    large = addresses[~is_thin].tolist()
    is_stroked = outputs("FPDFPath_GetDrawMode", large, 2, np.int32)[:, 1] > 0
    counts = results("FPDFPath_CountSegments", large)
    for index in np.flatnonzero((is_stroked | (counts > _RECTANGLE)) & (counts < _MOST_SEGMENTS)):
        for side in _sides(handle(large[index]), matrix):
            yield large[index], side


def _sides(path: Any, matrix: PdfMatrix) -> Iterator[Box]:
    matrix = _own_matrix(path).multiply(matrix)
    x, y, last_x, last_y = ctypes.c_float(), ctypes.c_float(), 0.0, 0.0
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        next_x, next_y = matrix.on_point(x.value, y.value)
        if kind == raw.FPDF_SEGMENT_LINETO:
            yield min(last_x, next_x), min(last_y, next_y), max(last_x, next_x), max(last_y, next_y)
        last_x, last_y = next_x, next_y


def _is_pale(path: Any) -> bool:
    """Whether it is white or a tint. Narrow strips of shading look like rules but for that."""
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    get_colour = raw.FPDFPageObj_GetStrokeColor if is_stroked else raw.FPDFPageObj_GetFillColor
    if not get_colour(path, red, green, blue, alpha):
        return False
    return not alpha.value or 0.3 * red.value + 0.6 * green.value + 0.1 * blue.value > _PALEST
