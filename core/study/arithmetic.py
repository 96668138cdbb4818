"""Changes, ratios, sums and formulas over matches, each with its working in words."""

import ast
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from core.messages import joined, say
from core.study.match import Match
from core.study.measures import Fit
from core.study.periods import Calendar
from core.study.spelling import amount_of
from core.study.vocabulary import Formula

_COMPUTED = 0.02  # a stated figure goes before one that is worked out from the same row
_OPERATORS: dict[type[ast.operator], tuple[str, Callable[[float, float], float]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("−", operator.sub),
    ast.Mult: ("×", operator.mul),
    ast.Div: ("÷", operator.truediv),
}


def size(match: Match) -> Match:
    """A cost that is printed in brackets is still that much."""
    return (
        match
        if match.is_signed or match.unit in ("%", "pp")
        else replace(match, value=abs(match.value))
    )


def named(match: Match) -> str:
    if match.working:
        return say(
            "{label} {amount} ({working})",
            label=match.label,
            amount=amount_of(match),
            working=match.working,
        )
    return joined([match.label, amount_of(match)])


def _from(parts: Sequence[Match], value: float, unit: str, working: str, error: float) -> Match:
    fit: Fit = reduce(Fit.worst, (part.fit for part in parts))
    return replace(
        parts[0],
        value=value,
        unit=unit,
        working=working,
        error=error,
        fit=fit._replace(cost=fit.cost + _COMPUTED),
        inputs=tuple(dict.fromkeys(figure for part in parts for figure in part.inputs)),
        is_formula=any(part.is_formula for part in parts),
    )


def changes(new: Match, old: Match, calendar: Calendar) -> Iterator[Match]:
    """The difference and, where it means something, the growth in percent."""
    if new.value <= 0 and old.value <= 0:
        new, old = size(new), size(old)
    working = say(
        "From {old} ({then}) to {new} ({now})",
        old=amount_of(old),
        then=calendar.name(old.period),
        new=amount_of(new),
        now=calendar.name(new.period),
    )
    difference, error = new.value - old.value, new.error + old.error
    results = [(difference, "pp" if new.unit == "%" else new.unit, error)]
    if old.value:
        results.append((100 * difference / abs(old.value), "%", 100 * error / abs(old.value)))
    for value, unit, slack in results:
        change = _from([new, old], value, unit, working, slack)
        fit = new.fit._replace(cost=change.fit.cost)
        yield replace(change, base=old.period, is_change=True, fit=fit)


def ratio(part: Match, whole: Match, unit: str = "%") -> Match | None:
    if not whole.value or part.unit == "%" or whole.unit == "%" or part.inputs == whole.inputs:
        return None
    part, whole = size(part), size(whole)
    factor = (100 if unit == "%" else 1) / whole.value
    error = abs(factor) * (part.error + abs(part.value / whole.value) * whole.error)
    working = joined([named(part), "÷", named(whole)])
    result = _from([part, whole], part.value * factor, unit, working, error)
    return replace(
        result,
        label=joined([part.label, "÷", whole.label]),
        series=(part.series, whole.series),
        period=max(part.period, whole.period, key=lambda period: period.length if period else -1),
    )


def total(parts: Sequence[Match], label: str, names: Sequence[str], *, mean: bool = False) -> Match:
    """The sum, or the average. `names` tells the parts apart in the working."""
    if all(part.value <= 0 for part in parts):
        parts = [size(part) for part in parts]
    count = len(parts) if mean else 1
    shown = [joined([name, amount_of(part)]) for name, part in zip(names, parts, strict=True)]
    working = (
        joined(shown, " + ")
        if len(parts) <= 12
        else say("The sum of {count} figures", count=len(parts))
    )
    working = say("({sum}) ÷ {count}", sum=working, count=count) if mean else working
    value, error = sum(part.value for part in parts), sum(part.error for part in parts)
    result = _from(parts, value / count, parts[0].unit, working, error / count)
    return replace(result, label=label, series=tuple(part.series for part in parts))


def difference(one: Match, other: Match) -> Match:
    working = joined([named(one), "−", named(other)])
    unit = "pp" if one.unit == "%" else one.unit
    result = _from([one, other], one.value - other.value, unit, working, one.error + other.error)
    return replace(result, label=joined([one.label, "−", other.label]))


def by_formula(formula: Formula, find: Callable[[str, bool], Match | None]) -> Match | None:
    """`find` gives an input by its name: as it stood a year before, if the flag is set."""
    parts: list[Match] = []

    def take(name: str, *, earlier: bool = False) -> Match:
        if not (part := find(name, earlier)):
            raise LookupError(name)
        parts.append(size(part))
        return parts[-1]

    def work(node: ast.expr, *, is_inner: bool = False) -> tuple[float, str]:
        match node:
            case ast.Constant(value=str(name)):
                part = take(name)
                return part.value, named(part)
            case ast.Constant(value=int(number) | float(number)):
                return number, str(number)
            case ast.Call(args=[ast.Constant(value=str(name))]):
                new, old = take(name), take(name, earlier=True)
                words = say(
                    "average {label} ({new} and {old})",
                    label=new.label,
                    new=amount_of(new),
                    old=amount_of(old),
                )
                return (new.value + old.value) / 2, words
            case ast.BinOp(left=left, op=sign, right=right):
                symbol, apply = _OPERATORS[type(sign)]
                (one, first), (other, second) = (
                    work(left, is_inner=True),
                    work(right, is_inner=True),
                )
                words = joined([first, symbol, second])
                return apply(one, other), joined(
                    ["(", words, ")"], ""
                ) if is_inner and symbol in "+−" else words
        raise ValueError(f"Not a formula: {formula.expression}")

    expression = formula.expression.replace("{", '"').replace("}", '"')
    try:
        value, working = work(ast.parse(expression, mode="eval").body)
    except (LookupError, ZeroDivisionError):
        return None
    value *= 100 if formula.unit == "%" else 1
    error = abs(value) * sum(part.error / abs(part.value) for part in parts if part.value)
    unit = parts[0].unit if formula.unit == "money" else formula.unit
    return replace(_from(parts, value, unit, working, error), is_formula=True, is_signed=True)
