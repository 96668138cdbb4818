"""Replies and embeddings that need not be paid for twice, in memory and on disk."""

import asyncio
import json
import math
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import NamedTuple

from cachetools import TTLCache

from core.errors import SiftdeskError
from core.store.database import Database

MEMORY_SECONDS = 5 * 60
MEMORY_BYTES = 64_000_000
DISK_BYTES = 500_000_000
DAY = 24 * 3600

current_run: ContextVar[str] = ContextVar("current_run", default="")
# Set by "Run again", which is asked what has changed: searches and pages then pass the cache by.
looking_again: ContextVar[bool] = ContextVar("looking_again", default=False)


class Entry(NamedTuple):
    value: bytes
    stored: float

    @property
    def age(self) -> float:
        return time.time() - self.stored


class Cache:
    """Key it with `digest` of all that changes the answer. Without a database, memory only."""

    def __init__(self, database: Database | None) -> None:
        self._database = database
        self._memory: TTLCache[str, Entry] = TTLCache(
            MEMORY_BYTES, MEMORY_SECONDS, getsizeof=lambda entry: len(entry.value)
        )
        self.fault: SiftdeskError | None = None  # a job goes on without the disk, and says so

    async def get(self, key: str, max_age: float = DAY) -> Entry | None:
        return (await self.get_many([key], max_age)).get(key)

    async def get_many(self, keys: Sequence[str], max_age: float = math.inf) -> dict[str, Entry]:
        found = {key: entry for key in keys if (entry := self._memory.get(key))}

        def read(connection: sqlite3.Connection) -> None:
            missing = json.dumps([key for key in keys if key not in found])
            rows = connection.execute(
                "SELECT key, value, stored FROM entries"
                " WHERE key IN (SELECT value FROM json_each(?))",
                [missing],
            )
            found.update({key: Entry(value, stored) for key, value, stored in rows})
            _note_uses(connection, list(found))

        await self._on_disk(read)
        return {key: entry for key, entry in found.items() if entry.age <= max_age}

    async def put(self, key: str, value: bytes) -> None:
        await self.put_many({key: value})

    async def put_many(self, values: Mapping[str, bytes]) -> None:
        now = time.time()
        for key, value in values.items():
            if len(value) < MEMORY_BYTES:
                self._memory[key] = Entry(value, now)

        def write(connection: sqlite3.Connection) -> None:
            connection.executemany(
                "INSERT INTO entries VALUES (?1, ?2, ?3)"
                " ON CONFLICT (key) DO UPDATE SET stored = ?2, value = ?3",
                [(key, now, value) for key, value in values.items()],
            )
            _note_uses(connection, list(values))
            while _bytes_used(connection) > DISK_BYTES and _evict_oldest(connection):
                pass

        await self._on_disk(write)

    async def forget(self, *run_ids: str) -> None:
        """Delete every entry that these runs wrote or read."""
        self._memory.clear()
        statement = "DELETE FROM entries WHERE key IN (SELECT key FROM uses WHERE run_id = ?)"
        await asyncio.to_thread(self._delete, statement, [[run_id] for run_id in run_ids])

    def forget_unowned(self) -> None:
        """Delete the entries that no run uses, such as a collection's scans. It blocks."""
        self._delete("DELETE FROM entries WHERE key NOT IN (SELECT key FROM uses)", [[]])

    def _delete(self, statement: str, rows: Sequence[Sequence[str]]) -> None:
        if self._database:
            with self._database.transaction() as connection:
                connection.executemany(statement, rows)
            self._database.scrub()

    def close(self) -> None:
        if self._database:
            self._database.close()

    async def _on_disk(self, work: Callable[[sqlite3.Connection], None]) -> None:
        def run(database: Database) -> None:
            with database.transaction() as connection:
                work(connection)

        if self._database:
            try:
                await asyncio.to_thread(run, self._database)
                self.fault = None
            except SiftdeskError as error:
                self.fault = error


def _note_uses(connection: sqlite3.Connection, keys: list[str]) -> None:
    if keys and (run_id := current_run.get()):
        connection.execute(
            "INSERT OR IGNORE INTO uses SELECT ?, key FROM entries"
            " WHERE key IN (SELECT value FROM json_each(?))",
            [run_id, json.dumps(keys)],
        )


def _bytes_used(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        int(connection.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _evict_oldest(connection: sqlite3.Connection) -> int:
    return connection.execute(
        "DELETE FROM entries WHERE key IN (SELECT key FROM entries ORDER BY stored LIMIT 100)"
    ).rowcount
