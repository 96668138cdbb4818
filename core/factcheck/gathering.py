"""Finds and reads the sources for a claim, under deadlines."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import NamedTuple

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.grounding.wording import coverage
from core.messages import say
from core.progress import Reporter
from core.reading.reader import STAGE, read_each
from core.search.evidence import read_hits, use_snippet
from core.search.result import Hit
from core.search.searcher import collect_hits
from core.services import Services
from core.settings import Settings
from core.settings.factcheck import Mode
from core.types import Document, Event, Ledger, Outcome, Source


class Gathered(NamedTuple):
    documents: list[Document]
    failed: bool  # there is nothing because looking failed, not because there was nothing to find


def source_types(settings: Settings) -> list[str]:
    """Siftdesk's own earlier findings are never evidence."""
    return [name for name in settings.search.types if name != "experience"]


async def read_given(sources: Sequence[Source], services: Services, report: Reporter) -> Gathered:
    documents = [document async for document in read_each(sources, services, report)]
    # In the order given, so that the same sources always give the same result.
    places = {
        s if isinstance(s, str) else getattr(s, "id", s.name): n for n, s in enumerate(sources)
    }
    documents.sort(key=lambda one: (places.get(one.id, places.get(one.url, 0)), one.id))
    return Gathered(_admitted(documents, report), bool(sources) and not documents)


async def search_for(
    query: str, mode: Mode, services: Services, report: Reporter, *, in_audit: bool = False
) -> Gathered:
    """An audit's queries are private, and its many searches do not each report their steps."""
    steps = Reporter(report.ledger) if in_audit else report
    config = services.settings.factcheck
    deadline = time.monotonic() + config.total_seconds
    await steps.status("search", say("Searching"), 0, 1)
    async with _own_ledger(report) as side:
        hits = await collect_hits(
            query,
            services,
            side,
            types=source_types(services.settings),
            mode="first" if mode == "fast" else "all",
            timeout=min(config.source_seconds, config.total_seconds / 2),
            private=in_audit,
        )
        await steps.status("search", say("Found {count} sources", count=len(hits)), 1, 1)
        states = {outcome.state for outcome in side.ledger.outcomes if outcome.stage == "search"}
        chosen = _choose(query, hits, config.sources, side)
        seconds = min(config.source_seconds, deadline - time.monotonic())
        done = 0

        async def read(hit: Hit) -> list[Document]:
            nonlocal done
            documents = await _read(hit, seconds, services, side)
            done += 1
            message = say("Read {done} of {total}", done=done, total=len(chosen))
            await steps.status(STAGE, message, done, len(chosen))
            return documents

        found = {one.id: one for some in await gather_all(map(read, chosen)) for one in some}
    failed = not found and (bool(chosen) or ("failed" in states and "used" not in states))
    return Gathered(_admitted(list(found.values()), report), failed)


@asynccontextmanager
async def _own_ledger(report: Reporter) -> AsyncIterator[Reporter]:
    """A record of one claim's search, apart from those of other claims until it is over."""

    async def forward(event: Event) -> None:
        if problem := event.problem:
            error = SiftdeskError(problem.kind, problem.message, host=problem.host)
            await report.problem(problem.source, error)

    run = report.ledger
    side = Ledger(usage=run.usage)
    try:
        yield Reporter(side, forward, already_read=report.already_read)
    finally:
        run.outcomes += side.outcomes
        run.read_from |= side.read_from
        run.documents[:] = {one.id: one for one in (*run.documents, *side.documents)}.values()


def _choose(query: str, hits: list[Hit], most: int, report: Reporter) -> list[Hit]:
    """The hits closest to the query first. Copies of them are read last, if there is room."""
    hits = sorted(hits, key=lambda hit: -round(coverage(query, f"{hit.title} {hit.snippet}"), 1))
    hits += [hit.model_copy(update={"url": url}) for hit in hits for url in hit.also_at]
    reason = say("Over the cap of {count} sources for one claim.", count=most)
    for hit in hits[most:]:
        report.outcome(
            Outcome(stage=STAGE, source=hit.url or hit.title, state="skipped", reason=reason)
        )
    return hits[:most]


async def _read(hit: Hit, seconds: float, services: Services, report: Reporter) -> list[Document]:
    try:
        async with asyncio.timeout(seconds), aclosing(read_hits([hit], services, report)) as read:  # type: ignore[type-var]
            return [document async for document in read]
    except TimeoutError:
        message = say("The page had not arrived after {seconds} seconds.", seconds=f"{seconds:.3g}")
        await report.failed(STAGE, hit.url, SiftdeskError(Cause.TIMEOUT, message), seconds)
        return [use_snippet(hit, report)] if hit.snippet else []


def _admitted(documents: list[Document], report: Reporter) -> list[Document]:
    reason = say("A model's retelling of a page is not evidence.")
    for one in documents:
        if one.fidelity == "retelling":
            source = one.url or one.name
            report.outcome(Outcome(stage="judge", source=source, state="skipped", reason=reason))
    return [document for document in documents if document.fidelity != "retelling"]
