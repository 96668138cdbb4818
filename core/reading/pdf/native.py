"""PDFium's functions called over many items at once, as a page has thousands.

pypdfium2's bindings convert and check each argument, which takes longer than the call itself.
"""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any, cast

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

_ROWS, _ROW_BYTES = 1024, 32
_BUFFER = ctypes.create_string_buffer(_ROWS * _ROW_BYTES)  # a worker has one thread


class Handle(ctypes.c_void_p):
    """As a result it stays a pointer, ready to be passed on."""


def returned(name: str, result: type, items: Iterable[Any], owner: Any = None) -> list[Any]:
    """What the function returns for each item: an object, or an index into `owner`."""
    return list(map(_function(name, result), *_repeated(owner), items))


def written(
    name: str, fields: int, kind: type, items: Sequence[Any], owner: Any = None
) -> NDArray[Any]:
    """A row for each item, of the values that the function writes through its last arguments."""
    size = np.dtype(kind).itemsize
    pointers = len(getattr(raw, name).argtypes) - 1 - (owner is not None)  # one, for a struct
    places = [_places(field * size) for field in range(pointers)]
    rows: NDArray[Any] = np.frombuffer(memoryview(_BUFFER), kind).reshape(_ROWS, -1)[:, :fields]
    table: NDArray[Any] = np.empty((len(items), fields), kind)
    for first in range(0, len(items), _ROWS):
        some = items[first : first + _ROWS]
        rows[: len(some)] = 0  # a call that fails writes nothing
        list(map(_function(name, None), *_repeated(owner), some, *places))
        table[first : first + len(some)] = rows[: len(some)]
    return table


def set_flag(name: str, objects: Iterable[Handle], *, is_set: bool) -> None:
    list(map(_function(name, None), objects, repeat(int(is_set))))


def as_object(handle: Handle) -> Any:
    """For pypdfium2's own bindings."""
    return ctypes.cast(handle, raw.FPDF_PAGEOBJECT)


@cache
def _function(name: str, result: type | None) -> Callable[..., Any]:
    address = ctypes.cast(getattr(raw, name), ctypes.c_void_p).value or 0
    function: Any = ctypes.PYFUNCTYPE(result)(address)
    function.argtypes = None
    return cast(Callable[..., Any], function)


@cache
def _places(offset: int) -> list[Any]:
    """A pointer to that byte of each of the buffer's rows."""
    return [ctypes.byref(_BUFFER, row * _ROW_BYTES + offset) for row in range(_ROWS)]


def _repeated(owner: Any) -> list[Iterable[Any]]:
    return [] if owner is None else [repeat(ctypes.byref(owner.contents))]
