"""Every run, kept so that it reopens exactly as it was left. Plain methods block on SQLite."""

import asyncio
import json
import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from core.errors import Cause, SiftdeskError
from core.library.entries import EXPERIENCE, erase, experience, write_entry
from core.library.recording import Recorder, is_live
from core.library.runfile import read_run_file
from core.messages import say
from core.progress import Reporter
from core.services import Services
from core.store.cache import Cache
from core.store.database import Database
from core.text.tokens import fold
from core.types import Document, OnEvent, Run, Scored, storable

SEARCHED_CHARACTERS = 1500  # of a run's request, conclusion and source titles
_VIEW = {"controls", "marks", "rules", "corrections"}  # what the analyst changes on a finished run


class Listing(BaseModel):
    """One line of the list of runs."""

    id: str
    kind: str
    request: str
    title: str
    created: datetime
    state: str
    seconds: float
    sources: int
    problems: int

    @property
    def name(self) -> str:
        return self.title or self.request


class Pin(BaseModel, frozen=True):
    """A pinned finding, which can be replayed into a later run."""

    run_id: str
    finding_id: str
    quote: str
    title: str
    url: str


class History:
    def __init__(self, services: Services, kinds: Mapping[str, type[Run]]) -> None:
        self._services, self._database, self._kinds = services, services.database, kinds

    @asynccontextmanager
    async def recording(self, run: Run, on_event: OnEvent | None = None) -> AsyncIterator[Reporter]:
        """Save the run now, as it grows, and when the block ends, however it ends."""
        report = Reporter(run, on_event)
        async with Recorder(run, report, self._services, self.save).recording():
            yield report

    def save(self, run: Run) -> None:
        """Store the run, unless history is off. Documents that are stored stay untouched."""
        if not self._services.settings.privacy.keep_history:
            return
        # The job may be adding to the run. Taking the documents last leaves no quote without one.
        listing = _listing(run)
        body = run.model_dump_json(round_trip=True, exclude={"documents", *_VIEW})
        documents = list(run.documents)
        entries = [] if listing["state"] == "running" else experience(run)
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO runs VALUES (:id, :kind, :request, '', :created, :state, :seconds,"
                " :sources, :problems, '', :folded_text) ON CONFLICT (id) DO UPDATE SET"
                " state = :state, seconds = :seconds, sources = :sources, problems = :problems,"
                " request = :request, folded_text = :folded_text",
                listing,
            )
            if run.title:
                _write_title(connection, run.id, run.title)
            ids = json.dumps([document.id for document in documents])
            connection.execute("REPLACE INTO run_results VALUES (?, ?, ?)", [run.id, ids, body])
            _write_documents(connection, run.id, documents)
            _write_view(connection, run)
            for entry in entries:
                write_entry(connection, EXPERIENCE, entry)

    def save_view(self, run: Run) -> None:
        """Store only the controls and marks. A run that was deleted or never saved stays so."""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if connection.execute("SELECT 1 FROM runs WHERE id = ?", [run.id]).fetchone():
                _write_view(connection, run)

    def load(self, run_id: str) -> Run:
        listed = self._list("id = ?", [run_id := storable(run_id)])
        with self._database.transaction() as connection:
            connection.execute("BEGIN")  # one snapshot, even while a checkpoint is written
            row = connection.execute(
                "SELECT document_ids, result.body, view.body AS view FROM run_results result"
                " JOIN run_views view USING (run_id) WHERE run_id = ?",
                [run_id],
            ).fetchone()
            documents = dict(
                connection.execute("SELECT id, body FROM run_documents WHERE run_id = ?", [run_id])
            )
        if not (listed and row):
            message = say("This run is not in the history. It was deleted or never saved.")
            raise SiftdeskError(Cause.NOT_FOUND, message)
        try:
            fields = json.loads(row["body"]) | json.loads(row["view"])
            fields["documents"] = [
                json.loads(documents[i]) for i in json.loads(row["document_ids"])
            ]
            fields |= {"title": listed[0].title, "state": listed[0].state}
            return self._kinds[listed[0].kind].model_validate(fields)
        except (KeyError, json.JSONDecodeError, ValidationError) as error:
            message = say("This run cannot be opened: it is damaged or needs a newer Siftdesk.")
            raise SiftdeskError(Cause.STORAGE, message) from error

    def find(
        self, words: str = "", *, kind: str | None = None, limit: int = 50, offset: int = 0
    ) -> list[Listing]:
        """Runs, newest first, with all the words in their name, request, conclusion or titles."""
        return self._list(
            "kind = coalesce(?, kind) AND NOT EXISTS (SELECT 1 FROM json_each(?)"
            " WHERE NOT instr(folded_text, value) AND NOT instr(folded_title, value))",
            [kind, json.dumps(fold(storable(words)).split(), ensure_ascii=False)],
            limit,
            offset,
        )

    def versions(self, run: Run) -> list[Listing]:
        """The latest other runs of the same kind and request, newest first."""
        return self._list("kind = ? AND request = ? AND id != ?", [run.kind, _request(run), run.id])

    def rename(self, run_id: str, title: str) -> None:
        with self._database.transaction() as connection:
            _write_title(connection, run_id, title)

    async def delete(self, *run_ids: str) -> None:
        """Delete runs for good, with their cached replies, index entries, pins and ratings."""
        services = self._services
        if await asyncio.to_thread(any, (is_live(services.folder, id_) for id_ in run_ids)):
            raise SiftdeskError(Cause.BAD_INPUT, say("Stop the run before you delete it."))
        # With history off the services have no disk cache, but it still holds the older runs.
        with closing(Cache(Database(services.folder, "cache"))) as on_disk:
            cache = services.cache if services.settings.privacy.keep_history else on_disk
            for run_id in run_ids:
                await cache.forget(run_id)
        rows = [[run_id] for run_id in run_ids]
        await asyncio.to_thread(erase, self._database, "DELETE FROM runs WHERE id = ?", rows)

    def import_file(self, content: bytes) -> Run:
        """Add a run file's run to the history. If its id is taken, it gets a new one."""
        settings = self._services.settings
        if not settings.privacy.keep_history:
            message = say("History is off. Switch on “Keep history” in Settings to import a run.")
            raise SiftdeskError(Cause.BAD_SETTINGS, message)
        run = read_run_file(content, self._kinds, settings.limits)
        if self._list("id = ?", [run.id]):
            run.id = Run(kind=run.kind).id
        self.save(run)
        return run

    def pins(self) -> list[Pin]:
        """The pinned findings of all runs, newest run first."""
        with self._database.transaction() as connection:
            rows = connection.execute(  # a replayed pin is pinned in the later run too
                "SELECT pins.*, max(created) AS newest FROM pins JOIN runs ON id = run_id"
                " GROUP BY quote, url ORDER BY newest DESC, pins.rowid"
            )
            return [Pin(**row) for row in rows]

    def citations(self, pins: Sequence[Pin]) -> list[tuple[Any, Document]]:
        """Each pin's finding and source, as `Workbench.summarize(pinned=...)` takes them."""
        runs = {run_id: self.load(run_id) for run_id in {pin.run_id for pin in pins}}
        return [
            (quote, runs[pin.run_id].document(quote.document_id))
            for pin in pins
            for quote in runs[pin.run_id].quotes()
            if isinstance(quote, Scored) and quote.id == pin.finding_id
        ]

    def _list(
        self, where: str, values: Sequence[object], limit: int = 50, offset: int = 0
    ) -> list[Listing]:
        """A run whose process has died is listed as interrupted. No write is needed for that."""
        with self._database.transaction() as connection:
            # Asked first: a run that ends in between is then read as ended, not as dead.
            unended = connection.execute("SELECT id FROM runs WHERE state = 'running'").fetchall()
            dead = {id_ for (id_,) in unended if not is_live(self._services.folder, id_)}
            rows = connection.execute(
                f"SELECT {', '.join(Listing.model_fields)} FROM runs WHERE {where}"
                " ORDER BY created DESC LIMIT ? OFFSET ?",
                [*values, limit, offset],
            )
            listings = [Listing(**row) for row in rows]
        for listing in listings:
            if listing.state == "running" and listing.id in dead:
                listing.state = "interrupted"
        return listings


