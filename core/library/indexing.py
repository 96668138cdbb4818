"""Fills collections. Each step is stored as it ends, so a stopped job goes on where it was."""

import asyncio
import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from core.concurrency import running
from core.errors import Cause, SiftdeskError
from core.library import vectors
from core.library.collections import Collection, Collections
from core.library.entries import Entry, Passage, keywords, write_entry
from core.library.index import read_match
from core.library.projects import File, list_files, read_file
from core.messages import say, storable
from core.progress import Reporter
from core.reading.reader import read_with_sources, source_name
from core.reading.urls import with_scheme
from core.services import Services
from core.settings import Settings
from core.store.cache import looking_again
from core.study.study import study_of
from core.types import Document, Run, Source, Upload, content_hash, digest

FILES_PER_STEP = 25


class Indexing(Run):
    """What indexing read, and what it could not. It is kept in no history."""

    kind: str = "index"


async def index(
    wanted: str | Collection,
    sources: Sequence[Source],
    services: Services,
    report: Reporter,
    *,
    replace: bool = True,
) -> None:
    """Add sources to a knowledge collection, which is made if need be. With none, update it."""
    collections = Collections(services)
    find = collections.knowledge if sources else collections.named
    collection = await asyncio.to_thread(find, wanted) if isinstance(wanted, str) else wanted
    if sources:
        async with running([services.models.embedder(report)]):  # it loads while pages arrive
            await add_sources(collection, sources, services, report, replace=replace)
    else:
        await _fetch_pages(collection, services, report)
        await update(collection, services, report)


async def add_sources(
    collection: Collection,
    sources: Sequence[Source],
    services: Services,
    report: Reporter,
    *,
    replace: bool = True,
) -> None:
    """Read files and pages into a collection. Each replaces its own earlier version.

    Without `replace`, an upload is put beside a different one of the same name.
    """
    names: set[str] = set()
    stored = {} if replace else await asyncio.to_thread(_stored, collection, services)
    async for source, document in read_with_sources(sources, services, report):
        name = _lasting_name(source, document)
        is_taken = (
            not document.url and name in stored and stored[name]["document_id"] != document.id
        )
        if not name or name in names or is_taken:  # namesakes given together differ too
            name = f"{name or document.name} ({document.id[:6]})"
        names.add(name)
        key = _source_key(source, document)
        await asyncio.to_thread(_add_document, collection, name, document, key, services)
    await update(collection, services, report)


async def _fetch_pages(collection: Collection, services: Services, report: Reporter) -> None:
    """Read the saved pages anew. One that fails keeps its earlier text, and is a problem."""
    stored = await asyncio.to_thread(_stored, collection, services)
    pages = {row["source_key"]: row for row in stored.values() if "://" in row["source_key"]}
    addresses, step = list(pages), services.settings.limits.sources
    token = looking_again.set(True)
    try:
        for first in range(0, len(addresses), step):
            some = addresses[first : first + step]
            async for address, document in read_with_sources(some, services, report):
                if (row := pages[address])["document_id"] != document.id:
                    entry = row["name"], document, row["source_key"]
                    await asyncio.to_thread(_add_document, collection, *entry, services)
    finally:
        looking_again.reset(token)


def _source_key(source: Source, document: Document) -> str:
    """An upload's hash, or the address to fetch it from again. A text that was typed has none."""
    if isinstance(source, Upload):
        return content_hash(source.content)
    if isinstance(source, str):
        return with_scheme(source)
    return "" if document.format == "text" else document.url


def _lasting_name(source: Source, document: Document) -> str:
    """What a later version would share with it. A bare text has nothing of the kind."""
    if isinstance(source, Path):
        return storable(os.path.abspath(source))
    if document.url or isinstance(source, Document):
        return document.url
    return source_name(source)


async def update(collection: Collection, services: Services, report: Reporter) -> None:
    """Catch up with changed files, the passage size and the embedding model. The rest stays."""
    if collection.type == "project":
        await _scan_folder(collection, services, report)
    elif collection.type == "knowledge":
        for name, row in (await asyncio.to_thread(_stored, collection, services)).items():
            if row["stamp"] != _stamp(row["document_id"], services.settings):
                document = await read_match(row["id"], services)
                key = row["source_key"]
                await asyncio.to_thread(_add_document, collection, name, document, key, services)
    await _embed(collection, services, report)


