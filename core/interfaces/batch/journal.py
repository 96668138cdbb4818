"""Finished rows, saved one by one, so that a batch that was killed carries on."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import Cause, SiftdeskError
from core.interfaces.batch.tasks import Result
from core.messages import say
from core.store.database import SCHEMAS, Database

Transaction = Callable[[], AbstractContextManager[sqlite3.Connection]]


class Journal:
    """Its methods block."""

    def __init__(self, transaction: Transaction, batch: str) -> None:
        self._transaction, self._batch = transaction, batch

    def get(self, task: str) -> Result | None:
        with self._transaction() as connection:
            found = connection.execute(
                "SELECT result FROM rows WHERE batch = ? AND task = ?", [self._batch, task]
            ).fetchone()
        return Result.model_validate_json(found[0]) if found else None

    def put(self, task: str, result: Result) -> None:
        with self._transaction() as connection:
            values = [self._batch, task, result.model_dump_json(round_trip=True)]
            connection.execute("REPLACE INTO rows VALUES (?, ?, ?)", values)

    def clear(self) -> None:
        with self._transaction() as connection:
            connection.execute("DELETE FROM rows WHERE batch = ?", [self._batch])


@contextmanager
def open_journal(home: Path, batch: str, *, lasting: bool) -> Iterator[Journal]:
    """A journal that is not `lasting` ends with the process, however that ends."""
    with closing(Database(home, "batch")) as database:
        database.scrub()  # opens the file, so that a bad data folder stops the batch at once
        try:
            lock = FileLock(home / "batches" / f"{batch}.lock").acquire(timeout=0)
        except Timeout:
            raise SiftdeskError(Cause.BAD_INPUT, say("This batch is already running.")) from None
        with lock, closing(_Scratch()) as scratch:
            yield Journal((database if lasting else scratch).transaction, batch)
            database.scrub()


class _Scratch:
    """SQLite's private database: in memory, and past its cache in a file that has no name."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect("", check_same_thread=False)
        self._connection.executescript((SCHEMAS / "batch" / "1-rows.sql").read_text("utf-8"))
        self._turn = threading.Lock()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._turn, self._connection:
            yield self._connection

    def close(self) -> None:
        with self._turn:
            self._connection.close()
