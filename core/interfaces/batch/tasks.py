"""One piece of a batch: the spec that it runs, and what is kept of its run."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from core.errors import Cause, SiftdeskError
from core.export.columns import RULING
from core.factcheck.result import Check
from core.grid.cells import Line
from core.grid.result import Grid
from core.interfaces.grades import Grade, grade
from core.runs.specs import CheckSpec
from core.summary.result import Summary
from core.types import Document, Problem, Row, Run, Spec
from core.workbench import Workbench

QUOTES_IN_A_CELL = 5
# What may pass by itself, and what the analyst can mend before resuming.
PASSING = {Cause.UNREACHABLE, Cause.TIMEOUT, Cause.HTTP_ERROR, Cause.RATE_LIMITED, Cause.SUSPENDED}
MENDABLE = {Cause.BAD_KEY, Cause.NO_BALANCE, Cause.NEEDS_CONTACT, Cause.MODEL_UNAVAILABLE}


class Task(NamedTuple):
    key: str  # changes with anything that would change the result
    spec: Callable[[], Spec]  # called when the task's turn comes; it may block, and refuse


class Result(BaseModel):
    outcome: Grade
    cells: Row = {}
    line: Line | None = None  # a row of a grid
    problems: list[Problem] = []

    @property
    def is_final(self) -> bool:
        """Whether a resumed batch keeps it."""
        causes = {problem.kind for problem in self.problems}
        return not causes & (PASSING | MENDABLE if self.outcome == "partial" else set(Cause))

    @property
    def was_suspended(self) -> bool:
        return any(problem.kind is Cause.SUSPENDED for problem in self.problems)

    @property
    def awaited(self) -> set[str]:
        """The services and pages whose return is worth waiting for."""
        causes = PASSING if self.outcome == "failed" else {Cause.SUSPENDED}
        return {problem.source for problem in self.problems if problem.kind in causes}

    def row(self) -> Row:
        lines = sorted(": ".join(filter(None, [p.source, p.message])) for p in self.problems)
        return {**self.cells, "outcome": self.outcome, "problems": "\n".join(lines)}


async def perform(spec: Spec, desk: Workbench, evidence: Sequence[Document]) -> Result:
    """Whatever goes wrong becomes this task's result, so that it costs no other task.

    The evidence joins the spec only here, so that it travels to each worker once.
    """
    try:
        if evidence and isinstance(spec, CheckSpec):
            sources = (*spec.sources, *evidence)
            spec = spec.model_copy(update={"sources": sources, "searches": False})
        run = await desk.run(spec)
        if isinstance(run, Grid):
            return Result(outcome=grade(run), line=run.lines()[0], problems=run.problems)
        return Result(outcome=grade(run), cells=_cells(run), problems=run.problems)
    except Exception as error:
        return failure(error)


def failure(error: Exception) -> Result:
    if not isinstance(error, SiftdeskError):
        error = SiftdeskError(Cause.DAMAGED, repr(error))
    return Result(outcome="failed", problems=[Problem.of("", error)])


def _cells(run: Run) -> Row:
    rows = run.rows()
    if isinstance(run, Check):  # each row begins with the verdict
        return {name: rows[0][name] for name in RULING} | _support(rows)
    if isinstance(run, Summary):  # every finding that the brief cites is given, under its number
        cited = {n for _, numbers in run.cited(run.findings) for n in numbers}
        return {"brief": run.brief} | _support(rows, cited)
    return {}


def _support(rows: list[Row], cited: Iterable[int] = ()) -> Row:
    wanted = {*cited, *range(1, QUOTES_IN_A_CELL + 1)}
    given = [(n, row) for n, row in enumerate(rows, 1) if n in wanted and row["quote"]]
    return {
        "quotes": "\n".join(f"[{n}] {row['quote']}" for n, row in given),
        "sources": "\n".join(f"[{n}] {row['url'] or row['title']}" for n, row in given),
    }
