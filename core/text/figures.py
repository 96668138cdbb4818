"""Figures in Chinese and English text, with their spans, in comparable units."""

import math
import re
from typing import Literal, NamedTuple

from core.text.dates import Agreement, find_dates
from core.text.numerals import NUMBER, ORDINALS, Number, plain, read_number
from core.text.units import CURRENCIES, CURRENCY_SIGNS, UNITS, conversion, is_measured, unit_of

Bound = Literal["", "about", "over", "at least", "under", "at most"]

ROUNDING = 0.05  # the most that rounding may move a figure: 1.4 billion is not "1 billion"
ABOUT = 0.1


class Amount(NamedTuple):
    """A number as written, with its unit. `low` and `high` differ only for a range."""

    start: int
    end: int
    low: float
    high: float
    unit: str = ""
    bound: Bound = ""
    slack: float = 0  # how far a value may lie from this one and still round to it
    casual: bool = False  # "two", 第一: prose says these in many ways, so none is demanded
    step: float = 0  # the place of the last digit written: 100,000 for "3.2 million"
    spelling: str = ""  # of its unit

    @property
    def as_written(self) -> "Amount":
        """5 km as that, and not as 5,000 m."""
        if not is_measured(self.unit) or not self.spelling:
            return self
        size = unit_of(self.spelling)[1]
        low, high, slack, step = (v / size for v in (self.low, self.high, self.slack, self.step))
        return self._replace(low=low, high=high, slack=slack, step=step, unit=self.spelling)

    @property
    def interval(self) -> tuple[float, float]:
        """The values of which this figure is true."""
        slack = max(self.slack, abs(self.high) * (ABOUT if self.bound == "about" else 1e-5))
        hair = abs(self.low) * 1e-7 * (1 if self.bound in ("over", "under") else -1)
        if self.bound in ("over", "at least"):
            return self.low + hair, math.inf
        if self.bound in ("under", "at most"):
            return -math.inf, self.high - hair
        return self.low - slack, self.high + slack


_BOUNDS: dict[Bound, str] = {
    "at least": "at least|no less than|no fewer than|至少|不少于|不低于|≥",
    "at most": "at most|up to|no more than|as many as|as much as|最多|至多|不超过|不高于|≤",
    "over": "more than|over|above|exceed(?:s|ed|ing)?|greater than|top(?:s|ped|ping)"
    "|surpass(?:es|ed)|超过|超|逾|突破|高于|多于|大于",
    "under": "less than|fewer than|under|below|不到|不足|低于|少于|小于|未满",
    "about": "about|around|approximately|roughly|nearly|almost|some|close to|大?约|[将接]?近|~",
}
_BOUND_OF = {bound: re.compile(words, re.IGNORECASE) for bound, words in _BOUNDS.items()}
_TRAILING: dict[str, Bound] = {
    "以上": "at least", " or more": "at least", "以下": "at most", "以内": "at most",
    "左右": "about",
}  # fmt: skip
_UNIT = "|".join(
    re.escape(spelling)
    + ("s?(?![a-z])" if spelling[-1].isascii() and spelling[-1].isalpha() else "")
    for spelling in sorted(UNITS, key=len, reverse=True)
)
_SIGN = "|".join(map(re.escape, CURRENCY_SIGNS))
_HYPHEN_AS_MINUS = r"(?<![^\s(，：\u4e00-\u9fff])(?<![年月日号万亿元岁])-"
_COUNTED = re.compile(
    "[个人名位家次件起例座所条种层间场项辆只张户颗枚架艘台部本册份届国省市县队级]"
)
_FIGURE = re.compile(
    r"(?P<skip>https?://[!-~]+|\[\d{1,3}\]|^ {0,8}\d{1,3}[.)、](?!\d))"
    r"|(?:(?<![a-z\d])|(?<!\d)(?=[一-鿿]))(?<![a-z]-)(?<![a-z]\d/)(?<!\d[.,])(?:"
    r"(?P<clock>\d{1,2}:\d\d(?::\d\d(?:\.\d{1,3})?|\.\d{1,3})"
    r"|(?:\d{1,3}小?时)?(?:\d{1,2}分)?\d{1,3}秒\d{0,3}|\d{1,3}小时\d{1,2}分钟?)(?!\d)"
    r"|(?P<time>\d{1,2}(?::\d\d(?: ?[ap]\.?m\b)?| ?[ap]\.?m\b|[时点]\d{1,2}分|时许))"
    rf"|第 ?(?P<rank>{NUMBER})|(?P<nth>\d{{1,4}}(?=st|nd|rd|th)|{'|'.join(ORDINALS)})"
    r"(?:st|nd|rd|th)?(?![a-z])"
    rf"|(?:(?P<bound>{'|'.join(_BOUNDS.values())})[了有为]? ?)?(?:"
    r"(?P<half>一半|半数|half(?= of| the))"
    rf"|(?P<parts>[二三四五六七八九十])分之(?P<share>[一二三四五六七八九])"
    rf"|(?P<shares>one|two|three|a)[ -](?P<part>third|quarter|fifth)s?(?![a-z])"
    rf"|(?P<between>between )?(?P<percent>百分之)?(?P<minus>{_HYPHEN_AS_MINUS}|minus |负|零下)?"
    rf"(?:(?P<sign>{_SIGN}) ?)?(?P<low>{NUMBER})"
    rf"(?:%?(?(between) and |(?: ?[-~至到] ?| to ))(?:{_SIGN})?(?P<high>{NUMBER}))?"
    r"(?(sign)(?P<short>[kmb](?![a-z]))?)(?P<more>[多余+])?"
    rf"(?:[ -]?(?P<unit>{_UNIT})|(?![a-z\d]))))(?P<trailing>{'|'.join(_TRAILING)})?",
    re.IGNORECASE | re.MULTILINE,
)
_CHANGE = re.compile(r"(?:from|从|由) ?$", re.IGNORECASE)
# "fell by 2 million to 1.4 billion" has two figures that share neither scale nor unit.
_CHANGE_TO = re.compile(
    r"((?:\b(?:by|rose|fell|grew|up|down|jumped|climbed|dropped|(?:in|de)creased|declined) "
    r"|增长|下降|上涨|下跌|增加|减少)了?[$€£]?\d[\d.,]{0,20}(?:%| ?[a-z万亿]{1,8})? ?)"
    r"(?:to(?= )|至)(?! ?[\d.]{1,9}%)"
)
_PERCENT_TO_A_SUM = re.compile(
    rf"(?<=%)( ?(?:to|至|到))(?= ?(?:{_SIGN}|[\d.,]+ ?(?:[mbt]r?illion|[万亿元])))", re.IGNORECASE
)
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}


