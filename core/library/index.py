"""Keyword and vector search over knowledge, projects and earlier runs."""

import asyncio
import json
from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate

from pydantic import BaseModel, Field

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.library import vectors
from core.library.collections import Collection, Collections, SourceType
from core.library.entries import EXPERIENCE, keywords
from core.messages import say
from core.progress import Reporter
from core.services import Services
from core.store.blobs import Blobs
from core.store.database import Database
from core.types import Document, Outcome

RANK_OFFSET = 60  # of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)
MOST_POSTINGS = 50_000  # the passages that a query's rare terms may match, in all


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
    metadata: Mapping[str, list[str]] | None = None,
) -> list[Match]:
    """The best passages by keywords and by meaning, best first. The caller reranks them.

    `metadata` keeps the collections with one of each name's values; "collection" is their name.
    """
    database = services.database
    collections = await asyncio.to_thread(_filled, services, types, metadata or {})
    if not collections:
        return []
    rankings = await gather_all(
        [
            asyncio.to_thread(_by_keywords, database, query, [*collections], limit),
            _by_meaning(query, collections, limit, services, report),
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
                message = say("This source is no longer in the Library.")
                raise SiftdeskError(Cause.NOT_FOUND, message)
            return Document.model_validate_json(row["body"], context=Blobs(connection))

    return await asyncio.to_thread(read)


def _filled(
    services: Services, types: Sequence[str], metadata: Mapping[str, list[str]]
) -> dict[int, Collection]:
    """The wanted collections that hold anything. With none, no model has to be loaded."""
    wanted = [c for c in Collections(services).all(types) if c.has(metadata)]
    with services.database.transaction() as connection:
        holds = "SELECT 1 FROM passages WHERE collection_id = ?"
        return {c.id: c for c in wanted if connection.execute(holds, [c.id]).fetchone()}


def _by_keywords(database: Database, query: str, ids: list[int], limit: int) -> list[int]:
    """BM25 reads every passage that has a term, so common terms count only if rare ones fail."""
    with database.transaction() as connection:
        rows = connection.execute(
            "SELECT term, doc FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))"
            " ORDER BY doc",
            [json.dumps(keywords(query).split(), ensure_ascii=False)],
        ).fetchall()
        terms = [f'"{row["term"]}"' for row in rows]
        rare = bisect(list(accumulate(row["doc"] for row in rows)), MOST_POSTINGS) or 1
        found: dict[int, None] = {}
        for chosen in (terms[:rare], terms[rare:]):
            if chosen and len(found) < limit:
                best = connection.execute(
                    "SELECT id FROM keywords CROSS JOIN passages ON id = keywords.rowid"
                    " WHERE keywords MATCH ? AND collection_id IN (SELECT value FROM json_each(?))"
                    " ORDER BY bm25(keywords) LIMIT ?",
                    [" OR ".join(chosen), json.dumps(ids), limit],
                )
                found |= dict.fromkeys(row["id"] for row in best)
    return list(found)[:limit]


async def _by_meaning(
    query: str,
    collections: Mapping[int, Collection],
    limit: int,
    services: Services,
    report: Reporter,
) -> list[int]:
    embedder = await services.models.embedder(report)
    if embedder is None:
        return []
    database, model = services.database, embedder.name
    try:
        if EXPERIENCE in collections:  # a run does not wait for its vectors, so catch up here
            await vectors.embed_batch(database, embedder.uncached, EXPERIENCE)
        [vector] = await embedder.embed([query])
    except SiftdeskError as error:
        await report.problem(model, error)
        return []
    for id_ in collections.keys() - {EXPERIENCE}:
        if missing := await asyncio.to_thread(vectors.count_missing, database, model, id_):
            message = say(
                "{count} passages were searched by keyword only. Press Update in the Library.",
                count=missing,
            )
            name = collections[id_].name
            report.outcome(Outcome(stage="search", source=name, state="used", reason=message))
    return await asyncio.to_thread(vectors.nearest, database, model, vector, [*collections], limit)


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
