"""Passage vectors in SQLite: one byte for each dimension, scanned in blocks."""

import asyncio
import json

import numpy as np

from core.models.protocols import Embedder, Floats
from core.store.database import Database
from core.types import digest

BATCH = 64
SCALE = 127  # rounding a unit vector to this moves a cosine by about 0.002
NEWEST = 2**62  # above every passage's id
_BLOCK = 2048


def encode(vector: Floats) -> bytes:
    return bytes(np.rint(vector * SCALE).astype(np.int8))


def tag(model: str) -> str:
    """Stored with each vector, so that vectors of two models are never compared."""
    return digest(model)[:8]


def count_missing(database: Database, model: str, collection_id: int) -> int:
    """How many of the collection's passages have no vector from this model."""
    with database.transaction() as connection:
        row = connection.execute(
            "SELECT (SELECT count(*) FROM passages WHERE collection_id = ?1)"
            " - (SELECT count(*) FROM vectors WHERE collection_id = ?1 AND model = ?2)",
            [collection_id, tag(model)],
        ).fetchone()
    return int(row[0])


async def embed_batch(
    database: Database, embedder: Embedder, collection_id: int, below: int = NEWEST
) -> list[int]:
    """Embed and store the newest passages that need it. Returns their ids, in falling order."""
    model = tag(embedder.name)

    def read() -> dict[int, str]:
        with database.transaction() as connection:
            rows = connection.execute(
                "SELECT id, text FROM passages WHERE collection_id = ? AND id < ? AND NOT EXISTS"
                " (SELECT 1 FROM vectors WHERE passage_id = id AND model = ?)"
                " ORDER BY id DESC LIMIT ?",
                [collection_id, below, model, BATCH],
            ).fetchall()
        return {row["id"]: row["text"] for row in rows}

    def write(embedded: Floats) -> None:
        with database.transaction() as connection:
            connection.executemany(  # a passage may have been deleted in the meantime
                "REPLACE INTO vectors SELECT id, collection_id, ?, ? FROM passages WHERE id = ?",
                [(model, encode(row), id_) for id_, row in zip(texts, embedded, strict=True)],
            )

    if texts := await asyncio.to_thread(read):
        await asyncio.to_thread(write, await embedder.embed(list(texts.values())))
    return list(texts)


def nearest(
    database: Database, model: str, query: Floats, collection_ids: list[int], limit: int
) -> list[int]:
    """The ids of the closest passages, closest first. Only one block is in memory at a time."""
    ids: list[int] = []
    cosines = [np.zeros(0, np.float32)]
    with database.transaction() as connection:
        connection.row_factory = None
        cursor = connection.execute(
            "SELECT passage_id, vector FROM vectors WHERE model = ? AND length(vector) = ?"
            " AND collection_id IN (SELECT value FROM json_each(?))",
            [tag(model), len(query), json.dumps(collection_ids)],
        )
        while rows := cursor.fetchmany(_BLOCK):
            block_ids, blobs = zip(*rows, strict=True)
            block = np.frombuffer(b"".join(blobs), np.int8).reshape(len(rows), -1)
            ids.extend(block_ids)
            # Not `@`: BLAS would leave threads spinning while the reranker needs the cores.
            cosines.append(np.einsum("ij,j", block, query))
    return [ids[index] for index in np.argsort(-np.concatenate(cosines))[:limit]]
