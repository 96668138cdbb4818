"""The period that a report covers: 2022, 2023 Q2 or 2023 H1, in its own fiscal years."""

import re
from collections import Counter
from datetime import date, timedelta

from core.reading.cover.front import REPORT, Front
from core.reading.dates import full_dates
from core.text.dates import find_dates
from core.text.tokens import simplify

# The first that fits decides: results for "the fourth quarter and full year" cover the year.
_PARTS = {
    part: re.compile(words, re.IGNORECASE)
    for part, words in {
        "": r"full[ -]?year|year[ -]end\b|quarter,? and (?:the )?(?:fiscal )?year\b|全年",
        "Q1": r"(?:first|1st)[ -]?(?:fiscal )?quarter|\b(?:Q1|1Q)\b|[一1]季[度报]",
        "Q2": r"(?:second|2nd)[ -]?(?:fiscal )?quarter|\b(?:Q2|2Q)\b|[二2]季[度报]",
        "Q3": r"(?:third|3rd)[ -]?(?:fiscal )?quarter|\b(?:Q3|3Q)\b|[三3]季[度报]",
        "Q4": r"(?:fourth|4th)[ -]?(?:fiscal )?quarter|\b(?:Q4|4Q)\b|[四4]季[度报]",
        "H2": r"second[ -]half|\b(?:H2|2H)\b|下半年",
        "H1": r"first[ -]half|half[ -]?year|semi-?annual|\b(?:H1|1H)\b|半年|中期(?:报告|业绩)|中报",
    }.items()
}
_PART_OF_A_YEAR = re.compile(r"quarter|interim|month|week|季|月报|月度|周报", re.IGNORECASE)
_LOOKS_AHEAD = re.compile(
    r"(?:[;,]|\band\b|&) (?:\w+s) (?:\S+ ){0,5}(?:outlook|guidance).*|\b(?:outlook|guidance)\b.*",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(
    r"\btoday (?:announced|reported|released)\b[^.]{0,60}?\b(?:results|earnings)\b[^.]{0,120}"
)
_ENDED = re.compile(
    r"\b(year|twelve months|quarter|three months|six months)(?: period)? ended (.{6,24})"
    r"|截至(.{8,14}?)止(年度|六个月|三个月)",
    re.IGNORECASE,
)
_SHORT_YEAR = re.compile(r"\b(FY|[1-4]Q|[12]H) ?'?(\d\d)\b")
_SPLIT_YEAR = re.compile(r"\b(20\d\d)[/–-](?:20)?(\d\d)\b(?![/-])")
_SPELLED_DATE = re.compile(r"\b(?:[A-Z][a-z]{2,8}\.? \d\d?,|\d\d? [A-Z][a-z]{2,8}) \d{4}")
_YEAR_AS_A_NAME = re.compile(r"(?:\b(?:in|for|of|[Ff]iscal(?: [Yy]ear)?) |FY ?|\| )(20\d\d)\b")
_QUARTER_DAYS = 91
_ENOUGH_MENTIONS = 3
_MOST_COVER_LINES = 8


def find_period(title: str, front: Front) -> str:
    """From the title, the cover's other lines, or the sentence that announces results."""
    cover = [line.simplified for line in front.cover[:_MOST_COVER_LINES] if not line.in_table]
    names = [name for name in (simplify(title), *cover) if REPORT.search(name)]
    announcement = _ANNOUNCES.findall(front.text.replace("\n", " "))[:1]
    for statement in (*names[:1], *announcement):
        if period := _named(statement):
            return period
    if not names and not announcement:
        return ""
    beside = [line for line in cover if re.fullmatch(r"(?:FY ?|Q[1-4] )?[\d/–-]{4,9}年?", line)]
    ended = _ended(" ".join([*announcement, *names, *cover]), front.whole_text)
    return ended or _named(" ".join([*names[:1], *beside[:1]]))


def fiscal_year(end: date, text: str) -> int:
    """A year that ends in early 2023 is 2023 to some companies and 2022 to others."""
    year = (end - timedelta(days=7)).year  # a 53rd week can run into January
    if end.month > 3 or year < end.year:
        return year
    mentions = Counter(map(int, _YEAR_AS_A_NAME.findall(text)))
    is_named_earlier = mentions[year - 1] >= max(_ENOUGH_MENTIONS, 2 * mentions[year])
    return year - 1 if is_named_earlier else year


def fiscal_quarter(end: date, text: str) -> str:
    """Quarters are counted from the last year's end, which the balance sheet compares with."""
    spellings = Counter(_SPELLED_DATE.findall(text)).most_common(20)
    for earlier in (found for spelled, _ in spellings for found in full_dates(spelled)):
        quarters = (end - earlier).days / _QUARTER_DAYS
        if round(quarters) in (1, 2, 3) and abs(quarters - round(quarters)) < 0.25:
            return f"{fiscal_year(earlier + timedelta(days=365), text)} Q{round(quarters)}"
    if end.month % 3 or "fiscal" in text.lower():
        return ""
    return f"{end.year} Q{end.month // 3}"


def _named(statement: str) -> str:
    """The period of a statement that names exactly one year."""
    statement = _LOOKS_AHEAD.sub("", _SHORT_YEAR.sub(r"\1 20\2", statement))
    statement = _SPLIT_YEAR.sub(_closing_year, statement)
    dates = find_dates(statement)
    is_day_or_month = [bool(one.months and one.months[0] == one.months[1]) for one in dates]
    years = {
        year
        for one, is_short in zip(dates, is_day_or_month, strict=True)
        if one.years and not is_short
        for year in one.years
    }
    if len(years) != 1 or (year := years.pop()) > date.today().year + 1:
        return ""
    for part, words in _PARTS.items():
        if words.search(statement):
            return f"{year} {part}".strip()
    if re.search(r"interim (?:report|results)", statement, re.IGNORECASE):
        return f"{year} H1"
    return "" if _PART_OF_A_YEAR.search(statement) else str(year)


def _closing_year(split: re.Match[str]) -> str:
    """2023/24 is one fiscal year, while 2019-2024 is several."""
    return f"20{split[2]}" if int(f"20{split[2]}") == int(split[1]) + 1 else split[0]


def _ended(statement: str, text: str) -> str:
    stated = _ENDED.search(statement)
    ends = full_dates(stated[0]) if stated else []
    if not stated or not ends:
        return ""
    length = (stated[1] or stated[4]).lower()
    if length in ("year", "twelve months", "年度"):
        return str(fiscal_year(ends[0], text))
    if length in ("six months", "六个月"):
        return f"{fiscal_year(ends[0] + timedelta(days=2 * _QUARTER_DAYS), text)} H1"
    return fiscal_quarter(ends[0], text)
