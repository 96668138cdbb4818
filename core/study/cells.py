"""Gives each number in a table its measure, period, unit and scale."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from core.study.columns import Column
from core.study.figure import Figure, Measure
from core.study.periods import AT_A_DATE, UNNAMED_YEAR, YEAR, Period
from core.study.printed import (
    SCALE_NOTE,
    Declared,
    Printed,
    declared_by_label,
    declared_in,
    excepted_in,
    first_declared,
    naming_terms,
)
from core.study.rows import Row, RowReader
from core.study.subject import Subject
from core.study.tables import Table
from core.text.tokens import simplify
from core.text.units import CURRENCIES
from core.types import Document

_PER_SHARE = re.compile(
    r"\bper[ -](?:\w+ ){0,2}(?:share|unit|ADS)\b|\bEPS\b|每股|/股", re.IGNORECASE
)
_MENTIONS_A_PRICE = re.compile(r"par value|\$ ?\d*\.\d|面值", re.IGNORECASE)
_SHARES = re.compile(r"\bshares\b|share count|股[数數]|股份[数數]", re.IGNORECASE)
_COUNT = re.compile(
    r"\b(?:number of|headcount|count|ratio|days)\b|^(?:total )?employees\b|人[数數]|数量|总数|户数",
    re.IGNORECASE,
)
_INCOME = re.compile(r"(?:net )?(?:income|earnings|loss)\b", re.IGNORECASE)
_KIND_OF_ITS_SECTION = re.compile(
    r"(?:total |adjusted )?(?:basic|diluted|continuing|discontinued)\b|.{0,3}(?:基本|稀释|[攤摊]薄)"
    rf"|{_INCOME.pattern}",
    re.IGNORECASE,
)
_SEGMENT = re.compile(
    r"^(?!.*\b(?:by|following|reportable|each|total)\b)(?P<name>[A-Z].{1,50}? (?:Segment|Business"
    r"|Division))\b"
    r"|(?P<part>(?i:parent company|company[ -]only|obligor group|guarantor|consolidating|pro forma)"
    r"|母公司|联营企业|(?:主要|重要).{0,6}子公司|[一-鿿]{2,8}分部$)",
    re.MULTILINE,
)
# Printed over one column, this holds for its neighbours too.
_SPANS_ALL = re.compile(r"\bin (?:thous|[mb]illi)", re.IGNORECASE)
_USUAL_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "HK$": "HKD", "人民": "CNY"}
_WRITTEN_WITH = {"USD": ("CAD", "AUD", "HKD", "SGD", "NZD", "TWD", "MXN"), "¥": ("CNY", "JPY")}
_PAGE_CHARACTERS = 5000


class _Unit(NamedTuple):
    name: str
    scale: float = 1
    is_stated: bool = True  # something near the cell gives the scale


def table_figures(document: Document, tables: list[Table], subject: Subject) -> list[Figure]:
    """A table that declares no scale or currency takes those of its page, else of the document."""
    text = document.text
    figures: list[Figure] = []
    last, last_page, reached = Declared(), None, 0
    usual = _usual_currency(text)
    for table in tables:
        start = max(reached, table.start - _PAGE_CHARACTERS)
        for note in SCALE_NOTE.finditer(text, start, table.start):
            if (declared := declared_in(note[0])).scale:
                last, last_page = declared, document.page_at(note.start())
        fallback = last._replace(unit=last.unit if last.unit in CURRENCIES else usual)
        reader = _CellReader(table, subject, fallback, last_page == table.page and bool(last.scale))
        figures += reader.figures()
        if reader.declared.scale and reader.declared.unit in (*CURRENCIES, ""):
            last, last_page = reader.declared, table.page
        reached = table.end
    return figures


def _usual_currency(text: str) -> str:
    counts = {unit: text.count(sign) for sign, unit in _USUAL_SIGNS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""


class _CellReader:
    """`fallback` is what was last declared before the table, on its page or not."""

    def __init__(self, table: Table, subject: Subject, fallback: Declared, on_page: bool) -> None:
        self.table, self.subject, self.calendar = table, subject, subject.calendar
        self.fallback, self.on_page = fallback, on_page
        self.reader = RowReader(table, self.calendar)
        tops = [cell.text for line in self.reader.stack for cell in line.cells]
        remarks = [line.cells[0].text for line in table.rows[:2] if line.cells]
        notes = [
            *(self.reader.columns[0].header, table.title, table.lead),
            *filter(_SPANS_ALL.search, tops),
            *(text for text in remarks if re.fullmatch(r"[(（].*[)）]", text)),
        ]
        self.declared = first_declared(list(map(declared_in, notes)))
        self.excepted = [named for note in notes for named in excepted_in(note)]
        printed = (number for row in self.reader.numbers for number in row if number)
        signs = Counter(number.unit for number in printed if number.unit in CURRENCIES)
        self.sign = max(signs, key=signs.__getitem__, default="")
        segment = _SEGMENT.search(simplify(table.title))
        self.segment = segment[segment.lastgroup or 0] if segment else ""

    def figures(self) -> Iterator[Figure]:
        seen: Counter[tuple[Measure, Period | None]] = Counter()
        general = self._general_period()
        for row in map(_with_its_section, self.reader.rows()):
            cells = zip(row.line.cells, row.numbers, row.columns, strict=False)
            for cell, number, column in list(cells)[1:]:
                if not number or column.role != "figures":
                    continue
                period = _either(column.period, row.period) or general
                if period and row.is_opening and column.period:
                    period = replace(period.earlier(period.length or YEAR), length=AT_A_DATE)
                measure = Measure(
                    row.label,
                    row.section,
                    column.words,
                    row.details or column.shared,
                    self.table,
                    self.segment,
                    column.is_change,
                )
                repeat = seen[measure, period]
                seen[measure, period] += 1
                unit = self._unit(number, row, column)
                yield Figure(
                    number.value * unit.scale,
                    unit.name,
                    measure._replace(repeat=repeat) if repeat else measure,
                    self.segment or self.subject.entity,
                    period,
                    cell.start,
                    cell.end,
                    (row.line.start, row.line.end),
                    number.step * unit.scale,
                    unit.scale,
                    unit.is_stated,
                    column.header,
                    column.base,
                )

    def _general_period(self) -> Period | None:
        """The table's one period, if its corner, its other columns or its caption name just one."""
        corner = self.reader.columns[0].header
        for text in (corner, self.table.caption):
            stated = {one.period for one in self.calendar.find(text) if one.names_its_year}
            columns = {column.period for column in self.reader.columns if column.period}
            if len(periods := stated | columns) == 1:
                return periods.pop()
        return None

    def _unit(self, number: Printed, row: Row, column: Column) -> _Unit:
        if number.is_whole or number.unit == "%":
            return _Unit(number.unit)
        if not number.unit and (row.is_percent or column.is_percent):
            return _Unit("pp" if row.is_percent and column.is_change else "%")
        own = first_declared([row.declared, column.declared])
        scale, unit, _ = first_declared([own, declared_by_label(row.section), self.declared])
        sign = number.unit or ("" if own.unit or (unit and unit not in CURRENCIES) else self.sign)
        if sign and unit not in _WRITTEN_WITH.get(sign, ()):
            unit = sign
        unit = unit or (self.fallback.unit if scale or self.on_page else "")
        kind = _kind(row.label, column.words)
        if kind == "per share":
            return _Unit(unit if unit in CURRENCIES else self.fallback.unit, min(own.scale or 1, 1))
        if kind == "shares" and not number.unit:
            return _Unit("", own.scale or self.declared.share_scale or scale or 1, bool(scale))
        if unit == "count":
            return _Unit("", scale or 1)
        if kind == "count" and not number.unit:
            return _Unit("", own.scale or 1, bool(own.scale or not scale))
        if self._is_excepted(row):
            return _Unit(number.unit, own.scale or 1)
        if scale or unit not in CURRENCIES:
            return _Unit(unit, scale or 1)
        return _Unit(unit, self.fallback.scale or 1, self.on_page or not self.calendar.is_fiscal)

    def _is_excepted(self, row: Row) -> bool:
        return any(
            named <= naming_terms(row.label) or named == naming_terms(row.section)
            for named in self.excepted
        )


