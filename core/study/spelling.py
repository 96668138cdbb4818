"""Figures in words, in the manner of the document that they come from."""

import math

from core.messages import joined, say
from core.study.figure import Figure
from core.study.match import Match
from core.text.units import CURRENCIES

_MOST_DECIMALS = 6


def spelled(value: float, unit: str, step: float, scale: float = 1) -> str:
    """ "$1,577 million". `step` is the place of the last digit to show."""
    decimals = min(_MOST_DECIMALS, max(0, round(-math.log10(step / scale)))) if step else 2
    digits = f"{abs(value) / scale:,.{decimals}f}"
    minus = "−" if value < 0 else ""
    if unit in ("%", "x"):
        return minus + digits + unit
    if unit == "pp":
        return say("{number} percentage points", number=minus + digits)
    if unit == "days":
        return say("{number} days", number=minus + digits)
    number = _scaled(digits, scale)
    match unit:
        case "USD":
            return say("{minus}${number}", minus=minus, number=number)
        case "EUR":
            return say("{minus}€{number}", minus=minus, number=number)
        case "GBP":
            return say("{minus}£{number}", minus=minus, number=number)
        case "HKD":
            return say("{minus}HK${number}", minus=minus, number=number)
        case "CNY":
            return say("{minus}{number} yuan", minus=minus, number=number)
    return joined([minus, number, f" {unit}".rstrip()], "")


def _scaled(number: str, scale: float) -> str:
    match scale:
        case 1e3:
            return say("{number} thousand", number=number)
        case 1e4:
            return say("{number} ten thousand", number=number)
        case 1e6:
            return say("{number} million", number=number)
        case 1e8:
            return say("{number} hundred million", number=number)
        case 1e9:
            return say("{number} billion", number=number)
    return number


def scale_of(figure: Figure) -> float:
    """The scale to write a figure in: its table's, or the one that its digits suggest."""
    if figure.scale in (1e3, 1e4, 1e6, 1e8, 1e9):
        return figure.scale
    scales = (1e8, 1e4) if figure.unit == "CNY" else (1e9, 1e6)
    is_round = figure.step >= 100 and (figure.unit in CURRENCIES or not figure.unit)
    return next((scale for scale in scales if is_round and abs(figure.value) >= scale), 1)


def amount_of(match: Match) -> str:
    """A stated figure to its printed digits, and a computed one to as many as mean something."""
    first = match.inputs[0]
    if match.working and match.unit in ("%", "pp", "x", "days") and match.unit != first.unit:
        is_small = abs(match.value) < 1 or match.unit == "x"
        return spelled(match.value, match.unit, 0.01 if is_small else 0.1)
    step = min(figure.step for figure in match.inputs)
    if abs(match.value / (step or 1) - round(match.value / (step or 1))) > 0.01:
        step /= 100  # an average
    return spelled(match.value, match.unit, step, scale_of(first))


def with_sign(change: Match) -> str:
    return joined(["+" * (change.value > 0), amount_of(change)], "")
