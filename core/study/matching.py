"""Finds the stated or computed figures that a phrase speaks of. Answers and checks both use it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache

from core.study import arithmetic
from core.study.figure import Figure
from core.study.match import Match
from core.study.measures import IN_A_NOTE, Fit, MeasureIndex, Series, Span
from core.study.periods import AT_A_DATE, QUARTER, YEAR, Period
from core.study.phrases import Phrase
from core.study.tables import Table
from core.study.vocabulary import SIGNIFICANT, Term, name_of
from core.text.tokens import is_chinese
from core.text.units import CURRENCIES, conversion

_BY_FORMULA = 0.6  # what a report states, even in a note, goes before a formula
_MOST_READINGS = 4  # of a share's part


class Matcher:
    """`within` keeps to the figures in one span of the document."""

    def __init__(
        self, index: MeasureIndex, within: Span | None = None, *, in_prose: bool = True
    ) -> None:
        self.index, self.within, self._in_prose = index, within, in_prose
        self.calendar = index.reader.subject.calendar
        self.vocabulary = index.reader.vocabulary

    def find(self, phrase: Phrase) -> list[Match]:
        """Best first. Near misses follow the exact matches, and say how they differ."""
        if not self.index.has("noncontrolling interests"):  # then all of it is the owners'
            phrase = replace(phrase, terms=[t for t in phrase.terms if t.key != "attributable"])
        stated = self._stated(phrase.terms + phrase.whole, phrase)
        levels = [match for match in stated if not match.is_change]
        if phrase.whole:
            levels = [match for match in levels if match.unit == "%"] + self._shares(phrase)
        else:
            levels += self._by_formula(phrase.terms)
        found = levels
        if phrase.is_change:
            found = self._with_stated(list(self._changes(levels, phrase)), stated)
        found = [
            replace(
                match,
                period_matches=self.is_timely(match, phrase),
                unit_matches=not phrase.amount or _unit_matches(phrase.amount.unit, match.unit),
            )
            for match in found
        ]
        return sorted(found, key=lambda match: self._rank(match, phrase))

    def levels(self, terms: list[Term]) -> list[Match]:
        """The figures of exactly this measure in every period, best first."""
        return [m for m in self.find(Phrase(terms)) if m.measure_matches and m.entity_matches]

    def cells(self, series: Series) -> list[Match]:
        return list(self._matches_of(series, Fit(), Phrase([])))

    def cells_in(self, table: Table, span: Span | None = None) -> list[Match]:
        first, last = span or (table.start, table.end)
        rows = (series for series in self.index.series if series.measure.table is table)
        return [
            m for series in rows for m in self.cells(series) if first <= m.inputs[0].start < last
        ]

    def growth_of(self, cell: Match, phrase: Phrase) -> Match | None:
        """The change in percent that led to one cell."""
        series = next((one for one in self.index.series if one.measure == cell.series), None)
        changes = self._changes(self.cells(series) if series else [], phrase)
        row = self.cells_in(cell.table, cell.inputs[0].around) if cell.table else []
        found = (*changes, *(match for match in row if match.is_change))
        return next((m for m in found if m.period == cell.period and m.unit == "%"), None)

    def beside(self, figure: Figure) -> list[Match]:
        """The other figures in a cell's column."""
        cells = self.cells_in(figure.measure.table) if figure.measure.table else []
        return [
            match
            for match, other in ((match, match.inputs[0]) for match in cells)
            if (other.header, other.period, other.unit)
            == (figure.header, figure.period, figure.unit)
            if other is not figure
        ]

    def _rank(self, match: Match, phrase: Phrase) -> tuple[bool, bool, float, float, int]:
        wanted = phrase.period or self.calendar.current
        cost = match.fit.cost
        if not match.period:
            cost += 0.2 * bool(wanted)
        elif wanted and match.period.length not in (wanted.length, AT_A_DATE):
            cost += 0.2
        is_near = match.measure_matches and match.entity_matches
        # Of two rows with one name in a company's notes, the smaller is a part of the larger.
        size = (
            abs(match.inputs[0].value)
            if self.index.reader.subject.entity and match.fit.cost >= IN_A_NOTE
            else 0
        )
        return not match.is_exact, not is_near, round(cost, 3), -size, match.inputs[0].start

    def is_timely(self, match: Match, phrase: Phrase) -> bool:
        """A phrase or a figure that names no period is taken for the document's."""
        current = self.calendar.current
        if not phrase.period:
            is_current = (
                not match.period or not current or match.period.order[:2] == current.order[:2]
            )
            found = is_current or not self.calendar.is_fiscal
        else:
            period = match.period or current
            found = period.fits(phrase.period) if period else False
        if found and match.is_change and match.period and not match.working:
            usual = match.period.earlier()
            return (match.base or usual).order[:2] == self._base(match.period, phrase).order[
                :2
            ] or not (phrase.base or phrase.is_sequential)
        return found

    def _stated(self, terms: list[Term], phrase: Phrase) -> list[Match]:
        first, last = self.within or (0, float("inf"))
        return [
            match
            for series, fit in self.index.fitting(terms, self.within, in_prose=self._in_prose)
            for match in self._matches_of(series, fit, phrase)
            if first <= match.inputs[0].start < last
        ]

    def _matches_of(self, series: Series, fit: Fit, phrase: Phrase) -> Iterator[Match]:
        signed = signed_terms(
            series.own if series.keys - _KINDS else series.own + series.aside,
            self.vocabulary.signed,
        )
        is_loss = bool(signed) and all(term.negative for term in signed)
        is_flipped = is_loss and all(figure.value >= 0 for figure in series.figures)
        if series.keys and series.keys <= self.vocabulary.outflows and not series.is_change:
            is_flipped = all(figure.value <= 0 for figure in series.figures)
        # "Net increase in cash came to 5" names the row, and asks for no change in it.
        is_named_so = series.has_movement and phrase.movement and not phrase.is_change
        label = self._label(series, phrase)
        for figure in series.figures:
            is_change = series.is_change and not is_named_so
            flips = is_flipped if series.measure.table or not is_change else is_loss
            yield Match(
                -figure.value if flips else figure.value,
                figure.unit,
                label,
                self._as_a_flow(figure.period)
                if series.keys & self.vocabulary.flows
                else figure.period,
                fit,
                (figure,),
                series.measure,
                figure.step / 2,
                base=figure.base,
                is_change=is_change,
                is_signed=bool(signed),
            )

    def _label(self, series: Series, phrase: Phrase) -> str:
        """With the section, or the caption's measure, where the row alone says too little."""
        asked = {term.key: term for term in phrase.significant if term.key not in series.keys}
        aside = {term.key for term in series.aside}
        names_a_measure = any(term.role == "measures" for term in series.own)
        needs_section = asked.keys() & aside or not (series.is_total or names_a_measure)
        measure = series.measure if needs_section else series.measure._replace(section="")
        captioned = (series.around.title | series.around.lead) - aside
        borrowed = [
            self._name(term, in_chinese=is_chinese(measure.label))
            for term in asked.values()
            if term.role == "measures" and term.key in captioned and measure.table
        ]
        return " · ".join([*borrowed, str(measure)])

    def _as_a_flow(self, period: Period | None) -> Period | None:
        """In an annual report, sales under a bare "December 31" are the year's."""
        current = self.calendar.current
        is_at_year_end = period and not period.length and period.month == self.calendar.year_end
        is_annual = self.calendar.is_fiscal and current and current.length == YEAR
        return replace(period, length=YEAR) if period and is_at_year_end and is_annual else period

    def _base(self, period: Period, phrase: Phrase) -> Period:
        if phrase.base:
            return replace(phrase.base, year=phrase.base.year or period.year)
        if phrase.is_sequential:
            return period.earlier(period.length or QUARTER)
        return period.earlier()

    def _changes(self, levels: list[Match], phrase: Phrase) -> Iterator[Match]:
        by_series: dict[Hashable, list[Match]] = defaultdict(list)
        for match in levels:
            if match.period and not match.fit.missing:
                by_series[match.series].append(match)
        for matches in by_series.values():
            by_end: dict[tuple[int | None, int], list[Match]] = defaultdict(list)
            for match in matches:
                assert match.period
                by_end[match.period.year, match.period.month].append(match)
            for new in matches:
                assert new.period
                bases = [self._base(new.period, phrase)]
                if not (phrase.base or phrase.is_sequential) and not new.period.length:
                    bases.append(self.calendar.opening(new.period))  # as a balance sheet compares
                olds = (old for base in bases for old in by_end.get((base.year, base.month), ()))
                if old := next((old for old in olds if _comparable(new, old)), None):
                    yield from arithmetic.changes(new, old, self.calendar)

    def _with_stated(self, computed: list[Match], stated: list[Match]) -> list[Match]:
        """Reports sign the change in a negative figure either way, so it is worked out anew."""
        negative = {m.inputs[0].around for m in computed if min(f.value for f in m.inputs) < 0}
        return computed + [m for m in stated if m.is_change and m.inputs[0].around not in negative]

    def _shares(self, phrase: Phrase) -> list[Match]:
        """In "Asia was 30% of sales", the part is Asia's sales."""
        wholes = (
            self.levels(phrase.whole) if any(t.role in SIGNIFICANT for t in phrase.whole) else []
        )
        measures = [term for term in phrase.whole if term.role == "measures"]
        if any(term.role == "measures" for term in phrase.terms):
            readings = [self.levels(phrase.terms)]
        else:
            readings = [self.levels(phrase.terms + measures), self.levels(phrase.terms)]
        parts = next(filter(None, ([m for m in one if m.unit != "%"] for one in readings)), [])
        kept = list(dict.fromkeys(part.series for part in parts))[:_MOST_READINGS]
        shares = []
        for part in (part for part in parts if part.series in kept):
            alike = [
                one
                for one in wholes or self._totals(part)
                if _same_time(part, one) and one.unit == part.unit
            ]
            alike.sort(key=lambda whole: whole.table is not part.table)
            shares += [arithmetic.ratio(part, whole) for whole in alike[:2]]
        return list(filter(None, shares))

    def _totals(self, part: Match) -> list[Match]:
        """The total rows below a part, in its own column."""
        own = part.inputs[0]
        below = (match for match in self.beside(own) if match.inputs[0].start > own.start)
        return [
            replace(match, fit=Fit(is_plain=False))
            for match in below
            if any(
                term.key == "total"
                for term in self.index.reader.terms(match.inputs[0].measure.label)
            )
        ]

    def _by_formula(self, terms: list[Term]) -> list[Match]:
        """The phrase's other terms, such as a segment's name, go with each input."""
        defined = next((term for term in terms if term.key in self.vocabulary.formulas), None)
        if not defined:
            return []
        formula = self.vocabulary.formulas[defined.key]
        others = [
            t for t in terms if t is not defined and t.role in ("qualifiers", "unknown", "measures")
        ]

        @cache
        def inputs(name: str) -> list[Match]:
            named = self.index.reader.terms(name)
            if not defined.words[-1].isascii():
                named = [
                    term._replace(words=name_of(self._name(term, in_chinese=True)))
                    for term in named
                ]
            found = self.levels(named + others)
            usable = (
                m for m in found if m.period and m.fit.is_plain and m.unit in {*CURRENCIES, ""}
            )
            usable = (match for match in usable if others or not match.fit.is_captioned)
            return sorted(usable, key=lambda match: match.fit.cost)

        def at(period: Period) -> Match | None:
            def find(name: str, earlier: bool) -> Match | None:
                wanted = period.earlier() if earlier else period
                return next((m for m in inputs(name) if m.period and m.period.fits(wanted)), None)

            # A balance against a quarter's flow would need annualizing.
            is_for_a_year = "average" in formula.expression
            if is_for_a_year and period.length != YEAR:
                return None
            if not (match := arithmetic.by_formula(formula, find)):
                return None
            fit = match.fit._replace(cost=match.fit.cost + _BY_FORMULA)
            return replace(
                match,
                label=self._name(defined, in_chinese=not defined.words[-1].isascii()),
                period=period,
                series=defined.key,
                fit=fit,
            )

        periods = {
            match.period for name in formula.inputs for match in inputs(name) if match.period
        }
        periods = {period for period in periods if period.length} or periods
        return [match for period in periods if (match := at(period))]

    def _name(self, term: Term, *, in_chinese: bool) -> str:
        names = self.vocabulary.names(term.key)
        name = next((n for n in names if n.isascii() != in_chinese), term.key)
        return name[0].upper() + name[1:]


_KINDS = {"basic", "diluted"}


def signed_terms(terms: list[Term], signed: set[str]) -> list[Term]:
    """The terms whose sign matters. In "loss on disposal" the loss is not the company's."""
    if any(t.role == "unknown" or (t.role == "measures" and t.key not in signed) for t in terms):
        return []
    return [term for term in terms if term.key in signed]


def _unit_matches(claimed: str, found: str) -> bool:
    if {claimed, found} & {"%", "pp"}:
        return claimed == found or (claimed, found) == ("%", "pp")
    return not claimed or not found or conversion(found, claimed) is not None


def _comparable(new: Match, old: Match) -> bool:
    assert new.period and old.period
    lengths = {new.period.length, old.period.length}
    is_alike = len(lengths) == 1 or lengths == {AT_A_DATE, YEAR}
    return old.period.order < new.period.order and is_alike and new.unit == old.unit


def _same_time(one: Match, other: Match) -> bool:
    return (
        one.period.fits(other.period) if one.period and other.period else one.period == other.period
    )
