"""Reads a sentence or a question as phrases: what is said about which measure and period.

A report's prose and an analyst's claim go through the same code, so that they can be compared.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from core.study.periods import Period, Stated, without_periods
from core.study.subject import Subject
from core.study.vocabulary import MOVEMENTS, SIGNIFICANT, Name, Term, Vocabulary, folded, unified
from core.text.figures import Amount, find_figures
from core.text.tokens import HAN, is_chinese

_BREAK = re.compile(
    r"[,;，；。]|\s[-–—]+\s|—|\((?=[^()]*$)|\b(?:and|but|while|whereas|with|or|of which"
    r"|including)\b"
    r"|(?=\b(?:from|compared|versus|vs|against|up|down)\b|[较比]|同比|环比|其中)"
)
_CLAUSE_END = re.compile(r"[,;:，；：。]|\s[-–—]+\s|—|\b(?:but|while|whereas|that|and)\b")
_CAUSE = re.compile(
    r"\b(?:(?:primarily|mainly|largely|mostly|partly) )?(?:due to|driven by|thanks to|because"
    r"|owing to"
    r"|led by|helped by|reflecting|on the back of|as a result|despite|amid|according to)\b"
    r"|主要|由于|得益于|受.{1,20}影响"
)
_NAMES_A_PLACE = re.compile(
    r"(?:\b(?:note|item|table|figure|page|p\.|level|tier|topic|asc|form|phase)s? |[表图注(^])$"
)
_COMPARES = re.compile(r"\b(?:from|compared|versus|vs|against|than|over|since)\b|[较比]|[从由自]")
_TO_A_LEVEL = re.compile(
    r"(?:\b(?:to|at|from|reach\w*|was|were)|[至到达]|(?<![率幅速额])为) ?(?:an? |\w+ly |about )?$"
)
_SHARE_BEFORE = re.compile(
    r"占(?P<whole>.+?)(?:的?(?:比例|比重|比率|百分比)|的|$)|(?:与|和)(?P<other>.+?)之比"
    r"|\b(?:as an? |(?<=· ))(?:%|percent(?:age)?|share|proportion|fraction) of (?P<english>.+)"
)
_SHARE_AFTER = re.compile(r" ?of (?!(?:fiscal|20\d\d)\W*$)")
_CHANGE_IN = re.compile(r"(?:(?:in|de)crease|rise|fall|decline|drop)s?(?:/? ?\(\w+\))? (?:in|of) ")
_EARLIER_LEVEL = re.compile(
    r"(?:\b(?:from|compared (?:to|with)|versus|vs\.?|against)(?: an?| \w+ly| about)?"
    r"|[从由较比].{0,10}?) ?$"
)
_OPENING_NAME = re.compile(
    rf"(?:.*?\b(?:was|were|is|are|did) |\W*(?:请问|\d{{4}}财?年度?，?)?)"
    rf"(?P<name>[{HAN}]{{2,8}}?(?=公司|集团|的|在| ?\d|FY)|(?:[A-Z][\w&]* ?){{1,4}}(?=['’]s))"
)
_RESPECTIVELY = re.compile(r"respectively|分别")
_HAN = re.compile(f"[{HAN}]")


@dataclass
class Phrase:
    """A question, or the words of a sentence that go with one of its amounts."""

    terms: list[Term]
    period: Period | None = None
    base: Period | None = None  # what a change is measured from
    movement: str = ""  # rise, fall, change or growth, if a word says so
    moves: list[Term] = field(default_factory=list)  # the words that say so
    is_change: bool = False  # "rose 5%" is a change; "rose to 5%" is a level
    is_sequential: bool = False  # against the quarter or month before
    whole: list[Term] = field(default_factory=list)  # what it is a share of
    amount: Amount | None = None
    span: tuple[int, int] = (0, 0)  # of the words that name the measure
    cuts: list[int] = field(default_factory=list)  # where a clause before the measure may end

    @property
    def significant(self) -> list[Term]:
        return [term for term in self.terms if term.role in SIGNIFICANT]


class PhraseReader:
    def __init__(self, subject: Subject, vocabulary: Vocabulary) -> None:
        self.subject, self.vocabulary = subject, vocabulary

    def terms(self, text: str) -> list[Term]:
        """The terms of a text, without filler and without the name of the document's subject."""
        found = self.vocabulary.read(text)
        kept, at = [], 0
        while at < len(found):
            length = self._name_length(found, at)
            if not length and found[at].role != "filler":
                kept.append(found[at])
            at += length or 1
        return kept

    def without_foreign_name(self, terms: list[Term], text: str, document: str) -> list[Term]:
        """A question in the other language opens with a name that cannot be compared: 沃尔玛."""
        opening = _OPENING_NAME.match(text)
        if (
            not opening
            or not self.subject.entity
            or is_chinese(document[:5000]) == is_chinese(opening["name"])
        ):
            return terms
        name = [term for term in terms if opening.start("name") <= term.start < opening.end("name")]
        is_unknown = all(term.role == "unknown" for term in name[:1]) and all(
            t.role != "measures" for t in name
        )
        return [term for term in terms if term not in name] if is_unknown else terms

    def names_subject(self, text: str) -> bool:
        found = self.vocabulary.read(text)
        return any(self._name_length(found, at) for at in range(len(found)))

    def question(self, text: str) -> Phrase:
        lower = folded(text)
        periods = self.subject.calendar.find(unified(text))
        words = _blanked(text, without_periods(unified(text)).lower())
        phrase = self._phrase(words, lower, 0, len(text))
        phrase.is_change = bool(phrase.movement)
        ordered = sorted((one.period for one in periods), key=lambda period: period.order)
        phrase.period = ordered[-1] if ordered else None
        phrase.base = ordered[0] if len(ordered) > 1 else None
        if phrase.is_change and len(periods) == 1 and _is_compared(lower, periods[0], 0):
            phrase.period, phrase.base = None, ordered[0]
        return phrase

    def sentence(self, text: str) -> list[Phrase]:
        """One phrase for each amount. An amount with no measure of its own takes the last one."""
        lower = folded(text)
        periods = self.subject.calendar.find(unified(text))
        undated = without_periods(unified(text)).lower()
        amounts = [one for one in find_figures(text) if _is_a_quantity(one, text, undated)]
        words = _blanked(text, undated)
        for amount in amounts:
            words = words[: amount.start] + " " * (amount.end - amount.start) + words[amount.end :]
        phrases: list[Phrase] = []
        for amount, (start, end) in zip(amounts, _clauses(undated, amounts), strict=True):
            phrase = self._phrase(words, lower, start, end, amount)
            _date(phrase, lower, (start, end), periods, phrases)
            if phrases and not any(t.role != "implied" for t in phrase.significant):
                last = phrases[-1]
                phrase.terms = [*last.terms, *phrase.terms]
                phrase.span, phrase.cuts = last.span, last.cuts
                if amount.unit == "%" and not phrase.movement:
                    phrase.whole = phrase.whole or last.whole
                if not phrase.movement and last.amount and last.amount.unit == amount.unit == "%":
                    phrase.movement, phrase.is_change = (
                        last.movement * last.is_change,
                        last.is_change,
                    )
            phrases.append(phrase)
        if _RESPECTIVELY.search(lower):
            _pair_in_order(phrases, periods)
        return phrases

    def _phrase(
        self, words: str, lower: str, start: int, end: int, amount: Amount | None = None
    ) -> Phrase:
        """`words` is the text without its periods and amounts."""
        found = self.terms(" " * start + words[start:end])
        phrase = Phrase([], amount=amount, span=(start, end))
        whole = (end, end)
        if share := _SHARE_BEFORE.search(lower, start, amount.start if amount else end):
            whole = share.span(share.lastgroup or 0)
            found = [term for term in found if not share.start() <= term.start < whole[0]]
            found = [
                t for t in found if not (whole[1] <= t.start < share.end() and t.role != "minor")
            ]
        elif amount and amount.unit == "%" and _SHARE_AFTER.match(lower, amount.end):
            whole = amount.end, end
        for term in found:
            if term.role in MOVEMENTS:
                is_directed = phrase.movement in ("rise", "fall") and term.role not in (
                    "rise",
                    "fall",
                )
                phrase.movement = phrase.movement if is_directed else term.role
                phrase.moves.append(term)
            elif term.role in ("versus", "sequential"):
                phrase.is_sequential |= term.role == "sequential"
            else:
                (phrase.whole if whole[0] <= term.start < whole[1] else phrase.terms).append(term)
        if amount:
            is_level = _TO_A_LEVEL.search(lower[start : amount.start])
            is_a_noun = phrase.movement in ("change", "growth") or _names_a_change(
                found, lower, amount
            )
            phrase.is_change = bool(phrase.movement) and (not is_level or is_a_noun)
            phrase.cuts = [
                match.end() for match in _CLAUSE_END.finditer(lower, start, amount.start)
            ]
        return phrase

    def _name_length(self, found: list[Term], at: int) -> int:
        """How many terms, from this one, spell the subject's name or the start of it."""
        longest = 0
        for alias in self.subject.aliases:
            is_chinese = bool(_HAN.match(alias[0]))
            if found[at].words[0] not in (alias if is_chinese else alias[:1]):
                continue
            words: Name = ()
            for count, term in enumerate(found[at : at + len(alias)], 1):
                words += term.words
                if not (
                    "".join(words) in "".join(alias) if is_chinese else words == alias[: len(words)]
                ):
                    break
                is_a_name = any(one.role == "unknown" for one in found[at : at + count])
                if len(words) > is_chinese and (is_a_name or words == alias):
                    longest = max(longest, count)
        return longest


