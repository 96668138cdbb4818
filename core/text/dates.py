"""Dates and periods in Chinese and English text, with their spans."""

import calendar
import re
from datetime import date, timedelta
from typing import Literal, NamedTuple

from core.text.numerals import HAN_DIGIT, ORDINALS, plain, read_number

Range = tuple[int, int]
Agreement = Literal["same", "unsure", "differs"]


class Date(NamedTuple):
    """What the text leaves out is None. A decade spans years, and a quarter spans months."""

    start: int
    end: int
    years: Range | None = None
    months: Range | None = None
    day: int | None = None
    bound: Literal["", "before", "after"] = ""
    ambiguous: bool = False  # 01/02/2024: month and day may be the other way round

    @property
    def is_possible(self) -> bool:
        year, month = (self.years or (2000,))[0], (self.months or (1,))[0]
        if not 1 <= month <= (self.months or (1, 1))[1] <= 12:
            return False
        return self.day is None or 1 <= self.day <= calendar.monthrange(year, month)[1]

    @property
    def days(self) -> tuple[date, date] | None:
        """The first and last day covered, if the year is known."""
        if not self.years or self.years[0] < 1 or not self.is_possible:
            return None
        months, day = (None, None) if self.ambiguous else (self.months, self.day)
        first, last = months or (1, 12)
        return (
            date(self.years[0], first, day or 1),
            date(self.years[1], last, day or calendar.monthrange(self.years[1], last)[1]),
        )


_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_YEARS_AGO = {"今年": 0, "去年": 1, "前年": 2, "明年": -1, "this year": 0, "last year": 1}
_DAYS_AGO = {"今天": 0, "今日": 0, "昨天": 1, "昨日": 1, "today": 0, "yesterday": 1}

