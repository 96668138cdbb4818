"""Questions over many cells of one table: the highest, the lowest, their sum or their average."""

import math
from collections import defaultdict
from dataclasses import replace

from core.study.match import Match
from core.study.matching import Matcher
from core.study.measures import Series
from core.study.periods import YEAR, Period
from core.study.phrases import Phrase
from core.study.tables import Table

_ADDS_UP = 0.01


def cells_asked(
    phrase: Phrase, matcher: Matcher, *, over_time: bool, fewest: int = 2
) -> list[Match]:
    """The cells that the phrase leaves open, such as every city's in one month.

    Empty unless they are plainly comparable: one table, one unit, and one open direction.
    """
    by_table: dict[Table, list[Series]] = defaultdict(list)
    for series in matcher.index.series:
        if series.measure.table and not series.is_change:
            by_table[series.measure.table].append(series)
    for table, rows in by_table.items():
        cells = _cells_of(table, rows, phrase, matcher, over_time)
        if len(cells) >= fewest:
            return cells
    return []


def _cells_of(
    table: Table, rows: list[Series], phrase: Phrase, matcher: Matcher, over_time: bool
) -> list[Match]:
    reader = matcher.index.reader
    is_report = matcher.calendar.is_fiscal and bool(reader.subject.entity)
    named = {term.key for series in rows for term in series.own + series.aside}
    heading = " ".join([table.caption, *(cell.text for cell in table.header.cells)])
    general = {term.key for term in reader.terms(heading)} | rows[0].around.title
    wanted = {term.key for term in phrase.significant}
    kinds = {term.key for term in phrase.terms if term.key in ("segment", "region")}
    if wanted - named - general or (is_report and kinds - general - named):
        return []
    in_totals = {key for series in rows if series.is_total for key in series.keys}
    picking = (wanted & named) - (
        in_totals - {key for s in rows if not s.is_total for key in s.keys}
    )
    chosen = [one for one in rows if picking <= {term.key for term in one.own + one.aside}]
    # A sheet of one measure need not be asked for it by name.
    measures = {term.key for series in rows for term in series.own if term.role == "measures"}
    if wanted and (is_report or len(measures) > 1):
        chosen = [one for one in chosen if not one.has_other_measure(wanted)]
    if (
        len({one.measure.column for one in chosen}) > 1
        and len({one.measure.label for one in chosen}) > 1
    ):
        plain = [
            one for one in chosen if {t.key for t in reader.terms(one.measure.column)} <= wanted
        ]
        chosen = plain if len({one.measure.column for one in plain}) == 1 else []
    period = phrase.period or (
        matcher.calendar.current if matcher.calendar.is_fiscal and not over_time else None
    )
    parts, totals = (
        [
            m
            for one in chosen
            if one.is_total == is_total
            for m in matcher.cells(one)
            if _within(m, period, is_report and not over_time)
        ]
        for is_total in (False, True)
    )
    parts = [match for match in parts if match.unit == parts[0].unit]
    if is_report and not over_time:
        return _parts_of_a_total(parts, totals)
    longest = max((match.period.length for match in parts if match.period), default=0)
    shorter = [match for match in parts if match.period and 0 < match.period.length < longest]
    return shorter or parts


def _within(match: Match, period: Period | None, is_exact: bool) -> bool:
    if not period or not match.period:
        return not period
    if is_exact or match.period.fits(period):
        return match.period.fits(period)
    year = period.year or match.period.year or 0
    months_before = (year - (match.period.year or year)) * YEAR + period.month - match.period.month
    return 0 <= months_before < period.length and match.period.length < period.length


def _parts_of_a_total(parts: list[Match], totals: list[Match]) -> list[Match]:
    """A report's tables mix parts with subtotals. Only rows that add up to a total compare."""
    for total in totals:
        above = [part for part in parts if part.inputs[0].start < total.inputs[0].start]
        if math.isclose(sum(part.value for part in above), total.value, rel_tol=_ADDS_UP):
            return [replace(part, is_signed=True) for part in above]
    return []