def find_figures(text: str) -> list[Amount]:
    """Figures in the order written. Dates, citation marks and names such as G20 are left out."""
    characters = list(plain(text))
    for found in find_dates(text):
        characters[found.start : found.end] = "\0" * (found.end - found.start)
    text = _CHANGE_TO.sub(lambda match: match[1].ljust(len(match[0]), "\0"), "".join(characters))
    text = _PERCENT_TO_A_SUM.sub(lambda match: "\0" * len(match[0]), text)
    figures = []
    for match in _FIGURE.finditer(text):
        if match["high"] and _CHANGE.search(text[max(0, match.start() - 5) : match.start()]):
            # "from 4 to 5 million" is a change, so its two ends are figures of their own
            if both := _read(match):
                first = both._replace(end=match.end("low") + (text[match.end("low")] == "%"))
                figures.append(first._replace(high=both.low))
                figures.append(both._replace(start=match.start("high"), low=both.high))
        elif not (match["skip"] or match["time"]) and (figure := _read(match)):
            figures.append(figure._replace(low=min(figure[2:4]), high=max(figure[2:4])))
    return figures


def compare_figures(claimed: Amount, found: Amount) -> Agreement | None:
    """Whether `found` bears out `claimed`; None if the two measure different kinds of thing."""
    factor = conversion(found.unit, claimed.unit)
    if factor is None:
        units = {claimed.unit, found.unit}
        if "" in units and not units & {"%", "pp", "rank", "x"}:  # "aged 35" and "35 years old"
            return "same" if claimed[2:4] == found[2:4] and _fits(claimed, found) else None
        return "differs" if units == {"%", "pp"} or units <= CURRENCIES else None
    low, high, slack = (value * factor for value in (found.low, found.high, found.slack))
    found = found._replace(low=low, high=high, slack=slack)
    (least, most), (lower, upper) = claimed.interval, found.interval
    if math.isclose(claimed.low, found.low) and math.isclose(claimed.high, found.high):
        if _fits(claimed, found):
            return "same"
        if not found.bound:
            return "differs"
    open_ended = math.isinf(lower) or math.isinf(upper)
    first, last = (lower, upper) if open_ended else (found.low, found.high)
    is_range = claimed.low < claimed.high and found.low < found.high
    if least <= first and last <= most:
        ends_match = first - least <= 2 * claimed.slack and most - last <= 2 * claimed.slack
        return "same" if ends_match or not is_range else "unsure"
    return "differs" if most < lower or upper < least else "unsure"


