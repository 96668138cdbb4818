"""A figure with its meaning: whose it is, what it measures, for which period, in which unit."""

from dataclasses import dataclass
from typing import NamedTuple

from core.study.periods import Period
from core.study.tables import Table
from core.text.figures import Amount


class Measure(NamedTuple):
    """What a figure measures. The figures of one measure differ only in their period."""

    label: str  # a row's label, or the words around a figure in prose
    section: str = ""  # the row that heads it
    column: str = ""  # what its column's header says besides the period
    details: str = ""  # the row's other text cells
    table: Table | None = None
    segment: str = ""  # the part of the group that its table is about
    is_change: bool = False  # a rise or fall, not a level
    repeat: int = 0  # tells apart the rows that read the same

    def __str__(self) -> str:
        parts = (self.section, self.label, self.details, self.column)
        return " · ".join(dict.fromkeys(filter(None, parts)))


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    value: float  # in base units: $1,577 million is 1577000000, and 21.4% is 21.4
    unit: str  # a currency's code, %, pp, a unit of measure, or "" for a count
    measure: Measure
    entity: str  # the document's subject, or one of its segments
    period: Period | None
    start: int
    end: int
    around: tuple[int, int]  # the span of its row or sentence
    step: float  # the place of its last digit, in base units
    scale: float = 1  # what the printed number was multiplied by
    is_scale_stated: bool = True  # False where no caption near it says
    header: str = ""  # of its column, as printed
    base: Period | None = None  # what a change is measured from
    amount: Amount | None = None  # as prose writes it, which may be "about 40" or a range
