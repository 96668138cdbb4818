"""The period of a figure, in a report's own calendar. `core.text.dates` reads the dates."""

import re
from calendar import month_name
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from core.messages import label, say
from core.text.dates import find_dates
from core.text.numerals import read_number

YEAR, QUARTER, AT_A_DATE = 12, 3, 0
UNNAMED_YEAR = 1000  # stands for "this year" in a document that never says which that is
_SPILL_DAYS = 7  # a year of 52 or 53 weeks ends this near a month's end, on either side


@dataclass(frozen=True, slots=True)
class Period:
    """So many months, up to the end of a calendar month."""

    year: int | None
    month: int
    length: int
    day: int | None = None
    assumed: bool = field(default=False, compare=False)  # the text leaves room for another

    @property
    def order(self) -> tuple[int, int, int]:
        return self.year or 0, self.month, self.day or 31

    def earlier(self, months: int = YEAR) -> "Period":
        years, month = divmod(self.month - 1 - months, YEAR)
        return replace(self, year=self.year and self.year + years, month=month + 1)

    def fits(self, other: "Period") -> bool:
        """A balance fits any period that ends on its date. A quarter never fits a year."""
        return (
            self.month == other.month
            and (self.year == other.year or not (self.year and other.year))
            and (self.day == other.day or not (self.day and other.day))
            and (self.length == other.length or AT_A_DATE in (self.length, other.length))
        )


class Stated(NamedTuple):
    start: int
    end: int
    period: Period
    names_its_year: bool  # "years ended December 31" does not
    looks_back: bool  # "a year earlier"


class _Piece(NamedTuple):
    """Part of a period's name: "three months ended", "June 30" or "2023"."""

    start: int
    end: int
    year: int | None = None
    months: tuple[int, int] | None = None
    day: int | None = None
    length: int | None = None
    anchor: str = ""  # a group of _RELATIVE


_RELATIVE = re.compile(
    r"(?P<to_date>年初[至到]本?报告期期?末|本年累计|year[ -]to[ -]date|\bytd\b)"
    r"|(?P<opening>[上去]一?年度?年?[末底]|上期期?末|本?期初|本?年初"
    r"|(?:beginning|start) of (?:the )?(?:fiscal )?(?:year|period)|(?:prior|previous"
    r"|last) year[ -]end)"
    r"|(?P<before>(?:[上去]一?年度?)?同期|上一?(?:财?年度?|期)|(?:(?<=[较比])|(?<=from )|(?<=than )"
    r"|(?<=with )|(?<=over ))(?:去年|last year)|same (?:period|quarter) (?:of )?(?:last year"
    r"|a year ago)"
    r"|(?:prior|previous|preceding)[ -](?:fiscal )?(?:year|period)|year[ -](?:before|earlier|ago))"
    r"|(?P<closing>本?报告期期?末|本?期末|period[ -]end\b|end of (?:the )?period)"
    r"|(?P<now>本?报告期内?|本期|当期|(?:current|reporting) period)"
    r"|(?P<year>本年度?|今年|(?:this|current|latest|most recent) (?:fiscal )?year)"
    r"|(?P<last>去年|last year)",
    re.IGNORECASE,
)
_LENGTH = re.compile(
    r"(?:first )?\b(?P<count>three|six|nine|twelve|\d\d?)[ -](?:fiscal )?(?:month"
    r"|(?P<weeks>week))s?"
    r"(?=[ -](?:periods? )?(?:ended|ending|to\b|of\b)|[ /]*(?:[12]\d{3}|\n|$)|(?-i: [A-Z%]))"
    r"|(?:(?<=for the )|(?<=in the ))(?:first |three and )?(?P<so_far>three|six|nine)[ -]months?"
    r"|(?P<half>\bfirst[ -]half\b|\bH1\b|\bhalf[ -]year\b)|止(?P<chinese>三|六|九|十二|\d\d?)个月"
    r"|(?P<year>\byears? end(?:ed|ing)|full[ -]year|止年度|全年)"
    r"|(?P<quarter>\bquarters? end(?:ed|ing)|(?<=the |ber |rch |une )quarter\b|本季度?|单季度?)"
    r"|(?P<end>\bend of\b|\b(?:year|quarter)[ -]end\b|(?<=[年月度])[末底]|年[末底])",
    re.IGNORECASE,
)
_NAMED_LENGTHS = {"year": YEAR, "half": 6, "quarter": QUARTER}
_ADJOINS = re.compile(
    r"(?:[\s,/()'-]|\b(?:of|the|in|fiscal|year|period|end\w*|fy)|[度的止财年])*+", re.I
)
_LISTED = re.compile(r"[\s,]*(?:and|及|和|、|,)\s*")
_MAY_NAME_A_PERIOD = re.compile(
    r"\d\d|[qh][1-4]|[年月季期]|quarter|year|period|month|half|ytd|end of"
    r"|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
)