async def _scan_folder(collection: Collection, services: Services, report: Reporter) -> None:
    root, settings = Path(collection.folder), services.settings

    def compare() -> list[tuple[str, str, File]]:
        stamps = {name: row["stamp"] for name, row in _stored(collection, services).items()}
        changed = []
        for file in list_files(root, settings, services.folder):
            name = storable(file.path.relative_to(root).as_posix())
            stamp = _stamp((file.version, file.skipped, settings.library.file_mb), settings)
            if stamps.pop(name, None) != stamp:
                changed.append((name, stamp, file))
        if gone := list(stamps):
            Collections(services).remove(collection, gone)
        return changed

    def store(files: list[tuple[str, str, File]]) -> None:
        _write(collection, [_file_entry(*file, settings) for file in files], services)

    await report.status("files", say("Looking for changed files"))
    changed = await asyncio.to_thread(compare)
    for done in range(0, len(changed), FILES_PER_STEP):
        message = say("Indexed {done} of {total} files", done=done, total=len(changed))
        await report.status("files", message, done, len(changed))
        await asyncio.to_thread(store, changed[done : done + FILES_PER_STEP])
    await report.status("files", say("New or changed files: {count}", count=len(changed)), 1, 1)


async def _embed(collection: Collection, services: Services, report: Reporter) -> None:
    embedder = await services.models.embedder(report)
    if embedder is None:
        return
    database, done, below = services.database, 0, vectors.NEWEST
    total = await asyncio.to_thread(vectors.count_missing, database, embedder.name, collection.id)
    try:
        while True:
            message = say("Embedded {done} of {total} passages", done=done, total=total)
            await report.status("embed", message, done, total)
            ids = await vectors.embed_batch(database, embedder.uncached, collection.id, below)
            if not ids:
                return
            done, below = min(total, done + len(ids)), ids[-1]
    except SiftdeskError as error:  # the passages can be found by keyword all the same
        await report.problem(collection.name, error)


def _stamp(version: object, settings: Settings) -> str:
    return digest(version, settings.chunking)


def _stored(collection: Collection, services: Services) -> dict[str, sqlite3.Row]:
    with services.database.transaction() as connection:
        rows = connection.execute(
            "SELECT name, id, stamp, document_id, source_key FROM entries WHERE collection_id = ?",
            [collection.id],
        )
        return {row["name"]: row for row in rows}


def _add_document(
    collection: Collection, name: str, document: Document, key: str, services: Services
) -> None:
    settings = services.settings
    entry = Entry(name, _stamp(document.id, settings), document, _passages(document, settings))
    _write(collection, [entry._replace(source_key=key)], services)


def _file_entry(name: str, stamp: str, file: File, settings: Settings) -> Entry:
    if file.skipped:
        return Entry(name, stamp, skipped=file.skipped)
    try:
        document = read_file(file.path, name, settings)
    except SiftdeskError as error:
        return Entry(name, stamp, skipped=error.message)
    return Entry(name, stamp, document, _passages(document, settings, count_lines=True))


def _passages(document: Document, settings: Settings, count_lines: bool = False) -> list[Passage]:
    text, passages, line, counted = document.text, [], 1, 0
    for chunk in (passage.chunk for passage in study_of(document).passages(settings)):
        line, counted = line + text.count("\n", counted, chunk.start), chunk.start
        passage = text[chunk.start : chunk.end]
        terms = keywords(passage, document.title, chunk.heading, chunk.header)
        page = document.page_at(chunk.start)
        passages.append(Passage(passage, terms, page, line if count_lines else None))
    return passages


def _write(collection: Collection, entries: list[Entry], services: Services) -> None:
    try:
        with services.database.transaction() as connection:
            for entry in entries:
                write_entry(connection, collection.id, entry)
    except sqlite3.IntegrityError:
        message = say("“{name}” was deleted while it was being indexed.", name=collection.name)
        raise SiftdeskError(Cause.NOT_FOUND, message) from None
