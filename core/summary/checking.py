"""Holds what a chat model wrote against the quotes that it cites."""

import re
from collections.abc import Sequence

from core.concurrency import gather_all
from core.grounding.judge import Judge
from core.grounding.judgement import stance_of
from core.grounding.wording import is_close_wording
from core.models.protocols import EntailerFor
from core.settings import Settings
from core.settings.factcheck import Rules
from core.summary.result import Finding
from core.text.tokens import simplify
from core.types import Document

LONGEST_STATEMENT = 600
_ADDRESS = re.compile(
    r"(?:\w+://|www\.)[!-~]*[\w/]|\b[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b|\]\(", re.ASCII
)


async def check_statements(
    statements: Sequence[tuple[str, Sequence[Finding]]], entailer_for: EntailerFor
) -> list[str | None]:
    """`check_statement` for each statement and its findings."""
    return await gather_all(check_statement(*pair, entailer_for) for pair in statements)


async def check_statement(
    statement: str, findings: Sequence[Finding], entailer_for: EntailerFor
) -> str | None:
    """None unless the findings' quotes bear it out; else the working of its figures, often empty.

    With no entailment model, only what code proves and close wording pass.
    """
    quotes = _as_document(findings)
    if not (0 < len(statement) <= LONGEST_STATEMENT and quotes.text):
        return None
    if any(found not in f"{quotes.title} {quotes.text}" for found in _ADDRESS.findall(statement)):
        return None
    statement, judge = simplify(statement), Judge(Settings(), entailer_for)
    if statement.split() == simplify(quotes.text).split():
        return ""
    for excerpt in await judge.excerpts(statement, [[quotes]]):
        judgement = await judge.weigh(statement, excerpt)
        odds = judgement.odds
        if judgement.decider == "none" and excerpt.is_asserted:
            odds = odds._replace(support=float(is_close_wording(statement, excerpt.premise)))
        if stance_of(odds, judgement.checks, Rules()) == "supports":
            return judgement.working
    return None


def _as_document(findings: Sequence[Finding]) -> Document:
    """A quote may say "it" for what its title names. Figures must stand in the quote itself."""
    titles = dict.fromkeys(re.sub(r"\S*\d\S*", "", one.title, flags=re.ASCII) for one in findings)
    quotes = (f"{one.header}\n{one.quote}".strip() for one in findings)
    return Document(title=" ".join(" ".join(titles).split()), text="\n\n".join(quotes))
