"""Whether the amount in a phrase is a match's value, allowing for rounding and for signs."""

import math
import re

from core.study.match import Match
from core.study.matching import signed_terms
from core.study.phrases import Phrase
from core.study.vocabulary import Vocabulary
from core.text.dates import Agreement
from core.text.figures import ABOUT, ROUNDING, Amount, compare_figures
from core.text.units import CURRENCIES, conversion

_SCALES = (1e3, 1e4, 1e6, 1e8, 1e9)
_HAIR = 1 + 1e-9
_HEDGE = re.compile(r"(?:(?P<over>more than )|(?P<under>(?:nearly|almost) |近|接近|几乎))$")
# How much of a multiple was reached, on a scale of logarithms: "doubled" fits 1.9 to 2.3 times.
_REACHED = {None: (0.92, 1.2), "over": (1, math.inf), "under": (0.75, 1)}
_FAR_SHORT = 0.7


def compare(phrase: Phrase, match: Match, vocabulary: Vocabulary) -> Agreement:
    """With no amount, only the direction of a change is compared."""
    amount = phrase.amount
    sign = _sign(phrase, match, vocabulary)
    if not amount:
        return sign if abs(match.value) > match.error else "unsure"
    if not match.unit_matches and {amount.unit, match.unit} & {"%", "pp"}:
        return "differs"
    size = _size(amount, match)
    # A report may say once that all of its amounts are in millions, and leave the word out.
    omits_scale = amount.step <= 1 < match.inputs[0].scale and match.unit in CURRENCIES
    is_scale_open = omits_scale or not all(figure.is_scale_stated for figure in match.inputs)
    if size == "differs" and is_scale_open:
        powers = (*_SCALES, *(1 / scale for scale in _SCALES))
        if any(_within(amount, abs(match.value) * power, 0) != "differs" for power in powers):
            return "unsure"
    return size if size == "differs" or sign == "same" else sign


def multiple_in(phrase: Phrase, vocabulary: Vocabulary) -> float | None:
    """2 for "doubled"."""
    return next(filter(None, (vocabulary.multiples.get(move.key) for move in phrase.moves)), None)


def compare_multiple(factor: float, growth: float, lead: str) -> Agreement:
    """`growth` is in percent. `lead`, the words before "doubled", may end in "more than"."""
    reached = math.log(max(1 + growth / 100, 1e-9)) / math.log(factor)  # 1 is just that multiple
    hedge = _HEDGE.search(lead)
    least, most = _REACHED[hedge.lastgroup if hedge else None]
    return "same" if least <= reached <= most else "differs" if reached < _FAR_SHORT else "unsure"


def _sign(phrase: Phrase, match: Match, vocabulary: Vocabulary) -> Agreement:
    signed = signed_terms(phrase.terms, vocabulary.signed)
    is_loss = bool(signed) and all(term.negative for term in signed)
    is_minus = bool(phrase.amount and phrase.amount.low < 0)
    if not match.value:
        return "same"
    if phrase.is_change and match.is_change:
        if phrase.movement == "change" and not is_minus:
            return "same"
        falls = phrase.movement == "fall" or is_minus
        is_of_losses = match.is_signed and all(figure.value < 0 for figure in match.inputs)
        if (falls != is_loss) == (match.value < 0):
            return "same"
        # "Profit rose" is said of a deeper loss too, and a row of decreases may have no signs.
        is_loose = (is_of_losses and not is_loss) or (_is_a_row(match))
        return "unsure" if is_loose else "differs"
    if (is_minus or is_loss) == (match.value < 0):
        return "same"
    if signed and match.is_signed:
        return "differs" if len({term.negative for term in signed}) == 1 else "same"
    return "unsure" if is_minus or (signed and not is_loss) else "same"


def _is_a_row(match: Match) -> bool:
    return bool(match.table) and not match.working and not match.inputs[0].measure.is_change


def _size(amount: Amount, match: Match) -> Agreement:
    stated = match.inputs[0].amount if not match.working else None
    if stated and (stated.bound or stated.low != stated.high):
        return compare_figures(_unsigned(amount), _unsigned(stated)) or "unsure"
    factor = conversion(match.unit, amount.unit) or 1
    return _within(amount, abs(match.value) * factor, match.error * factor)


def _unsigned(amount: Amount) -> Amount:
    low, high = sorted((abs(amount.low), abs(amount.high)))
    return amount._replace(low=low, high=high)


def _within(amount: Amount, value: float, error: float) -> Agreement:
    """Same if the value rounds to the amount; unsure if it is only one digit off."""
    amount = _unsigned(amount)
    if amount.bound not in ("", "about"):
        least, most = amount.interval
        is_near = math.isclose(value, amount.low) or abs(value - amount.low) <= error
        return "same" if least <= value <= most else "unsure" if is_near else "differs"
    gap = max(amount.low - value, value - amount.high, 0)
    rounding = amount.step / 2
    if amount.unit not in ("%", "pp"):
        rounding = min(rounding, amount.high * ROUNDING)
    rounding = max(rounding, amount.slack)
    if amount.bound:
        digits = f"{amount.high / (amount.step or 1):.0f}"
        last_place = amount.step * 10 ** (len(digits) - len(digits.rstrip("0")))
        rounding = max(rounding, min(last_place, amount.high * ABOUT))
    if gap <= rounding * _HAIR:
        return "same"
    is_a_count = not amount.unit and amount.step == 1 and error <= 0.5
    doubt = 0 if is_a_count and not amount.bound else max(rounding + error, amount.step * 0.99)
    return "unsure" if gap < doubt else "differs"
