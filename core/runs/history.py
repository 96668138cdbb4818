"""Every run, kept so that it reopens exactly as it was left. Plain methods block on SQLite."""

import asyncio
import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from core.errors import Cause, SiftdeskError
from core.library.entries import erase
from core.messages import say, storable
from core.runs import tables, unsaved, view
from core.runs.locks import RunLock
from core.runs.runfile import read_run_file
from core.services import Services
from core.store.blobs import Blobs
from core.store.cache import Cache
from core.store.database import Database
from core.text.tokens import fold
from core.types import Document, Run, Scored, new_id

DELETED_AT_ONCE = 100  # each holds a lock file open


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
    def __init__(self, services: Services) -> None:
        self._services, self._database, self._folder = services, services.database, services.folder

    def save(self, run: Run) -> None:
        """Store the spec and the result, unless history is off. Only a run's job may do this."""
        if not self._services.settings.privacy.keep_history:
            return
        with self._database.transaction() as connection:
            tables.write_run(connection, run)
        if held := unsaved.find(self._folder, run.id):
            unsaved.forget(self._folder, run.id)
            run.is_unsaved = False
            self.change_view(run.id, held.changes)

    def hold(self, run: Run) -> None:
        """Keep a run that cannot be stored in memory, so that it can still be opened and tuned."""
        changes: view.Changes = {}
        if held := unsaved.find(self._folder, run.id):
            changes = held.changes
        elif run.revision:  # an earlier attempt is stored
            with suppress(SiftdeskError), self._database.transaction() as connection:
                changes = json.loads(tables.read_view(connection, run.id)["changes"])
        unsaved.keep(self._folder, run, changes)

    def is_stored(self, run_id: str) -> bool:
        """Whether the run's changes go to the database, and not only to memory."""
        return self._services.settings.privacy.keep_history and not unsaved.find(
            self._folder, run_id
        )

    def load(self, run_id: str) -> Run:
        """The run as the analysts left it."""
        run = self.load_result(run_id)
        self.refresh(run)
        return run

    def load_result(self, run_id: str) -> Run:
        """The run as its job left it, without the analysts' changes."""
        if held := unsaved.find(self._folder, run_id := storable(run_id)):
            return held.run.model_copy()
        is_live = RunLock(self._folder, run_id).is_live()  # asked first, as in `_list`
        with self._database.transaction() as connection:
            connection.execute("BEGIN")  # one snapshot, even while a checkpoint is written
            run = tables.read_run(connection, run_id)
        if run.state == "running" and not is_live:
            run.state = "interrupted"
        return run

    def refresh(self, run: Run) -> bool:
        """Bring the run's view up to date. Returns False if its result is out of date too."""
        if held := unsaved.find(self._folder, run.id):
            view.apply(run, held.whole_view())
            return run.revision == held.run.revision
        with self._database.transaction() as connection:
            row = tables.read_view(connection, run.id)
        run.title = row["title"]
        view.apply(run, tables.whole_view(row))
        return bool(run.revision == row["revision"])

    def change_view(self, run_id: str, changes: view.Changes) -> None:
        """Change only the fields given, whatever else was changed since the run was opened."""
        if held := unsaved.find(self._folder, run_id := storable(run_id)):
            held.change_view(changes)
        else:
            with self._database.transaction() as connection:
                tables.change_view(connection, run_id, changes)

    def save_view(self, run: Run) -> None:
        """Store the fields of the view that were assigned on this object since it was loaded."""
        unsaved.take_back(self._folder, run)
        if changes := view.difference(run.saved_view, current := view.view_of(run)):
            self.change_view(run.id, changes)
            run.saved_view = current

    def files(self, hashes: Iterable[str]) -> dict[str, bytes]:
        """The stored uploads and originals that have these hashes."""
        with self._database.transaction() as connection:
            return Blobs(connection).read_all(hashes)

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

    def listing(self, run_id: str) -> Listing | None:
        """What the list says of one run; None if it is gone."""
        if held := unsaved.find(self._folder, run_id):
            counts = {"sources": len(held.run.documents), "problems": len(held.run.problems)}
            return Listing(**{**dict(held.run), **counts})
        return next(iter(self._list("id = ?", [run_id])), None) if run_id else None

    def versions(self, run: Run) -> list[Listing]:
        """The latest other runs of the same kind and request, newest first."""
        return self._list(
            "kind = ? AND request = ? AND id != ?", [run.kind, tables.name_of(run), run.id]
        )

    def rename(self, run_id: str, title: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE runs SET title = ?, folded_title = ? WHERE id = ?",
                [title := storable(title).strip(), fold(title), run_id],
            )

    async def delete(self, *run_ids: str, keep_ratings: bool = False) -> None:
        """Delete runs for good, with their cached replies, index entries and pins.

        A rating that is kept holds only its scores and its thumb, and none of the run's text.
        """
        for first in range(0, len(run_ids), DELETED_AT_ONCE):
            some = run_ids[first : first + DELETED_AT_ONCE]
            await asyncio.to_thread(self._delete, some, keep_ratings)
        # With history off the services have no disk cache, but it still holds the older runs.
        services = self._services
        with closing(Cache(Database(self._folder, "cache"))) as on_disk:
            cache = services.cache if services.settings.privacy.keep_history else on_disk
            await cache.forget(*run_ids)

    def _delete(self, run_ids: Sequence[str], keep_ratings: bool) -> None:
        ratings = "UPDATE ratings SET label = ''" if keep_ratings else "DELETE FROM ratings"
        with ExitStack() as locks:
            for run_id in run_ids:
                (lock := RunLock(self._folder, run_id)).acquire()
                locks.callback(lock.release)
            statements = f"{ratings} WHERE run_id = ?", "DELETE FROM runs WHERE id = ?"
            erase(self._database, [[run_id] for run_id in run_ids], *statements)
        for run_id in run_ids:
            unsaved.forget(self._folder, run_id, for_good=True)

    def import_file(self, content: bytes) -> Run:
        """Add a run file's run to the history. If its id is taken, it gets a new one."""
        settings = self._services.settings
        if not settings.privacy.keep_history:
            message = say("History is off. Switch on “Keep history” in Settings to import a run.")
            raise SiftdeskError(Cause.BAD_SETTINGS, message)
        run = read_run_file(content, settings.limits)
        if self._list("id = ?", [run.id]):
            run.id = new_id()
        self.save(run)
        self.change_view(run.id, view.view_of(run))  # so that Retry does not start them anew
        return self.load(run.id)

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
            dead = {id_ for (id_,) in unended if not RunLock(self._folder, id_).is_live()}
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
