"""Cuts a sentence into one clause for each amount, and says which period each is for."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from core.study.periods import YEAR, Period, Stated
from core.text.figures import Amount, find_figures

_BREAK = re.compile(
    r"[,;，；。]|\s[-–—]+\s|—|\((?=[^()]*$)|\b(?:and|but|while|whereas|with|or|of which"
    r"|including)\b"
    r"|(?=\b(?:from|compared|versus|vs|against|up|down)\b|[较比]|同比|环比|其中)"
)
_CAUSE = re.compile(
    r"\b(?:(?:primarily|mainly|largely|mostly|partly) )?(?:due to|driven by|thanks to|because"
    r"|owing to"
    r"|led by|helped by|reflecting|on the back of|as a result|despite|amid|according to)\b"
    r"|主要|由于|得益于|受.{1,20}影响"
)
_NAMES_A_PLACE = re.compile(
    r"(?:\b(?:note|item|table|figure|page|p\.|level|tier|topic|asc|form|phase)s? |[表图注(^])$"
)
_COMPARES = re.compile(
    r"\b(?:from|compared|versus|vs|against|than(?! \w+ed\b)|over|since)\b|[较从由自]|比(?![例重率])"
)
_EARLIER_LEVEL = re.compile(
    r"(?:\b(?:from|compared (?:to|with)|versus|vs\.?|against)(?: an?| \w+ly| about)?"
    r"|\bcompared (?:to|with) [^,;\d]{1,80} of"  # the measure may be named again
    r"|(?:[从由较]|(?<![同环占])比(?![例重率]))(?:截至|[^至到达，]){0,24}?) ?$"
)
_AFTER_A_COMPARISON = re.compile(r"[,;，；。]|\b(?:and|but|while)\b")
_COMPARES_FIGURES = re.compile(r"\b(?:compared|versus|vs)\b")
_VERB = re.compile(r"\b(?:(?:in|de)creased|rose|fell|grew|declined|dropped|jumped|climbed)\b")
_PREPOSITION_LAST = re.compile(r"\b(?:to|on|of|at|for) *$")
_NAME_WITH_A_DIGIT = re.compile(r"\d{1,2}[A-Z]")  # 3M


class Clause(NamedTuple):
    start: int
    end: int
    amount: Amount


class Timing(NamedTuple):
    period: Period | None
    base: Period | None = None  # what it is compared with
    is_earlier: bool = False  # it is itself the figure compared with: "from $4 million"


def find_clauses(text: str, undated: str) -> Iterator[Clause]:
    """The words between two amounts are parted at their first break. Causes are left out.

    `undated` is the text in lower case, without its periods.
    """
    amounts = [one for one in find_figures(text) if _is_a_quantity(one, text, undated)]
    start = 0
    for place, amount in enumerate(amounts):
        is_last = place + 1 == len(amounts)
        end = len(text) if is_last else amounts[place + 1].start
        stop = _BREAK.search(undated, amount.end, end)
        stop = stop or (None if is_last else _VERB.search(undated, amount.end, end))
        if stop and not stop[0] and is_last:  # "rose 5% from 2021" goes on
            stop = _AFTER_A_COMPARISON.search(undated, amount.end)
        if stop := stop or (
            None if is_last else _PREPOSITION_LAST.search(undated, amount.end, end)
        ):
            end = stop.start()
        elif not is_last and not undated[amount.end : end].isascii():
            end = amount.end  # Chinese puts a figure's words before it
        cause = _CAUSE.search(undated, amount.end, end)
        yield Clause(start, cause.start() if cause else end, amount)
        start = end


def _is_a_quantity(amount: Amount, text: str, undated: str) -> bool:
    """Not "Note 7", a rank, or the three of "three months ended"."""
    if amount.casual or amount.unit == "rank" or not undated[amount.start : amount.end].strip():
        return False
    is_small = not amount.unit and abs(amount.high) < 1000
    is_a_place = is_small and _NAMES_A_PLACE.search(
        undated[max(0, amount.start - 9) : amount.start]
    )
    return not is_a_place and not _NAME_WITH_A_DIGIT.fullmatch(text, amount.start, amount.end)


def is_an_earlier_level(clause: Clause, lower: str) -> bool:
    """Whether the amount comes after "from" or "compared with"."""
    return bool(_EARLIER_LEVEL.search(lower, clause.start, clause.amount.start))


def is_compared(lower: str, stated: Stated, start: int = 0) -> bool:
    """Whether a period comes after a word such as "from" or 较."""
    before = lower[max(start, stated.start - 24) : stated.start]
    return bool(_COMPARES.search(re.split(r"[,，;；\d]", before)[-1]))


def main_period(clauses: list[Clause], lower: str, periods: list[Stated]) -> Period | None:
    """The period that a sentence is about, as against those that it compares with."""
    earlier = [one for one in clauses if is_an_earlier_level(one, lower)]
    compared = [
        one
        for one in periods
        if any(c.start <= one.start < c.end and one.start > c.amount.start for c in earlier)
    ]
    for one in periods:
        is_in_a_clause = any(clause.start <= one.start < clause.end for clause in clauses)
        if is_in_a_clause and not (one.looks_back or one in compared or is_compared(lower, one)):
            since_the_first = lower[clauses[0].amount.end : one.start]
            if _COMPARES_FIGURES.search(since_the_first):
                break
            is_far = _CAUSE.search(since_the_first) or re.search(
                r"[;；]|\b(?:but|while)\b", since_the_first
            )
            return replace(one.period, assumed=True) if is_far else one.period
    named = next((one.period for one in compared if not one.looks_back), None)
    return named and replace(named.earlier(-YEAR), assumed=True)


def timing_of(
    clause: Clause,
    lower: str,
    periods: list[Stated],
    main: Period | None,
    current: Period,
    *,
    is_change: bool,
) -> Timing:
    """A clause with no period has the sentence's `main` one, or the one before if it compares."""
    own = [one for one in periods if clause.start <= one.start < clause.end]
    bases = [
        one.period
        for one in own
        if is_compared(lower, one, clause.start) or (is_change and one.looks_back)
    ]
    named = [one.period for one in own if one.period not in bases]
    if not is_change and is_an_earlier_level(clause, lower):
        elsewhere = (one.period for one in periods if one not in own)
        earlier = replace((main or next(elsewhere, current)).earlier(), assumed=True)
        return Timing(own[-1].period if own else earlier, is_earlier=True)
    period = named[0] if named else main
    is_before = bases and (not period or bases[0].order < period.order)
    return Timing(period, bases[0] if is_before else None)