def _blanked(text: str, blanks: str) -> str:
    return "".join(" " if blank == " " else kept for kept, blank in zip(text, blanks, strict=True))


def _is_a_quantity(amount: Amount, text: str, undated: str) -> bool:
    """Not "Note 7", a rank, or the three of "three months ended"."""
    lower = folded(text)
    if amount.casual or amount.unit == "rank" or not undated[amount.start : amount.end].strip():
        return False
    if (
        re.fullmatch(r"\d{1,2}[a-z]", lower[amount.start : amount.end])
        and text[amount.end - 1].isupper()
    ):
        return False  # a name, such as 3M
    is_small = not amount.unit and abs(amount.high) < 1000
    return not (is_small and _NAMES_A_PLACE.search(lower[max(0, amount.start - 9) : amount.start]))


def _clauses(text: str, amounts: list[Amount]) -> Iterator[tuple[int, int]]:
    """The words between two amounts are parted at their first break. Causes are left out."""
    start = 0
    for amount, following in pairwise([*amounts, None]):
        assert amount
        limit = following.start if following else len(text)
        stop = _BREAK.search(text, amount.end, limit)
        is_comparison = stop and not stop[0] and not following  # "rose 5% from 2021"
        if is_comparison:
            stop = re.compile(r"[,;，；。]|\b(?:and|but|while)\b").search(text, amount.end)
        end = stop.start() if stop else amount.end if following and _HAN.search(text) else limit
        if (
            not stop
            and following
            and (word := re.search(r"\b(?:to|on|of|at|for) *$", text[:limit]))
        ):
            end = max(amount.end, word.start())
        cause = _CAUSE.search(text, amount.end, end)
        yield start, cause.start() if cause else end
        start = end


