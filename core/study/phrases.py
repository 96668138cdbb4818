"""Reads a sentence or a question as phrases: what is said about which measure and period.

A report's prose and an analyst's claim go through the same code, so that they can be compared.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from core.study.clauses import (
    find_clauses,
    is_an_earlier_level,
    is_compared,
    main_period,
    timing_of,
)
from core.study.periods import Period, blanked, without_periods
from core.study.subject import Subject
from core.study.vocabulary import MOVEMENTS, SIGNIFICANT, Name, Term, Vocabulary, folded, unified
from core.text.figures import Amount
from core.text.tokens import HAN, is_chinese

_CLAUSE_END = re.compile(r"[,;:，；：。]|\s[-–—]+\s|—|\b(?:but|while|whereas|that|and)\b")
_TO_A_LEVEL = re.compile(
    r"(?:\b(?:to|at|from|reach\w*|was|were)|[至到达]|(?<![率幅速额])为)(?:\s*截至)?"
    r"(?: an?| \w+ly| about)? ?$"
)
_SHARE_BEFORE = re.compile(
    r"(?P<unnamed>占比)|(?<!应)占(?P<whole>.+?)(?:的?(?:比例|比重|比率|百分比)|的|$)"
    r"|[与和](?P<other>.+?)之比"
    r"|\b(?:as an? |(?<=· ))(?:%|percent(?:age)?|share|proportion|fraction) of (?P<english>.+)"
)
_SHARE_AFTER = re.compile(r" ?of (?!(?:fiscal|20\d\d)\W*$)")
_CHANGE_IN = re.compile(r"(?:(?:in|de)crease|rise|fall|decline|drop)s?(?:/? ?\(\w+\))? (?:in|of) ")
_IN_A_MEASURE = re.compile(r" in (?! |the  )", re.IGNORECASE)  # a period leaves only blanks
_OPENING_NAME = re.compile(
    rf"(?:.*?\b(?:was|were|is|are|did) |\W*(?:请问|\d{{4}}财?年度?，?)?)"
    rf"(?P<name>[{HAN}]{{2,8}}?(?=公司|集团|的|在| ?\d|FY)|(?:[A-Z][\w&]* ?){{1,4}}(?=['’]s))"
)
_OF_WHICH = re.compile(r"\b(?:of which|including)\b|其中")
_LISTING = re.compile(r"\band\b|[,，、和及与]")
_ASSERTS = re.compile(
    rf"(?:\b(?:was|were|is|are|to|at|reached|hit|total\w+ed|totaled)|[:{HAN}])(?: \w+ly)? ?$"
)
_COMPARATIVE = re.compile(r" (?:(?P<rise>higher|more than)|(?P<fall>lower|(?:less|fewer) than))\b")
_LISTED = re.compile(r"\s*(?:,|,? ?and|[、和及])\s*(?:fiscal )?")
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
    is_asserted: bool = True  # "the loss was $2 million", as against "a loss of $2 million"
    is_sequential: bool = False  # against the quarter or month before
    whole: list[Term] = field(default_factory=list)  # what it is a share of
    amount: Amount | None = None
    span: tuple[int, int] = (0, 0)  # of the words that name the measure
    cuts: list[int] = field(default_factory=list)  # where a clause before the measure may end

    @property
    def significant(self) -> list[Term]:
        return [term for term in self.terms if term.role in SIGNIFICANT]

    @property
    def is_of_an_unnamed_part(self) -> bool:
        """As in "the segment's revenue". "The business" may be the whole."""
        parts = {term.words for term in self.terms if term.key == "segment"} - {("business",)}
        return bool(parts) and not any(t.role in ("unknown", "qualifiers") for t in self.terms)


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

    def foreign_name(self, text: str, document: str) -> list[Term]:
        """A text in the other language may open with a name that cannot be compared: 沃尔玛."""
        opening = _OPENING_NAME.match(text) if self.subject.entity else None
        if not opening or is_chinese(document[:5000]) == is_chinese(opening["name"]):
            return []
        name = self.terms(" " * opening.start("name") + opening["name"])
        is_known = any(term.role == "measures" for term in name)
        return name if not is_known and any(term.role == "unknown" for term in name) else []

    def names_subject(self, text: str) -> bool:
        found = self.vocabulary.read(text)
        return any(self._name_length(found, at) for at in range(len(found)))

    def question(self, text: str) -> Phrase:
        lower, cased = folded(text), unified(text)
        periods = self.subject.calendar.find(cased)
        phrase = self._phrase(without_periods(cased), lower, 0, len(text))
        phrase.is_change = bool(phrase.movement)
        ordered = sorted((one.period for one in periods), key=lambda period: period.order)
        phrase.period = ordered[-1] if ordered else None
        phrase.base = ordered[0] if len(ordered) > 1 else None
        if phrase.is_change and len(periods) == 1 and is_compared(lower, periods[0]):
            phrase.period, phrase.base = None, ordered[0]
        return phrase

    def sentence(self, text: str, period: Period | None = None) -> list[Phrase]:
        """One phrase for each amount. `period` is the one to take if the sentence names none."""
        calendar, lower, cased = self.subject.calendar, folded(text), unified(text)
        periods = calendar.find(cased, period)
        words = without_periods(cased)
        clauses = list(find_clauses(text, words.lower()))
        for clause in clauses:
            words = blanked(words, clause.amount.start, clause.amount.end)
        for brackets in re.finditer(r"\([^()]*\)", words):
            if any(brackets.start() < one.amount.start < brackets.end() for one in clauses):
                # They hold a figure's own words, and no mere remark.
                words = blanked(words, brackets.start(), brackets.start() + 1)
        main = main_period(clauses, lower, periods) or period
        phrases: list[Phrase] = []
        for clause in clauses:
            phrase = self._phrase(words, lower, *clause)
            is_moved_after = all(term.start > clause.amount.start for term in phrase.moves)
            if phrases and phrase.moves and is_moved_after and is_an_earlier_level(clause, lower):
                # In 较上年的5亿元有所下降, it is the figure before that fell.
                phrases[-1].moves, phrases[-1].movement = phrase.moves, phrase.movement
                phrase = replace(phrase, moves=[], movement="", is_change=False)
            timing = timing_of(
                clause, lower, periods, main, calendar.now, is_change=phrase.is_change
            )
            phrase.period, phrase.base, is_earlier = timing
            if is_earlier and phrase.period and not phrase.period.assumed and phrases:
                phrases[-1].base = phrase.period
            if phrases:
                _continue(phrase, phrases[-1], lower[clause.start : clause.amount.start])
            phrase.movement = "" if is_earlier and not phrase.is_change else phrase.movement
            main = main if is_earlier else phrase.period
            phrases.append(phrase)
        gaps = (lower[one.end : other.start] for one, other in pairwise(periods))
        if _RESPECTIVELY.search(lower) or any(map(_LISTED.fullmatch, gaps)):
            _pair_in_order(phrases, [one.period for one in periods], lower)
        return phrases

    def _phrase(
        self, words: str, lower: str, start: int, end: int, amount: Amount | None = None
    ) -> Phrase:
        """`words` is the text without its periods and amounts."""
        phrase = Phrase([], amount=amount, span=(start, end))
        whole = end, end
        if share := _SHARE_BEFORE.search(lower, start, amount.start if amount else end):
            whole = share.span(share.lastgroup or 0)
        elif amount and amount.unit == "%" and _SHARE_AFTER.match(lower, amount.end):
            whole = amount.end, end
        for term in self.terms(" " * start + words[start:end]):
            if (
                term.role in MOVEMENTS
                and whole[0] <= term.start < whole[1]
                and _IN_A_MEASURE.match(words, term.end)
            ):
                phrase.whole.append(term._replace(role="unknown"))
            elif term.role in MOVEMENTS:
                phrase.moves.append(term)
            elif term.role in ("versus", "sequential", "degree"):
                phrase.is_sequential |= term.role == "sequential"
            elif whole[0] <= term.start < whole[1]:
                phrase.whole.append(term)
            elif not (share and share.start() <= term.start < share.end()):
                phrase.terms.append(term)
        phrase.moves = [self.vocabulary.directed(move, phrase.terms) for move in phrase.moves]
        directed = [term for term in phrase.moves if term.role in ("rise", "fall")]
        role = next((term.role for term in reversed(directed or phrase.moves)), "")
        phrase.movement = "change" if role in ("better", "worse") else role
        if amount:
            lead = words[start : amount.start].lower().rstrip(" 的")
            # "The increase in sales was $5 million", as against "sales increased to $5 million".
            is_a_noun = any(_CHANGE_IN.match(lower, term.start) for term in phrase.moves)
            is_a_noun |= not directed and not lead.endswith(("to", "至", "到"))
            phrase.is_change = bool(phrase.movement) and (is_a_noun or not _TO_A_LEVEL.search(lead))
            if lead.endswith(" of") and all(term.start > amount.start for term in phrase.moves):
                phrase.is_change = False  # "sales of $5 million rose"
            if comparative := _COMPARATIVE.match(lower, amount.end):  # "was $2 million higher"
                phrase.is_change, phrase.movement = True, comparative.lastgroup or ""
            phrase.is_asserted = bool(phrase.movement or phrase.whole or _ASSERTS.search(lead))
            phrase.cuts = [cut.end() for cut in _CLAUSE_END.finditer(lower, start, amount.start)]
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


def _continue(phrase: Phrase, last: Phrase, lead: str) -> None:
    """An amount with no measure of its own takes the one before it. `lead` is what joins them."""
    if any(term.role != "implied" for term in phrase.significant):
        if _OF_WHICH.search(lead):
            phrase.is_asserted = False
            if not any(term.role == "measures" for term in phrase.terms):
                phrase.terms += [term for term in last.terms if term.role == "measures"]
        return
    kept = [term for term in last.terms if term.role != "implied" or not phrase.significant]
    phrase.terms = kept + phrase.terms
    phrase.span, phrase.cuts, phrase.is_asserted = last.span, last.cuts, last.is_asserted
    assert phrase.amount and last.amount
    if phrase.amount.unit == last.amount.unit == "%":
        phrase.whole = phrase.whole or last.whole
    is_restated = (
        re.search(r"\bor\b|\(|即|或", lead) or phrase.amount.unit == last.amount.unit == "%"
    )
    if (
        last.is_change
        and is_restated
        and not _TO_A_LEVEL.search(lead)
        and phrase.whole == last.whole
    ):
        phrase.is_change = True
        phrase.base = phrase.base or last.base
        if phrase.movement not in ("rise", "fall"):
            phrase.movement = last.movement


def _pair_in_order(phrases: list[Phrase], periods: list[Period], lower: str) -> None:
    """ "$5 and $4 million in 2022 and 2021, respectively", or "sales and profit were…"."""
    for unit in {phrase.amount.unit for phrase in phrases if phrase.amount}:
        alike = [phrase for phrase in phrases if phrase.amount and phrase.amount.unit == unit]
        first = alike[0]
        assert first.amount
        breaks = [
            match.start() for match in _LISTING.finditer(lower, first.span[0], first.amount.start)
        ]
        places = [sum(at < term.start for at in breaks) for term in first.terms]
        groups = [
            [t for t, at in zip(first.terms, places, strict=True) if at == place]
            for place in sorted(set(places))
        ]
        for index, phrase in enumerate(alike):
            if len(periods) > 1 and len(alike) % len(periods) == 0:
                phrase.period = periods[index % len(periods)]
            elif len(groups) == len(alike) and len(periods) < 2:
                phrase.terms, phrase.cuts = groups[index], []
            else:
                phrase.period = phrase.period and replace(phrase.period, assumed=True)
