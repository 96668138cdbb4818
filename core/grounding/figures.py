"""Checks each figure of a statement against the figures of a document.

A figure disagrees only when entity, measure, period and unit all match, and nothing that matches
as well agrees. Everything less certain is "not found".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from core.grounding.agreement import compare, compare_multiple, multiple_in
from core.grounding.weighing import Weighing, is_precise
from core.messages import joined, say
from core.study.citing import quotes_of, stated_as
from core.study.match import Match
from core.study.matching import Matcher
from core.study.measures import Span
from core.study.passages import quote_of
from core.study.periods import blanked, without_periods
from core.study.phrases import Phrase
from core.study.prose import runs
from core.study.study import Study
from core.study.vocabulary import SIGNIFICANT, Term, folded, unified
from core.types import Quote

Outcome = Literal["agrees", "disagrees", "not found"]

_CLAUSE = re.compile(r"[^,;，；。]+")
_COMPANY = re.compile(r"\b[A-Z][\w&]+(?:['’]s\b|,? (?:Inc|Corp|Ltd|plc)\b)|有限公司|集团")
_CAUSE_FIRST = re.compile(
    r"\W*(?:thanks to|due to|despite|because|driven by|helped by|由于|得益于|受)"
)
_NEARBY_CHARACTERS = 400


@dataclass
class FigureCheck:
    """One figure of the statement, or one "rose" or "fell" that has no figure."""

    start: int
    end: int
    outcome: Outcome = "not found"
    message: str = ""  # what the document has, with row, header, unit and page
    quotes: list[Quote] = field(default_factory=list)  # the rows or sentences that decided
    match: Match | None = None
    is_doubted: bool = False  # not found, and the number is there with another meaning
    explains: list[Term] = field(default_factory=list, repr=False)


@dataclass
class FigureReport:
    checks: list[FigureCheck]
    unexplained: list[str]  # what the statement says that no agreeing figure accounts for

    @property
    def agrees(self) -> bool:
        return bool(self.checks) and all(check.outcome == "agrees" for check in self.checks)

    @property
    def disagrees(self) -> bool:
        return any(check.outcome == "disagrees" for check in self.checks)

    @property
    def proves(self) -> bool:
        """Its figures all agree, and its words add nothing."""
        return self.agrees and not self.unexplained


def check_figures(
    statement: str,
    study: Study,
    *,
    context: str = "",
    within: Span | None = None,
    synonyms: Sequence[str] = (),
) -> FigureReport:
    """`context` gives the draft's subject and period. `within` keeps to one span: a quote."""
    checker = _Checker(statement, study, Matcher(study.measures(synonyms), within), context)
    checks = [*checker.amounts(), *checker.directions()]
    return FigureReport(checks, checker.unexplained(checks))


