"""What the judge finds about one statement and one source, and the side that this takes."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pydantic import BaseModel

from core.settings.factcheck import Rules
from core.types import Quote, Text

Stance = Literal["supports", "refutes", "neutral"]
Decider = Literal["code", "entailment", "chat", "none"]


class Odds(NamedTuple):
    support: float = 0
    refute: float = 0


class CodeCheck(BaseModel, frozen=True):
    """failed: tells against the claim. unmet: the quote cannot count for the claim.
    aside: the quote counts for neither side. doubt: it counts, but the verdict is questionable.
    """

    kind: Literal[
        "figure", "date", "derived", "order", "name", "rumour", "intention", "predates",
        "impossible", "outlier", "superseded", "consistency", "retracted",
    ]  # fmt: skip
    result: Literal["passed", "failed", "unmet", "aside", "doubt"]
    message: Text


class Judgement(NamedTuple):
    decider: Decider
    odds: Odds
    checks: list[CodeCheck]
    quotes: list[Quote]  # the most telling first
    working: str = ""  # of figures that the source gives only the makings of


def stance_of(odds: Odds, checks: Iterable[CodeCheck], rules: Rules) -> Stance:
    """What code has proved outranks the odds."""
    results = {check.result for check in checks}
    if "aside" in results:
        return "neutral"
    if "failed" in results:
        return "refutes"
    if odds.support >= max(rules.support, odds.refute) and "unmet" not in results:
        return "supports"
    return "refutes" if odds.refute >= rules.refute else "neutral"
