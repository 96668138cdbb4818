"""Weighs the figures that one phrase may speak of: does one agree, and is a difference certain?"""

import math
from dataclasses import replace

from core.grounding.agreement import compare
from core.messages import say
from core.study.match import Match
from core.study.matching import Matcher
from core.study.measures import IN_A_NOTE
from core.study.phrases import Phrase
from core.text.units import CURRENCIES

_DEFINITIONS_DIFFER = 0.2  # how far apart two definitions of one ratio may come out
_NEARLY_AS_GOOD = 0.15  # of a fit's cost
_A_SUM_OF_MONEY = 1000  # a smaller number with no unit is a count
_SAME_DIGITS = 0.002  # in orders of magnitude
_PRECISE = 100  # three digits or more


def is_precise(phrase: Phrase) -> bool:
    amount = phrase.amount
    return bool(amount and amount.step and abs(amount.low) / amount.step >= _PRECISE)


class Weighing:
    def __init__(self, phrase: Phrase, matcher: Matcher) -> None:
        self.phrase, self.matcher = phrase, matcher
        matches = matcher.find(phrase)
        self._verdicts = [(match, compare(phrase, match, matcher.vocabulary)) for match in matches]
        self.exact = [match for match in matches if match.is_exact]
        self.best = self.exact[0] if self.exact else None
        # Those with the claimed value, whatever they measure.
        self.same = [match for match, verdict in self._verdicts if verdict == "same"]

    @property
    def agreeing(self) -> Match | None:
        return next((match for match in self.same if self._may_be_meant(match)), None)

    @property
    def is_borderline(self) -> bool:
        """A figure that may be meant is a digit off, or of unknown scale."""
        limit = self.best.fit.cost + _NEARLY_AS_GOOD if self.best else 0
        unsure = (match for match, verdict in self._verdicts if verdict == "unsure")
        return any(match.fit.cost <= limit and self._may_be_meant(match) for match in unsure)

    @property
    def differing(self) -> Match | None:
        """The figure that the phrase certainly speaks of, if its value is certainly another."""
        best, asked = self.best, self.phrase.period
        if not best or self.agreeing or self.is_borderline or self._has_another_reading(best):
            return None
        if (asked and (asked.assumed or not best.period)) or (best.period and best.period.assumed):
            return None
        if self._is_vague(best):
            return None
        if self.mistake:
            return best
        if not self.phrase.is_asserted and not self._is_near(best):
            return None  # "a loss of $2 million on the sale" is one loss among others
        if best.is_formula and self.phrase.amount:
            gap = abs(abs(self.phrase.amount.low) - abs(best.value))
            return (
                best
                if self._is_reversed(best) or gap > _DEFINITIONS_DIFFER * abs(best.value)
                else None
            )
        if not best.table:
            alike = (match for match in self.exact if match.unit == best.unit)
            is_one_value = all(abs(m.value - best.value) <= m.error + best.error for m in alike)
            return best if is_one_value else None
        names_a_measure = any(
            term.role == "measures" for term in self.phrase.terms + self.phrase.whole
        )
        is_literal = any(m.fit.is_literal for m in self.exact if m.value == best.value)
        return best if is_literal or (best.fit.is_plain and names_a_measure) else None

    @property
    def mistake(self) -> str:
        """Where the claimed figure really comes from, if from the best match's row or column."""
        for match in self.same:
            is_its_row = self.best and match.series == self.best.series
            if is_its_row and match.unit_matches and not match.period_matches:
                period = self.matcher.calendar.name(match.period)
                return say("The figure given is the one for {period}.", period=period)
        if row := self._other_row():
            return say("The figure given is the one for “{label}”.", label=row.label)
        return ""

    def _is_vague(self, best: Match) -> bool:
        """Whether the phrase leaves open which part, or which kind of number, it means."""
        phrase, amount = self.phrase, self.phrase.amount
        if phrase.is_of_an_unnamed_part:
            return True
        says_total = any(term.key == "total" for term in phrase.terms)
        is_larger = amount and not phrase.is_change and 1 < abs(amount.low / (best.value or 1)) < 2
        if says_total and is_larger and not best.fit.is_literal and not self.mistake:
            return "total" not in {t.key for t in self.matcher.vocabulary.read(best.label)}
        if amount and not amount.unit and best.unit:
            return abs(amount.high) < _A_SUM_OF_MONEY
        is_a_bare_percentage = best.unit == "%" and not phrase.whole and not phrase.is_change
        alike = (match for match, _ in self._verdicts if match.measure_matches)
        return is_a_bare_percentage and any(match.unit in CURRENCIES for match in alike)

    def _is_reversed(self, best: Match) -> bool:
        """Whether it moved the other way. Of a loss, either word is used for either way."""
        has_a_loss = best.is_signed and any(figure.value < 0 for figure in best.inputs)
        wrong_way = "fall" if best.value > 0 else "rise"
        return (
            best.is_change
            and self.phrase.movement == wrong_way
            and (best.is_formula or not has_a_loss)
        )

    def _is_near(self, best: Match) -> bool:
        """Of the same size, or with the same digits in another scale."""
        claimed = abs(self.phrase.amount.low) if self.phrase.amount else 0
        if not claimed or not best.value:
            return False
        orders = math.log10(claimed / abs(best.value))
        return abs(orders) < math.log10(2) or abs(orders - round(orders)) < _SAME_DIGITS

    def _other_row(self) -> Match | None:
        """In its column or its row. A round figure is in any long table, and shows nothing."""
        if (
            not self.best
            or self.best.working
            or self.phrase.is_change
            or not is_precise(self.phrase)
        ):
            return None
        cell, table = self.best.inputs[0], self.best.table
        across = self.matcher.cells_in(table, cell.around) if table else []
        siblings = [
            m for m in across if m.period == self.best.period and m.series != self.best.series
        ]
        others = [*self.matcher.beside(cell), *(m for m in siblings if not m.is_change)]
        return next(filter(self.has_its_value, others), None)

    def has_its_value(self, match: Match) -> bool:
        return compare(replace(self.phrase, terms=[]), match, self.matcher.vocabulary) == "same"

    def _has_another_reading(self, best: Match) -> bool:
        """Whether the words could be loosely meant for a figure that does have the value."""
        others = [match for match in self.same if not match.fit.missing and match.unit_matches]
        if not self.phrase.period and any(
            m.measure_matches and not m.period_matches for m in others
        ):
            return True
        if best.fit.is_literal and (self._other_row() or self._is_reversed(best)):
            return False
        is_another_years = any(match.series == best.series for match in others)
        for match in others:
            is_undated = best.table and best.period and not match.period and match.measure_matches
            is_a_sibling = (
                best.fit.is_literal and match.table is best.table and match.measure_matches
            )
            # Some figure with a longer name will round to any short number.
            is_chance = match.fit.extra and (
                is_another_years or (len(match.fit.extra) > 1 and not is_precise(self.phrase))
            )
            if match.period_matches and not (is_undated or is_a_sibling or is_chance):
                return True
        return False

    def _may_be_meant(self, match: Match) -> bool:
        """An exact match, unless another figure has a plainly better claim to the words."""
        best = self.best
        if not best or not match.is_exact:
            return False
        if best.table and best.period and not match.period and match.fit.cost >= best.fit.cost:
            return False
        if match.series == best.series or (match.fit.is_literal and match.fit.is_plain):
            return True
        if match.table and match.table is best.table and not match.is_formula:
            return not best.fit.is_literal or match.fit.is_literal or match.fit.is_implied
        is_in_a_statement = best.fit.is_literal and best.fit.cost < IN_A_NOTE
        is_an_alternative = match.fit.is_plain and (match.fit.is_implied or not is_in_a_statement)
        return is_an_alternative or match.fit.cost <= best.fit.cost + _NEARLY_AS_GOOD
