"""Holds what a chat model wrote against the quotes that it cites."""

import re
from collections.abc import Sequence

from core.grounding.derived import with_derived
from core.grounding.statements import borne_out
from core.models.protocols import Entailer
from core.summary.result import Finding

LONGEST_STATEMENT = 600
_ADDRESS = re.compile(
    r"(?:\w+://|www\.)[!-~]*[\w/]|\b[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b|\]\(", re.ASCII
)


async def check_statements(
    statements: Sequence[tuple[str, Sequence[Finding]]], entailer: Entailer | None
) -> list[str | None]:
    """None for a statement that fails; else the working of its derived figures, often empty."""
    pairs, workings = {}, {}
    for index, (statement, findings) in enumerate(statements):
        quotes = "\n\n".join(map(_with_context, findings))
        adds_address = any(
            found not in quotes for found in _ADDRESS.findall(statement[:LONGEST_STATEMENT])
        )
        if 0 < len(statement) <= LONGEST_STATEMENT and not adds_address:
            quotes, workings[index] = with_derived(statement, quotes)
            pairs[index] = statement, quotes
    passed = dict(zip(pairs, await borne_out(list(pairs.values()), entailer), strict=True))
    return [workings[index] if passed.get(index) else None for index in range(len(statements))]


def _with_context(finding: Finding) -> str:
    """A quote may say "it" for what its title names. Figures must stand in the quote itself."""
    names = re.sub(r"\S*\d\S*", "", finding.title, flags=re.ASCII) if finding.title else ""
    table = f"{finding.header}\n" if finding.header else ""
    return f"# {names}\n\n{table}{finding.quote}" if names.strip() else table + finding.quote