def _with_its_section(row: Row) -> Row:
    """Under "Earnings per share", the row "Diluted" is named by both."""
    kind = (
        _kind(row.section) if _KIND_OF_ITS_SECTION.match(row.label) and not _kind(row.label) else ""
    )
    cells = zip(row.numbers, row.columns, strict=False)
    has_cents = all(
        n.step < 1 for n, column in cells if n and column.period and not column.is_change
    )
    if (kind == "shares" and not _INCOME.match(row.label)) or (kind == "per share" and has_cents):
        return replace(row, label=f"{row.section} · {row.label}", section="")
    return row


@lru_cache(maxsize=20_000)
def _kind(label: str, column: str = "") -> Literal["", "per share", "shares", "count"]:
    """What keeps a figure from its table's scale."""
    for text in (label, column):
        if _MENTIONS_A_PRICE.search(text):
            return ""
        shares, per_share = _SHARES.search(text), _PER_SHARE.search(text)
        if shares and (not per_share or shares.start() < per_share.start()):
            return "shares"
        if per_share:
            return "per share"
    return "count" if _COUNT.search(label) or _COUNT.search(column) else ""


def _either(column: Period | None, row: Period | None) -> Period | None:
    """Years across the top and months or quarters down the side make one period."""
    if column and row and column.length > row.length > 0:
        return replace(row, year=column.year and column.year - (row.month > column.month))
    if column and row and row.length > column.length > 0:
        return _either(row, column)
    return row if row and (not column or column.year == UNNAMED_YEAR) else column
