"""An index of a document's measures, and how well each fits the words of a phrase."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from core.study.figure import Figure, Measure
from core.study.phrases import PhraseReader
from core.study.prose import Prose
from core.study.rows import is_a_section
from core.study.tables import Table
from core.study.vocabulary import MOVEMENTS, SIGNIFICANT, Term
from core.text.tokens import simplify

Span = tuple[int, int]

# What each difference costs. A word that one side lacks outweighs all the rest.
_WORD = 1.0
_OTHER_WORDING = 0.2
_MINOR_ASKED, _MINOR_UNASKED = 0.06, 0.02
_FROM_SECTION, _FROM_TITLE, _FROM_LEAD = 0.03, 0.1, 0.2
_UNDER_A_MEASURE, _OF_A_PART = 0.1, 0.17
_CASH_FLOWS, IN_A_NOTE, _PROSE, _SEGMENT = 0.12, 0.3, 0.55, 0.5

# Matched without spaces, which a PDF may put anywhere in a heading.
_STATEMENT = re.compile(
    r"^(?:.{0,60}(?:consolidated|group)|condensed)?(?:condensed|interim){0,2}"
    r"(?:statements?of(?:consolidated)?(?:(?:comprehensive)?(?:income|operations|earnings|loss"
    r"|profit)"
    r"|financialposition|(?P<cash>cashflows?))|balancesheets?|incomestatements?"
    r"|(?P<flows>cashflowstatements?))(?!data|information|location)[^:\n]{0,90}$"
    r"|^[\d一二三四五六七八九十、.()（）]*(?:(?:合并|综合|简明|中期){0,3}(?:资产负债表|利润表"
    r"|损益.{0,8}表"
    r"|全面.{2}表|财务状况表|(?P<chinese>现金流量表))|.{0,4}主要(?:会计数据|财务指标).*).{0,8}$",
    re.IGNORECASE | re.MULTILINE,
)
_CONSOLIDATED = re.compile(r"consolidated|group", re.IGNORECASE)
_IN_A_SENTENCE = re.compile(
    r"\b(?:the|our|in|to|on|from) (?:\w+ )?(?:consolidated|statement|balance)", re.I
)
_PRICES = re.compile(r"\([^()]*(?:\$|per share)[^()]*\)", re.IGNORECASE)
_ASIDE = re.compile(
    r"[,—–-]? ?\b(?:net of|less allowances?|at cost|no par|par value)\b.*|[,—–-]? ?\$.*",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\btotal\b|合计|总计|总额", re.IGNORECASE)
_OF_A_SEGMENT = re.compile(r"(?:total )?(?:reportable )?segment\b|分部", re.IGNORECASE)
# These words only confirm that a figure is the whole group's, as one with no such words is.
_OF_ALL_OWNERS = re.compile(r",? \(?including\b.{0,50}\bnon-?controlling interests?\)?", re.I)
# What a balance sheet's sections are called says nothing new about the rows in them.
_HEADS_A_STATEMENT = {"assets", "liabilities", "equity", "operating expenses"}


class Fit(NamedTuple):
    """How a measure differs from what a phrase speaks of."""

    cost: float = 0.0
    missing: frozenset[str] = frozenset()  # terms of the phrase that the measure lacks
    extra: frozenset[str] = frozenset()  # terms that make the measure something narrower
    is_segment: bool = False  # of a part of the group that the phrase does not name
    is_literal: bool = False  # in the very same words
    is_plain: bool = True  # nothing around it could give the same words another meaning
    is_implied: bool = False  # it adds "diluted", "attributable" or the like
    is_captioned: bool = False  # only the table's caption names the measure

    def worst(self, other: "Fit") -> "Fit":
        return Fit(
            max(self.cost, other.cost),
            self.missing | other.missing,
            self.extra | other.extra,
            self.is_segment or other.is_segment,
            is_plain=self.is_plain and other.is_plain,
        )


@dataclass
class _Surroundings:
    """What the rows of one table share."""

    title: frozenset[str]
    lead: frozenset[str] = frozenset()
    segment: frozenset[str] = frozenset()
    cost: float = _PROSE
    parts: set[str] = field(default_factory=set)  # terms that single out one row or column


@dataclass
class Series:
    """The figures of one measure, and its words as terms."""

    measure: Measure
    figures: list[Figure]
    own: list[Term]
    aside: list[Term]  # the section, and the row's other cells
    around: _Surroundings
    has_movement: bool  # its label has a word such as "increase"
    is_change: bool
    keys: frozenset[str]  # of its own significant terms
    tail: frozenset[str]  # those of an ending such as "net of allowances", which may be left out

    @property
    def is_total(self) -> bool:
        is_unnamed = all(term.role == "minor" for term in self.own) and any(
            t.key == "total" for t in self.own
        )
        return is_unnamed or bool(_TOTAL.search(self.measure.label))

    def has_other_measure(self, keys: set[str]) -> bool:
        return any(term.role == "measures" and term.key not in keys for term in self.own)


class MeasureIndex:
    def __init__(self, figures: Iterable[Figure], prose: Prose, title: str) -> None:
        self.reader: PhraseReader = prose.reader
        self.prose = prose
        self._terms = cache(self.reader.terms)
        self._title = self._keys(title)
        self._around: dict[Table | None, _Surroundings] = {None: _Surroundings(self._title)}
        self._with: dict[str, list[Series]] = defaultdict(list)
        self._of_the_group: dict[Table, bool] = {}  # for each English statement
        self.series = self._grouped(figures)
        if any(self._of_the_group.values()):  # the others are a parent's, or a guarantor's
            for table, is_consolidated in self._of_the_group.items():
                self._around[table].cost += _OF_A_PART * (not is_consolidated)
        for one in self.series:
            if not one.is_total:
                is_alone = len(one.keys) == 1
                one.around.parts |= {t.key for t in one.own if is_alone or t.role != "measures"}
            unnamed = () if one.keys else one.around.title | one.around.lead
            for key in {*(term.key for term in one.own + one.aside), *unnamed}:
                self._with[key].append(one)

    def fitting(
        self, terms: list[Term], within: Span | None = None, *, in_prose: bool = True
    ) -> Iterator[tuple[Series, Fit]]:
        """Every measure that has at least half of the significant terms."""
        wanted = [term for term in terms if term.role in SIGNIFICANT]
        keys = {term.key for term in wanted}
        tables = {id(one): one for key in keys for one in self._with.get(key, ())}
        prose = []
        if in_prose:
            prose = self.prose.figures(within) if within else self.prose.near(wanted)
        for series in [*tables.values(), *self._grouped(prose)]:
            if (fit := self._fit(terms, keys, series)) and len(fit.missing) * 2 <= len(keys):
                yield series, fit

    def has(self, key: str) -> bool:
        """Whether any row or column is named with this term."""
        return key in self._with

    @property
    def has_statements(self) -> bool:
        """Whether any table is a financial statement."""
        return any(around.cost < IN_A_NOTE for around in self._around.values())

    def blank_rows(self, terms: list[Term]) -> list[tuple[Table, int]]:
        """The rows of exactly this name that have no figures, each as its table and its place."""
        return self._blank.get(frozenset(t.key for t in terms if t.role in SIGNIFICANT), [])

    @cached_property
    def _blank(self) -> dict[frozenset[str], list[tuple[Table, int]]]:
        found: dict[frozenset[str], list[tuple[Table, int]]] = defaultdict(list)
        for table in filter(None, self._around):
            for place, row in enumerate(table.rows):
                label, *cells = [cell.text for cell in row.cells] or [""]
                if not "".join(cells).strip("-–—$ ") and (
                    any(cells) or not is_a_section(label, table)
                ):
                    keys = frozenset(t.key for t in self._terms(label) if t.role in SIGNIFICANT)
                    found[keys] += [(table, place)] * bool(keys)
        return found

    def _keys(self, text: str) -> frozenset[str]:
        return frozenset(term.key for term in self._terms(text))

    def _grouped(self, figures: Iterable[Figure]) -> list[Series]:
        groups: dict[Measure, list[Figure]] = defaultdict(list)
        for figure in figures:
            groups[figure.measure].append(figure)
        return [self._series(measure, group) for measure, group in groups.items()]

    def _series(self, measure: Measure, figures: list[Figure]) -> Series:
        label = re.sub(r"\([^()]*\$[^()]*\)", "", measure.label)
        main = _ASIDE.sub("", label) or label
        own = self._terms(_OF_ALL_OWNERS.sub("", main)) + self._terms(measure.column)
        section = self._terms(measure.section)
        aside = section + self._terms(measure.details)
        if _OF_ALL_OWNERS.search(main):
            aside += self._terms("including noncontrolling interests")
        if _TOTAL.search(main) and all(term.role == "minor" for term in own):
            own = own + [
                term for term in section if term.role in SIGNIFICANT
            ]  # its section's total
        tail = frozenset(t.key for t in self._terms(label[len(main) :]) if t.role in SIGNIFICANT)
        has_movement = any(term.role in MOVEMENTS for term in own)
        is_change = measure.is_change or has_movement or any(t.role in MOVEMENTS for t in section)
        keys = frozenset(term.key for term in own if term.role in SIGNIFICANT)
        around = self._surroundings(measure)
        return Series(measure, figures, own, aside, around, has_movement, is_change, keys, tail)

    def _surroundings(self, measure: Measure) -> _Surroundings:
        table = measure.table
        if table and table not in self._around:
            title = simplify(f"{table.title}\n{table.header.cells[0].text}")
            lines = [*title.splitlines(), *(cell.text[:80] for cell in table.header.cells[1:2])]
            headings = (line for line in lines if not _IN_A_SENTENCE.search(line))
            statement = _STATEMENT.search("\n".join(headings).replace(" ", ""))
            cost = IN_A_NOTE if not statement else _CASH_FLOWS if statement.lastgroup else 0
            if statement and statement[0].isascii():
                self._of_the_group[table] = bool(_CONSOLIDATED.search(statement[0]))
            segment = self._terms(measure.segment)
            self._around[table] = _Surroundings(
                self._keys(_PRICES.sub("", title)) | self._title,
                self._keys(_PRICES.sub("", table.lead)),
                frozenset(term.key for term in segment if term.role in SIGNIFICANT),
                cost,
            )
        return self._around[table]

    def _fit(self, terms: list[Term], keys: set[str], series: Series) -> Fit | None:
        around, own = series.around, {term.key for term in series.own}
        aside = {term.key for term in series.aside}
        if series.tail <= keys:
            aside |= series.tail
        cost, missing, is_plain = around.cost, set(), True
        measures = {term.key for term in terms if term.role == "measures"}
        for key in keys - own:
            is_free = key not in around.parts
            if key in aside:
                cost += _FROM_SECTION
            elif key in around.title and is_free:
                cost += _FROM_TITLE
                is_plain &= not (key in measures and series.has_other_measure({key}))
            elif key in around.lead and is_free:
                cost, is_plain = cost + _FROM_LEAD, False
            else:
                missing.add(key)
        if series.keys and not keys & (own | aside):
            return None
        asked = {term.key for term in terms}
        unasked = [term for term in series.own if term.key not in asked]
        implied = {term.key for term in unasked if term.role == "implied"}
        if implied:  # "attributable to common shareholders" names no other measure
            implied.add("shareholders")
        extra = {term.key for term in unasked if term.role in SIGNIFICANT} - implied
        if "percent" in asked and (whole := series.measure.label.partition("% of ")[2]):
            extra -= self._keys(whole)  # "their share" need not say of what
        heads = {term.key for term in series.aside if term.role in SIGNIFICANT} - asked - own
        if around.cost >= IN_A_NOTE and heads - _HEADS_A_STATEMENT:
            cost, is_plain = cost + _UNDER_A_MEASURE, False
        is_segment = bool(around.segment) and not around.segment & keys
        if _OF_A_SEGMENT.match(series.measure.label) and series.measure.table:
            is_segment |= "segment" not in asked and keys <= series.keys
        likeness = _likeness(terms, series.own)
        cost += _WORD * (len(missing) + len(extra)) + _SEGMENT * is_segment
        cost += _MINOR_ASKED * len(asked - keys - own - aside) + _MINOR_UNASKED * len(unasked)
        cost += _OTHER_WORDING * (1 - likeness) - _MINOR_UNASKED / 2 * ("diluted" in implied)
        return Fit(
            cost,
            frozenset(missing),
            frozenset(extra),
            is_segment,
            likeness == 1,
            is_plain,
            bool(implied),
            bool(measures - own - aside),
        )


def _likeness(asked: list[Term], own: list[Term]) -> float:
    """The share of their written words that two wordings have in common."""
    one, other = (
        {w for t in terms if t.role not in MOVEMENTS for w in t.words} for terms in (asked, own)
    )
    return len(one & other) / max(1, len(one | other))
