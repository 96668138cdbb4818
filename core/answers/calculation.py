"""Arithmetic that a chat model asks for. It names cells and an operation; code does the rest."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from core.study import arithmetic
from core.study.citing import described, quotes_of
from core.study.match import Match
from core.study.measures import Fit
from core.study.study import Study
from core.types import Answer

Operation = Literal["sum", "difference", "ratio", "growth"]


class NamedCell(NamedTuple):
    start: int  # of its row
    end: int
    printed: str


def calculate(operation: Operation, cells: Sequence[NamedCell], study: Study) -> Answer | None:
    """None unless each cell is one figure of its row, and the figures go together."""
    parts = [part for cell in cells if (part := _figure(cell, study))]
    is_whole = len({part.inputs for part in parts}) == len(cells)
    fits = len(parts) > 1 if operation == "sum" else len(parts) == 2
    if not (is_whole and fits and len({part.unit for part in parts}) == 1):
        return None
    if not (result := _apply(operation, parts, study)):
        return None
    return Answer(
        question="",
        found=True,
        text=described(result, study),
        document_id=study.document.id,
        quotes=quotes_of(result, study.document),
        value=result.value,
        unit=result.unit,
        period=study.subject.calendar.name(result.period),
        working=result.working,
    )


def _apply(operation: Operation, parts: Sequence[Match], study: Study) -> Match | None:
    first, second = parts[:2]
    is_one_series = all(part.series == first.series for part in parts)
    if is_one_series and operation in ("difference", "growth"):
        old, new = sorted(parts, key=lambda part: part.period.order if part.period else ())
        changes = list(arithmetic.changes(new, old, study.subject.calendar))
        return changes[0] if operation == "difference" else next(iter(changes[1:]), None)
    if len({part.period for part in parts}) > 1 or operation == "growth":
        return None
    if operation == "sum":
        labels = [part.label for part in parts]
        return arithmetic.total(parts, " + ".join(labels), labels)
    return (arithmetic.ratio if operation == "ratio" else arithmetic.difference)(first, second)


def _figure(cell: NamedCell, study: Study) -> Match | None:
    text, digits = study.document.text, _digits(cell.printed)
    figures = study.figures_in(cell.start, cell.end)
    named = [figure for figure in figures if _digits(text[figure.start : figure.end]) == digits]
    if len(named) != 1:
        return None
    [one] = named
    label = str(one.measure)
    return Match(one.value, one.unit, label, one.period, Fit(), (one,), one.measure, is_signed=True)


def _digits(printed: str) -> str:
    return re.sub(r"[^\d.]", "", printed)
