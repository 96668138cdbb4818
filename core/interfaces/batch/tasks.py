"""What one row asks for, and its result as cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from core.errors import Cause, SiftdeskError
from core.export.columns import RULING
from core.interfaces.grades import grade
from core.messages import say
from core.reading.sheets import Sheet, SheetRow
from core.reading.urls import find_urls
from core.types import Document, Row, Run
from core.workbench import Workbench

Job = Literal["check", "summarize", "research"]

QUOTES_IN_A_CELL = 5


class Task(NamedTuple):
    job: Job
    text: str
    urls: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """The sheet's columns decide the job for all of its rows."""

    sheet: Sheet
    request: str = ""

    def __post_init__(self) -> None:
        if set(self.sheet.columns) == {"url"} and not self.request:
            message = say("The sheet has addresses but no request column. Give --request.")
            raise SiftdeskError(Cause.BAD_INPUT, message)

    @property
    def job(self) -> Job:
        if "claim" in self.sheet.columns:
            return "check"
        return "summarize" if "url" in self.sheet.columns else "research"

    @property
    def result_columns(self) -> list[str]:
        own = RULING if self.job == "check" else ("brief",)
        return [*own, "quotes", "sources", "outcome", "problems"]

    def task(self, row: SheetRow) -> Task:
        value, address = self.sheet.value, self.sheet.value(row, "url")
        if self.job == "check":
            text = value(row, "claim")
        else:
            text = value(row, "request") or value(row, "question") or self.request
        if not text or (self.job == "summarize" and not address):
            raise SiftdeskError(Cause.EMPTY, say("A cell that this row needs is empty."))
        if not (urls := find_urls(address)) and address:
            message = say("{name} holds no web address.", name=f"“{address[:100]}”")
            raise SiftdeskError(Cause.BAD_INPUT, message)
        return Task(self.job, text, tuple(urls))


async def perform(task: Task, desk: Workbench, evidence: Sequence[Document]) -> Row:
    """Whatever goes wrong becomes this row's result, so that it costs no other row."""
    try:
        if task.job == "check":
            check = await desk.check(task.text, evidence=[*task.urls, *evidence] or None)
            rows = check.rows()  # each begins with the verdict
            return {name: rows[0][name] for name in RULING} | _support(check, rows)
        if task.job == "summarize":
            summary = await desk.summarize(task.text, list(task.urls))
        else:
            summary = await desk.research(task.text)
        # Every finding that the brief cites is given, under its number.
        cited = {n for _, numbers in summary.cited(summary.findings) for n in numbers}
        return {"brief": summary.brief} | _support(summary, summary.rows(), cited)
    except Exception as error:
        return failure(error)


def failure(error: Exception) -> Row:
    message = error.message if isinstance(error, SiftdeskError) else repr(error)
    return {"outcome": "failed", "problems": message}


def _support(run: Run, rows: list[Row], cited: Iterable[int] = ()) -> Row:
    wanted = {*cited, *range(1, QUOTES_IN_A_CELL + 1)}
    given = [(n, row) for n, row in enumerate(rows, 1) if n in wanted and row["quote"]]
    return {
        "quotes": "\n".join(f"[{n}] {row['quote']}" for n, row in given),
        "sources": "\n".join(f"[{n}] {row['url'] or row['title']}" for n, row in given),
        "outcome": grade(run),
        "problems": "\n".join(sorted(f"{p.source}: {p.message}" for p in run.problems)),
    }
