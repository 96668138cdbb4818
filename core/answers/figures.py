"""Answers a question with a figure from a document, or with one worked out from its figures."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.answers.figure_questions import Request, read_request
from core.answers.figure_ranges import cells_asked
from core.messages import joined, say, translate
from core.study import arithmetic
from core.study.citing import described, quotes_of, with_pages
from core.study.match import Match
from core.study.matching import Matcher
from core.study.periods import YEAR, Period
from core.study.phrases import Phrase
from core.study.prose import runs, written
from core.study.spelling import amount_of
from core.study.study import Study
from core.study.vocabulary import unified
from core.text.tokens import is_chinese
from core.types import Answer

_MOST_CANDIDATES = 5
_MOST_LISTED = 12
_A_SHEET = 0.9  # of its text is tables, so that no passage could say more
_AND = re.compile(r"\b(?:and|to|versus|vs)\b|[,，、和与及]")
_IN_PERCENT = re.compile(r"%|percent|\brate\b|百分|率|幅|增速", re.IGNORECASE)
_IN_MONEY = re.compile(
    r"dollar|absolute|\bUSD\b|million|billion|金额|多少[万亿]?美?元|额是", re.IGNORECASE
)
_WHEN = re.compile(
    r"\b(?:(?:which|what) (?:fiscal )?(?:year|month|quarter|day)|when)\b|哪.?[年月季天]|几月|何时",
    re.IGNORECASE,
)
_WHICH = re.compile(r"\bwhich\b|哪一?[个家座种类]?", re.IGNORECASE)
_SPAN = re.compile(r"\b(?:from|between|to|through|since)\b|[至到从]", re.IGNORECASE)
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
        self.question, self.request, self.study, self.matcher = question, request, study, matcher
        self.reader, self.calendar = matcher.index.reader, matcher.calendar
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
        return found or (
            None if operation in ("highest", "lowest") or self._may_be_told(phrase) else []
        )

    def _phrase(self, words: str) -> Phrase:
        phrase = self.reader.question(words)
        name = self.reader.foreign_name(words, self.study.document.text)
        phrase.terms = [term for term in phrase.terms if term not in name]
        self.words = words
        return phrase

    def _exact(self, phrase: Phrase) -> list[Match]:
        """Prose that names no period answers only a question that names none."""
        found = [match for match in self.matcher.find(phrase) if match.is_exact]
        return [
            m
            for m in found
            if m.period or not phrase.period or m.table or not self.calendar.is_fiscal
        ]

    def _looked_up(self, phrase: Phrase) -> list[Answer]:
        if len(self.periods) > 1 and not phrase.is_change:
            return self._over_periods(phrase)
        found = self._exact(phrase)
        if not found:
            return []
        if phrase.is_change:
            return self._changes(phrase, found)
        first = found[0]
        ties = [m for m in found if m.fit == first.fit and m.table is first.table]
        if not self.calendar.is_fiscal and first.table and len(ties) > 1:
            return (
                [self._summed(ties, phrase)]
                if _TOTAL.search(self.words)
                else [self._listed(ties, phrase)]
            )
        distinct = {(match.value, match.unit): match for match in reversed(found[:50])}
        ordered = [match for match in found if distinct.get((match.value, match.unit)) is match]
        return [self._answer(match, phrase) for match in ordered[:_MOST_CANDIDATES]]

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
        also = [joined(["+" * (match.value > 0), amount_of(match)], "") for match in pair[1:2]]
        return [self._answer(pair[0], phrase, also=also)]

    def _over_periods(self, phrase: Phrase) -> list[Answer]:
        """ "In 2021 and 2022", or "from 2019 to 2022"."""
        levels = self._series(phrase)
        return [self._listed(levels, phrase)] if len(levels) > 1 else []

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
            return [self._listed(levels, phrase)] if len(levels) > 1 else []
        if operation in ("highest", "lowest"):
            return self._extreme(phrase, is_highest=operation == "highest")
        sides = self._sides(self.request.operands)
        if len(self.periods) > 1 and not sides:
            sides = self._series(phrase)
            if operation == "difference":
                return self._looked_up(replace(phrase, is_change=True))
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
        return [self._answer(result, Phrase([]))] if result else []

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
        one, other = (self._answer(side, Phrase([])) for side in sides)
        text = joined([one.text, other.text], "; ")
        return [
            one.model_copy(update={"text": self._worded(text), "quotes": one.quotes + other.quotes})
        ]

    def _over_cells(self, phrase: Phrase) -> list[Answer]:
        """In a sheet, "sales in November" may be one figure for each city."""
        if self.calendar.is_fiscal or phrase.is_change or not (phrase.significant or phrase.period):
            return []
        if not (cells := cells_asked(phrase, self.matcher, over_time=False)):
            return []
        return [
            self._summed(cells, phrase)
            if _TOTAL.search(self.words)
            else self._listed(cells, phrase)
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
        if len(cells) < 2:
            return []
        extreme = (max if is_highest else min)(cell.value for cell in cells)
        winners = [cell for cell in cells if cell.value == extreme][:_MOST_LISTED]
        shown = joined([described(cell, self.study) for cell in winners], "; ")
        if is_highest:
            text, working = (
                say("Highest: {figure}", figure=shown),
                say("The highest of {count} figures", count=len(cells)),
            )
        else:
            text, working = (
                say("Lowest: {figure}", figure=shown),
                say("The lowest of {count} figures", count=len(cells)),
            )
        inputs = tuple(figure for cell in winners for figure in cell.inputs)
        return [
            self._answer(replace(winners[0], working=working, inputs=inputs), phrase, text=text)
        ]

    def _summed(self, parts: list[Match], phrase: Phrase, *, mean: bool = False) -> Answer:
        subject = written(phrase.terms, self.words) or parts[0].label
        label = (
            say("Average of {label}", label=subject)
            if mean
            else say("Sum of {label}", label=subject)
        )
        result = arithmetic.total(parts, label, self._names(parts), mean=mean)
        is_one_period = len({part.period for part in parts}) == 1
        period = (
            parts[0].period if is_one_period else phrase.period if len(self.periods) == 1 else None
        )
        return self._answer(replace(result, period=period), Phrase([]))

    def _names(self, parts: list[Match]) -> list[str]:
        """What tells the parts apart: their labels, their periods, or both."""
        labels_differ = (
            len({part.series for part in parts}) > 1 and len({part.label for part in parts}) > 1
        )
        periods_differ = len({part.period for part in parts}) > 1
        return [
            joined(
                filter(
                    None,
                    [
                        part.label * labels_differ,
                        self.calendar.name(part.period) if periods_differ else "",
                    ],
                )
            )
            for part in parts
        ]

    def _listed(self, parts: list[Match], phrase: Phrase) -> Answer:
        """Several figures. A trend has the value of its latest, and says how far it moved."""
        shown = parts[-_MOST_LISTED:]
        names = self._names(shown)
        figures = joined(
            [joined([name, amount_of(part)]) for name, part in zip(names, shown, strict=True)], "; "
        )
        is_a_trend = len({part.period for part in parts}) == len(parts)
        label = (
            parts[-1].label
            if is_a_trend
            else written(phrase.terms, self.words) or self.calendar.name(phrase.period)
        )
        text = say("{label}: {amount}", label=label, amount=figures)
        if len(shown) < len(parts):
            text = say(
                "{text} (the last {shown} of {count})",
                text=text,
                shown=len(shown),
                count=len(parts),
            )
        whole = replace(
            parts[-1], inputs=tuple(f for part in shown for f in part.inputs), working=""
        )
        text = with_pages(text, whole, self.study.document)
        if is_a_trend:
            moves = list(arithmetic.changes(parts[-1], parts[0], self.calendar))
            move = moves[0] if moves[0].unit == "pp" else moves[-1]
            overall = joined(["+" * (move.value > 0), amount_of(move)], "")
            text = say("{text}. Overall change: {amount}", text=text, amount=overall)
        answer = self._answer(whole, phrase, text=text)
        return answer if is_a_trend else answer.model_copy(update={"value": None})

    def _answer(
        self, match: Match, phrase: Phrase, *, text: str = "", also: Sequence[str] = ()
    ) -> Answer:
        asked = written(phrase.terms, self.words)
        if (
            asked
            and is_chinese(self.question) != is_chinese(match.label)
            and not phrase.whole
            and asked not in match.label
        ):
            match = replace(match, label=say("{asked} ({label})", asked=asked, label=match.label))
        return Answer(
            question=self.question,
            found=True,
            text=self._worded(text or described(match, self.study, also)),
            document_id=self.study.document.id,
            quotes=quotes_of(match, self.study.document),
            value=float(f"{match.value:.12g}"),
            unit=match.unit,
            period=self._worded(self.calendar.name(match.period)),
            working=self._worded(match.working),
        )

    def _worded(self, text: str) -> str:
        return translate(text, "zh") if is_chinese(self.question) else text

    def _may_be_told(self, phrase: Phrase) -> bool:
        """Whether "not found" would be rash, since the document may say it in other words."""
        index, terms = self.matcher.index, phrase.significant + phrase.whole
        near = [m for m in self.matcher.find(replace(phrase, is_change=False)) if not m.fit.missing]
        is_dated = any(match.measure_matches and match.period for match in near)
        if any(match.period_matches and (match.period or not is_dated) for match in near):
            return True
        if is_dated or index.blank_rows(phrase.terms):
            return False
        text = self.study.document.text
        is_a_sheet = sum(table.end - table.start for table in self.study.tables) > _A_SHEET * len(
            text
        )
        is_a_measure = any(term.role == "measures" for term in terms)
        if not (is_a_sheet and (is_a_measure or phrase.period)) and not (
            self.calendar.is_fiscal and is_a_measure
        ):
            return True
        for words in runs([term for term in terms if term.role == "unknown"], self.words):
            if is_chinese(words) != is_chinese(text[:5000]) or len(words) < 2:
                return True
            if not re.search(re.escape(words[: max(4, len(words) - 3)]), text, re.IGNORECASE):
                return False
            if not words[0].isupper():
                return True
        return index.prose.mentions(terms)
