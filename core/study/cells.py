"""Gives each number in a table its measure, period, unit and scale."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from core.study.figure import Figure, Measure
from core.study.periods import UNNAMED_YEAR, Period, without_periods
from core.study.printed import (
    Declared,
    Printed,
    declared_in,
    first_declared,
    read_cell,
    without_declarations,
)
from core.study.subject import Subject
from core.study.tables import Line, Table
from core.text.tokens import is_chinese, simplify
from core.text.units import CURRENCIES
from core.types import Document

_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|\^\S+|\*+)?")
_CHANGE = re.compile(
    r"\b(?:changes?|growth|increase|decrease|variance|vs|versus|yoy|y/y)\b|增减|变动|同比|环比"
    r"|增长|增速|增幅",
    re.IGNORECASE,
)
_PERCENT = re.compile(r"%|percent|比例|比重|占比|幅度|增速|增幅|率(?!变动)", re.IGNORECASE)
_PER_SHARE = re.compile(
    r"\bper[ -](?:\w+ ){0,2}(?:share|unit|ADS)\b|\bEPS\b|每股|/股", re.IGNORECASE
)
_PAR_VALUE = re.compile(r"par value|\$ ?\d*\.\d|面值", re.IGNORECASE)
_SHARES = re.compile(r"\bshares\b|share count|股数|股份数", re.IGNORECASE)
_COUNT = re.compile(
    r"\b(?:number of|employees|headcount|count|ratio|days)\b|人数|数量|总数|户数", re.I
)
_TOTAL = re.compile(r"^(?:sub)?total\b|(?:合计|总计|总额|小计)$", re.IGNORECASE)
_OF_THE_ROW_ABOVE = re.compile(
    r"(?:as an? )?(?:%|percent(?:age)?) (?:of|change)\b|同比|增长率|占", re.I
)
_NOT_FIGURES = re.compile(r"notes?|page|no\.?|#|id|附注|序号|页码?|注释", re.IGNORECASE)
_TIME_COLUMN = re.compile(r"(?:fiscal )?(?P<year>year|年份?|年度)|(?P<month>month|月份?)", re.I)
_SEGMENT = re.compile(
    r"\bsegment\b|\bbusiness \(|\bdivision\b|parent company|guarantor|pro forma|分部|母公司"
    r"|(?:主要|重要).{0,6}子公司|联营企业",
    re.IGNORECASE,
)
_SCALE_NOTE = re.compile(
    r"\([^()\n]{0,60}\bin (?:thous|[mb]illi)[^()\n]{0,90}\)|(?:amounts"
    r"|figures) [\w ]{0,30}in \w+s\b[\w ]{0,20}"
    r"|[单單]位 ?[:：].{1,12}",
    re.IGNORECASE,
)
# Printed over one column, this holds for its neighbours too.
_SPANS_ALL = re.compile(r"\bin (?:thous|[mb]illi)", re.IGNORECASE)
_USUAL_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "HK$": "HKD", "人民": "CNY"}
_PAGE_CHARACTERS = 5000
_MOST_HEADER_ROWS = 4


@dataclass
class _Column:
    header: str
    words: str
    period: Period | None
    declared: Declared
    is_change: bool
    is_percent: bool
    base: Period | None = None


@dataclass
class _Row:
    label: str
    section: str
    details: str
    period: Period | None
    is_percent: bool


def table_figures(document: Document, tables: list[Table], subject: Subject) -> list[Figure]:
    """A table that declares no scale or currency takes those of its page, else of the document."""
    text = document.text
    figures: list[Figure] = []
    last, last_page, reached = Declared(), None, 0
    usual = _usual_currency(text)
    for table in tables:
        for note in _SCALE_NOTE.finditer(
            text, max(reached, table.start - _PAGE_CHARACTERS), table.start
        ):
            if (declared := declared_in(note[0])).scale:
                last, last_page = declared, document.page_at(note.start())
        fallback = last._replace(unit=last.unit if last.unit in CURRENCIES else usual)
        reader = TableReader(table, subject, fallback, last_page == table.page and bool(last.scale))
        figures += reader.figures()
        if reader.declared.scale and reader.declared.unit in (*CURRENCIES, ""):
            last, last_page = reader.declared, table.page
        reached = table.end
    return figures


def _usual_currency(text: str) -> str:
    counts = {unit: text.count(sign) for sign, unit in _USUAL_SIGNS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""


class TableReader:
    """`fallback` is what the page or the document declared before the table."""

    def __init__(self, table: Table, subject: Subject, fallback: Declared, on_page: bool) -> None:
        self.table, self.subject, self.calendar = table, subject, subject.calendar
        self.numbers = [[read_cell(cell.text) for cell in row.cells] for row in table.rows]
        self.depth = self._header_depth()
        stack = [table.header, *table.rows[: self.depth]]
        self.headers = _stacked(stack)
        self.above = "\n".join([table.caption, *(c.text for row in stack for c in row.cells)])
        own = [declared_in(text) for text in (self.headers[0], table.title, table.lead)]
        tops = (cell.text for line in stack for cell in line.cells)
        own += [declared_in(text) for text in tops if _SPANS_ALL.search(text)]
        own += [declared_in(row.cells[0].text) for row in table.rows[:2] if _is_an_aside(row)]
        self.declared = first_declared(own)
        self.fallback, self.on_page = fallback, on_page
        signs = Counter(n.unit for row in self.numbers for n in row if n and n.unit in CURRENCIES)
        self.sign = max(signs, key=signs.__getitem__, default="")
        titles = [line for line in table.title.splitlines() if _SEGMENT.search(simplify(line))]
        self.segment = titles[-1] if titles and not titles[-1].endswith("follows:") else ""

    def figures(self) -> Iterator[Figure]:
        columns = self._columns(self.headers)
        stated = {one.period for one in self.calendar.find(self.table.caption)}
        whole = stated.pop() if len(stated) == 1 else None
        dated = {column.period for column in columns if column.period}
        whole = self.calendar.of_header(self.headers[0]) or (
            dated.pop() if len(dated) == 1 else whole
        )
        section, above, section_period = "", "", None
        seen: Counter[tuple[Measure, Period | None]] = Counter()
        for line, numbers in list(zip(self.table.rows, self.numbers, strict=True))[self.depth :]:
            label = line.cells[0].text if line.cells else ""
            if self._is_header(line):
                columns = self._columns(_stacked([line]))
            elif not any(numbers[1:]):
                section_period = self._period_of(label) or section_period
                # A Chinese statement prints every standard row, also those with nothing in them.
                is_unused = is_chinese(label) and not label.endswith((":", "："))
                if label and not is_unused and not any(cell.text for cell in line.cells[1:]):
                    section = _clean(label)
            else:
                row = self._row(line, numbers, columns, section, above)
                row.period = row.period or section_period
                for figure in self._figures_of(line, numbers, columns, row, whole):
                    key = figure.measure, figure.period
                    if seen[key]:
                        figure = replace(figure, measure=key[0]._replace(repeat=seen[key]))
                    seen[key] += 1
                    yield figure
                above = above if _OF_THE_ROW_ABOVE.match(label) else row.label
                section = "" if _TOTAL.search(row.label) else section

    def _header_depth(self) -> int:
        """How many of the first rows still belong to the header."""
        depth = 0
        for line, numbers in zip(self.table.rows[:_MOST_HEADER_ROWS], self.numbers, strict=False):
            is_stacked = line.cells and not line.cells[0].text and not any(numbers)
            if not (self._is_header(line) or is_stacked):
                break
            depth += 1
        return depth

    def _is_header(self, line: Line) -> bool:
        """A row of nothing but years or dates, where the others have figures."""
        texts = [cell.text for cell in line.cells[1:] if cell.text]
        if any(read_cell(text) and not _YEAR.fullmatch(text) for text in texts):
            return False
        dated = sum(bool(self.calendar.of_header(text)) for text in texts)
        is_under_dates = any(self.calendar.of_header(c.text) for c in self.table.header.cells[1:])
        if all(map(_YEAR.fullmatch, texts)) and len(texts) == 1:
            return not line.cells[0].text
        return dated > 1 or (
            dated == len(texts) > 0 and not is_under_dates and not line.cells[0].text
        )

    def _period_of(self, text: str) -> Period | None:
        """The period that a row is for. Notes due in 2025 are not for 2025."""
        if re.search(r"\bdue\b|matur|\bplan\b|到期|\(.*\d{4}.*\)|\$", text, re.IGNORECASE):
            return None
        period = self.calendar.of_header(text, self.table.caption)
        return period and replace(period, assumed=False)

    def _columns(self, headers: list[str]) -> list[_Column]:
        columns: list[_Column] = []
        for index, header in enumerate(headers):
            printed = [row[index] for row in self.numbers[self.depth :] if index < len(row)]
            units = [number.unit for number in printed if number]
            has_money = any(unit in CURRENCIES for unit in units)
            simple = simplify(header)
            period = self.calendar.of_header(simple, self.above) if index else None
            is_percent = not has_money and bool(_PERCENT.search(simple) or units[:1] == ["%"])
            is_change = bool(_CHANGE.search(simple)) and not (has_money and "%" in header)
            words = _clean(without_periods(simple))
            if _CHANGE.search(simple):
                words = " ".join(_CHANGE.sub(" ", words.replace("%", " ")).split())
            columns.append(
                _Column(header, words, period, declared_in(header), is_change, is_percent)
            )
        for index, column in enumerate(columns):
            if column.is_change:
                _date_change(column, columns[:index])
        return columns

    def _row(
        self,
        line: Line,
        numbers: list[Printed | None],
        columns: list[_Column],
        section: str,
        above: str,
    ) -> _Row:
        """In a long-form sheet, the period and the entity are in the row's own cells."""
        texts, dates = [], []
        for index, (cell, number, column) in enumerate(
            zip(line.cells, numbers, columns, strict=False)
        ):
            if time := _TIME_COLUMN.fullmatch(column.header):
                dates.append(cell.text + ("" if not number else "年" if time["year"] else "月"))
            elif (not number or not index) and re.search(r"\w", cell.text):
                simple = simplify(cell.text)
                is_dated = self._period_of(simple) and not (
                    index and _clean(without_periods(simple))
                )
                dates += [simple] if is_dated else []
                texts.append(_clean(without_periods(simple) if is_dated else cell.text))
        label, *details = [text for text in texts if text] or [""]
        if not line.cells[0].text and not dates:
            label, details = "Total" if label == "" else label, details
        if _OF_THE_ROW_ABOVE.match(label):
            label = f"{above} · {label}"
        plain = [n for n, c in zip(numbers, columns, strict=False) if n and not c.is_change]
        in_percent = declared_in(line.cells[0].text).unit == "%" or _OF_THE_ROW_ABOVE.search(label)
        is_percent = bool(plain) and not any(number.unit in CURRENCIES for number in plain)
        is_percent = is_percent and bool(plain[0].unit == "%" or in_percent)
        period = self._period_of(" ".join(dates)) if dates else None
        return _Row(label, section, " ".join(details), period, is_percent)

    def _figures_of(
        self,
        line: Line,
        numbers: list[Printed | None],
        columns: list[_Column],
        row: _Row,
        whole: Period | None,
    ) -> Iterator[Figure]:
        for cell, number, column in list(zip(line.cells, numbers, columns, strict=False))[1:]:
            if (
                not number
                or _NOT_FIGURES.fullmatch(column.header)
                or _TIME_COLUMN.fullmatch(column.header)
            ):
                continue
            unit, scale, is_stated = self._unit(number, line.cells[0].text, row, column)
            measure = Measure(
                row.label,
                row.section,
                column.words,
                row.details,
                self.table,
                self.segment,
                column.is_change,
            )
            period = _either(column.period, row.period) or whole
            yield Figure(
                number.value * scale,
                unit,
                measure,
                self.segment or self.subject.entity,
                period,
                cell.start,
                cell.end,
                (line.start, line.end),
                number.step * scale,
                scale,
                is_stated,
                column.header,
                column.base,
            )

    def _unit(
        self, number: Printed, label: str, row: _Row, column: _Column
    ) -> tuple[str, float, bool]:
        """The unit, the scale, and whether anything near says so."""
        if number.is_whole or number.unit == "%":
            return number.unit, 1, True
        if not number.unit and (row.is_percent or column.is_percent):
            return "pp" if row.is_percent and column.is_change else "%", 1, True
        nearest = [declared_in(label), column.declared, declared_in(row.section), self.declared]
        scale, unit, _ = first_declared(nearest)
        sign = number.unit or self.sign
        if not unit or (unit not in CURRENCIES and number.unit):
            unit = sign or (self.fallback.unit if scale or self.on_page else "")
        kind = _kind(row.label, row.section, column.words)
        if kind == "per share":
            return unit if unit in CURRENCIES else self.fallback.unit, 1, True
        if kind == "shares" and not number.unit:
            own = nearest[0].scale or column.declared.scale
            return "", own or self.declared.share_scale or scale or 1, bool(scale)
        if unit == "count" or (kind == "count" and not number.unit):
            is_own = unit == "count" or nearest[0].scale
            return "", (scale or 1) if is_own else 1, bool(is_own or not scale)
        if scale or unit not in CURRENCIES:
            return unit, scale or 1, True
        return unit, self.fallback.scale or 1, self.on_page and bool(self.fallback.scale)


