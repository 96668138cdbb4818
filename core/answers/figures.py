"""Answers a question with a figure from a document, or with one worked out from its figures."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.answers.figure_absence import is_absent
from core.answers.figure_questions import Request, read_request
from core.answers.figure_ranges import cells_asked
from core.answers.figure_replies import Replies
from core.study import arithmetic
from core.study.match import Match
from core.study.matching import Matcher
from core.study.measures import IN_A_NOTE
from core.study.periods import YEAR, Period
from core.study.phrases import Phrase
from core.study.prose import written
from core.study.study import Study
from core.study.vocabulary import unified
from core.text.units import CURRENCIES
from core.types import Answer

_MOST_CANDIDATES = 5
_AND = re.compile(r"\b(?:and|to|versus|vs)\b|[,，、和与及]")
_IN_PERCENT = re.compile(r"%|percent|\brate\b|百分|率|幅|增速", re.IGNORECASE)
_IN_MONEY = re.compile(
    r"dollar|absolute|\bUSD\b|million|billion|金额|多少[万亿]?美?元|额是", re.IGNORECASE
)
_COUNT = re.compile(r"\bhow many\b|\bnumber of\b|人数", re.IGNORECASE)
_WHEN = re.compile(
    r"\b(?:(?:which|what) (?:fiscal )?(?:year|month|quarter|day)|when)\b|哪.?[年月季天]|几月|何时",
    re.IGNORECASE,
)
_WHICH = re.compile(r"\bwhich\b|哪一?[个家座种类]?", re.IGNORECASE)
_SPAN = re.compile(r"\b(?:from|between|to|through|since)\b|[至到从]", re.IGNORECASE)
_SHARE = re.compile(r"\b(?:share|percent\w*|proportion) of\b|比[例重]", re.IGNORECASE)
_TOTAL = re.compile(r"\btotal\b|合计|总", re.IGNORECASE)


def figure_answers(
    question: str, study: Study, *, synonyms: Sequence[str] = ()
) -> list[Answer] | None:
    """The candidates, best first.

    Empty when the question asks for a figure that the document does not give. None when it is
    not one for figures, or when a passage may answer it in words that no figure is filed under.
    """
    if not (request := read_request(question)):
        return None
    return _Asker(question, request, study, Matcher(study.measures(synonyms))).answers()


class _Asker:
    def __init__(self, question: str, request: Request, study: Study, matcher: Matcher) -> None:
        self.request, self.study, self.matcher = request, study, matcher
        self.replies = Replies(question, study)
        self.words = request.words  # those that the phrase in hand was read from
        self.reader, self.calendar = matcher.index.reader, matcher.calendar
        self.wants_count = bool(_COUNT.search(question)) and not _IN_MONEY.search(question)
        self.periods = [one.period for one in self.calendar.find(unified(request.words))]

    def answers(self) -> list[Answer] | None:
        """The words are first taken as a name: "average price" may be a row."""
        phrase = self._phrase(self.request.words)
        operation = self.request.operation
        found = self._looked_up(phrase) if phrase.significant and operation != "trend" else []
        if operation and not found:
            phrase = self._phrase(self.request.operands)
            found = self._worked_out(phrase)
        if not found and not operation:
            found = self._several() or self._over_cells(phrase)
        if found or operation in ("highest", "lowest"):
            return found or None
        return [] if is_absent(phrase, self.words, self.study, self.matcher) else None

    def _phrase(self, words: str) -> Phrase:
        phrase = self.reader.question(words)
        name = self.reader.foreign_name(words, self.study.document.text)
        phrase.terms = [term for term in phrase.terms if term not in name]
        self.words = words
        return phrase

    def _exact(self, phrase: Phrase) -> list[Match]:
        """Prose that names no period answers only a question that names none."""
        found = self._in_statements(phrase) or [m for m in self.matcher.find(phrase) if m.is_exact]
        if self.wants_count:
            found = [match for match in found if match.unit not in CURRENCIES]
        return [
            m
            for m in found
            if m.period or not phrase.period or m.table or not self.calendar.is_fiscal
        ]

    def _in_statements(self, phrase: Phrase) -> list[Match]:
        """A row of a financial statement goes before any sentence, so none need be read."""
        if phrase.is_change:
            return []
        tables = Matcher(self.matcher.index, in_prose=False)
        found = [match for match in tables.find(phrase) if match.is_exact]
        return found if found and found[0].fit.cost < IN_A_NOTE else []

    def _looked_up(self, phrase: Phrase) -> list[Answer]:
        if len(self.periods) > 1 and not phrase.is_change:
            return self._over_periods(phrase)
        found = self._exact(phrase)
        if not found or (phrase.is_of_an_unnamed_part and not found[0].fit.is_literal):
            return []
        if phrase.is_change:
            return self._changes(phrase, found)
        first = found[0]
        ties = [m for m in found if m.fit == first.fit and m.table is first.table]
        if not self.calendar.is_fiscal and first.table and len(ties) > 1:
            return (
                [self._summed(ties, phrase)]
                if _TOTAL.search(self.words)
                else [self.replies.listed(ties, self._asked(phrase))]
            )
        distinct = {(match.value, match.unit): match for match in reversed(found[:50])}
        ordered = [match for match in found if distinct.get((match.value, match.unit)) is match]
        answers = [
            self.replies.figure(match, self._asked(phrase)) for match in ordered[:_MOST_CANDIDATES]
        ]
        if owners := self._owners_part(first, found):
            answers[0] = self.replies.several([first, owners], self._asked(phrase))
        return answers

    def _owners_part(self, whole: Match, found: list[Match]) -> Match | None:
        """ "Net income" is the whole group's, but the asker may mean the shareholders' part."""
        if not whole.table or whole.working or whole.fit.is_implied:
            return None
        for match in found:
            is_beside = match.table is whole.table and match.period == whole.period
            is_another = is_beside and match.fit.is_implied and match.value != whole.value
            if is_another and any(t.key == "attributable" for t in self.reader.terms(match.label)):
                return match
        return None

    def _changes(self, phrase: Phrase, found: list[Match]) -> list[Answer]:
        """The amount and the percentage are both shown. The question's words choose the value."""
        best = next(
            (m for m in found if m.working and m.fit.cost < found[0].fit.cost + 0.1), found[0]
        )
        pair = [m for m in found if m.inputs == best.inputs and m.period == best.period]
        is_rate = phrase.movement == "growth" or _IN_PERCENT.search(self.words)
        wants_percent = is_rate and not _IN_MONEY.search(self.words) and best.inputs[0].unit != "%"
        if any(match.unit == "pp" for match in pair):
            pair = [match for match in pair if match.unit == "pp"]
        pair.sort(key=lambda match: (match.unit == "%") != bool(wants_percent))
        return [self.replies.figure(pair[0], self._asked(phrase), also=pair[1:2])]

    def _over_periods(self, phrase: Phrase) -> list[Answer]:
        """ "In 2021 and 2022", or "from 2019 to 2022"."""
        levels = self._series(phrase)
        return [self.replies.listed(levels, self._asked(phrase))] if len(levels) > 1 else []

    def _series(self, phrase: Phrase) -> list[Match]:
        """One measure in the periods that were asked for, or in all, oldest first."""
        anytime = replace(phrase, period=None, base=None, is_change=False)
        found = [
            m
            for m in self.matcher.find(anytime)
            if m.measure_matches and m.entity_matches and m.period
        ]
        found.sort(key=lambda match: match.fit.cost)
        if not found:
            return []
        reference = (
            next(iter(self.periods), None) if len(self.periods) > 1 else self.calendar.current
        )
        agreeing = {(m.period, m.value) for m in found if m.series == found[0].series}
        kin = {m.series for m in found if (m.period, m.value) in agreeing}
        by_date: dict[tuple[int, int, int], Match] = {}
        for match in found:
            assert match.period
            is_alike = (
                not reference
                or match.period.length in (reference.length, 0)
                or not self.calendar.is_fiscal
            )
            if match.series in kin and is_alike and self._is_asked(match.period):
                by_date.setdefault(match.period.order, match)
        return [by_date[order] for order in sorted(by_date)]

    def _is_asked(self, period: Period) -> bool:
        if len(self.periods) < 2:
            asked = next(iter(self.periods), None)
            return (
                not asked
                or asked.length < YEAR
                or period.length == YEAR
                or period.year == asked.year
            )
        orders = [one.order[1 - bool(one.year) : 2] for one in self.periods]
        own = period.order[2 - len(orders[0]) : 2]
        return min(orders) <= own <= max(orders) if _SPAN.search(self.words) else own in orders

    def _worked_out(self, phrase: Phrase) -> list[Answer]:
        operation = self.request.operation
        if operation == "trend":
            levels = self._series(phrase)[-self._years_asked() :]
            return [self.replies.listed(levels, self._asked(phrase))] if len(levels) > 1 else []
        if operation in ("highest", "lowest"):
            return self._extreme(phrase, is_highest=operation == "highest")
        sides = self._sides(self.request.operands)
        if len(self.periods) > 1 and not sides:
            sides = self._series(phrase)
            if operation == "difference":
                return self._looked_up(replace(phrase, is_change=True))
            ends = {side.period.order[1] for side in sides if side.period}
            years = {side.period.year for side in sides if side.period}
            is_whole = all(one.month in ends and one.year in {*years, None} for one in self.periods)
            if not is_whole or len({side.series for side in sides}) > 1:
                return []
        if operation in ("sum", "average"):
            parts = sides or cells_asked(phrase, self.matcher, over_time=False)
            return (
                [self._summed(parts, phrase, mean=operation == "average")] if len(parts) > 1 else []
            )
        if len(sides) != 2:
            return []
        result = (
            arithmetic.ratio(sides[0], sides[1], "x")
            if operation == "ratio"
            else arithmetic.difference(*sides)
        )
        return [self.replies.figure(result)] if result else []

    def _years_asked(self) -> int:
        counts = {"two": 2, "three": 3, "four": 4, "five": 5, "两": 2, "三": 3, "四": 4, "五": 5}
        count = re.search(r"(?:last|past|近|过去) ?(\w+?) ?(?:years|年)", self.request.words)
        return (int(count[1]) if count[1].isdecimal() else counts.get(count[1], 0)) if count else 0

    def _sides(self, words: str) -> list[Match]:
        """The figures of "A and B". Names have "and" in them too, so each break is tried."""
        whole = self._phrase(words)
        for cut in _AND.finditer(words):
            left = [term for term in whole.terms if term.end <= cut.start()]
            right = [term for term in whole.terms if term.start >= cut.end()]
            if len(left) + len(right) < len(whole.terms):
                continue
            shared = [term for term in whole.terms if term.role == "measures"]
            sides = [
                self._first(replace(whole, terms=terms), replace(whole, terms=terms + shared))
                for terms in (left, right)
                if Phrase(terms).significant
            ]
            if len(sides) == 2 and sides[0] and sides[1] and sides[0].series != sides[1].series:
                return [sides[0], sides[1]]
        return []

    def _first(self, *phrases: Phrase) -> Match | None:
        return next((match for phrase in phrases for match in self._exact(phrase)), None)

    def _several(self) -> list[Answer]:
        """ "Revenue and net income" gets both, and the value of the first."""
        if not (sides := self._sides(self.request.words)):
            return []
        if re.search(r"合计|\btotal of\b", self.words) and sides[0].unit == sides[1].unit:
            return [self._summed(sides, Phrase([]))]
        return [self.replies.several(sides)]

    def _over_cells(self, phrase: Phrase) -> list[Answer]:
        """In a sheet, "sales in November" may be one figure for each city."""
        if self.calendar.is_fiscal or phrase.is_change or not (phrase.significant or phrase.period):
            return []
        is_pinned = phrase.period and phrase.significant and len(self.study.tables) == 1
        cells = cells_asked(phrase, self.matcher, over_time=False, fewest=1 if is_pinned else 2)
        if not cells or (_SHARE.search(self.words) and cells[0].unit != "%"):
            return []
        if len(cells) == 1:
            return [] if self.wants_count and cells[0].unit else [self.replies.figure(cells[0])]
        return [
            self._summed(cells, phrase)
            if _TOTAL.search(self.words)
            else self.replies.listed(cells, self._asked(phrase))
        ]

    def _extreme(self, phrase: Phrase, *, is_highest: bool) -> list[Answer]:
        which = {i for match in _WHICH.finditer(self.words) for i in range(*match.span())}
        which |= {i for match in _WHEN.finditer(self.words) for i in range(*match.span())}
        phrase = replace(phrase, terms=[term for term in phrase.terms if term.start not in which])
        over_time = bool(_WHEN.search(self.words))
        cells = self._series(phrase) if over_time and self.calendar.is_fiscal else []
        cells = cells or cells_asked(phrase, self.matcher, over_time=over_time)
        if phrase.is_change:
            cells = [change for cell in cells if (change := self.matcher.growth_of(cell, phrase))]
            is_highest = is_highest != (phrase.movement == "fall")
        return [self.replies.extreme(cells, is_highest=is_highest)] if len(cells) > 1 else []

    def _asked(self, phrase: Phrase) -> str:
        return "" if phrase.whole else written(phrase.terms, self.words)

    def _summed(self, parts: list[Match], phrase: Phrase, *, mean: bool = False) -> Answer:
        period = phrase.period if len(self.periods) == 1 else None
        named = replace(phrase, terms=[term for term in phrase.terms if term.key != "total"])
        return self.replies.summed(parts, self._asked(named), period, mean=mean)
