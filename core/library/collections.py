"""Named collections of knowledge, project folders, and the one collection of earlier runs."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, Json

from core.errors import Cause, SiftdeskError
from core.library.entries import EXPERIENCE, erase
from core.library.vectors import count_missing
from core.messages import from_column, say, storable
from core.services import Services
from core.text.tokens import fold
from core.types import Text, Upload, content_hash

SourceType = Literal["knowledge", "project", "experience"]


class Collection(BaseModel):
    id: int
    type: SourceType
    name: str
    metadata: Json[dict[str, str]]
    folder: str

    @property
    def title(self) -> str:
        """The analyst's name for it. The one collection that Siftdesk names is translated."""
        return say("Earlier runs") if self.id == EXPERIENCE else self.name

    @property
    def labels(self) -> dict[str, str]:
        """What a metadata filter is held against."""
        return {"collection": self.name, **self.metadata}

    def has(self, wanted: Mapping[str, list[str]]) -> bool:
        labels = {fold(key): fold(value) for key, value in self.labels.items()}
        return all(labels.get(fold(key)) in {*map(fold, values)} for key, values in wanted.items())


class Member(BaseModel):
    """One file or page of a collection."""

    name: str
    title: str
    url: str
    passages: int
    skipped: Text


class Collections:
    def __init__(self, services: Services) -> None:
        self._services, self._database = services, services.database

    def all(self, types: Sequence[str]) -> list[Collection]:
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT * FROM collections ORDER BY name")
            return [Collection(**row) for row in rows if row["type"] in types]

    def named(self, name: str) -> Collection:
        """The project or collection of this name."""
        if not (found := self._find(name, ["project"]) or self._find(name, get_args(SourceType))):
            message = say("There is no collection or project named “{name}”.", name=name)
            raise SiftdeskError(Cause.NOT_FOUND, message)
        return found

    def knowledge(self, name: str) -> Collection:
        """The knowledge collection of this name, which is made if there is none."""
        return self._find(name, ["knowledge"]) or self.create(name)

    def create(self, name: str, metadata: Mapping[str, str] | None = None) -> Collection:
        """An empty knowledge collection."""
        return self._insert("knowledge", name, metadata, "")

    def add_project(
        self, folder: Path, name: str = "", metadata: Mapping[str, str] | None = None
    ) -> Collection:
        """Register a folder. `indexing.update` reads it."""
        try:
            folder = folder.expanduser()
            found = folder.is_absolute() and folder.is_dir()
        except (OSError, RuntimeError):  # a name too long, or the home of an unknown user
            found = False
        if not found:
            message = say("There is no folder at {path}. Give its full path.", path=folder)
            raise SiftdeskError(Cause.NOT_FOUND, message)
        folder = folder.resolve()
        return self._insert("project", name.strip() or folder.name, metadata, str(folder))

    def describe(self, collection: Collection, metadata: Mapping[str, str]) -> None:
        """Replace the collection's metadata."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE collections SET metadata = ? WHERE id = ?", [_json(metadata), collection.id]
            )

    def members(self, collection: Collection) -> list[Member]:
        with self._database.transaction() as connection:
            rows = connection.execute(
                "SELECT name, title, url, skipped,"
                " (SELECT count(*) FROM passages WHERE entry_id = entries.id) AS passages"
                " FROM entries WHERE collection_id = ? ORDER BY name",
                [collection.id],
            )
            return [Member(**{**row, "skipped": from_column(row["skipped"])}) for row in rows]

    def namesakes(self, collection: Collection, files: Sequence[Upload]) -> list[str]:
        """The names of the files that would replace a different file of the same name."""
        with self._database.transaction() as connection:
            rows = connection.execute(
                "SELECT name, source_key FROM entries WHERE collection_id = ?", [collection.id]
            )
            known = dict(rows.fetchall())
        return [
            file.name
            for file in files
            if known.get(file.name) not in (None, content_hash(file.content))
        ]

    def runs_holding(self, collection: Collection, names: Sequence[str] | None = None) -> list[str]:
        """The ids of the runs that have text from these members, or from any."""
        with self._database.transaction() as connection:
            rows = connection.execute(
                "WITH members AS (SELECT id, document_id FROM entries WHERE collection_id = ?1"
                " AND (?2 = 'null' OR name IN (SELECT value FROM json_each(?2))))"
                " SELECT run_id FROM run_documents WHERE id IN (SELECT document_id FROM members)"
                " UNION SELECT run_id FROM run_results JOIN runs ON runs.id = run_id,"
                " json_each(body, '$.candidates') WHERE kind = 'search'"
                " AND json_extract(value, '$.entry_id') IN (SELECT id FROM members)",
                [collection.id, json.dumps(names)],
            )
            return [run_id for (run_id,) in rows]

    def backlog(self, collection: Collection) -> int:
        """How many passages have no vector from the embedding model now set."""
        config = self._services.settings.embedding
        model = f"{config.base_url} {config.model}".strip()  # as the embedders name themselves
        return count_missing(self._database, model, collection.id) if config.enabled else 0

    def remove(self, collection: Collection, names: Sequence[str]) -> None:
        """Delete the named members for good."""
        statement = "DELETE FROM entries WHERE collection_id = ? AND name = ?"
        erase(self._database, [[collection.id, name] for name in names], statement)
        self._services.cache.forget_unowned()

    def delete(self, collection: Collection) -> None:
        """Delete the collection and its index for good. A project's folder is not touched."""
        statement = "DELETE FROM collections WHERE id = ? AND id != ?"
        erase(self._database, [[collection.id, EXPERIENCE]], statement)
        self._services.cache.forget_unowned()

    def _find(self, name: str, types: Sequence[str]) -> Collection | None:
        wanted = fold(storable(name).strip())
        return next((one for one in self.all(types) if fold(one.name) == wanted), None)

    def _insert(
        self, type_: SourceType, name: str, metadata: Mapping[str, str] | None, folder: str
    ) -> Collection:
        if not (name := storable(name).strip()):
            raise SiftdeskError(Cause.BAD_INPUT, say("Give the collection a name."))
        try:
            with self._database.transaction() as connection:
                row = connection.execute(
                    "INSERT INTO collections VALUES (NULL, ?, ?, ?, ?) RETURNING *",
                    [type_, name, _json(metadata or {}), folder],
                ).fetchone()
        except sqlite3.IntegrityError:
            message = say("The name “{name}” is taken. Choose another.", name=name)
            raise SiftdeskError(Cause.BAD_INPUT, message) from None
        return Collection(**row)


def _json(metadata: Mapping[str, str]) -> str:
    pairs = ((key.strip(), value.strip()) for key, value in metadata.items())
    return json.dumps({key: value for key, value in pairs if key and value})