def _is_an_aside(line: Line) -> bool:
    """A row that holds only a remark in brackets."""
    texts = [cell.text for cell in line.cells if cell.text]
    return len(texts) == 1 and line.cells[0].text.startswith(("(", "（"))


@lru_cache(maxsize=20_000)
def _kind(label: str, section: str, column: str) -> str:
    """What keeps a row from its table's scale. "Basic" and "Diluted" go by their section."""
    is_a_kind = re.match(
        r"(?:total )?(?:basic|diluted|continuing|discontinued)\b|基本|稀释|攤薄", label, re.I
    )
    for text in (label, column, section if is_a_kind else ""):
        if _PAR_VALUE.search(text):
            return ""
        shares, per_share = _SHARES.search(text), _PER_SHARE.search(text)
        if shares or per_share:
            return (
                "shares"
                if shares and (not per_share or shares.start() < per_share.start())
                else "per share"
            )
    return "count" if _COUNT.search(label) or _COUNT.search(column) else ""


@lru_cache(maxsize=20_000)
def _clean(text: str) -> str:
    """Without note marks, units, and the numbering that Chinese statements give their rows."""
    text = re.sub(
        r"^(?:[一二三四五六七八九十]+、|[(（][一二三四五六七八九十\d]+[)）]|\d+[.、](?!\d))",
        "",
        text,
    )
    return " ".join(without_declarations(text).split()).strip(" ,/-")


