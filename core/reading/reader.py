"""Reads a run's sources side by side, and accounts for each."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Sequence
from pathlib import Path, PureWindowsPath

from core.concurrency import running
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.reading.files import empty, load_file
from core.reading.parse import cut, in_worker, parse_document
from core.reading.urls import with_scheme
from core.reading.web import read_url
from core.services import Services
from core.settings.general import Limits
from core.types import Document, Outcome, Row, Run, Source, Upload

STAGE = "read"


class Reading(Run):
    """Raw mode: the documents themselves."""

    kind: str = "read"

    def rows(self) -> list[Row]:
        with_links = bool(self.options.get("links"))
        return [_row(document, with_links) for document in self.documents]


async def read_each(
    sources: Sequence[Source], services: Services, report: Reporter
) -> AsyncIterator[Document]:
    """Yield each new document the moment it is ready, and add it to the run."""
    limits = services.settings.limits
    repeated = _repeats(sources)
    total = len(sources) - len(repeated)
    if total > limits.sources:
        message = say(
            "{count} sources are over the limit of {limit}.", count=total, limit=limits.sources
        )
        raise SiftdeskError(Cause.TOO_LARGE, message)
    seen: set[str] = set()
    work = (_read(source, services) for i, source in enumerate(sources) if i not in repeated)
    async with running(work) as tasks:
        if total:
            await report.status(STAGE, say("Reading {count} sources", count=total), 0, total)
        for done, task in enumerate(asyncio.as_completed(tasks), 1):
            name, result, seconds = await task
            is_new = isinstance(result, Document) and result.id not in seen
            if isinstance(result, SiftdeskError):
                await report.failed(STAGE, name, result, seconds)
            else:
                seen.add(result.id)
                _record(report, name, result, seconds, is_new)
            await report.status(
                STAGE, say("Read {done} of {total}", done=done, total=total), done, total
            )
            if is_new and isinstance(result, Document):
                yield result


def _repeats(sources: Sequence[Source]) -> set[int]:
    """The positions of addresses that were given before, apart from their fragment."""
    first: dict[str, int] = {}
    return {
        position
        for position, source in enumerate(sources)
        if isinstance(source, str)
        and first.setdefault(re.sub(r"#(?![/!]).*", "", with_scheme(source)), position) != position
    }


async def _read(source: Source, services: Services) -> tuple[str, Document | SiftdeskError, float]:
    started, limits = time.monotonic(), services.settings.limits
    name = source if isinstance(source, str) else source.name
    result: Document | SiftdeskError
    try:
        if isinstance(source, Document):
            name = source.url or name
            result = source if source.text.strip() else empty()
        elif isinstance(source, str):
            result = await read_url(with_scheme(source), services)
        else:
            result = await in_worker(lambda: _read_file(source, limits))
    except SiftdeskError as error:
        result = error
    if isinstance(result, Document) and not isinstance(source, Document):
        result = cut(result, limits.content_characters)
    return name, result, time.monotonic() - started


def _read_file(source: Path | Upload, limits: Limits) -> Document:
    name = PureWindowsPath(source.name).name  # some browsers send the folder too
    return parse_document(load_file(source, limits), name=name, limits=limits)


def _record(report: Reporter, name: str, document: Document, seconds: float, is_new: bool) -> None:
    if all(document.id != other.id for other in report.run.documents):
        report.run.documents.append(document)
    reason = ""
    if not is_new:
        reason = say("The same as another source.")
    elif document.fidelity == "truncated":
        reason = say("Only the first {count} characters were kept.", count=len(document.text))
    elif document.fidelity == "retelling":
        reason = say("A model's retelling, not the page's own words.")
    report.outcome(
        Outcome(
            stage=STAGE,
            source=name,
            state="used" if is_new else "skipped",
            reason=reason,
            seconds=seconds,
            document_id=document.id,
        )
    )


def _row(document: Document, with_links: bool) -> Row:
    row: Row = document.model_dump(
        include={"title", "url", "published", "author", "format", "fidelity", "text"}
    )
    if with_links:
        row["links"] = "\n".join(link.url for link in document.links)
        row["images"] = "\n".join(image.url for image in document.images)
    return row
