"""PDFium's functions called over many items at once, as a page has thousands."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

_POINTER, _INT = ctypes.c_void_p, ctypes.c_int
_FIELD = 4  # bytes in a C float or int


@cache
def _plain(name: str, result: type, *arguments: type) -> Callable[..., Any]:
    """The function, taking and giving addresses as integers."""
    address = ctypes.cast(getattr(raw, name), _POINTER).value or 0
    return ctypes.CFUNCTYPE(result, *arguments)(address)


def _places(table: NDArray[Any], column: int) -> Iterable[int]:
    """The address of that column in each row."""
    start = table.ctypes.data
    return range(start + column * _FIELD, start + table.nbytes, table.shape[1] * _FIELD)


def character_boxes(text_page: Any, count: int) -> NDArray[np.float32]:
    """The left, top, right and bottom of the space that each character takes."""
    boxes = np.zeros((count, 4), np.float32)
    get_box = _plain("FPDFText_GetLooseCharBox", _INT, _POINTER, _INT, _POINTER)
    list(map(get_box, repeat(ctypes.cast(text_page, _POINTER)), range(count), _places(boxes, 0)))
    return boxes


def children(parent: Any, *, is_form: bool) -> NDArray[np.uintp]:
    """The address of each object in a page or a form."""
    count = (raw.FPDFFormObj_CountObjects if is_form else raw.FPDFPage_CountObjects)(parent)
    name = "FPDFFormObj_GetObject" if is_form else "FPDFPage_GetObject"
    get_object = _plain(name, ctypes.c_size_t, _POINTER, ctypes.c_ulong if is_form else _INT)
    found = map(get_object, repeat(ctypes.cast(parent, _POINTER)), range(count))
    return np.fromiter(found, np.uintp)


def results(name: str, objects: Sequence[int]) -> NDArray[np.int_]:
    """The integer that the function returns for each object."""
    return np.fromiter(map(_plain(name, _INT, _POINTER), objects), int)


def outputs(name: str, objects: Sequence[int], count: int, kind: type) -> NDArray[Any]:
    """A row for each object, of the `count` values that the function writes through pointers."""
    table: NDArray[Any] = np.zeros((len(objects), count), kind)
    function = _plain(name, _INT, *[_POINTER] * (count + 1))
    list(map(function, objects, *(_places(table, column) for column in range(count))))
    return table


def handle(address: int) -> Any:
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)
