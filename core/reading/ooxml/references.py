"""A worksheet's A1 references. Rows and columns count from 1."""

from functools import lru_cache
from string import ascii_uppercase, digits
from typing import NamedTuple

LAST_COLUMN = 16_384


class Span(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


def column_of(reference: str) -> int:
    return _column_number(reference.rstrip(digits))


@lru_cache(LAST_COLUMN)
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ascii_uppercase.index(letter) + 1
    return number


def column_letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (column_letters(rest) if rest else "") + ascii_uppercase[last]


def span_of(reference: str) -> Span:
    """Of a range such as B2:D4, or of one cell."""
    corners = reference.replace("$", "").upper().split(":")
    top, bottom = (int(corners[end].lstrip(ascii_uppercase)) for end in (0, -1))
    return Span(top, column_of(corners[0]), bottom, column_of(corners[-1]))
