"""The batch command: its options, its progress bar and its exit code."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn, get_args

from typer import BadParameter, Exit

from core.errors import Cause, SiftdeskError
from core.interfaces.batch.journal import Journal, open_journal
from core.interfaces.batch.runner import Crew, joined, local_crew, work_through
from core.interfaces.batch.tasks import Plan
from core.interfaces.batch.writers import WRITERS
from core.interfaces.cli.jobs import allowing
from core.interfaces.cli.sources import source_of
from core.interfaces.cli.terminal import EXIT_CODES, Bars, check_output, choose_format, writing
from core.messages import say
from core.reading.sheets import Role, read_sheet
from core.settings import layers
from core.types import Document, Source, digest
from core.workbench import Workbench


def perform_batch(
    path: Path,
    *,
    request: str,
    evidence: list[str],
    columns: list[str],
    jobs: int,
    scheduler: str | None,
    format: str | None,
    output: Path | None,
    hosts: list[str] | None,
) -> NoReturn:
    write = WRITERS[choose_format(format, output, WRITERS)]
    sources = [source_of(item) for item in evidence]
    check_output(output, [path, *sources])
    # A run for each row would bury the analyst's own history.
    overrides = allowing(hosts) | {"privacy": {"keep_history": False}}
    plan = Plan(read_sheet(path, layers.load().settings.limits, chosen=_chosen(columns)), request)
    if sources and plan.job != "check":
        raise BadParameter("The sheet has no claim column.", param_hint="--evidence")
    documents = asyncio.run(_read_evidence(sources, overrides)) if sources else []
    identity = digest(path.resolve(), plan.sheet.columns, request, sorted(evidence))
    with open_journal(layers.home(), identity) as journal:
        outcomes = asyncio.run(_work(plan, journal, _crew(scheduler, overrides, documents), jobs))
        with writing(output) as file:
            write(joined(plan, journal), file)
    raise Exit(EXIT_CODES[next(iter(outcomes)) if len(outcomes) == 1 else "partial"])


async def _work(
    plan: Plan, journal: Journal, hiring: AbstractAsyncContextManager[Crew], jobs: int
) -> Counter[str]:
    def show(outcomes: Counter[str]) -> None:
        done, total = outcomes.total(), len(plan.sheet)
        counts = f"{outcomes['partial']} partial, {outcomes['failed']} failed"
        bars.show("rows", f"{done} of {total} rows, {counts}", done, total)

    with Bars(transient=False) as bars:
        show(Counter())
        async with hiring as crew:
            return await work_through(plan, journal, crew, jobs, show)


def _crew(
    scheduler: str | None, overrides: Mapping[str, Any], evidence: Sequence[Document]
) -> AbstractAsyncContextManager[Crew]:
    if not scheduler:
        return local_crew(overrides, evidence)
    if not find_spec("distributed"):
        raise BadParameter("Install the extra siftdesk[cluster].", param_hint="--scheduler")
    from core.interfaces.batch.cluster import cluster_crew

    return cluster_crew(scheduler, overrides, evidence)


async def _read_evidence(sources: Sequence[Source], overrides: Mapping[str, Any]) -> list[Document]:
    """Once for all rows. A missing piece would skew every verdict, so it stops the batch."""
    async with Workbench(**overrides) as desk:
        pages = await desk.read(sources)
    for problem in pages.problems:
        message = say("The evidence {source} was not read. {message}", **dict(problem))
        raise SiftdeskError(Cause.BAD_INPUT, message)
    return sorted(pages.documents, key=lambda document: document.id)


def _chosen(columns: list[str]) -> dict[Any, str]:
    chosen = {role.lower(): name for role, _, name in (item.partition("=") for item in columns)}
    if not all(role in get_args(Role) and name for role, name in chosen.items()):
        roles = ", ".join(get_args(Role))
        raise BadParameter(f"Write ROLE=NAME, with one of {roles}.", param_hint="--column")
    return chosen
