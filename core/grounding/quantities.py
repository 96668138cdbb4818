"""Sets each figure and date of a statement beside those of a quote."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from core.text.dates import Agreement, Date, compare_dates, find_dates
from core.text.figures import Amount, compare_figures, find_figures
from core.text.units import CURRENCIES

Quantity = Amount | Date

_CLAUSE_END = re.compile(r"(?P<stop>[。；;!?\n]|\.\s)|[，、]|,\s(?!\d{4})|\s(?:and|but|from|to)\s")
_BASELINE = re.compile(r"(?:[比较較与與]|(?:than|from|over|since|with|on|vs\.?)(?: in)? )$")
_RESPECTIVELY = re.compile("respectively|分别|分別")
_TABLE_UNIT = re.compile(r"[(（](?:in |单位[:：])?([^()（）\d]{1,20})[)）]")
_POWERS = {
    "ten": 1, "dozen": 1, "hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12,
    "十": 1, "百": 2, "千": 3, "万": 4, "亿": 8,
}  # fmt: skip
_POWER = re.compile("|".join(_POWERS))
_PLURAL = rf"(?:{'|'.join(filter(str.isascii, _POWERS))})s"
_VAGUE = re.compile(
    rf"(?<!\bin )\b{_PLURAL}(?: of {_PLURAL})*\b"
    r"|(?<![以之面账场])[上数几](?:[十百千]?[万亿]+|[十百千])(?![分度])",
    re.IGNORECASE,
)
_OPENING = 14  # characters; a date this early in a sentence is the period of all its figures
_MOST_FOUND = 200  # figures or dates of one quote that are compared


class Pairing(NamedTuple):
    claimed: Quantity
    same: list[Quantity]
    rivals: list[Quantity]  # of the same kind and period, but another value

    @property
    def is_missing(self) -> bool:
        """A casual "two" or "half" is demanded only as a share, of a quote that gives another."""
        if isinstance(self.claimed, Amount) and self.claimed.casual:
            return self.claimed.unit == "%" and bool(self.rivals) and not self.same
        return not self.same


def pair_quantities(statement: str, quote: str, written_on: date | None = None) -> list[Pairing]:
    """One pairing for each figure and date of the statement. `written_on` dates the quote."""
    claimed_dates, claimed_figures = find_dates(statement), amounts_in(statement)
    if not claimed_dates and not claimed_figures:
        return []
    dates = find_dates(quote, written_on)[:_MOST_FOUND]
    figures = amounts_in(quote)[:_MOST_FOUND]
    found = [
        (reading, period)
        for figure, period in _with_periods(quote, figures, dates)
        for reading in _readings(figure, quote)
    ]
    pairings = [
        _pair(claimed, ((one, compare_dates(claimed, one)) for one in dates))
        for claimed in claimed_dates
    ]
    for claimed, wanted in _with_periods(statement, claimed_figures, claimed_dates):
        comparable = (one for one, period in found if not _apart(wanted, period, claimed))
        pairings.append(_pair(claimed, ((f, _compare(claimed, f)) for f in comparable)))
    return [_by_digits(one, statement, quote, [*dates, *figures]) for one in pairings]


def amounts_in(text: str) -> list[Amount]:
    """Figures, and vague amounts such as "hundreds of millions" or 上亿 as the range they mean."""
    vague = []
    for match in _VAGUE.finditer(text):
        powers = (_POWERS[word] for word in _POWER.findall(match[0].lower()))
        least = 10.0 ** sum(powers)
        vague.append(Amount(*match.span(), least, math.inf, bound="at least"))
    exact = [
        figure
        for figure in find_figures(text)
        if not any(one.start < figure.end and figure.start < one.end for one in vague)
    ]
    return sorted([*exact, *vague])


def spelled(quantity: Quantity, text: str) -> str:
    return text[quantity.start : quantity.end]


def rewrite(text: str, changes: Iterable[tuple[Quantity, str]]) -> str:
    """The text with quantities replaced. Of two that overlap, the first counts."""
    pieces, position = [], 0
    for quantity, spelling in sorted(changes, key=lambda change: change[0].start):
        if quantity.start >= position:
            pieces += [text[position : quantity.start], spelling]
            position = quantity.end
    return "".join([*pieces, text[position:]])


def respell(quote: str, statement: str, pairings: Iterable[Pairing]) -> str:
    """The quote with agreeing quantities spelled the statement's way.

    Models cannot tell that 90亿 is 9 billion, so they are left only the words to judge.
    """
    return rewrite(
        quote,
        (
            (found, _with_bound(pairing.claimed, statement))
            for pairing in pairings
            for found in pairing.same
            if not _is_part_of(found, pairing.claimed)
        ),
    )


def _with_bound(claimed: Quantity, statement: str) -> str:
    """A date's span leaves out its "before" or "after"."""
    words = spelled(claimed, statement)
    if not (isinstance(claimed, Date) and claimed.bound):
        return words
    if words.isascii():
        return f"a time {claimed.bound} {words}"
    return words + ("之前" if claimed.bound == "before" else "之后")


