"""How well a run went, in the one word that exit codes, batches and agents share."""

from typing import Literal

from core.factcheck.result import Check
from core.types import Run

Grade = Literal["done", "partial", "failed"]


def grade(run: Run) -> Grade:
    """Finding nothing is done; being unable to look is failed."""
    if isinstance(run, Check) and run.verdict is None:
        return "failed"
    if not run.problems:
        return "done"
    return "partial" if run.documents or run.shown() else "failed"
