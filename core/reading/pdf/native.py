"""PDFium's functions called over many items at once, as a page has thousands."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any, cast

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

_POINTER, _INT = ctypes.c_void_p, ctypes.c_int
_FIELD = 4  # bytes in a C float or int
_BOXES_AT_ONCE = 4096


class _Handle(ctypes.c_void_p):
    """As a result it stays a pointer, ready to be passed on."""


@cache
def _plain(name: str, result: type, *arguments: type) -> Callable[..., Any]:
    """The function, taking and giving addresses as integers."""
    address = ctypes.cast(getattr(raw, name), _POINTER).value or 0
    return ctypes.CFUNCTYPE(result, *arguments)(address)


def _places(table: NDArray[Any], column: int) -> Iterable[int]:
    """The address of that column in each row."""
    start = table.ctypes.data
    return range(start + column * _FIELD, start + table.nbytes, table.shape[1] * _FIELD)


@cache
def _unchecked(name: str, result: type) -> Callable[..., Any]:
    """The function with no conversion of its arguments, which takes longer than it does."""
    address = ctypes.cast(getattr(raw, name), _POINTER).value or 0
    function: Any = ctypes.PYFUNCTYPE(result)(address)
    function.argtypes = None
    return cast(Callable[..., Any], function)


@cache
def _box_buffer() -> tuple[NDArray[np.float32], list[ctypes.c_void_p]]:
    buffer = np.zeros((_BOXES_AT_ONCE, 4), np.float32)
    return buffer, [_POINTER(place) for place in _places(buffer, 0)]


def character_boxes(text_page: Any, indexes: list[int]) -> NDArray[np.float32]:
    """The left, top, right and bottom of the space that each of these characters takes."""
    get_box = _unchecked("FPDFText_GetLooseCharBox", _INT)
    page, (buffer, places) = ctypes.cast(text_page, _POINTER), _box_buffer()
    boxes = np.zeros((len(indexes), 4), np.float32)
    for first in range(0, len(indexes), _BOXES_AT_ONCE):
        some = indexes[first : first + _BOXES_AT_ONCE]
        list(map(get_box, repeat(page), some, places))
        boxes[first : first + len(some)] = buffer[: len(some)]
    return boxes


def children(parent: Any, kinds: set[int], *, is_form: bool) -> list[tuple[int, int]]:
    """The kind and the address of each object of those kinds in a page or a form."""
    count = (raw.FPDFFormObj_CountObjects if is_form else raw.FPDFPage_CountObjects)(parent)
    get_object = _unchecked("FPDFFormObj_GetObject" if is_form else "FPDFPage_GetObject", _Handle)
    places = map(ctypes.c_ulong, range(count)) if is_form else range(count)
    found = list(map(get_object, repeat(ctypes.cast(parent, _POINTER)), places))
    pairs = zip(map(_unchecked("FPDFPageObj_GetType", _INT), found), found, strict=True)
    return [(kind, item.value) for kind, item in pairs if kind in kinds]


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
