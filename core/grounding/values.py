"""Asks the entailment model about one value or word that differs between statement and source."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from core.grounding.excerpts import Excerpt
from core.grounding.judgement import CodeCheck
from core.grounding.opposites import opposite
from core.grounding.premises import Premise
from core.grounding.quantities import Pairing, Quantity, pair_quantities, respell, rewrite, spelled
from core.grounding.signals import LIKELY, views
from core.grounding.wording import clause_spans, coverage, new_words, same_language, swapped_words
from core.messages import say
from core.models.protocols import Entailer
from core.text.dates import Date
from core.text.figures import Amount
from core.text.negation import is_negated
from core.text.tokens import HAN, terms

MOST_CORRECTIONS = 3
SAME_THING = -0.7  # log-odds that the source entails the statement with the source's own value
MOST_NEW_WORDS = 2  # that such a statement may have, and the source lack
OTHER_THING = -2  # log-odds that one word entails the other; synonyms score above
FIRMLY = 2  # log-odds: 88%
SAME_OWNER = 1  # log-odds that a figure's own sentence entails the clause that gives it

_COUNTED = re.compile(rf" ([a-z]+)\b|[{HAN}]{{2,3}}")


class Correction(NamedTuple):
    """The statement with one of its values replaced by the source's."""

    statement: str
    claimed: Quantity
    found: Quantity


async def other_value(
    statement: str, premise: Premise, entailer: Entailer, *, dates_only: bool
) -> CodeCheck | None:
    """A failed check, if the source has another value for something that the statement gives."""
    if is_negated(statement) or _is_for_another_period(premise.pairings):
        return None
    corrections = [
        one
        for one in _corrections(statement, premise)
        if isinstance(one.claimed, Date) or not dates_only
        if not same_language(statement, premise.whole)
        or new_words(one.statement, premise.whole) <= MOST_NEW_WORDS
    ][:MOST_CORRECTIONS]
    found = await views([(premise.whole, one.statement) for one in corrections], entailer)
    if not found or max(found).entailed < SAME_THING:
        return None
    best = corrections[found.index(max(found))]
    message = _differs(spelled(best.claimed, statement), spelled(best.found, premise.source))
    kind: Literal["date", "figure"] = "date" if isinstance(best.claimed, Date) else "figure"
    return CodeCheck(kind=kind, result="failed", message=message)


async def other_reading(statement: str, excerpt: Excerpt, entailer: Entailer) -> CodeCheck | None:
    """A failed check, if one sentence of a report says it with another figure, or the other way.

    A report has many figures of a kind, so the sentence must bear out the altered statement alone
    and firmly, and no sentence on the subject may have the claimed figure.
    """
    if is_negated(statement) or any(
        one.outcome == "agrees" and one.explains for one in excerpt.figures.checks
    ):
        return None
    for line in (one for one in excerpt.lines[:2] if not one.is_row):
        pairings = pair_quantities(statement, line.text)
        if not (altered := list(_alterations(statement, line.text, pairings, excerpt))):
            continue
        source = respell(line.text, statement, pairings)
        pairs = [(source, text) for text in (statement, *altered[:MOST_CORRECTIONS])]
        own, *others = await views(pairs, entailer)
        if own.contradicted > LIKELY and max(others).entailed > FIRMLY:
            message = say("The source says “{words}”", words=line.quote().quote)
            return CodeCheck(kind="figure", result="failed", message=message)
    return None


def _alterations(
    statement: str, sentence: str, pairings: list[Pairing], excerpt: Excerpt
) -> Iterator[str]:
    """The statement with the sentence's figure for its one that differs, or else reversed."""
    figures = [p for p in pairings if isinstance(p.claimed, Amount) and not p.claimed.casual]
    missing = [one for one in pairings if one.is_missing]
    if figures and not missing:
        yield from filter(None, [opposite(statement)])
    elif len(missing) == 1 and missing[0] in figures:
        claimed, _, rivals = missing[0]
        elsewhere = (p for line in excerpt.shortlist for p in pair_quantities(statement, line.text))
        if not any(one.claimed == claimed and one.same for one in elsewhere):
            for rival in (one for one in rivals if not _may_be_rounded(claimed, one)):
                yield rewrite(statement, [(claimed, spelled(rival, sentence))])


