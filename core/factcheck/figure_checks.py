"""Checks a claim's figures and dates against a passage.

Code decides whether two values agree. Whether they are values of the same thing is put to the
judge: it is, if the claim with the passage's value in place of its own is supported.
"""

from collections.abc import Awaitable, Callable, Iterator
from typing import Literal, NamedTuple

from core.factcheck.case import CodeCheck
from core.grounding.judge import Odds, views
from core.grounding.quantities import Pairing, Quantity, respell, rewrite, spelled
from core.grounding.wording import is_negated
from core.messages import say
from core.models.protocols import Entailer
from core.text.dates import Date
from core.text.figures import Amount

_MOST_VARIANTS = 4
# The support that the claim needs with the passage's value in it. It takes more to tell against a
# claim whose own value is in the passage too, and that claim must also trail by a clear lead.
_SAME_THING, _SURELY_SAME_THING = 0.4, 0.65
_CLEAR_LEAD = 2.0  # log-odds


class Variant(NamedTuple):
    claim: str
    pairing: Pairing
    rival: Quantity


class Compared(NamedTuple):
    checks: list[CodeCheck]
    values: dict[int, float]  # what the passage gives for each figure, by its offset in the claim


async def find_rival(
    claim: str,
    premise: str,
    pairings: list[Pairing],
    entailer: Entailer,
    judge: Callable[[str], Awaitable[Odds]],
) -> Variant | None:
    """The passage's own value for something that the claim gives another value for."""
    variants = list(_variants(claim, premise, pairings))[:_MOST_VARIANTS]
    if not variants or is_negated(claim) or _other_period(pairings):
        return None
    premise = respell(premise, claim, pairings)
    hypotheses = [claim, *(variant.claim for variant in variants)]
    own, *entailed = (v.entailed for v in await views([(premise, h) for h in hypotheses], entailer))
    lead, best = max(zip(entailed, variants, strict=True), key=lambda pair: pair[0])
    is_missing = best.pairing.is_missing
    if not is_missing and lead < max(0, own + _CLEAR_LEAD):
        return None
    needed = _SAME_THING if is_missing else _SURELY_SAME_THING
    return best if (await judge(best.claim)).support >= needed else None


def compare(claim: str, source: str, pairings: list[Pairing], rival: Variant | None) -> Compared:
    """`pairings` and `rival` point into `source`."""
    compared = Compared([], {})
    other_period = _other_period(pairings)
    for pairing in pairings:
        claimed = spelled(pairing.claimed, claim)
        result: Literal["passed", "failed", "unmet", "aside"]
        found: Quantity | None = None
        if rival and rival.pairing is pairing:
            result, found = "failed", rival.rival
            message = say(
                "The claim says “{claimed}”, but the source says “{found}”.",
                claimed=claimed,
                found=spelled(found, source),
            )
        elif pairing is other_period:
            result = "aside"
            message = say("The source's figures are for another period than {day}.", day=claimed)
        elif pairing.is_missing:
            result, message = "unmet", say("“{claimed}” is not in the quote.", claimed=claimed)
        elif pairing.same:
            result, found = "passed", pairing.same[0]
            message = say(
                "“{claimed}” agrees with the source's “{found}”.",
                claimed=claimed,
                found=spelled(found, source),
            )
        else:
            continue
        kind: Literal["date", "figure"] = "date" if isinstance(pairing.claimed, Date) else "figure"
        compared.checks.append(CodeCheck(kind=kind, result=result, message=message))
        if isinstance(found, Amount):
            compared.values[pairing.claimed.start] = found.low
    return compared


def _other_period(pairings: list[Pairing]) -> Pairing | None:
    """The claim's period, if it gives figures for one and the passage speaks of another."""
    figures = [p for p in pairings if isinstance(p.claimed, Amount) and not p.claimed.casual]
    periods = [p for p in pairings if isinstance(p.claimed, Date) and p.claimed.day is None]
    if figures and len(periods) == 1 and periods[0].is_missing and periods[0].rivals:
        return periods[0]
    return None


def _variants(claim: str, premise: str, pairings: list[Pairing]) -> Iterator[Variant]:
    """The claim with one value exchanged. Where it has that value already, the two swap places."""
    for pairing in sorted(pairings, key=lambda one: not one.is_missing):
        for rival in pairing.rivals:
            if isinstance(rival, Amount) and rival.casual and rival.low == 1:
                continue  # 一个 and "one" are mostly articles
            changes = [(pairing.claimed, spelled(rival, premise))]
            changes += [
                (other.claimed, spelled(pairing.claimed, claim))
                for other in pairings
                if rival in other.same
            ]
            if pairing.same or len(changes) == 1:
                yield Variant(rewrite(claim, changes), pairing, rival)
