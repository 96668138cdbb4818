"""Uploads and texts, stored once by their hash however many runs and collections use them."""

import json
import sqlite3
import threading
from collections.abc import Iterable
from typing import Any

from cachetools import LRUCache
from pydantic import BaseModel

from core.types import Document, content_hash

HELD_BYTES = 400_000_000
PRINTED_FORMATS = ("pdf", "image")  # whose pages are shown as they were printed

# Files that were just read, until a run or a collection stores them.
_held: LRUCache[str, bytes] = LRUCache(HELD_BYTES, getsizeof=len)
_held_lock = threading.Lock()


def with_original(document: Document, content: bytes) -> Document:
    """The document with a reference to the file that it was read from, if that can be shown."""
    if document.format not in PRINTED_FORMATS or len(content) > HELD_BYTES:
        return document
    with _held_lock:
        _held[key := content_hash(content)] = content
    return document.model_copy(update={"file_hash": key})


def held(key: str) -> bytes | None:
    with _held_lock:
        return _held.get(key)


class Blobs:
    """Turns models into JSON with hashes in place of their texts and files, and back."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._used: dict[str, bytes | None] = {}
        self._texts: dict[str, str] = {}

    def dump(self, model: BaseModel, **options: Any) -> str:
        return model.model_dump_json(round_trip=True, context=self, **options)

    def keep(self, key: str, content: bytes | None = None) -> str:
        """Note that what is being dumped uses this content. None stands for one that is known."""
        self._used[key] = self._used.get(key) if content is None else content
        return key

    def write(self, *, run_id: str | None = None, entry_id: int | None = None) -> None:
        """Store all that was dumped, for one run or one entry of a collection."""
        for key, content in self._used.items():
            with _held_lock:
                content = _held.pop(key, content)
            is_stored = self._connection.execute("SELECT 1 FROM blobs WHERE hash = ?", [key])
            if content is not None and not is_stored.fetchone():
                self._connection.execute("INSERT INTO blobs VALUES (?, ?)", [key, content])
        self._connection.executemany(
            "INSERT OR IGNORE INTO blob_uses VALUES (?, ?, ?)",
            [(key, run_id, entry_id) for key in self._used],
        )

    def release_others(self, *, run_id: str | None = None, entry_id: int | None = None) -> None:
        """Let go of whatever the run or the entry used before and was not dumped now."""
        self._connection.execute(
            "DELETE FROM blob_uses WHERE (run_id = ? OR entry_id = ?)"
            " AND hash NOT IN (SELECT value FROM json_each(?))",
            [run_id, entry_id, json.dumps(list(self._used))],
        )

    def read(self, key: str) -> bytes | None:
        row = self._connection.execute("SELECT content FROM blobs WHERE hash = ?", [key]).fetchone()
        return bytes(row["content"]) if row else held(key)

    def read_all(self, keys: Iterable[str]) -> dict[str, bytes]:
        return {key: content for key in keys if (content := self.read(key)) is not None}

    def text(self, key: str) -> str:
        if key not in self._texts:
            if (content := self.read(key)) is None:
                raise ValueError("a stored text is missing")
            self._texts[key] = content.decode()
        return self._texts[key]