async def other_thing(statement: str, premise: Premise, entailer: Entailer) -> CodeCheck | None:
    """An unmet check, if the source counts something else, or has another word in one place.

    In a whole sentence the model overlooks "masks" for "students". In short phrases it does not.
    """
    if not same_language(statement, premise.source):
        return None
    for theirs, ours in [*_counted(statement, premise), *swapped_words(statement, premise.whole)]:
        if max(await views([(theirs, ours), (ours, theirs)], entailer)).entailed < OTHER_THING:
            return CodeCheck(kind="name", result="unmet", message=_differs(ours, theirs))
    return None


async def other_owner(
    statement: str, premise: Premise, excerpt: Excerpt, entailer: Entailer
) -> CodeCheck | None:
    """An unmet check, if a figure's own sentence does not bear out the clause that it stands in.

    A long report has any number somewhere, and the model would pin it on another line's subject.
    """
    agreed = [
        check.start
        for check in excerpt.figures.checks
        if check.outcome == "agrees" and check.match
        if not (check.match.fit.missing and check.match.fit.extra)  # under other words
    ]
    for start, end in clause_spans(statement):
        clause = statement[start:end]
        figures = [
            pairing.claimed
            for pairing in premise.pairings
            if isinstance(pairing.claimed, Amount) and pairing.same and not pairing.claimed.casual
            if start <= pairing.claimed.start < end and pairing.claimed.start not in agreed
        ]
        pairs = [
            (respell(line.text, clause, pairings), clause)
            for line in (excerpt.lines if figures else ())
            if (pairings := pair_quantities(clause, line.text))
            if any(one.same and isinstance(one.claimed, Amount) for one in pairings)
        ]
        if pairs and max(await views(pairs, entailer)).entailed < SAME_OWNER:
            message = say(
                "The source has “{figure}”, but seems to say it of something else.",
                figure=spelled(figures[0], statement),
            )
            return CodeCheck(kind="figure", result="unmet", message=message)
    return None


def _differs(claimed: str, found: str) -> str:
    return say(
        "The claim says “{claimed}”, but the source says “{found}”.", claimed=claimed, found=found
    )


def _counted(statement: str, premise: Premise) -> Iterator[tuple[str, str]]:
    """Each count that agrees, with its next word in the source and in the statement."""
    for claimed, same, _ in premise.pairings:
        ours = _counting(claimed, statement)
        theirs = [phrase for one in same if (phrase := _counting(one, premise.source))]
        if ours and theirs and coverage(ours, premise.whole) < 1:
            yield theirs[0], ours


def _counting(quantity: Quantity, text: str) -> str:
    """A plain count with the word that follows it."""
    if isinstance(quantity, Date) or quantity.unit or quantity.casual:
        return ""
    counted = _COUNTED.match(text, quantity.end)
    return text[quantity.start : counted.end()] if counted and terms(counted[0]) else ""


def _is_for_another_period(pairings: list[Pairing]) -> bool:
    """Whether the statement gives figures for one period, and the source speaks of another."""
    figures = [p for p in pairings if isinstance(p.claimed, Amount) and not p.claimed.casual]
    periods = [p for p in pairings if isinstance(p.claimed, Date) and p.claimed.day is None]
    return bool(figures and len(periods) == 1 and periods[0].is_missing)


def _corrections(statement: str, premise: Premise) -> Iterator[Correction]:
    taken = {one for pairing in premise.pairings for one in pairing.same}
    for pairing in premise.pairings:
        if not pairing.is_missing or any(
            _may_be_rounded(pairing.claimed, r) for r in pairing.rivals
        ):
            continue
        for rival in pairing.rivals:
            is_an_article = isinstance(rival, Amount) and rival.casual and rival.low == 1  # 一个
            if not (rival in taken or is_an_article):
                change = pairing.claimed, spelled(rival, premise.source)
                yield Correction(rewrite(statement, [change]), pairing.claimed, rival)


def _may_be_rounded(claimed: Quantity, found: Quantity) -> bool:
    """As "forty percent" may stand for 42%."""
    if isinstance(claimed, Date) or isinstance(found, Date) or claimed.unit != found.unit:
        return False
    has_one_digit = claimed.low == float(f"{claimed.low:.0e}")
    return has_one_digit and claimed.low == float(f"{found.low:.0e}")
