"""A spreadsheet's number as its format shows it, but never without its sign."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache, partial
from math import isfinite

from xlfmt import format_value

Formatter = Callable[[float], str]

_DATE, _TIME, _MONTH, _DAY = "yyyy-mm-dd", "h:mm:ss", 'yyyy"年"m"月"', 'm"月"d"日"'
SHOWS_NOTHING = ";;;"  # the usual way to hide a cell
# The formats that a file names by number. Their currency is the reader's own, so none is given.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    16: "d-mmm",
    17: "mmm-yy",
    48: "##0.0E+0",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    22: f"{_DATE} h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((14, 15, 30, 31), _DATE),
    **dict.fromkeys((21, 32, 33, 34, 35, 55, 56), _TIME),
    **dict.fromkeys((27, 36, 50, 52, 57), _MONTH),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), _DAY),
}

_GENERAL = re.compile(r"(?:\[[^\]]*\])*(?:general|g/通用格式|g/標準|@|)", re.IGNORECASE)
_DIGITS = re.compile(r"[^#0?.,]*(#,##)?0(?:\.(0+))?(%?)[^#0?.,%/]*")
_SAMPLE = 1234567.0
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_SIGNED = re.compile(r"[^\d]*[-−–(（]|.*\d\s?[-−]$")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)  # room for the largest float


def general(value: float) -> str:
    """With the 15 digits that a spreadsheet keeps, so that 8.1999999999999993 is 8.2."""
    return f"{value:.15g}".replace("e", "E")


@lru_cache(1024)
def formatter(code: str, date1904: bool = False) -> Formatter:
    """A full date is written as 2025-03-01, since 03/01/25 can be read in several ways."""
    if _GENERAL.fullmatch(code):
        return general
    sections = _LITERAL.sub("", code).split(";")
    letters = set(sections[0].lower())
    if {"y", "m", "d"} <= letters:
        code = _DATE + " hh:mm" * ("h" in letters) + ":ss" * ("s" in letters)
    slow = partial(_formatted, code, date1904)
    patterns = {found and found.groups() for found in map(_DIGITS.fullmatch, sections[:2])}
    if len(patterns) > 1 or not (pattern := patterns.pop()) or re.search(r"\[[<>=]", code):
        return slow
    return _quick(slow, "," * bool(pattern[0]), len(pattern[1] or ""), bool(pattern[2]))


def _quick(slow: Formatter, grouping: str, places: int, is_percent: bool) -> Formatter:
    """For the usual formats, ten times as fast: the library is asked once what surrounds digits."""
    step = Decimal(1).scaleb(-places)

    def digits(value: float) -> str:
        size = Decimal(f"{abs(value):.15g}").scaleb(2 * is_percent)
        return f"{_ROUNDING.quantize(size, step):{grouping}f}"

    frames = [slow(sample).split(digits(sample)) for sample in (_SAMPLE, -_SAMPLE)]

    def show(value: float) -> str:
        is_usual = isfinite(value) and (text := digits(value)).strip("0.")
        return text.join(frames[value < 0]) if is_usual else slow(value)

    return show if all(len(frame) == 2 for frame in frames) else slow


@lru_cache(20_000)
def _formatted(code: str, date1904: bool, value: float) -> str:
    try:
        text = " ".join(format_value(value, code, date1904).split())
    except (ArithmeticError, ValueError, IndexError):  # such as a date after the year 9999
        return general(value)
    return general(value) if text.startswith("###") else with_sign(text, value)


def with_sign(shown: str, value: float) -> str:
    """A format may show a loss by its colour alone."""
    is_unsigned = value < 0 and re.search("[1-9]", shown) and not _SIGNED.match(shown)
    return f"-{shown}" if is_unsigned else shown