_LONG_MONTH = (
    "January|February|March|April|May|June|July|August|September|October|November|December"
)
_MONTH = (
    rf"(?P<month>{_LONG_MONTH}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?)(?![a-z])"
)
_YEAR = r"(?P<year>1\d{3}|2[01]\d\d)(?![\d%]|[.,]\d)"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?![\d%a-z]|[.,]\d{1,3}\b)"
_SHORT_YEAR = r"(?P<short>[0-4]\d)(?![\d%]|[.,]\d)"
_FISCAL = rf"[ -]?(?:(?:FY ?)?{_YEAR}|(?:FY ?|['’]|(?<=[QH])){_SHORT_YEAR})"
_SMALL = rf"(?:\d{{1,2}}|{HAN_DIGIT}{{1,3}})"
_HAN_YEAR = r"(?:(?P<year>[12]\d{3}|[一二][零〇○一二三四五六七八九]{3}) ?年|(?P<ago>[今去前明]年))"
_IN_YEAR = rf"(?:,? (?:of |in )?(?:{_YEAR}|(?P<ago>(?:this|last) year)))?"
# Four digits are a count when a unit follows, or when they are round and a noun follows.
_UNIT_FOLLOWS = (
    r"[a-z]| ?(?![至到和与及的财赛版届])[\u4e00-\u9fff]"
    r"| (?:people|km|kg|met|mile|ton|dollar|yuan|euro|feet|per ?cent|[mb]illion|years)"
)
_NOUN_FOLLOWS = r" (?!(?:and|or|to|in|at|by|wh\w+|was|is|the|with|as|for|after)\b)(?-i:[a-z])"
# Longest spellings first: a later pattern never takes text that an earlier one has.
_PATTERNS = [
    re.compile(rf"(?<![A-Za-z\d$€£¥])(?<!\d[.,])(?:{pattern})", re.IGNORECASE)
    for pattern in (
        r"(?P<year>[12]\d{3})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)",
        rf"(?P<month>\d\d?)(?P<either>[-/.])(?P<day>\d\d?)(?P=either){_YEAR}",
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>0[1-9]|1[0-2])(?![\d/-])",
        rf"{_HAN_YEAR}? ?(?P<since>{_SMALL}) ?月?[-~至到] ?(?P<month>{_SMALL}) ?月份?(?! ?\d)",
        rf"{_HAN_YEAR}? ?(?P<month>{_SMALL}) ?月份?(?: ?(?P<day>{_SMALL}) ?[日号](?![元圆]))?",
        rf"{_HAN_YEAR}?的?(?:第?(?P<quarter>[一二三四1-4])季度|(?P<half>[上下])半年"
        r"|前(?P<quarters>[两三])个?季度|(?P<first>半)年度)",
        r"(?:(?P<century>\d\d|[十二][十八九一]{1,2}) ?世纪|(?P<last>上个?世纪))"
        rf"(?: ?(?P<tens>{_SMALL}) ?年代)?",
        r"(?P<decade>[12]\d\d0)(?:'?s\b| ?年代)",
        r"(?P<century>\d\d?)(?:st|nd|rd|th)[ -]century",
        rf"{_DAY}(?: of | |-){_MONTH}{_IN_YEAR}",
        rf"{_MONTH} {_DAY}{_IN_YEAR}",
        rf"{_YEAR}[ -]?(?:Q(?P<quarter>[1-4])|H(?P<half>[12]))(?![a-z\d])",
        rf"(?:Q(?P<quarter>[1-4])|H(?P<half>[12])){_FISCAL}",
        rf"(?:(?P<quarter>[1-4])Q|(?P<half>[12])H){_FISCAL}",
        rf"FY ?['’]?{_SHORT_YEAR}",
        rf"(?:Q(?P<quarter>[1-4])(?![a-z\d])|H(?P<half>[12])(?= of )){_IN_YEAR}",
        rf"(?:(?P<quarter>first|second|third|fourth)[ -]quarter"
        rf"|(?P<half>first|second)[ -]half(?= of (?:\d|th|last|fiscal|FY)| [12]\d{{3}})){_IN_YEAR}",
        rf"{_MONTH},? (?:of )?(?:{_YEAR}|(?P<ago>(?:this|last) year))",
        rf"^{_MONTH}$",
        r"(?P<month>January|February|July|September|October|November|December)\b",
        rf"(?<=[a-z][ -])(?-i:(?P<month>{_LONG_MONTH})(?![a-z]| [A-Z]))",
        rf"{_HAN_YEAR}(?![多余]|历史|的历史)|(?P<old>(?:(?<=公元)|(?<=西元))\d{{1,3}})年",
        rf"(?P<cue>(?:in|since|until|before|after|during|the|fiscal) "
        rf"|FY ?){_YEAR}(?!{_UNIT_FOLLOWS})",
        rf"(?!\d\d[05]0{_NOUN_FOLLOWS})(?=1[5-9]|2){_YEAR}(?!{_UNIT_FOLLOWS})",
        rf"(?P<ago>(?:this|last) year)|(?P<recent>{'|'.join([*_DAYS_AGO, *_WEEKDAYS])})(?![a-z])",
    )
]
_BEFORE = re.compile(r"(?:(before|prior to|早于)|after|晚于) ?$", re.IGNORECASE)
_AFTER = re.compile(r"[之以]?(?:(前)|后)(?![三两后往来])")


def find_dates(text: str, published: date | None = None) -> list[Date]:
    """Dates in the order written. `published` resolves "last year" and 昨天."""
    text = plain(text)
    # Exports write 0001-01-01 for "unknown"
    published = published if published and published.year > 1 else None
    taken = bytearray(len(text))
    found = []
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            start = match.start("year") if match.groupdict().get("cue") else match.start()
            start += text[start] == " "
            if not any(taken[start : match.end()]) and (read := _read(match, start, published)):
                taken[start : match.end()] = b"\1" * (match.end() - start)
                found.append(_bounded(read, text))
    return _with_years(sorted(found, key=lambda one: one.start), published)


def compare_dates(claimed: Date, found: Date) -> Agreement:
    """Same: `found` lies within `claimed`. Unsure: it may, but it is too vague to tell."""
    if claimed.bound != found.bound:
        return _compare_with_bound(claimed, found)
    if claimed.ambiguous != found.ambiguous:
        return "differs" if _compare(claimed.years, found.years) == "differs" else "unsure"
    days = [(one.day, one.day) if one.day is not None else None for one in (claimed, found)]
    results = {
        _compare(claimed.years, found.years),
        _compare(claimed.months, found.months),
        _compare(*days),
    }
    return "differs" if "differs" in results else "unsure" if "unsure" in results else "same"


