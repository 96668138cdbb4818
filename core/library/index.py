"""Keyword and vector search over knowledge, projects and earlier runs."""

import asyncio
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date

from pydantic import BaseModel, Field

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.library import vectors
from core.library.collections import Collection, Collections, SourceType
from core.library.entries import EXPERIENCE, keywords
from core.messages import say
from core.progress import Reporter
from core.services import Services
from core.store.database import Database
from core.types import Document

RANK_OFFSET = 60  # of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)
MOST_POSTINGS = 50_000  # BM25 reads every passage that has a term, so the commonest terms go


class Match(BaseModel):
    """One passage of the analyst's own material."""

    id: int
    entry_id: int
    type: SourceType
    collection: str
    metadata: dict[str, str]
    url: str = Field(description="The source's address; empty for an uploaded file.")
    title: str = Field(description="For a project, the file's path in its folder.")
    text: str
    page: int | None
    line: int | None = Field(description="Where the passage starts in a project's file.")
    published: date | None
    private: bool
    run_id: str | None = Field(description="The earlier run that found it.")


async def search_library(
    query: str,
    services: Services,
    report: Reporter,
    *,
    types: Sequence[str],
    limit: int,
    metadata: Mapping[str, str] | None = None,
) -> list[Match]:
    """The best passages by keywords and by meaning, best first. The caller reranks them.

    `metadata` keeps the collections that have all its values; "collection" is a collection's name.
    """
    database = services.database
    collections = await asyncio.to_thread(_filled, services, types, metadata or {})
    if not collections:
        return []
    ids = list(collections)
    rankings = await gather_all(
        [
            asyncio.to_thread(_by_keywords, database, query, ids, limit),
            _by_meaning(query, ids, limit, services, report),
        ]
    )
    fused: Counter[int] = Counter()
    for ranking in rankings:
        fused.update({id_: 1 / (RANK_OFFSET + rank) for rank, id_ in enumerate(ranking, 1)})
    best = [id_ for id_, _ in fused.most_common()]
    return (await asyncio.to_thread(_matches, database, best, collections))[:limit]


async def read_match(entry_id: int, services: Services) -> Document:
    """The whole stored text that a match's passage comes from."""

    def read() -> Document:
        with services.database.transaction() as connection:
            row = connection.execute(
                "SELECT body FROM entry_documents WHERE entry_id = ?1 UNION ALL"
                " SELECT body FROM entries JOIN run_documents document"
                " ON (document.run_id, document.id) = (entries.run_id, document_id)"
                " WHERE entries.id = ?1",
                [entry_id],
            ).fetchone()
        if row is None:
            raise SiftdeskError(Cause.NOT_FOUND, say("This source is no longer in the Library."))
        return Document.model_validate_json(row["body"])

    return await asyncio.to_thread(read)


def _filled(
    services: Services, types: Sequence[str], metadata: Mapping[str, str]
) -> dict[int, Collection]:
    """The wanted collections that hold anything. With none, no model has to be loaded."""
    wanted = [c for c in Collections(services).all(types) if c.has(metadata)]
    with services.database.transaction() as connection:
        holds = "SELECT 1 FROM passages WHERE collection_id = ?"
        return {c.id: c for c in wanted if connection.execute(holds, [c.id]).fetchone()}


def _by_keywords(database: Database, query: str, ids: list[int], limit: int) -> list[int]:
    with database.transaction() as connection:
        rows = connection.execute(
            "SELECT term, doc FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))",
            [json.dumps(keywords(query).split(), ensure_ascii=False)],
        ).fetchall()
        chosen: list[str] = []
        postings = 0
        for term, passages in sorted(rows, key=lambda row: row["doc"]):
            if (postings := postings + passages) <= MOST_POSTINGS or not chosen:
                chosen.append(f'"{term}"')
        if not chosen:
            return []
        rows = connection.execute(
            "SELECT id FROM keywords CROSS JOIN passages ON id = keywords.rowid"
            " WHERE keywords MATCH ? AND collection_id IN (SELECT value FROM json_each(?))"
            " ORDER BY bm25(keywords) LIMIT ?",
            [" OR ".join(chosen), json.dumps(ids), limit],
        ).fetchall()
    return [row["id"] for row in rows]


async def _by_meaning(
    query: str, ids: list[int], limit: int, services: Services, report: Reporter
) -> list[int]:
    embedder = await services.models.embedder(report)
    if embedder is None:
        return []
    try:
        if EXPERIENCE in ids:  # a run is not made to wait for its vectors, so catch up here
            await vectors.embed_batch(services.database, embedder.uncached, EXPERIENCE)
        [vector] = await embedder.embed([query])
    except SiftdeskError as error:
        await report.problem(embedder.name, error)
        return []
    return await asyncio.to_thread(
        vectors.nearest, services.database, embedder.name, vector, ids, limit
    )


def _matches(
    database: Database, ids: list[int], collections: Mapping[int, Collection]
) -> list[Match]:
    """In the order of `ids`. A quote that several runs found is given once."""
    with database.transaction() as connection:
        rows = connection.execute(
            "SELECT passages.*, url, title, published, private, run_id FROM json_each(?) wanted"
            " JOIN passages ON passages.id = value JOIN entries ON entries.id = entry_id"
            " ORDER BY wanted.key",
            [json.dumps(ids)],
        ).fetchall()
    matches: dict[object, Match] = {}
    for row in rows:
        home = collections[row["collection_id"]]
        match = Match(**row, type=home.type, collection=home.name, metadata=home.labels)
        matches.setdefault((match.url, match.title, match.text), match)
    return list(matches.values())
