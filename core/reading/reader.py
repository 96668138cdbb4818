"""Reads a run's sources side by side, and accounts for each."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, nullcontext
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Annotated, NamedTuple

from pydantic import Field

from core.concurrency import running
from core.errors import Cause, SiftdeskError
from core.messages import say, storable
from core.progress import Reporter
from core.reading.files import empty, load_file
from core.reading.parse import cut, parse_content
from core.reading.pdf.progress import on_page
from core.reading.urls import with_scheme
from core.reading.web import read_url
from core.services import Services
from core.settings.general import Limits
from core.types import (
    VIEW,
    Document,
    Outcome,
    Row,
    Run,
    Source,
    Unopened,
    Upload,
    content_hash,
)

STAGE = "read"

_FILES_AT_ONCE = 8  # with more, none of a long list would be ready until nearly all were
_FILE_PATH = re.compile(r"\s*(?:(?:~|\.{0,2})/(?!/)|\.{0,2}\\|[A-Za-z]:[\\/])")


class Texts(Run):
    """Raw mode: the documents themselves."""

    kind: str = "read"
    links: Annotated[bool, VIEW] = Field(False, description="List each page's links and images.")

    def rows(self) -> list[Row]:
        return [_row(document, self.links) for document in self.documents]


class _Fate(NamedTuple):
    source: Source
    names: list[str]  # the source's, then those of its repeats
    result: Document | SiftdeskError
    seconds: float
    key: str  # the address or the file's hash; empty for a text


async def read_each(
    sources: Sequence[Source], services: Services, report: Reporter
) -> AsyncIterator[Document]:
    """Yield each new document the moment it is ready, and add it to the run."""
    async with aclosing(read_with_sources(sources, services, report)) as pairs:
        async for _, document in pairs:
            yield document


async def read_with_sources(
    sources: Sequence[Source], services: Services, report: Reporter
) -> AsyncGenerator[tuple[Source, Document], None]:
    groups: defaultdict[object, list[Source]] = defaultdict(list)
    for position, source in enumerate(sources):
        if not isinstance(source, Source):
            raise wrong_source(source)
        groups[_page_of(source) if isinstance(source, str) else position].append(source)
    total, limit = len(groups), services.settings.limits.sources
    if total > limit:
        message = say("{count} sources are over the limit of {limit}.", count=total, limit=limit)
        raise SiftdeskError(Cause.TOO_LARGE, message)
    seen: set[str] = set()

    done, file_turns = 0, asyncio.Semaphore(_FILES_AT_ONCE)

    async def read(group: list[Source]) -> _Fate:
        async def tell(page: str, pages_done: int, pages: int) -> None:
            message = say("{source}: {progress}", source=source_name(group[0]), progress=page)
            await report.status(
                STAGE, message, *((done, total) if total > 1 else (pages_done, pages))
            )

        on_page.set(tell)
        async with file_turns if isinstance(group[0], Path | Upload) else nullcontext():
            return await _read(group, services, report)

    async def status(done: int) -> None:
        message = say("Read {done} of {total}", done=done, total=total)
        await report.status(STAGE, message, done, total)

    async with running(map(read, groups.values())) as tasks:
        if tasks:
            await status(0)
        for done, task in enumerate(asyncio.as_completed(tasks), 1):
            document = await _record(fate := await task, seen, report)
            await status(done)
            if document:
                yield fate.source, document


def wrong_source(source: object) -> SiftdeskError:
    message = say(
        "A source is an address, a Path or a Document, not {kind}.", kind=type(source).__name__
    )
    return SiftdeskError(Cause.BAD_INPUT, message)


def _page_of(address: str) -> str:
    """Without its fragment, unless that is a route to another page."""
    return re.sub(r"#(?![/!]).*", "", with_scheme(address))


async def _read(group: list[Source], services: Services, report: Reporter) -> _Fate:
    started, limits, source, key = time.monotonic(), services.settings.limits, group[0], ""
    result: Document | SiftdeskError
    try:
        if isinstance(source, Document):
            result = source if source.text.strip() else empty()
        elif isinstance(source, Unopened):
            result = SiftdeskError(source.gap.kind, source.gap.message)
        elif isinstance(source, str):
            result = report.already_read.get(key := source) or cut(
                await read_url(_address(source), services), limits.content_characters
            )
        else:
            content, key = await asyncio.to_thread(_load, source, limits)
            result = report.already_read.get(key) or await _read_file(source, content, services)
    except SiftdeskError as error:
        result = error
    names = list(dict.fromkeys(map(source_name, group)))
    return _Fate(source, names, result, time.monotonic() - started, key)


def _address(source: str) -> str:
    if not source.strip():
        raise SiftdeskError(Cause.BAD_INPUT, say("The address is empty."))
    if _FILE_PATH.match(source):
        message = say("This is a file's path, not an address. Upload the file, or give a Path.")
        raise SiftdeskError(Cause.BAD_INPUT, message)
    return with_scheme(source)


def _load(source: Path | Upload, limits: Limits) -> tuple[bytes, str]:
    return (content := load_file(source, limits)), content_hash(content)


async def _read_file(source: Source, content: bytes, services: Services) -> Document:
    document = await parse_content(content, name=source_name(source), services=services)
    return cut(document, services.settings.limits.content_characters)


def source_name(source: Source) -> str:
    if isinstance(source, Document):
        return source.url or source.name
    # A file's folder stays out of the run, also where a browser sends it along.
    return source if isinstance(source, str) else storable(PureWindowsPath(source.name).name)


async def _record(fate: _Fate, seen: set[str], report: Reporter) -> Document | None:
    """Give each name its outcome. Returns the document unless it was seen before."""
    _, names, document, seconds, key = fate
    if isinstance(document, SiftdeskError):
        for name in names:
            await report.failed(STAGE, name, document, seconds)
        return None
    is_new = document.id not in seen
    if key:
        report.ledger.read_from[key] = document.id
    for name in names:
        is_repeat = document.id in seen
        seen.add(document.id)
        report.outcome(
            Outcome(
                stage=STAGE,
                source=name,
                state="skipped" if is_repeat else "used",
                reason=say("The same as another source.") if is_repeat else _caveat(document),
                seconds=seconds,
                document_id=document.id,
            )
        )
    for gap in document.gaps:
        await report.problem(names[0], SiftdeskError(gap.kind, gap.message))
    if all(document.id != other.id for other in report.ledger.documents):
        report.ledger.documents.append(document)
    return document if is_new else None


def _caveat(document: Document) -> str:
    if document.fidelity == "truncated":
        return say("Only the first {count} characters were kept.", count=len(document.text))
    if document.fidelity == "retelling":
        return say("A model's retelling, not the page's own words.")
    if missing := sum(a == b for a, b in pairwise([*document.page_starts, len(document.text)])):
        return say("Pages with no text, being blank or pictures: {count}.", count=missing)
    return ""


def _row(document: Document, with_links: bool) -> Row:
    row: Row = document.model_dump(
        include={"title", "url", "published", "author", "format", "fidelity", "text"}
    )
    if with_links:
        row["links"] = "\n".join(link.url for link in document.links)
        row["images"] = "\n".join(image.url for image in document.images)
    return row
