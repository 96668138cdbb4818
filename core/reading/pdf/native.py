"""PDFium's functions called over many items at once, which saves a third of a page's time."""

import ctypes
from collections.abc import Callable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

_POINTER, _INT = ctypes.c_void_p, ctypes.c_int


@cache
def _plain(name: str, result: type, *arguments: type) -> Callable[..., Any]:
    """The function, taking and giving addresses as integers."""
    address = ctypes.cast(getattr(raw, name), _POINTER).value or 0
    return ctypes.CFUNCTYPE(result, *arguments)(address)


def character_boxes(text_page: Any, count: int) -> NDArray[np.float32]:
    """The left, top, right and bottom of the space that each character takes."""
    boxes = np.zeros((count, 4), np.float32)
    get_box = _plain("FPDFText_GetLooseCharBox", _INT, _POINTER, _INT, _POINTER)
    targets = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, 4 * boxes.itemsize)
    list(map(get_box, repeat(ctypes.cast(text_page, _POINTER)), range(count), targets))
    return boxes


def objects_of(parent: Any, kinds: set[int], *, is_form: bool = False) -> list[tuple[int, Any]]:
    """The kind and handle of each object of these kinds in a page or a form."""
    count = (raw.FPDFFormObj_CountObjects if is_form else raw.FPDFPage_CountObjects)(parent)
    name = "FPDFFormObj_GetObject" if is_form else "FPDFPage_GetObject"
    get_object = _plain(name, _POINTER, _POINTER, ctypes.c_ulong)
    found = list(map(get_object, repeat(ctypes.cast(parent, _POINTER)), range(count)))
    return [
        (kind, ctypes.cast(address, raw.FPDF_PAGEOBJECT))
        for kind, address in zip(
            map(_plain("FPDFPageObj_GetType", _INT, _POINTER), found), found, strict=True
        )
        if kind in kinds
    ]
