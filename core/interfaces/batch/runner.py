"""Feeds a sheet's rows to a crew, a few at a time, and joins the results to them in order."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, NamedTuple

from core.concurrency import gather_all
from core.errors import SiftdeskError
from core.interfaces.batch.journal import Journal
from core.interfaces.batch.tasks import Plan, Task, failure, perform
from core.reading.sheets import SheetRow
from core.types import Cell, Document, Row, digest
from core.workbench import Workbench


class Crew(NamedTuple):
    """Whoever does the rows."""

    perform: Callable[[Task], Awaitable[Row]]
    processes: int


@asynccontextmanager
async def local_crew(
    overrides: Mapping[str, Any], evidence: Sequence[Document]
) -> AsyncIterator[Crew]:
    async with Workbench(**overrides) as desk:
        yield Crew(partial(perform, desk=desk, evidence=evidence), 1)


async def work_through(
    plan: Plan, journal: Journal, crew: Crew, jobs: int, on_row: Callable[[Counter[str]], None]
) -> Counter[str]:
    """Do every row that the journal lacks. Counts rows by outcome, those done earlier too."""
    rows, outcomes = iter(plan.sheet), Counter[str]()

    async def take_rows() -> None:
        for row in rows:
            key = _key(plan, row)
            if (result := await asyncio.to_thread(journal.get, key)) is None:
                result = await _result(plan, row, crew)
                await asyncio.to_thread(journal.put, key, result)
            outcomes[str(result["outcome"])] += 1
            on_row(outcomes)

    await gather_all(take_rows() for _ in range(jobs * crew.processes))
    return outcomes


def joined(plan: Plan, journal: Journal) -> Iterator[list[Cell]]:
    """The header, then each input row with its results beside it."""
    header, names = plan.sheet.header, plan.result_columns
    taken = {name.casefold() for name in header}
    prefix = ""
    while taken & {prefix + name for name in names}:
        prefix += "siftdesk_"
    yield [*header, *(prefix + name for name in names)]
    for row in plan.sheet:
        result = journal.get(_key(plan, row)) or {}
        own, last = row.cells[: len(header) - 1], row.cells[len(header) - 1 :]
        # Cells past the header share the last column, so that none is lost.
        own.append(last[0] if len(last) == 1 else ",".join(str(cell or "") for cell in last))
        yield [*own, *map(result.get, names)]


async def _result(plan: Plan, row: SheetRow, crew: Crew) -> Row:
    try:
        task = plan.task(row)
    except SiftdeskError as error:
        return failure(error)
    return await crew.perform(task)


def _key(plan: Plan, row: SheetRow) -> str:
    """A row that was edited while the batch was stopped is done again."""
    return digest(row.number, *row.cells)