def _request(run: Run) -> str:
    """A plain reading has no request, so its sources stand in."""
    sources = run.urls or sorted(document.name for document in run.documents)
    return storable(run.request or ", ".join(sources[:3]))[:300]


def _listing(run: Run) -> dict[str, object]:
    request = run.request or " ".join(run.urls)
    conclusion = [] if run.state == "running" else run.prose()
    titles = [document.name for document in run.documents]
    text = "\n".join([request, "\n".join(conclusion)[: SEARCHED_CHARACTERS // 2], *titles])
    return {
        **run.model_dump(include={"id", "kind", "state", "seconds"}),
        "request": _request(run),
        "created": run.created.timestamp(),
        "sources": len(titles),
        "problems": len(run.problems),
        "folded_text": fold(storable(text[:SEARCHED_CHARACTERS])),
    }


def _write_documents(
    connection: sqlite3.Connection, run_id: str, documents: list[Document]
) -> None:
    rows = connection.execute("SELECT id FROM run_documents WHERE run_id = ?", [run_id])
    stored = {row["id"] for row in rows}
    connection.executemany(
        "INSERT OR IGNORE INTO run_documents VALUES (?, ?, ?)",
        (
            (run_id, document.id, document.model_dump_json(round_trip=True))
            for document in documents
            if document.id not in stored
        ),
    )


def _write_title(connection: sqlite3.Connection, run_id: str, title: str) -> None:
    connection.execute(
        "UPDATE runs SET title = ?, folded_title = ? WHERE id = ?",
        [title.strip(), fold(title), run_id],
    )


def _write_view(connection: sqlite3.Connection, run: Run) -> None:
    view = run.model_dump_json(round_trip=True, include=_VIEW)
    connection.execute("REPLACE INTO run_views VALUES (?, ?)", [run.id, view])
    connection.execute("DELETE FROM pins WHERE run_id = ?", [run.id])
    pinned = {id_ for id_, mark in run.marks.items() if mark.pinned and not mark.excluded}
    for quote in run.quotes() if pinned else ():
        if isinstance(quote, Scored) and quote.id in pinned:
            connection.execute(
                "INSERT OR IGNORE INTO pins VALUES (?, ?, ?, ?, ?)",
                [run.id, quote.id, quote.quote, quote.title, quote.url],
            )
