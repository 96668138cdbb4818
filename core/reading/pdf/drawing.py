"""The rules and pictures on a PDF page."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as raw
from pypdfium2 import PdfMatrix

from core.reading.layout.spans import Rule
from core.reading.pdf.native import objects_of

Box = tuple[float, float, float, float]  # the least x and y, then the greatest

_THICKEST_RULE = 3.0
_MOST_PATHS = 6000  # more are a drawing
_MOST_SEGMENTS = 2000
_DEEPEST_FORM = 4
_RECTANGLE = 5  # segments


def rules_of(page: Any, upright: PdfMatrix) -> tuple[list[Rule], list[Rule]]:
    """The horizontal and the vertical rules."""
    horizontal, vertical = [], []
    for path, matrix in list(_objects(page, raw.FPDF_PAGEOBJ_PATH, upright))[:_MOST_PATHS]:
        for left, top, right, bottom in _strokes(path, matrix):
            if bottom - top <= _THICKEST_RULE and right - left > bottom - top:
                horizontal.append(Rule((top + bottom) / 2, left, right))
            elif right - left <= _THICKEST_RULE < bottom - top:
                vertical.append(Rule((left + right) / 2, top, bottom))
    return horizontal, vertical


def pictured_area(page: Any) -> float:
    """The square points that images cover."""
    boxes = (_bounds(*found) for found in _objects(page, raw.FPDF_PAGEOBJ_IMAGE, PdfMatrix()))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)


def path_count(page: Any) -> int:
    return sum(1 for _ in _objects(page, raw.FPDF_PAGEOBJ_PATH, PdfMatrix()))


def _objects(
    parent: Any, kind: int, matrix: PdfMatrix, depth: int = 0
) -> Iterator[tuple[Any, PdfMatrix]]:
    for found, handle in objects_of(parent, {kind, raw.FPDF_PAGEOBJ_FORM}, is_form=depth > 0):
        if found == kind:
            yield handle, matrix
        elif depth < _DEEPEST_FORM:
            yield from _objects(handle, kind, _own_matrix(handle).multiply(matrix), depth + 1)


def _own_matrix(handle: Any) -> PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return PdfMatrix.from_raw(matrix)


def _bounds(handle: Any, matrix: PdfMatrix) -> Box:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    return _box(matrix.on_point(left.value, bottom.value), matrix.on_point(right.value, top.value))


def _box(start: tuple[float, float], end: tuple[float, float]) -> Box:
    (x0, y0), (x1, y1) = start, end
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _strokes(path: Any, matrix: PdfMatrix) -> Iterator[Box]:
    """A thin path as it is, and a larger one as its straight sides. Shading has none."""
    box = _bounds(path, matrix)
    if min(box[2] - box[0], box[3] - box[1]) <= _THICKEST_RULE:
        yield box
        return
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    count = raw.FPDFPath_CountSegments(path)
    if count > _MOST_SEGMENTS or (count <= _RECTANGLE and not is_stroked.value):
        return
    matrix = _own_matrix(path).multiply(matrix)
    x, y, last = ctypes.c_float(), ctypes.c_float(), (0.0, 0.0)
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point = matrix.on_point(x.value, y.value)
        if kind == raw.FPDF_SEGMENT_LINETO:
            yield _box(last, point)
        last = point
