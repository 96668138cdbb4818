"""What a table's header says about each of its columns."""

import re
from dataclasses import dataclass

from core.study.periods import Calendar, Period, without_periods
from core.study.printed import Declared, Printed, bare_label, declared_in, read_cell
from core.study.tables import Line, Table
from core.text.tokens import simplify
from core.text.units import CURRENCIES

_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|\^\S+|\*+)?")
_CHANGE = re.compile(
    r"\b(?:changes?|growth|increase|decrease|variance|vs|versus|yoy|y/y)\b|增减|变动|同比|环比"
    r"|增长|增速|增幅|\binc\.? ?/ ?\(dec\.?\)",
    re.IGNORECASE,
)
_PERCENT = re.compile(r"%|percent|比例|比重|占比|幅度|增速|增幅|率(?!变动)", re.IGNORECASE)
# What is left of "For the fiscal year ended" once the period is taken out.
_LEFT_OVER = re.compile(
    r"\(?\b(?:un)?audited\b\)?|\(?未?经审[核计]\)?|(?<!\S)/(?!\S)"
    r"|\b(?:as (?:of|at)(?: and)?|for(?: the)?|at|fiscal|years?|5[23] weeks|ended|ending|amount)\b"
    r"|(?:人民币|港币)?[百千万亿]{0,2}[港美]?元(?!\w)|(?:\b(?:RMB|US|HK)[$D]? ?|[$€£])(?:['’]?000"
    r"|m|bn)\b"
    r"|(?<![^\s/])(?:[截至止于比较度]+|余额|发生额|金额|数)(?![^\s/])",
    re.IGNORECASE,
)
# A statement's title, which a page's layout can run into the header.
_TITLE = re.compile(
    r".*\band subsidiar(?:ies|y companies)|.*\bconsolidated (?:statements? of|balance sheets?).*",
    re.IGNORECASE,
)
_NOT_FIGURES = re.compile(r"notes?|page|no\.?|#|id|附注|序号|页码?|注释", re.IGNORECASE)
_ROLE = re.compile(
    r"(?:fiscal )?(?P<year>year|年份?|年度)|(?P<month>month|月份?)|(?P<quarter>quarter|季度)"
    r"|(?P<unit>units?|单位)",
    re.IGNORECASE,
)
_MOST_HEADER_ROWS = 4


@dataclass
class Column:
    header: str  # as printed
    words: str  # without its period and unit
    period: Period | None
    declared: Declared
    is_change: bool
    is_percent: bool
    role: str  # "figures", or "year", "month", "quarter", "unit" or "note" for their other cells
    base: Period | None = None
    shared: str = ""  # words that head every period alike, and so are about the whole table


def header_rows(table: Table, calendar: Calendar) -> list[Line]:
    """The header, and the first rows that still belong to it."""
    stack = [table.header]
    for line in table.rows[:_MOST_HEADER_ROWS]:
        is_stacked = line.cells and not line.cells[0].text
        has_numbers = any(read_cell(c.text) or c.text[:1].isdecimal() for c in line.cells)
        if not (is_header(line, table, calendar) or (is_stacked and not has_numbers)):
            break
        stack.append(line)
    return stack


def is_header(line: Line, table: Table, calendar: Calendar) -> bool:
    """Whether a row has nothing but years or dates, where the others have figures."""
    texts = [cell.text for cell in line.cells[1:] if cell.text]
    if not texts or any(not _YEAR.fullmatch(text) and read_cell(text) for text in texts):
        return False
    years = sorted(int(text[:4]) for text in texts if _YEAR.fullmatch(text))
    if years and years[-1] - years[0] > len(years):
        return False  # figures that happen to look like years
    dated = sum(bool(calendar.of_header(text)) for text in texts)
    is_undated = not any(calendar.of_header(cell.text) for cell in table.header.cells[1:])
    is_unlabelled = not line.cells[0].text and (is_undated or bool(years))
    is_a_sheet = any(_ROLE.fullmatch(cell.text) for cell in table.header.cells)
    return not is_a_sheet and (dated > 1 or (dated == len(texts) and is_unlabelled))


def read_columns(
    stack: list[Line], numbers: list[list[Printed | None]], calendar: Calendar, above: str
) -> list[Column]:
    """`above` is all that stands over the table, which may say how long its periods are."""
    columns: list[Column] = []
    for index, header in enumerate(_stacked(stack)):
        units = [number.unit for row in numbers for number in row[index : index + 1] if number]
        has_money = any(unit in CURRENCIES for unit in units)
        simple = simplify(header)
        words = _LEFT_OVER.sub(" ", bare_label(without_periods(bare_label(simple))))
        words = _TITLE.sub("", words)
        if names_a_change := bool(_CHANGE.search(simple)):
            words = re.sub(
                r"%|\$|/|percent(?:age)?|\(\s*\)|[比较]", " ", _CHANGE.sub(" ", words), flags=re.I
            )
        role = _ROLE.fullmatch(simple)
        column = Column(
            header,
            " ".join(re.sub(r"\(\s*\)", "", words).split()).strip(" ,.-"),
            calendar.of_header(simple, above) if index else None,
            declared_in(header),
            is_change=names_a_change and not (has_money and _PERCENT.search(simple)),
            is_percent=not has_money and bool(_PERCENT.search(simple) or units[:1] == ["%"]),
            role=str(role.lastgroup)
            if role
            else "note"
            if _NOT_FIGURES.fullmatch(simple)
            else "figures",
        )
        if column.is_change:
            if column.period and all(one.looks_back for one in calendar.find(simple)):
                column.base, column.period = column.period, calendar.now  # 比上年增长
            _date_change(column, columns)
        columns.append(column)
    dated = [column for column in columns if column.period and not column.is_change]
    if len(dated) > 1 and len({column.words for column in dated}) == 1:
        for column in [one for one in columns if one.words == dated[0].words]:
            column.shared, column.words = column.words, ""
    return columns


def _stacked(lines: list[Line]) -> list[str]:
    """One header for each column. In a stack, a lone cell stands over all of the columns."""
    width = max(len(line.cells) for line in lines)
    if len(lines) > 1 and width > 2:
        shared = [line for line in lines if sum(bool(cell.text) for cell in line.cells[1:]) == 1]
        lines = [line for line in lines if line not in shared] or lines
    return [
        " ".join(cell.text for line in lines for cell in line.cells[index : index + 1]).strip()
        for index in range(max(width, 1))
    ]


def _date_change(change: Column, before: list[Column]) -> None:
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
    change.base = earlier[-1] if earlier else change.base
