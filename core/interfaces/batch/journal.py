"""Finished rows, saved one by one, so that a batch that was killed carries on."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.store.database import Database
from core.types import Row


class Journal:
    """Its methods block."""

    def __init__(self, database: Database, batch: str) -> None:
        self._database, self._batch = database, batch

    def get(self, task: str) -> Row | None:
        with self._database.transaction() as connection:
            found = connection.execute(
                "SELECT result FROM rows WHERE batch = ? AND task = ?", [self._batch, task]
            ).fetchone()
        return dict(json.loads(found[0])) if found else None

    def put(self, task: str, result: Row) -> None:
        with self._database.transaction() as connection:
            values = [self._batch, task, json.dumps(result)]
            connection.execute("INSERT INTO rows VALUES (?, ?, ?)", values)

    def clear(self) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM rows WHERE batch = ?", [self._batch])
        self._database.scrub()


@contextmanager
def open_journal(home: Path, batch: str) -> Iterator[Journal]:
    """The journal is cleared when the block ends well, and kept when it does not."""
    with closing(Database(home, "batch")) as database:
        database.scrub()  # opens the file, so that a bad data folder stops the batch at once
        try:
            lock = FileLock(home / "batches" / f"{batch}.lock").acquire(timeout=0)
        except Timeout:
            raise SiftdeskError(Cause.BAD_INPUT, say("This batch is already running.")) from None
        with lock:
            journal = Journal(database, batch)
            yield journal
            journal.clear()