class _Checker:
    def __init__(self, statement: str, study: Study, matcher: Matcher, context: str) -> None:
        self.statement, self.study, self.matcher = statement, study, matcher
        self.reader, self.calendar = matcher.index.reader, matcher.calendar
        self.period = next((one.period for one in self.calendar.find(unified(context))), None)
        self.phrases = self.reader.sentence(statement, self.period)
        self.hints = {term.key for term in self.reader.terms(context)}
        self.name = self.reader.foreign_name(statement, study.document.text)
        names_a_company = _COMPANY.search(context) and study.subject.entity
        self.may_be_about_another = bool(self.name) or bool(
            names_a_company and not self.reader.names_subject(f"{statement} {context}")
        )

    def amounts(self) -> Iterator[FigureCheck]:
        """After words that were not understood, a later figure may be about anything."""
        is_understood = True
        for phrase in self.phrases:
            check = self._check(phrase)
            if check.outcome == "disagrees" and not is_understood:
                check = replace(check, outcome="not found")
            yield check
            is_understood = is_understood and bool(check.match and check.match.is_exact)

    def _check(self, phrase: Phrase) -> FigureCheck:
        """A clause before the measure is set aside if it must be, and then stays unexplained."""
        phrase = replace(phrase, terms=[term for term in phrase.terms if term not in self.name])
        whole = self._decide(phrase)
        if whole.match and (whole.match.is_exact or whole.outcome == "disagrees"):
            return whole
        for cut in phrase.cuts:
            shorter = replace(phrase, terms=[term for term in phrase.terms if term.start >= cut])
            if not shorter.significant or len(shorter.terms) == len(phrase.terms):
                continue
            check = self._decide(shorter)
            is_a_cause = cut == phrase.cuts[0] and _CAUSE_FIRST.match(folded(self.statement))
            if check.outcome == "disagrees" and is_a_cause:
                return check
            if check.outcome == "agrees" and check.match and check.match.is_exact:
                set_aside = [t for t in phrase.terms if t.start < cut and t.role != "measures"]
                if is_a_cause or not self._lacks_a_name(set_aside, check.match):
                    return check
        return whole if whole.match else self._by_its_digits(phrase) or whole

    def _decide(self, phrase: Phrase) -> FigureCheck:
        weighing = Weighing(phrase, self.matcher)
        if match := weighing.agreeing or self._loosely_agreeing(weighing):
            return self._agreed(phrase, match)
        mistake = weighing.mistake
        # A figure from this very table shows whose figure was meant.
        if (match := weighing.differing) and (mistake or not self.may_be_about_another):
            return self._result(phrase, "disagrees", match, mistake)
        if not weighing.best and (blank := self._beside_a_blank(weighing)):
            return blank
        rival = next((match for match in weighing.same if not match.fit.missing), None)
        shown = weighing.best if weighing.is_borderline else rival or weighing.best
        return replace(self._result(phrase, "not found", shown), is_doubted=bool(rival))

    def _loosely_agreeing(self, weighing: Weighing) -> Match | None:
        """The value is there under other words, or under a name that the context gave."""
        phrase = weighing.phrase
        for match in weighing.same:
            if not match.unit_matches or not self._may_be_then(phrase, match):
                continue
            if match.fit.extra and match.fit.extra <= self.hints and not match.fit.missing:
                return match
            if match.table and match.fit.missing and match.fit.extra:
                continue  # another row
            missing = [
                term for term in phrase.terms + phrase.whole if term.key in match.fit.missing
            ]
            if not weighing.best and not self._lacks_a_name(missing, match):
                return match
        return None

    def _may_be_then(self, phrase: Phrase, match: Match) -> bool:
        """Outside a report, a sentence may leave its date to the ones before it."""
        if match.period_matches or self.calendar.is_fiscal or match.table:
            return match.period_matches
        years = {
            period.year for period in (phrase.period, match.period) if period and not period.assumed
        }
        return len(years - {None}) < 2

    def _lacks_a_name(self, terms: list[Term], match: Match) -> bool:
        """Whether one of the terms is a measure, a place or a name that is not near the figure."""
        start, end = match.inputs[0].around
        reach = 0 if match.table else _NEARBY_CHARACTERS
        near = self.reader.terms(self.study.document.text[max(0, start - reach) : end + reach])
        has_its_own_measure = any(t.role == "measures" and t.key in match.fit.extra for t in near)
        known = {term.key for term in near if term.role != "measures" or not has_its_own_measure}
        return any(
            term.role != "unknown" or (term.start and self.statement[term.start].isupper())
            for term in terms
            if term.role in SIGNIFICANT and term.key not in known
        )

    def _by_its_digits(self, phrase: Phrase) -> FigureCheck | None:
        """A precise amount of the same measure is found however long the words around it are."""
        if not is_precise(phrase):
            return None
        for measure in (term for term in reversed(phrase.terms) if term.role == "measures"):
            for match in Weighing(replace(phrase, terms=[measure]), self.matcher).same:
                is_alike = match.unit_matches and (match.period_matches or not phrase.period)
                if is_alike and not match.table and not self._lacks_a_name(phrase.terms, match):
                    return self._result(phrase, "agrees", match)
        return None

    def _beside_a_blank(self, weighing: Weighing) -> FigureCheck | None:
        """The row that was named is empty, and the figure is that of the row next to it."""
        phrase = weighing.phrase
        for table, place in (
            self.matcher.index.blank_rows(phrase.terms) if not phrase.is_change else ()
        ):
            row = table.rows[place]
            near = table.rows[max(0, place - 1)].start, table.rows[: place + 2][-1].end
            for match in filter(weighing.has_its_value, self.matcher.cells_in(table, near)):
                if self.matcher.is_timely(match, phrase):
                    check = self._result(phrase, "disagrees", match)
                    check.quotes.insert(0, quote_of(self.study.document, row.start, row.end))
                    empty = say("The row “{label}” is empty.", label=row.cells[0].text)
                    return replace(check, message=joined([empty, check.message]))
        return None

    def _agreed(self, phrase: Phrase, match: Match) -> FigureCheck:
        """Outside a report, a sentence can turn on words far from its figure: it explains none."""
        check = self._result(phrase, "agrees", match)
        is_narrower = match.fit.extra - self.hints or match.fit.is_segment
        if is_narrower or not (match.table or self.calendar.is_fiscal):
            return check
        said = phrase.terms + phrase.whole + self.name
        check.explains = [term for term in said if term.key not in match.fit.missing]
        if phrase.movement in ("rise", "fall") and not phrase.is_change:  # "rose to"
            change = replace(phrase, is_change=True, amount=None)
            moved = self._direction(change, match.series)
            # A sentence seldom dates both of its levels.
            if moved.outcome == "not found" and not match.table:
                moved = self._direction(change)
            if moved.outcome != "agrees":
                is_wrong = moved.outcome == "disagrees"
                return replace(moved, start=check.start, end=check.end) if is_wrong else check
        check.explains += [move for move in phrase.moves if move.role not in ("better", "worse")]
        return check

    def _direction(self, phrase: Phrase, series: object = None) -> FigureCheck:
        """Whether the measure moved the way that the phrase says."""
        changes = (match for match in self.matcher.find(phrase) if match.is_exact and match.working)
        factor = multiple_in(phrase, self.reader.vocabulary)
        changes = (match for match in changes if not factor or match.unit == "%")
        meant = (match for match in changes if series in (None, match.series))
        best = min(meant, key=lambda one: bool(one.period and one.period.assumed), default=None)
        if not best or not (series or best.fit.is_plain):
            return FigureCheck(*phrase.span)
        verdict = compare(phrase, best, self.reader.vocabulary)
        if verdict == "same" and factor:
            verdict = compare_multiple(factor, best.value, self.statement[: phrase.moves[0].start])
        if verdict == "same":
            return replace(
                self._result(phrase, "agrees", best), explains=phrase.terms + phrase.moves
            )
        is_sure = not any(period and period.assumed for period in (phrase.period, best.period))
        is_sure = is_sure and bool(series or not self.may_be_about_another)
        is_sure = is_sure and bool(phrase.period or not factor)  # it may have taken many years
        return self._result(
            phrase, "disagrees" if verdict == "differs" and is_sure else "not found", best
        )

    def directions(self) -> Iterator[FigureCheck]:
        """Clauses with no amount that say a measure rose or fell. Only what is decided counts."""
        last = self.phrases[-1] if self.phrases else None
        reached = max((one.amount.end for one in self.phrases if one.amount), default=0)
        clauses = [match.span() for match in _CLAUSE.finditer(self.statement, reached)]
        for start, end in (
            [one for one in clauses if one[0] > reached] if last else [(0, len(self.statement))]
        ):
            phrase = self.reader.question(" " * start + self.statement[start:end])
            if phrase.movement not in ("rise", "fall") or len(phrase.moves) > 1:
                continue
            if last and {term.key for term in phrase.significant} <= {t.key for t in last.terms}:
                phrase.terms += last.terms
            period = phrase.period or (self.phrases[0].period if last else self.period)
            check = self._direction(replace(phrase, period=period, span=(start, end)))
            if check.outcome != "not found":
                yield check

    def unexplained(self, checks: list[FigureCheck]) -> list[str]:
        words = without_periods(unified(self.statement))
        for amount in filter(None, (phrase.amount for phrase in self.phrases)):
            words = blanked(words, amount.start, amount.end)
        explained = {term.start for check in checks for term in check.explains}
        roles = {*SIGNIFICANT, "rise", "fall", "better", "worse", "" if self.phrases else "degree"}
        said = (term for term in self.reader.terms(words) if term.role in roles)
        return runs((term for term in said if term.start not in explained), self.statement)

    def _result(
        self, phrase: Phrase, outcome: Outcome, match: Match | None, reason: str = ""
    ) -> FigureCheck:
        span = (phrase.amount.start, phrase.amount.end) if phrase.amount else phrase.span
        if not match:
            return FigureCheck(*span, outcome)
        message = joined(filter(None, [stated_as(match, self.study), reason]))
        return FigureCheck(*span, outcome, message, quotes_of(match, self.study.document), match)
