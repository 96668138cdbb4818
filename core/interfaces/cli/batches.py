"""The batch command: its options, its progress bar and its exit code."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn, Protocol, get_args

from typer import BadParameter, Exit

from core.errors import Cause, SiftdeskError
from core.interfaces.batch.journal import Journal, open_journal
from core.interfaces.batch.runner import Crew, Rounds, local_crew
from core.interfaces.batch.sheet import SheetBatch
from core.interfaces.batch.tasks import Task
from core.interfaces.batch.writers import WRITERS
from core.interfaces.cli.jobs import allowing
from core.interfaces.cli.sources import source_of
from core.interfaces.cli.terminal import (
    EXIT_CODES,
    Bars,
    check_output,
    choose_format,
    tell,
    writing,
)
from core.messages import say
from core.reading.sheets import Role, read_sheet
from core.settings import layers
from core.types import Document, Source, digest
from core.workbench import Workbench

Hiring = AbstractAsyncContextManager[Crew]


class Batch(Protocol):
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Task]: ...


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
    limits = layers.load().settings.limits
    batch = SheetBatch(read_sheet(path, limits, chosen=_chosen(columns)), limits, request)
    if sources and "claim" not in batch.sheet.columns:
        raise BadParameter("The sheet has no claim column.", param_hint="--evidence")
    if sources:
        batch = replace(batch, evidence=asyncio.run(_read_evidence(sources, _overrides(hosts))))

    def write_out(journal: Journal) -> None:
        with writing(output) as file:
            write(batch.joined(journal), file)

    identity = digest(path.resolve(), batch.sheet.columns, request, sorted(evidence))
    work_through(batch, identity, hire(scheduler, hosts, batch.evidence), jobs, write_out)


def work_through(
    batch: Batch, identity: str, hiring: Hiring, jobs: int, write_out: Callable[[Journal], None]
) -> NoReturn:
    """Do what is left of the batch with this identity, have it written out, and exit."""
    if not (lasting := layers.load().settings.privacy.keep_history):
        tell("History is off, so no row is saved, and a stopped batch starts again.", "yellow")
    with open_journal(layers.home(), identity, lasting=lasting) as journal:
        rounds = asyncio.run(_work(batch, journal, hiring, jobs))
        write_out(journal)
        if lasting and rounds.is_worth_resuming:
            count = len(rounds.waiting)
            tell(f"Rows that met an outage: {count}. Run this again to retry them.", "yellow")
        else:
            journal.clear()
    outcomes = rounds.outcomes
    raise Exit(EXIT_CODES[next(iter(outcomes)) if len(outcomes) == 1 else "partial"])


async def _work(batch: Batch, journal: Journal, hiring: Hiring, jobs: int) -> Rounds:
    def show(rounds: Rounds) -> None:
        outcomes, waiting = rounds.outcomes, len(rounds.waiting)
        if rounds.pause:
            tell(f"Rows that met an outage: {waiting}. Trying again in {rounds.pause:.0f} s.")
            return
        counts = f"{outcomes['partial']} partial, {outcomes['failed']} failed"
        done, total = outcomes.total(), len(batch)
        bars.show("rows", f"{done} of {total} rows, {counts}", done, total)

    with Bars(transient=False) as bars:
        show(rounds := Rounds(batch, journal, show))
        async with hiring as crew:
            await rounds.work(crew, jobs)
    return rounds


def _overrides(hosts: list[str] | None) -> dict[str, Any]:
    """A run for each row would bury the analyst's own history."""
    return allowing(hosts) | {"privacy": {"keep_history": False}}


def hire(
    scheduler: str | None, hosts: list[str] | None, evidence: Sequence[Document] = ()
) -> Hiring:
    overrides = _overrides(hosts)
    if not scheduler:
        return local_crew(overrides, evidence)
    if not find_spec("distributed"):
        raise BadParameter("Install the extra siftdesk[cluster].", param_hint="--scheduler")
    from core.interfaces.batch.cluster import cluster_crew

    return cluster_crew(scheduler, overrides, evidence)


async def _read_evidence(sources: Sequence[Source], overrides: Mapping[str, Any]) -> list[Document]:
    """Once for all rows. A piece that could yet be read stops the batch; rows name any other."""
    async with Workbench(**overrides) as desk:
        pages = await desk.read(sources)
    lasting = {gap.message for one in pages.documents for gap in one.gaps if not gap.retryable}
    for problem in (one for one in pages.problems if one.message not in lasting):
        message = say("The evidence {source} was not read. {message}", **dict(problem))
        raise SiftdeskError(Cause.BAD_INPUT, message)
    return sorted(pages.documents, key=lambda document: document.id)


def _chosen(columns: list[str]) -> dict[Any, str]:
    chosen = {role.lower(): name for role, _, name in (item.partition("=") for item in columns)}
    if not all(role in get_args(Role) and name for role, name in chosen.items()):
        roles = ", ".join(get_args(Role))
        raise BadParameter(f"Write ROLE=NAME, with one of {roles}.", param_hint="--column")
    return chosen
