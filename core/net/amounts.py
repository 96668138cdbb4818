"""Tells an amount or a period from a phone, card or identity number that looks like it."""

import re

from core.text.dates import find_dates
from core.text.figures import find_figures

_CONTEXT = 24  # characters on either side, for a currency, a scale or a unit
_LONGEST_TABLE = 20_000  # characters in which to look back for a header
_ROUND = re.compile(r"[1-9]\d*0{6}")
_YEARS = re.compile(r"(?:(?:19|20)\d\d[ -]?){2,}")
_BRACKETED = re.compile(r"\(([^()]{1,30})\)")


def is_amount_or_period(text: str, start: int, end: int) -> bool:
    written = text[start:end]
    if _ROUND.fullmatch(written) or _YEARS.fullmatch(written):
        return True
    offset = max(0, start - _CONTEXT)
    near = text[offset : end + _CONTEXT]
    first, last = start + (written[0] == "+") - offset, end - offset
    measured = [f for f in find_figures(near) if f.unit or (f.end > last and written.isdigit())]
    spans = [(f.start, f.end) for f in measured] + [(d.start, d.end) for d in find_dates(near)]
    if any(begins <= first and last <= ends for begins, ends in spans):
        return True
    return written.isdigit() and any(map(_names_a_measure, _table_labels(text, start)))


def _table_labels(text: str, position: int) -> list[str]:
    """The row's label and the column's header, for a place in a pipe table."""
    *above, row = text[max(0, position - _LONGEST_TABLE) : position].split("\n")
    if not row.startswith("|"):
        return []
    header = ""
    while above and above[-1].startswith("|"):
        header = above.pop()
    column = row.count("|")
    return row.split("|")[1:column][:1] + header.split("|")[column : column + 1]


def _names_a_measure(label: str) -> bool:
    """Whether it is a period, or gives a unit in brackets: "2023", "营业收入(元)"."""
    is_period = any(date.end - date.start >= len(label.strip()) for date in find_dates(label))
    units = (
        find_figures(f"1 {unit}") + find_figures(f"{unit}1") for unit in _BRACKETED.findall(label)
    )
    return is_period or any(figure.unit for figures in units for figure in figures)
