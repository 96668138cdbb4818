"""A stated or computed figure that a phrase may speak of."""

from collections.abc import Hashable
from dataclasses import dataclass

from core.study.figure import Figure
from core.study.measures import Fit
from core.study.periods import Period
from core.study.tables import Table


@dataclass(frozen=True, slots=True)
class Match:
    value: float  # in base units; a loss is negative, however it is printed
    unit: str
    label: str
    period: Period | None
    fit: Fit
    inputs: tuple[Figure, ...]  # one, if it is stated
    series: Hashable  # the same for this measure in every period
    error: float = 0.0  # how far the rounding of its inputs may have moved it
    working: str = ""  # in words, if it is computed
    base: Period | None = None  # what a change is measured from
    is_change: bool = False
    is_signed: bool = False  # a profit's sign is part of it; a cost's is a matter of layout
    is_formula: bool = False  # other definitions of it may be in use
    period_matches: bool = True
    unit_matches: bool = True

    @property
    def table(self) -> Table | None:
        """None for a figure in prose."""
        return self.inputs[0].measure.table

    @property
    def measure_matches(self) -> bool:
        return not self.fit.missing and not self.fit.extra

    @property
    def entity_matches(self) -> bool:
        return not self.fit.is_segment

    @property
    def is_exact(self) -> bool:
        """Entity, measure, period and unit all match."""
        return (
            self.entity_matches
            and self.measure_matches
            and self.period_matches
            and self.unit_matches
        )