@dataclass(frozen=True)
class Calendar:
    """How one document counts its years, and the period that it reports on."""

    year_end: int = 12  # the month
    lag: int = 0  # 1 where the year that ends in January 2023 is called 2022
    is_fiscal: bool = False  # it reports on a period, so that undated figures are for that one
    current: Period | None = None
    says_fiscal: bool = False  # its accounts speak of years that "ended"

    @property
    def now(self) -> Period:
        return self.current or self.part(UNNAMED_YEAR, YEAR, YEAR)

    def find(self, text: str, spoken_of: Period | None = None) -> list[Stated]:
        """The periods that a sentence names. "A year earlier" counts from the one before it."""
        found: list[Stated] = []
        named: _Piece | None = None
        for piece in _joined(_pieces(text), text):
            is_bare_year = piece.year and not piece.months and piece.length is None
            if named and is_bare_year and _LISTED.fullmatch(text, named.end, piece.start):
                piece = named._replace(start=piece.start, end=piece.end, year=piece.year)
            if period := self._resolve(piece, found[0].period if found else spoken_of):
                names_its_year = bool(piece.year or piece.anchor)
                looks_back = piece.anchor in ("before", "opening")
                found.append(Stated(piece.start, piece.end, period, names_its_year, looks_back))
            named = piece
        return found

    def of_header(self, header: str, caption: str = "") -> Period | None:
        """The one period of a column or row. Its caption may say that it is a quarter."""
        wholes = _joined(_pieces(header), "")
        if not wholes:
            return None
        piece = max(wholes, key=lambda one: (one.year or 0, one.anchor in ("now", "closing")))
        if not (piece.year or piece.months or piece.anchor):
            return None
        if piece.length is None and not piece.anchor:
            piece = _completed(piece, caption)
        period = self._resolve(piece, None)
        is_bare_year = piece.year and not piece.months and piece.length is None
        if period and is_bare_year and self.current and self.current.length < YEAR:
            return replace(self._in_year(self.current, piece.year), assumed=True)
        return period

    def fiscal_year(self, period: Period) -> int | None:
        return period.year and period.year + (period.month > self.year_end) - self.lag

    def part(self, year: int | None, last_month: int, length: int) -> Period:
        """The period that ends with this month of a fiscal year, counted from 1."""
        whole = Period(year and year + self.lag, self.year_end, length)
        return whole.earlier(YEAR - last_month)

    def opening(self, period: Period) -> Period:
        """The end of the fiscal year before."""
        return self.part(self.fiscal_year(period), YEAR, AT_A_DATE).earlier()

    def name(self, period: Period | None) -> str:
        if not period:
            return ""
        if period.year and period.year <= UNNAMED_YEAR:
            is_current = period.year == UNNAMED_YEAR
            return say("the current period") if is_current else say("the earlier period")
        year, position = self.fiscal_year(period) or "", self._position(period)
        if period.length == YEAR == position:
            return say("fiscal {year}", year=year) if self.says_fiscal else say("{year}", year=year)
        if period.length == QUARTER and position % QUARTER == 0:
            return say("Q{number} {year}", number=position // QUARTER, year=year)
        if period.length == 6 and position % 6 == 0:
            return say("H1 {year}", year=year) if position == 6 else say("H2 {year}", year=year)
        if not period.length and not period.day and position % QUARTER == 0:
            whole = replace(period, length=YEAR if position == YEAR else QUARTER)
            return say("end of {period}", period=self.name(whole))
        if not period.year:
            return label(month_name[period.month])
        date = "-".join(f"{part:02}" for part in (period.year, period.month, period.day) if part)
        if period.length > 1:
            return say("{count} months to {date}", count=period.length, date=date)
        return date if period.length or period.day else say("end of {period}", period=date)

    def _position(self, period: Period) -> int:
        return (period.month - self.year_end - 1) % YEAR + 1

    def _in_year(self, period: Period, year: int | None) -> Period:
        return self.part(year, self._position(period), period.length)

    def _resolve(self, piece: _Piece, spoken_of: Period | None) -> Period | None:
        current = self.now
        year = piece.year
        if piece.anchor in ("before", "last") and (piece.months or piece.length is not None):
            year = (self.fiscal_year(spoken_of or current) or UNNAMED_YEAR) - 1
        elif piece.anchor and not piece.months:
            period = self._relative(piece.anchor, current, spoken_of)
            period = self._in_year(period, year) if year else period
            return period if piece.length is None else replace(period, length=piece.length)
        if piece.months:
            return self._dated(piece, piece.months, year)
        year = year or (self.fiscal_year(current) if self.current else None)
        if not year or piece.length is None:
            return self.part(year, YEAR, YEAR) if year else None
        if piece.length == YEAR or (piece.length == AT_A_DATE and (piece.year or piece.anchor)):
            return self.part(year, YEAR, piece.length)
        position = self._position(current) if piece.length <= QUARTER else piece.length
        return self.part(year, position, piece.length)

    def _relative(self, anchor: str, current: Period, spoken_of: Period | None) -> Period:
        match anchor:
            case "to_date":
                return replace(current, length=self._position(current))
            case "opening":
                return self.opening(spoken_of or current)
            case "closing":
                return replace(current, length=AT_A_DATE)
            case "before":
                return (spoken_of or current).earlier()
            case "last":  # a year's report is read in the year after
                return replace(current.earlier(YEAR * (current.length < YEAR)), assumed=True)
        return current

    def _dated(self, piece: _Piece, months: tuple[int, int], year: int | None) -> Period:
        first, last = months
        if first < last:
            year = year or (self.fiscal_year(self.current) if self.current else None)
            return self.part(year, last, last - first + 1 if piece.length != 0 else AT_A_DATE)
        if not year and self.current and self.current.year and self.is_fiscal:
            year = self.current.year - (last > self.current.month)
        length = piece.length if piece.length is not None else AT_A_DATE if piece.day else 1
        period = Period(year, last, length, piece.day)
        if piece.day and self.is_fiscal:
            closing = period.earlier(1) if piece.day <= _SPILL_DAYS else period
            is_at_the_turn = not _SPILL_DAYS < piece.day < 31 - _SPILL_DAYS
            if is_at_the_turn and self._position(closing) % QUARTER == 0:
                return replace(closing, day=None)
        return period


def without_periods(text: str) -> str:
    """The text with spaces in place of everything that names a period."""
    for piece in _pieces(text):
        text = blanked(text, piece.start, piece.end)
    return text


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


@lru_cache(maxsize=20_000)
def _pieces(text: str) -> tuple[_Piece, ...]:
    if not _MAY_NAME_A_PERIOD.search(text.lower()):
        return ()
    found = [_Piece(*m.span(), anchor=m.lastgroup or "") for m in _RELATIVE.finditer(text)]
    for date in find_dates(text):
        if date.is_possible and (not date.years or date.years[0] == date.years[1]):
            # The year of a date that names none is only the parser's guess.
            is_named = date.years and re.search(r"\d\d|[零〇○九].*年", text[date.start : date.end])
            year = date.years[0] if date.years and is_named else None
            start = max([date.start, *(p.end for p in found if p.start == date.start)])
            found.append(_Piece(start, date.end, year, date.months, date.day))
    for match in _LENGTH.finditer(text):
        if not any(one.start < match.end() <= one.end for one in found):
            found.append(_Piece(*match.span(), length=_length(match)))
    return tuple(sorted(found, key=lambda piece: piece.start))


def _length(match: re.Match[str]) -> int:
    if number := read_number(match["count"] or match["so_far"] or match["chinese"] or "0"):
        months = round(number.value * YEAR / 52) if match["weeks"] else int(number.value)
        return months or _NAMED_LENGTHS.get(match.lastgroup or "", AT_A_DATE)
    return AT_A_DATE


def _joined(pieces: tuple[_Piece, ...], text: str) -> list[_Piece]:
    """Neighbours that complete each other become one. With no text, all are neighbours."""
    wholes: list[_Piece] = []
    for piece in pieces:
        last = wholes[-1] if wholes else None
        adjoins = last and (
            last.end >= piece.start or _ADJOINS.fullmatch(text[last.end : piece.start])
        )
        if last and adjoins and (whole := _merged(last, piece)):
            wholes[-1] = whole
        else:
            wholes.append(piece)
    return wholes


def _merged(one: _Piece, other: _Piece) -> _Piece | None:
    if one.months and other.months and other.day and one.months[0] < one.months[1]:
        length = one.months[1] - one.months[0] + 1  # "second quarter ended June 30"
        return other._replace(start=one.start, length=length)
    if (one.year and other.year) or (one.months and other.months) or (one.anchor and other.anchor):
        return None
    if (one.year and other.anchor == "before") or (other.year and one.anchor == "before"):
        return (one if one.year else other)._replace(start=one.start, end=other.end)
    return _Piece(
        one.start,
        other.end,
        one.year or other.year,
        one.months or other.months,
        one.day or other.day,
        other.length if one.length is None else one.length,
        one.anchor or other.anchor,
    )


def _completed(piece: _Piece, caption: str) -> _Piece:
    """Under "Three months ended June 30", a column of 2023 is a quarter."""
    told = [one for one in _joined(_pieces(caption), caption) if one.length or one.months]
    told = [one for one in told if not _is_a_month_in_passing(one, caption)]
    kinds = {(one.months, one.length) for one in told}
    lengths = {length for _, length in kinds if length}
    if len(kinds) == 1 and not piece.months:
        one = told[0]
        is_a_year = one.length == YEAR or (one.day and one.length is None)
        if is_a_year:  # the column names the fiscal year, which the date may lie outside
            return piece._replace(length=one.length)
        return piece._replace(months=one.months, day=one.day, length=one.length)
    return piece._replace(length=lengths.pop()) if len(lengths) == 1 and piece.day else piece


def _is_a_month_in_passing(piece: _Piece, caption: str) -> bool:
    """ "The plant opened in March." does not make the years below it Marches."""
    is_a_month = piece.months and piece.months[0] == piece.months[1]
    in_a_sentence = caption[piece.end :].partition("\n")[0].endswith((".", "。"))
    return bool(is_a_month and not piece.day and piece.length is None and in_a_sentence)
