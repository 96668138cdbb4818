"""One unit, one scale and one count of decimals for the figures of a column."""

import math
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from core.messages import say
from core.text.units import CURRENCIES

MOST_DECIMALS = 2
# Each scale, and the typical value from which it is used.
_WESTERN = {1e6: 1e6}
_CHINESE = {1e8: 5e7, 1e4: 1e5}
SCALED_DIGITS = 4  # of a typical figure that is counted in millions or the like


class Scale(NamedTuple):
    unit: str = ""
    size: float = 1
    decimals: int = 0

    @property
    def label(self) -> str:
        """As in a column's heading: "USD millions"."""
        unit = _unit_name(self.unit)
        match self.size:
            case 1e4:
                return say("{unit} ten thousands", unit=unit) if unit else say("ten thousands")
            case 1e6:
                return say("{unit} millions", unit=unit) if unit else say("millions")
            case 1e8:
                return (
                    say("{unit} hundred millions", unit=unit) if unit else say("hundred millions")
                )
        return unit

    def digits(self, value: float) -> str:
        return f"{value / self.size:,.{self.decimals}f}".replace("-", "−")


def scale_for(unit: str, values: Sequence[float], *, chinese: bool) -> Scale:
    """Chinese counts in 万 and 亿, and English in millions."""
    sizes = [abs(value) for value in values if value] or [1]
    typical = median_low(sizes)
    scales = _CHINESE if chinese else _WESTERN
    size = next((size for size, least in scales.items() if typical >= least), 1)
    scaled = [one / size for one in sizes]
    most = MOST_DECIMALS
    if size > 1:
        most = min(most, SCALED_DIGITS - 1 - _magnitude(typical / size))
    least = max(0, 1 - _magnitude(min(scaled)))  # for two digits of the smallest
    places = range(max(most, least) + 1)
    exact = (n for n in places if all(math.isclose(round(one, n), one) for one in scaled))
    decimals = next(exact, max(1 if unit in ("%", "pp") else most, least))
    has_cents = unit in CURRENCIES and size == 1 and decimals == 1
    return Scale(unit, size, decimals + has_cents)


def _magnitude(number: float) -> int:
    return math.floor(math.log10(number))


def _unit_name(unit: str) -> str:
    names = {
        "USD": say("USD"),
        "CNY": say("CNY"),
        "EUR": say("EUR"),
        "GBP": say("GBP"),
        "HKD": say("HKD"),
        "JPY": say("JPY"),
        "pp": say("percentage points"),
        "x": say("times"),
        "days": say("days"),
        "year": say("years"),
        "s": say("seconds"),
        "count": "",
    }
    return names.get(unit, unit)