def _names_a_change(terms: list[Term], lower: str, amount: Amount) -> bool:
    """ "The increase in sales was $5 million", as against "sales increased to $5 million"."""
    moves = [term for term in terms if term.role in MOVEMENTS and term.start < amount.start]
    return any(_CHANGE_IN.match(lower, term.start) for term in moves)


def _is_compared(lower: str, stated: Stated, start: int) -> bool:
    before = lower[max(start, stated.start - 24) : stated.start]
    return bool(_COMPARES.search(re.split(r"[,，;；\d]", before)[-1]))


def _date(
    phrase: Phrase, lower: str, clause: tuple[int, int], periods: list[Stated], before: list[Phrase]
) -> None:
    """A clause with no period has the sentence's, or the one before it if it compares."""
    assert phrase.amount
    start, end = clause
    own = [one for one in periods if start <= one.start < end]
    bases = [one for one in own if _is_compared(lower, one, start)]
    named = [one.period for one in own if one not in bases]
    general = [one.period for one in periods if not _is_compared(lower, one, 0)]
    inherited = next((one.period for one in before if not one.base or one.is_change), None)
    if not phrase.is_change and _EARLIER_LEVEL.search(lower, start, phrase.amount.start):
        main = inherited or next((one for one in general if one not in named), None)
        phrase.period = own[-1].period if own else main and replace(main.earlier(), assumed=True)
        phrase.movement, phrase.base = "", phrase.period
        if before and before[-1].is_change and own:
            before[-1].base = phrase.period
        return
    phrase.period = named[0] if named else inherited or next(iter(general), None)
    if bases and (phrase.is_change or phrase.movement):
        phrase.base = bases[0].period
    if phrase.base and phrase.period and phrase.base.order >= phrase.period.order:
        phrase.base = None  # "compared with a year earlier" was counted from the report's period


def _pair_in_order(phrases: list[Phrase], periods: list[Stated]) -> None:
    """ "$5, $4 and $3 million in 2022, 2021 and 2020, respectively"."""
    for unit in {phrase.amount.unit for phrase in phrases if phrase.amount}:
        alike = [phrase for phrase in phrases if phrase.amount and phrase.amount.unit == unit]
        for index, phrase in enumerate(alike):
            if len(periods) > 1 and len(alike) % len(periods) == 0:
                phrase.period = periods[index % len(periods)].period
            elif phrase.period:
                phrase.period = replace(phrase.period, assumed=True)