def _fits(claimed: Amount, found: Amount) -> bool:
    """Whether the bound of the same number may be said the claim's way."""
    if claimed.bound in ("over", "at least"):
        return found.bound in ("over", "at least") or (claimed.bound, found.bound) == (
            "at least",
            "",
        )
    if claimed.bound in ("under", "at most"):
        return found.bound in ("under", "at most") or (claimed.bound, found.bound) == (
            "at most",
            "",
        )
    return found.bound != "under"


def _read(match: re.Match[str]) -> Amount | None:
    start, end = match.span()
    if match["clock"]:
        seconds = _seconds(match["clock"])
        return Amount(start, end, seconds, seconds, "s")
    if spelled := (match["rank"] or match["nth"] or "").lower():
        rank = (
            Number(ORDINALS.index(spelled) + 1, 1) if spelled in ORDINALS else read_number(spelled)
        )
        casual = not spelled[0].isdecimal()
        return Amount(start, end, rank.value, rank.value, "rank", casual=casual) if rank else None
    if not match["low"]:
        share = _share(match)
        return Amount(start, end, share, share, "%", _bound(match), share * ROUNDING, casual=True)
    return _read_amount(match)


def _read_amount(match: re.Match[str]) -> Amount | None:
    low, high = read_number(match["low"]), read_number(match["high"] or match["low"])
    if not low or not high:
        return None
    spelling = (match["sign"] or match["unit"] or ("%" if match["percent"] else "")).lower()
    if match["unit"] and spelling in ("$", "¥"):  # "$5 million Canadian dollars", "$5 a day"
        named = UNITS.get(match["unit"].lower().removesuffix("s"), ("",))[0]
        spelling = match["unit"].lower() if named in CURRENCIES else spelling
    unit, size = unit_of(spelling)
    in_words = not match["low"][0].isdecimal()
    if in_words and not match["low"].isascii() and not match["percent"]:
        is_counted = unit or len(match["low"]) > 1 or _COUNTED.match(match.string, match.end())
        if not is_counted or match.string.endswith(("数十", "數十", "几十"), 0, match.start() + 1):
            return None  # part of a word, as in 四川 or 统一, or a vague amount
    size *= _SHORT_SCALES.get((match["short"] or "").lower(), 1)
    shared = high.scale if low.scale == 1 and low.value * high.scale <= high.value * 10 else 1
    first = low.value * shared * size * (-1 if match["minus"] else 1)
    last = high.value * size if match["high"] else first
    slack = _slack(high) * size
    casual = in_words and high.value <= (1 if unit else 2)
    return Amount(
        *match.span(), first, last, unit, _bound(match), slack, casual, high.step * size, spelling
    )


def _slack(number: Number) -> float:
    """Half the last digit. The zeros that end a large number may be rounding too."""
    zeros = len(whole := str(int(number.value))) - len(whole.rstrip("0"))
    of_zeros = min(10**zeros / 2, number.value / 100) if zeros >= 2 and number.value > 999 else 0
    return float(max(min(number.step / 2, number.value * ROUNDING), of_zeros)) * (1 + 1e-9)


def _bound(match: re.Match[str]) -> Bound:
    if match["bound"]:
        return next(bound for bound, words in _BOUND_OF.items() if words.fullmatch(match["bound"]))
    if match["more"] or re.search("[多余]", match["low"] or ""):
        return "over"
    return _TRAILING.get((match["trailing"] or "").lower(), "")


def _share(match: re.Match[str]) -> float:
    if match["half"]:
        return 50
    if match["parts"]:
        digits = " 一二三四五六七八九十"
        return 100 * digits.index(match["share"]) / digits.index(match["parts"])
    shares = {"two": 2, "three": 3}.get(match["shares"].lower(), 1)
    return 100 * shares / {"third": 3, "quarter": 4, "fifth": 5}[match["part"].lower()]


def _seconds(clock: str) -> float:
    """2:01:09, 1:45.20, 12秒91 or 2小时1分9秒."""
    if ":" in clock:
        return sum(float(part) * 60.0**place for place, part in enumerate(clock.split(":")[::-1]))
    sizes = {"时": 3600, "分": 60, "秒": 1}
    whole = sum(
        int(count) * sizes[unit] for count, unit in re.findall(r"(\d+)小?([时分秒])", clock)
    )
    return whole + float(f"0.{clock.partition('秒')[2] or 0}")
