"""What each row of a table is about: its label, its section and, in a long sheet, its period."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from core.study.columns import Column, header_rows, is_header, read_columns
from core.study.periods import YEAR, Calendar, Period, without_periods
from core.study.printed import (
    Declared,
    Printed,
    bare_label,
    declared_by_label,
    declared_in,
    read_cell,
)
from core.study.tables import Line, Table
from core.text.tokens import simplify
from core.text.units import CURRENCIES

_ENDS_A_SECTION = re.compile(
    r"^(?:(?:sub)?total|net cash)\b|(?:合计|总计|总额|小计)$", re.IGNORECASE
)
_OF_THE_ROW_ABOVE = re.compile(
    r"(?:as an? )?(?:%|percent(?:age)?) (?:of|change)\b|同比|增长率|占", re.IGNORECASE
)
_OPENING = re.compile(
    r"(?:\bat )?(?:the )?\b(?:beginning|start) of (?:the )?(?:fiscal )?(?:year|period)"
    r"|[期年]初(?![至到])",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:\bat )?(?:the )?\bend of (?:the )?(?:fiscal )?(?:year|period)|[期年]末", re.I
)
_NOT_ITS_PERIOD = re.compile(r"\bdue\b|matur|\bplan\b|到期|\(.*\d{4}.*\)|\$", re.IGNORECASE)
_BALANCE = re.compile(r"\bbalances?\b|余额|结余|^于", re.IGNORECASE)
_OWNERS_FOLLOW = re.compile(r"(?:attributable to|(?:以下|下列).{0,3}[应應][占佔])$", re.IGNORECASE)
_AN_OWNER = re.compile(r"owners|holders|interests?|股[东東]|有人|[权權]益", re.IGNORECASE)
_IN_PERCENT = re.compile(r"%|\bpercent|百分比", re.IGNORECASE)
_SUFFIXES = {"year": "年", "month": "月", "quarter": "季度"}
_UNLABELLED = "Total"  # what a row of figures with no label is taken for
_LONGEST_DETAIL = 40  # characters; a longer cell is a remark


@dataclass
class Row:
    line: Line
    numbers: list[Printed | None]
    columns: list[Column]
    label: str
    section: str
    details: str
    declared: Declared
    period: Period | None
    is_percent: bool
    is_opening: bool  # the balance at the start of its column's period


class RowReader:
    def __init__(self, table: Table, calendar: Calendar) -> None:
        self.table, self.calendar = table, calendar
        self.stack = header_rows(table, calendar)
        self.lines = table.rows[len(self.stack) - 1 :]
        self.numbers = [[read_cell(cell.text) for cell in line.cells] for line in self.lines]
        self.above = "\n".join(
            [table.caption, *(c.text for line in self.stack for c in line.cells)]
        )
        self.columns = read_columns(self.stack, self.numbers, calendar, self.above)
        self._period_of = cache(self._read_period)

    def rows(self) -> list[Row]:
        """Those that have figures."""
        rows = list(self._rows())
        _date_movements(rows)
        return rows

    def _rows(self) -> Iterator[Row]:
        columns, section, above, section_period = self.columns, "", "", None
        outer, is_under_a_heading = "", False  # a heading over several sections, such as "Assets"
        for place, (line, numbers) in enumerate(zip(self.lines, self.numbers, strict=True)):
            label = line.cells[0].text if line.cells else ""
            if is_header(line, self.table, self.calendar):
                below = self.numbers[place + 1 : place + 20]
                columns = read_columns([line], below, self.calendar, self.above)
            elif any(numbers[1:]):
                row = self._row(line, numbers, columns, section, above)
                row.period = row.period or section_period
                if outer and not label and not section and row.label == _UNLABELLED:
                    row.label, outer = f"{outer} · {row.label}", ""
                elif row.label.lower() == f"total {outer}".lower():
                    outer = ""
                is_under_a_heading = False
                if _OWNERS_FOLLOW.search(section) and _AN_OWNER.search(row.label):
                    row.label, row.section = f"{section} {row.label}", ""
                yield row
                above = above if _OF_THE_ROW_ABOVE.match(label) else row.label
                section = "" if _ENDS_A_SECTION.search(row.label) else section
            elif label and not any(cell.text for cell in line.cells[1:]):
                period = self._period_of(simplify(label))
                section_period = period or section_period
                if is_a_section(label, self.table):
                    outer = section if is_under_a_heading else outer
                    is_under_a_heading = True
                    section = bare_label(without_periods(label) if period else label)
                    section = f"{above} {section}" if _OWNERS_FOLLOW.fullmatch(section) else section

    def _read_period(self, text: str) -> Period | None:
        """The period that a row is for. Notes due in 2025 are not for 2025."""
        if _NOT_ITS_PERIOD.search(text):
            return None
        period = self.calendar.of_header(text, self.table.description)
        return period and replace(period, assumed=False)

    def _row(
        self,
        line: Line,
        numbers: list[Printed | None],
        columns: list[Column],
        section: str,
        above: str,
    ) -> Row:
        printed = line.cells[0].text
        declared = declared_by_label(printed)
        texts, dates = [], []
        for index, (cell, number, column) in enumerate(
            zip(line.cells, numbers, columns, strict=False)
        ):
            if column.role in _SUFFIXES:
                dates.append(cell.text + _SUFFIXES[column.role] * bool(number))
            elif column.role == "unit":
                declared = declared_in(f"({cell.text})")
            elif not index or (not number and column.header and self._is_a_detail(cell.text)):
                words, date = self._split(cell.text, is_label=not index, under=columns)
                texts.append(words)
                dates += [date] * bool(date)
        label, *details = [text for text in texts if re.search(r"\w", text)] or [""]
        label = label or _UNLABELLED * (not printed and not dates and bool(above))
        is_derived = bool(_OF_THE_ROW_ABOVE.match(label))
        plain = [
            n for n, column in zip(numbers, columns, strict=False) if n and not column.is_change
        ]
        is_percent = bool(plain) and not any(number.unit in CURRENCIES for number in plain)
        return Row(
            line,
            numbers,
            columns,
            f"{above} · {label}" if is_derived else label,
            "" if label.lower().startswith("net cash") else section,
            " ".join(details),
            declared,
            self._period_of(" ".join(dates)) if dates else None,
            is_percent
            and (
                plain[0].unit == "%"
                or declared.unit == "%"
                or is_derived
                or bool(_IN_PERCENT.search(section))
            ),
            is_opening=bool(_OPENING.search(printed)),
        )

    def _is_a_detail(self, text: str) -> bool:
        """A word or a date; not a remark, nor a number in a form that was not read."""
        is_numeric = re.fullmatch(r"[\W\d]+[kKMB]?", text) and not self._period_of(text)
        return len(text) <= _LONGEST_DETAIL and not is_numeric

    def _split(self, text: str, *, is_label: bool, under: list[Column]) -> tuple[str, str]:
        """A text cell's words, and the cell itself if it says which period the row is for."""
        if is_label and any(column.period for column in under):
            undated = _CLOSING.sub("", _OPENING.sub("", text))
            is_a_maturity = text.isdecimal() and any(re.search(r"\d{4}", c.header) for c in under)
            if undated != text or is_a_maturity:
                return bare_label(undated), ""
        if not self._period_of(simple := simplify(text)):
            return bare_label(text), ""
        words = bare_label(without_periods(simple))
        return (words, simple) if is_label or not words else (bare_label(text), "")


def is_a_section(label: str, table: Table) -> bool:
    """Of a row with no figures. A mainland statement also prints standard rows that are unused."""
    is_a_standard_form = table.header.cells[0].text.replace(" ", "") == "项目"
    return not is_a_standard_form or label.endswith((":", "："))


def _date_movements(rows: list[Row]) -> None:
    """Between two dated balances, the rows are for the period that leads from one to the other."""
    between: list[Row] = []
    opening: Period | None = None
    for row in rows:
        if not (row.period and row.period.year and _BALANCE.search(row.line.cells[0].text)):
            between.append(row)
            continue
        if opening and opening.year:
            months = (row.period.year - opening.year) * YEAR + row.period.month - opening.month
            for moved in between if months > 0 else ():
                moved.period = moved.period or replace(row.period, length=months)
        between, opening = [], row.period
