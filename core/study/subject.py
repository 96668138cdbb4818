"""Who and what period a document is about."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import PurePath

from core.study.periods import QUARTER, YEAR, Calendar, Period
from core.study.tables import Table
from core.study.vocabulary import Name, name_of
from core.text.dates import find_dates
from core.text.tokens import simplify
from core.types import Document

_COVER_CHARACTERS = 6000
_LEGAL_FORM = (
    r"(?i:Inc|Incorporated|Corp|Corporation|Company|Co|plc|Ltd|Limited|LLC|N\.V|S\.A|AG|SE|ASA)"
)
_COMPANY = re.compile(
    rf"(?<![\w&])((?:[A-Z\d][\w&'’.-]* (?:& )?){{0,4}}?[A-Z\d][\w&'’.-]*,? {_LEGAL_FORM})\b"
    r"|([一-鿿()（）]{2,20}?(?:股份|集团|控股)?有限(?:责任)?公司)"
)
_LISTED = re.compile(
    r"((?:[A-Z\d][\w.,-]* (?:& )?){1,5})\((?:NYSE|NASDAQ|Nasdaq|LSE|ASX): ?([A-Z]+)"
)
_REGISTRANT = re.compile(
    r"([^\n#|*]{2,80}?)[\s*#]*\(Exact name of (?:the )?registrant", re.IGNORECASE
)
_WHOLE_GROUP = re.compile(r"^[#* ]*([^\n#|]{2,60}?) and (?:its )?subsidiaries\**$", re.I | re.M)
_YEAR_ENDED = re.compile(
    r"\b(years?|twelve months|six months|nine months) ended ([A-Z\d][^|\n]{4,18})"
    r"|截至([^|\n]{4,16}?)止(年度|六个月|六個月)",
    re.IGNORECASE,
)
_MONTHS_TO_YEAR_END = {"six months": 6, "六个月": 6, "六個月": 6, "nine months": 3}
_REPORT = re.compile(
    r"年度报告|季度报告|年报|季报|annual report|quarterly report|interim report", re.I
)
_ENOUGH_MENTIONS = 40


@dataclass(frozen=True)
class Subject:
    entity: str  # "" where the document is not about one company
    aliases: tuple[Name, ...]  # the words of each of its names
    calendar: Calendar

    @property
    def period(self) -> Period | None:
        return self.calendar.current

    @property
    def names(self) -> frozenset[str]:
        """Lower-case words that stand for the entity."""
        return frozenset(word for alias in self.aliases for word in alias)


def find_subject(document: Document, tables: list[Table]) -> Subject:
    calendar = _calendar(document, tables)
    names = _names(document, calendar.is_fiscal)
    aliases = [name_of(re.sub(r"^the |\.com\b", "", name, flags=re.I)) for name in names]
    for name in names[:1]:
        initials = [word[0] for word in name.lower().split()]
        aliases += [name_of("".join(initials)), name_of("".join(initials).replace("&", "n"))] * (
            "&" in initials
        )
    return Subject(next(iter(names), ""), tuple(dict.fromkeys(filter(None, aliases))), calendar)


def _names(document: Document, is_a_report: bool) -> list[str]:
    """The best first. A company that a news story merely mentions is not its subject."""
    cover = document.text[:_COVER_CHARACTERS]
    names = _REGISTRANT.findall(cover)[:1] + _WHOLE_GROUP.findall(document.text)[:1]
    if not names and not is_a_report:
        return []
    names += [part for listed in _LISTED.findall(cover)[:1] for part in listed]
    is_about_author = not names and document.format not in ("eml", "msg")  # anyone may forward it
    if document.author and (is_about_author or _COMPANY.search(document.author)):
        names.insert(0, document.author)
    if not names or not names[0].isascii():
        companies = _COMPANY.findall(simplify(f"{document.title}\n{cover}"))
        names += [english or chinese for english, chinese in companies[:1]]
    file_name = PurePath(document.file_name or document.url).stem
    names += re.findall(r"^[^\W\d_]{3,}", file_name) if names else []
    return [name.strip(" ,") for name in names]


def _calendar(document: Document, tables: list[Table]) -> Calendar:
    year_ends: Counter[int] = Counter()
    mentions = _YEAR_ENDED.findall(document.text)[:_ENOUGH_MENTIONS]
    for (english, date, chinese_date, chinese), count in Counter(mentions).items():
        for one in find_dates(date or chinese_date)[:1]:
            if one.months and one.is_possible:
                month = one.months[1] - ((one.day or 31) <= 7)
                month += _MONTHS_TO_YEAR_END.get((english or chinese).lower(), 0)
                year_ends[(month - 1) % YEAR + 1] += count
    headers = [cell.text for table in tables for cell in table.header.cells[1:]]
    if not year_ends and not document.period:
        year_ends = _only_closing_month(tables)
    cover = simplify(f"{document.title}\n{document.text[:300]}")
    is_fiscal = bool(year_ends or document.period or _REPORT.search(cover))
    calendar = Calendar(
        max(year_ends, key=year_ends.__getitem__, default=YEAR),
        0,
        is_fiscal,
        says_fiscal=bool(year_ends),
    )
    if calendar.year_end < QUARTER:
        calendar = replace(calendar, lag=_lag(headers, calendar))
    stated = calendar.of_header(document.period)
    if not stated and (report := _REPORT.search(cover)):
        found = calendar.find(cover[max(0, report.start() - 20) : report.end() + 12])
        stated = found[0].period if found and found[0].period.year else None
    return replace(calendar, current=stated or _latest(headers, calendar))


def _only_closing_month(tables: list[Table]) -> Counter[int]:
    """Accounts whose columns all close in one month have their year's end there."""
    texts = {
        cell.text
        for table in tables
        for line in (table.header, *table.rows[:1])
        for cell in line.cells
    }
    if any(re.search(r"months|quarter|个月", text, re.IGNORECASE) for text in texts):
        return Counter()
    tops = {cell.text for table in tables for cell in table.header.cells}
    dates = [one for text in tops for one in find_dates(text) if one.day and one.is_possible]
    months = Counter(one.months[0] for one in dates if one.months and (one.day or 0) > 24)
    return months if len(months) == 1 and months.total() == len(dates) else Counter()


def _lag(headers: list[str], calendar: Calendar) -> int:
    """Whether the columns name their years one short of the dates on which those end."""
    named = _latest(
        [header for header in headers if len(header) < len("January 1, 2000")], calendar
    )
    dated = _latest([header for header in headers if re.search(r"\d, \d{4}", header)], calendar)
    return int(bool(named and dated and named.fits(dated.earlier())))


def _latest(headers: list[str], calendar: Calendar) -> Period | None:
    """The latest period that heads a good share of the columns; a few may look ahead."""
    counts = Counter(period for header in headers if (period := calendar.of_header(header)))
    most = max(counts.values(), default=0)
    usual = [period for period, count in counts.items() if count * 3 >= most and period.year]
    usual = [period for period in usual if period.order > (1900,)]
    latest = max(usual, key=lambda one: (one.order, one.length > 0, counts[one]), default=None)
    if latest and not latest.length and latest.month == calendar.year_end:
        return replace(latest, length=YEAR, day=None)
    return latest