def _is_part_of(found: Quantity, claimed: Quantity) -> bool:
    """A month or a quarter inside the claimed year: a period of its own, unlike a day."""
    if isinstance(found, Date) and isinstance(claimed, Date):
        return bool(found.months and not (found.day or claimed.months or claimed.bound))
    return False


def _compare(claimed: Amount, found: Amount) -> Agreement | None:
    if math.isinf(claimed.high):
        return "same" if found.low >= claimed.low else "differs"
    # Money in a currency that is not known, or in none, bears out no sum of dollars.
    if math.isinf(found.high) or (claimed.unit in CURRENCIES and not found.unit):
        return None
    return compare_figures(claimed, found)


def _pair(claimed: Quantity, compared: Iterable[tuple[Quantity, Agreement | None]]) -> Pairing:
    pairing = Pairing(claimed, [], [])
    for found, agreement in compared:
        if agreement == "same":
            pairing.same.append(found)
        elif agreement == "differs":
            pairing.rivals.append(found)
    return pairing


def _by_digits(pairing: Pairing, statement: str, quote: str, found: list[Quantity]) -> Pairing:
    """Four digits may have been read as a year in one text and as a count in the other."""
    digits = spelled(pairing.claimed, statement).replace(",", "")
    if not pairing.same and digits.isdecimal():
        others = (one for one in found if type(one) is not type(pairing.claimed))
        pairing.same.extend(one for one in others if spelled(one, quote).replace(",", "") == digits)
    return pairing


def _apart(wanted: Date | None, period: Date | None, figure: Amount) -> bool:
    """One quarter's sales are not the year's, but March's earthquake was in that year too."""
    if not wanted or not period:
        return False
    is_quarter = period.months is not None and period.months[0] < period.months[1]
    if _is_part_of(period, wanted) and (is_quarter or figure.unit in (*CURRENCIES, "%")):
        return True
    return compare_dates(wanted, period) == "differs"


def _with_periods(
    text: str, figures: list[Amount], dates: list[Date]
) -> Iterator[tuple[Amount, Date | None]]:
    """Each figure with the one date in its clause, or else the date that opens its sentence."""
    ends = [] if _RESPECTIVELY.search(text) else list(_CLAUSE_END.finditer(text))
    clauses = [end.end() for end in ends]
    sentences = [0, *(end.end() for end in ends if end["stop"])]
    periods = [d for d in dates if not _BASELINE.search(text[max(0, d.start - 9) : d.start])]
    for figure in figures:
        clause = bisect_right(clauses, figure.start)
        opening = sentences[bisect_right(sentences, figure.start) - 1]
        near = [one for one in periods if bisect_right(clauses, one.start) == clause]
        earlier = [one for one in periods if opening <= one.start < figure.start]
        if not near and earlier and earlier[0].start - opening < _OPENING:
            near = earlier
        yield figure, near[0] if len(near) == 1 else None


def _readings(figure: Amount, quote: str) -> Iterator[Amount]:
    """A bare number in a table may have any unit that the header gives in brackets."""
    units = _TABLE_UNIT.findall(quote[:1000])[:8] if not figure.unit and "|" in quote else []
    for unit in units:
        sign, scale = ("$", unit.replace("$", "")) if "$" in unit else ("", unit)
        if read := find_figures(f"{sign}{spelled(figure, quote)} {scale.strip().rstrip('s')}"):
            yield read[0]._replace(start=figure.start, end=figure.end)
    yield figure