def _compare(claimed: Range | None, found: Range | None) -> Agreement:
    if claimed is None or (found and claimed[0] <= found[0] and found[1] <= claimed[1]):
        return "same"
    return "differs" if found and (found[1] < claimed[0] or claimed[1] < found[0]) else "unsure"


def _compare_with_bound(claimed: Date, found: Date) -> Agreement:
    if found.bound and not claimed.bound:
        return compare_dates(claimed, found._replace(bound=""))
    limit, days = claimed.days, found.days
    if found.bound or not limit or not days or (days[0] <= limit[1] and limit[0] <= days[1]):
        return "unsure"
    return "same" if (days[1] < limit[0]) == (claimed.bound == "before") else "differs"


def _number(spelled: str) -> int:
    spelled = spelled.lower()
    if spelled in ORDINALS:
        return ORDINALS.index(spelled) + 1
    if spelled[:3] in _MONTHS:
        return _MONTHS.index(spelled[:3]) + 1
    if spelled in ("上", "下"):
        return 1 + (spelled == "下")
    if len(spelled) == 4:  # a year, digit by digit
        return int(spelled.translate(str.maketrans("零〇○一二三四五六七八九", "000123456789")))
    return int(number.value) if (number := read_number(spelled)) else 0


def _read(match: re.Match[str], start: int, published: date | None) -> Date | None:
    parts = {name: text.lower() for name, text in match.groupdict().items() if text}
    found = Date(start, match.end())
    if recent := parts.get("recent"):
        if not published:
            return None
        ago = (
            _DAYS_AGO[recent]
            if recent in _DAYS_AGO
            else published.weekday() - _WEEKDAYS.index(recent)
        )
        then = published - timedelta(ago % 7)
        return found._replace(years=(then.year,) * 2, months=(then.month,) * 2, day=then.day)
    day = _number(parts["day"]) if "day" in parts else None
    months = _months(parts)
    if "either" in parts and months and day:
        if months[0] > 12:
            months, day = (day, day), months[0]
        found = found._replace(ambiguous=day <= 12 and day != months[0])
    years = _years(parts, published)
    return found._replace(years=years, months=months, day=day) if years or months else None


def _years(parts: dict[str, str], published: date | None) -> Range | None:
    if "century" in parts or "last" in parts:
        first = (_number(parts.get("century", "20")) - 1) * 100
        tens = first + _number(parts.get("tens", "0"))
        return (tens, tens + 9) if "tens" in parts else (first, first + 99)
    if "decade" in parts:
        return int(parts["decade"]), int(parts["decade"]) + 9
    if spelled := parts.get("year") or parts.get("old"):
        return _number(spelled), _number(spelled)
    if "short" in parts:
        return 2000 + int(parts["short"]), 2000 + int(parts["short"])
    if "ago" in parts and published:
        year = published.year - _YEARS_AGO[parts["ago"]]
        return year, year
    return None


def _months(parts: dict[str, str]) -> Range | None:
    if "since" in parts:
        return _number(parts["since"]), _number(parts["month"])
    if "first" in parts:
        return 1, 6
    for name, length in (("month", 1), ("quarter", 3), ("half", 6)):
        if name in parts:
            last = _number(parts[name]) * length
            return last - length + 1, last
    return (1, _number(parts["quarters"]) * 3) if "quarters" in parts else None


def _bounded(found: Date, text: str) -> Date:
    word = _BEFORE.search(text[max(0, found.start - 10) : found.start])
    if word := word or _AFTER.match(text, found.end):
        return found._replace(bound="before" if word[1] else "after")
    return found


def _with_years(dates: list[Date], published: date | None) -> list[Date]:
    """A date with no year is the one nearest the day of writing, else in the year named before."""
    years, named_at = None, 0
    for index, one in enumerate(dates):
        if one.years:
            years, named_at = one.years, one.end
        elif years and years[0] == years[1] and (not published or one.start - named_at < 12):
            dates[index] = one._replace(years=years)
        elif published and one.months:
            year = published.year - (one.months[0] > published.month + 2)
            dates[index] = one._replace(years=(year, year))
    return dates