def _stacked(lines: list[Line]) -> list[str]:
    """One header for each column. A lone cell above the last line is over all the columns."""
    width = max(len(line.cells) for line in lines)
    if len(lines) > 1 and width > 2:
        lines = [
            line for line in lines if sum(bool(cell.text) for cell in line.cells[1:]) != 1
        ] or lines
    return [
        " ".join(line.cells[index].text for line in lines if index < len(line.cells)).strip()
        for index in range(width)
    ] or [""]


def _date_change(change: _Column, before: list[_Column]) -> None:
    """A column of changes compares the two latest periods in the group of columns to its left."""
    group: list[Period] = []
    for column in reversed(before):
        if column.is_change and group and not change.period:
            break
        if column.period and not column.is_change:
            group.append(column.period)
    if change.period:
        group = [one for one in group if one.order <= change.period.order]
    periods = sorted((one for one in group if one.length == group[0].length), key=lambda p: p.order)
    if periods and not (change.period and change.period.length != periods[-1].length > 0):
        change.period = periods[-1]
    earlier = [one for one in periods if change.period and one.order < change.period.order]
    change.base = earlier[-1] if earlier else None


def _either(column: Period | None, row: Period | None) -> Period | None:
    """Years across the top and months or quarters down the side make one period."""
    if column and row and column.length > row.length > 0:
        return replace(row, year=column.year and column.year - (row.month > column.month))
    if column and row and row.length > column.length > 0:
        return _either(row, column)
    return row if row and (not column or column.year == UNNAMED_YEAR) else column
