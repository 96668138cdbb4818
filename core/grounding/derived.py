"""Ages, durations, growth rates, differences and shares, computed from quoted figures."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import combinations, permutations
from typing import NamedTuple

from simpleeval import SimpleEval

from core.grounding.quantities import pair_quantities
from core.grounding.wording import clause_end
from core.text.dates import Date, find_dates
from core.text.figures import Amount, compare_figures, find_figures
from core.text.tokens import is_chinese, simplify

_CHANGE = re.compile(
    r"\b(?:gr[eo]w|r[io]se|increas|up\b|jump|gain|climb|f[ae]ll|drop|declin|decreas|down\b|shr[ai]nk"
    r"|cut|higher|lower|more|fewer|less)|增|涨|升|提高|降|减|跌|下滑|[多少高低]出?了",
    re.IGNORECASE,
)
_SHARE = re.compile(r"% of|cent of|\bshare\b|\baccount|\bmade up|占", re.IGNORECASE)
_TOTAL = re.compile(r"\b(?:total|combined|together|in all)|共|合计|总计", re.IGNORECASE)
_AGE = re.compile(r"\bage[d ]|\bold\b|\bwas \d\d when|岁", re.IGNORECASE)
_BIRTH = re.compile(r"\bborn\b|生|[(（]", re.IGNORECASE)
_MOST_OPERANDS = 6
_DAY = 86_400


class Derived(NamedTuple):
    figure: Amount
    working: str  # such as "(125 - 100) / 100 * 100 = 25"
    gloss: tuple[str, str]  # the result in English and in Chinese, for a model to read
    after: int  # the offset in the quote at which the last operand ends


def evaluate(expression: str) -> float:
    """Arithmetic alone: no names, attributes or calls but `days("2024-03-05")`."""
    functions = {"days": lambda day: date.fromisoformat(day).toordinal()}
    return float(SimpleEval(names={}, functions=functions).eval(expression))


def with_derived(statement: str, quote: str, written_on: date | None = None) -> tuple[str, str]:
    """The quote with the values that the statement derives from it written in, and the working.

    Where the quote allows just one value, that is written in even if the statement has another,
    so that the two can be compared.
    """
    chosen: list[Derived] = []
    for pairing in pair_quantities(statement, quote, written_on):
        if isinstance(claimed := pairing.claimed, Amount) and pairing.is_missing:
            possible = list(_derivations(claimed, simplify(statement), quote, written_on))
            agreeing = [one for one in possible if compare_figures(claimed, one.figure) == "same"]
            chosen += agreeing[:1] or (possible if len(possible) == 1 else [])
    for one in sorted(chosen, key=lambda one: -one.after):
        end = clause_end(quote, one.after)
        gloss = f"，{one.gloss[1]}" if is_chinese(statement) else f", {one.gloss[0]}"
        quote = quote[:end] + gloss + quote[end:]
    return quote, "; ".join(one.working for one in chosen)


def _derivations(
    claimed: Amount, statement: str, quote: str, written_on: date | None
) -> Iterator[Derived]:
    is_age = bool(_AGE.search(statement))
    if claimed.unit in ("year", "s") or (is_age and not claimed.unit):
        dates = [one for one in find_dates(quote, written_on) if one.days][:_MOST_OPERANDS]
        for one, other in combinations(dates, 2):
            earlier, later = sorted((one, other), key=lambda found: found.days or ())
            if not is_age or _BIRTH.search(quote, max(0, earlier.start - 20), earlier.end + 4):
                yield from _durations(earlier, later, claimed.unit == "s", is_age)
        return
    figures = [f for f in find_figures(quote) if f.low == f.high > 0 and not f.casual]
    for old, new in permutations(figures[:_MOST_OPERANDS], 2):
        if old.unit == new.unit != "rank" and old.low != new.low:
            yield from _arithmetic(claimed, statement, old, new, quote)


def _durations(earlier: Date, later: Date, in_days: bool, is_age: bool) -> Iterator[Derived]:
    if not earlier.days or not later.days or earlier.days[1] >= later.days[0]:
        return
    first, last, after = earlier.days[0], later.days[0], max(earlier.end, later.end)
    if in_days and earlier.day and later.day:
        yield _result(f'days("{last}") - days("{first}")', "{} days later", "历时{}天", after)
    elif not in_days:
        precise = earlier.months and later.months
        short = precise and (last.month, last.day) < (first.month, first.day)
        words = ("at the age of {}", "时年{}岁") if is_age else ("{} years later", "历时{}年")
        yield _result(f"{last.year} - {first.year}{' - 1' if short else ''}", *words, after)


def _arithmetic(
    claimed: Amount, statement: str, old: Amount, new: Amount, quote: str
) -> Iterator[Derived]:
    after, a, b = max(old.end, new.end), f"{old.low:.12g}", f"{new.low:.12g}"
    rose = new.low > old.low
    gap = f"{b} - {a}" if rose else f"{a} - {b}"
    english, chinese = ("up", "增长") if rose else ("down", "下降")
    unit = f" {old.unit}".rstrip()
    if _CHANGE.search(statement) and _comes_first(old, new, quote):
        if old.unit == "%" and claimed.unit == "pp":
            yield _result(gap, english + " {} percentage points", chinese + "{}个百分点", after)
        elif claimed.unit == "%":
            yield _result(f"({gap}) / {a} * 100", english + " {}%", chinese + "{}%", after)
        elif claimed.unit == old.unit:
            yield _result(gap, english + " by {}" + unit, chinese + "了{}" + unit, after)
    elif _SHARE.search(statement) and claimed.unit == "%" != old.unit and rose:
        yield _result(f"{a} / {b} * 100", "a share of {}%", "占{}%", after)
    elif _TOTAL.search(statement) and claimed.unit == old.unit and old.start < new.start:
        yield _result(f"{a} + {b}", "{}" + unit + " in total", "共计{}" + unit, after)


def _comes_first(old: Amount, new: Amount, quote: str) -> bool:
    """Whether `old` is the earlier value: by "from", else by two dates, else by its place."""
    cue = re.compile(r"(?:from|compared (?:with|to)|[从從由比较較])[^,，。]{0,12}$")
    marked = [
        bool(cue.search(quote[max(0, f.start - 26) : f.start].split(" to ")[-1]))
        for f in (old, new)
    ]
    if marked[0] != marked[1]:
        return marked[0]
    days = [one.days for one in find_dates(quote) if one.days]
    newest_first = len(days) == 2 and days[0] > days[1]
    return (old.start < new.start) != newest_first


def _result(expression: str, english: str, chinese: str, after: int) -> Derived:
    value = f"{evaluate(expression):.2f}".rstrip("0").removesuffix(".")
    gloss = english.format(value), chinese.format(value)
    figure = next(iter(find_figures(gloss[0])), Amount(0, 0, float(value), float(value)))
    return Derived(figure, f"{expression} = {value}", gloss, after)
