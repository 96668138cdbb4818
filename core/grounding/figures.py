"""Checks each figure of a statement against the figures of a document.

A figure disagrees only when entity, measure, period and unit all match, and nothing that matches
as well agrees. Everything less certain is "not found".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from core.grounding.agreement import compare
from core.messages import joined, say
from core.study.citing import quotes_of, stated_as
from core.study.match import Match
from core.study.matching import Matcher
from core.study.measures import Span
from core.study.periods import without_periods
from core.study.phrases import Phrase
from core.study.prose import runs
from core.study.study import Study
from core.study.vocabulary import SIGNIFICANT, Term, folded, unified
from core.types import Quote

Outcome = Literal["agrees", "disagrees", "not found"]

_CLAUSE = re.compile(r"[^,;，；。]+")
_OTHER_COMPANY = re.compile(r"\b[A-Z][\w&]+(?:['’]s\b|,? (?:Inc|Corp|Ltd|plc)\b)|有限公司|集团")
_CAUSE_FIRST = re.compile(
    r"\W*(?:thanks to|due to|despite|because|driven by|helped by|由于|得益于|受)"
)
_DEFINITIONS_DIFFER = 0.2  # how far apart two definitions of one ratio may come out
_NEARLY_AS_GOOD = 0.15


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
    phrases = checker.reader.sentence(statement)
    checks = [checker.check(phrase) for phrase in phrases]
    checks += checker.directions(phrases)
    return FigureReport(checks, checker.unexplained(phrases, checks))


class _Checker:
    def __init__(self, statement: str, study: Study, matcher: Matcher, context: str) -> None:
        self.statement, self.study, self.matcher = statement, study, matcher
        self.reader, self.calendar = matcher.index.reader, matcher.calendar
        self.period = next((one.period for one in self.calendar.find(unified(context))), None)
        self.hints = {term.key for term in self.reader.terms(context)}
        self.is_about_another = (
            bool(study.subject.entity)
            and any(
                self.reader.terms(name.rpartition(" ")[0] or name)
                for name in _OTHER_COMPANY.findall(context)[:1]
            )
            and not self.reader.names_subject(statement + " " + context)
        )

    def check(self, phrase: Phrase) -> FigureCheck:
        """A clause before the measure is set aside if it must be, and then stays unexplained."""
        phrase = replace(phrase, period=phrase.period or self.period)
        whole = self._decide(phrase, may_disagree=not self.is_about_another)
        if whole.outcome == "disagrees" or (whole.match and whole.match.is_exact):
            return whole
        for cut in phrase.cuts:
            is_a_cause = _CAUSE_FIRST.match(folded(self.statement[:cut])) and cut == phrase.cuts[0]
            shorter = replace(phrase, terms=[term for term in phrase.terms if term.start >= cut])
            if shorter.significant and len(shorter.terms) < len(phrase.terms):
                check = self._decide(shorter, may_disagree=bool(is_a_cause))
                if check.outcome != "not found" and check.match and check.match.is_exact:
                    return check
        return whole

    def _decide(self, phrase: Phrase, *, may_disagree: bool) -> FigureCheck:
        matches = self.matcher.find(phrase)
        verdicts = [(match, compare(phrase, match, self.reader.vocabulary)) for match in matches]
        same = [match for match, verdict in verdicts if verdict == "same"]
        exact = [match for match in matches if match.is_exact]
        best = exact[0] if exact else None
        for match in same:
            if match.is_exact and best and not _is_outranked(match, best):
                return self._agreed(phrase, match)
        timely = [match for match in same if match.period_matches and match.unit_matches]
        for match in timely:
            is_hinted = (
                self.hints
                and not match.fit.missing
                and match.fit.extra
                and match.fit.extra <= self.hints
            )
            if is_hinted or (not best and not self._contradicts(phrase, match)):
                return self._agreed(phrase, match)
        rival = next((match for match in same if not match.fit.missing), None)
        is_open = any(
            v != "differs" and m.is_exact and not _is_outranked(m, exact[0]) for m, v in verdicts
        )
        if not best or is_open or not may_disagree or not self._is_sure(phrase, best, exact, same):
            shown = rival if rival and not is_open else best
            message = stated_as(shown, self.study) if shown else ""
            return self._result(phrase, "not found", shown, message, is_doubted=bool(rival))
        reason = self._mistake(phrase, best, same)
        if best.is_formula and not reason and _is_close(phrase, best):
            return self._result(phrase, "not found", best, stated_as(best, self.study))
        message = joined(filter(None, [stated_as(best, self.study), reason]))
        return self._result(phrase, "disagrees", best, message)

    def _contradicts(self, phrase: Phrase, match: Match) -> bool:
        """Whether a loose match is plainly something else: another measure, place or name."""
        names = (
            term
            for term in phrase.terms + phrase.whole
            if term.key in match.fit.missing
            if term.role != "unknown" or (term.start and self.statement[term.start].isupper())
        )
        is_prose = not match.inputs[0].measure.table
        nearby = (
            self.reader.terms(self.study.document.text[slice(*match.inputs[0].around)])
            if is_prose
            else []
        )
        nearby = [term for term in nearby if term.role != "measures" or not match.fit.extra]
        return bool({term.key for term in names} - {term.key for term in nearby})

    def _is_sure(self, phrase: Phrase, best: Match, exact: list[Match], same: list[Match]) -> bool:
        table = best.inputs[0].measure.table
        for match in same:
            is_elsewhere = match.inputs[0].measure.table is not table or not table
            if (
                match.period_matches
                and is_elsewhere
                and not match.fit.missing
                and not self._row_of(phrase, best)
            ):
                return False  # it may speak of a segment or a note that an earlier sentence named
            is_undated = not phrase.period or phrase.period.assumed
            if is_undated and match.measure_matches and match.series == best.series:
                return False
        if (phrase.period and not best.period) or (best.period and best.period.assumed):
            return False
        if phrase.period and phrase.period.assumed:
            return False
        rivals = {
            round(m.value, 6)
            for m in exact
            if m.unit == best.unit and m.fit.cost < best.fit.cost + _NEARLY_AS_GOOD
        }
        if not table:
            return len(rivals) == 1
        return best.fit.is_plain or best.fit.is_literal or bool(self._mistake(phrase, best, same))

    def _row_of(self, phrase: Phrase, best: Match) -> Match | None:
        """Another row of the same table and column that has the claimed figure."""
        own = best.inputs[0]
        if best.working or not own.measure.table or phrase.is_change:
            return None
        for match in self.matcher.beside(own):
            if compare(replace(phrase, terms=[]), match, self.reader.vocabulary) == "same":
                return match
        return None

    def _mistake(self, phrase: Phrase, best: Match, same: list[Match]) -> str:
        """Where the claimed figure really comes from."""
        for match in same:
            if match.series == best.series and not match.period_matches and match.unit_matches:
                return say(
                    "The figure given is the one for {period}.",
                    period=self.calendar.name(match.period),
                )
        if row := self._row_of(phrase, best):
            return say("The figure given is the one for “{label}”.", label=row.label)
        return ""

    def _agreed(self, phrase: Phrase, match: Match) -> FigureCheck:
        check = self._result(phrase, "agrees", match, stated_as(match, self.study))
        if not match.fit.extra - self.hints and not match.fit.is_segment:
            check.explains = [
                t for t in phrase.terms + phrase.whole if t.key not in match.fit.missing
            ]
        if phrase.movement in ("rise", "fall") and not phrase.is_change and check.explains:
            moved = self._direction(replace(phrase, is_change=True, amount=None), match.series)
            if moved.outcome == "disagrees":
                return replace(moved, start=check.start, end=check.end)
            if moved.outcome != "agrees":
                return check
        check.explains += phrase.moves
        return check

    def _direction(self, phrase: Phrase, series: object = None) -> FigureCheck:
        """Whether the measure moved the way that the phrase says."""
        exact = [m for m in self.matcher.find(phrase) if m.is_exact and m.working]
        best = next((m for m in exact if series is None or m.series == series), None)
        if not best or not best.fit.is_plain:
            return FigureCheck(*phrase.span)
        verdict = compare(phrase, best, self.reader.vocabulary)
        is_sure = not self.is_about_another and not (best.period and best.period.assumed)
        outcome: Outcome = (
            "agrees"
            if verdict == "same"
            else "disagrees"
            if verdict == "differs" and is_sure
            else "not found"
        )
        check = self._result(phrase, outcome, best, stated_as(best, self.study))
        check.explains = (phrase.terms + phrase.moves) * (outcome == "agrees")
        return check

    def directions(self, phrases: list[Phrase]) -> Iterator[FigureCheck]:
        """Clauses with no amount that say a measure rose or fell. Only what is decided counts."""
        taken = [phrase.span for phrase in phrases]
        reached = max((end for _, end in taken), default=0)
        clauses = [m.span() for m in _CLAUSE.finditer(self.statement, reached)] if phrases else []
        for start, end in clauses or [(0, len(self.statement))] * (not phrases):
            phrase = self.reader.question(" " * start + self.statement[start:end])
            if phrase.movement not in ("rise", "fall") or len(phrase.moves) > 1:
                continue
            period = phrase.period or (phrases[0].period if phrases else None) or self.period
            if phrases and {t.key for t in phrase.significant} <= {
                t.key for t in phrases[-1].terms
            }:
                phrase.terms = phrase.terms + phrases[-1].terms
            check = self._direction(replace(phrase, period=period, span=(start, end)))
            if check.outcome != "not found":
                yield check

    def unexplained(self, phrases: list[Phrase], checks: list[FigureCheck]) -> list[str]:
        lower = without_periods(unified(self.statement))
        explained = {term.start for check in checks for term in check.explains}
        amounts = [(phrase.amount.start, phrase.amount.end) for phrase in phrases if phrase.amount]
        for start, end in amounts:
            lower = lower[:start] + " " * (end - start) + lower[end:]
        said = (t for t in self.reader.terms(lower) if t.role in (*SIGNIFICANT, "rise", "fall"))
        return runs((term for term in said if term.start not in explained), self.statement)

    def _result(
        self,
        phrase: Phrase,
        outcome: Outcome,
        match: Match | None,
        message: str,
        *,
        is_doubted: bool = False,
    ) -> FigureCheck:
        span = (phrase.amount.start, phrase.amount.end) if phrase.amount else phrase.span
        quotes = quotes_of(match, self.study.document) if match else []
        return FigureCheck(*span, outcome, message, quotes, match, is_doubted)


def _is_outranked(match: Match, best: Match) -> bool:
    """Whether a figure with a fitting name is still not the one that was meant."""
    if (
        best.period
        and not match.period
        and match.fit.cost >= best.fit.cost
        and best.inputs[0].measure.table
    ):
        return True
    if match.series == best.series or (match.fit.is_literal and match.fit.is_plain):
        return False
    if match.inputs[0].measure.table is best.inputs[0].measure.table is not None:
        return best.fit.is_literal and not match.fit.is_literal and not match.fit.is_implied
    return not match.fit.is_plain and match.fit.cost > best.fit.cost + _NEARLY_AS_GOOD


def _is_close(phrase: Phrase, match: Match) -> bool:
    claimed = abs(phrase.amount.low) if phrase.amount else 0
    return abs(claimed - abs(match.value)) <= _DEFINITIONS_DIFFER * abs(match.value)
