"""Writes documents and their passages into the index, and removes them without a trace."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from core.messages import to_column
from core.store.blobs import Blobs
from core.store.database import Database
from core.text.tokens import terms
from core.types import Document, Quote, Run, Scored, digest

EXPERIENCE = 1  # the collection that the schema creates for earlier runs
MOST_REMEMBERED = 200  # of one run's findings

_CAMEL_CASE = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b")
_HUMP = re.compile(r"(?=[A-Z])")


class Passage(NamedTuple):
    text: str
    terms: str
    page: int | None = None
    line: int | None = None


class Entry(NamedTuple):
    name: str  # unique in its collection
    stamp: str
    document: Document | None = None
    passages: Sequence[Passage] = ()
    skipped: str = ""
    run_id: str | None = None
    source_key: str = ""  # the address that it was fetched from, or the hash of its file


def keywords(*texts: str) -> str:
    """The terms that find a passage. A camelCase name counts whole and in parts."""
    text = "\n".join(texts)
    return " ".join(terms(text + _HUMP.sub(" ", " ".join(["", *_CAMEL_CASE.findall(text)]))))


def write_entry(connection: sqlite3.Connection, collection_id: int, entry: Entry) -> None:
    """Add the entry or replace its namesake. A passage whose text is the same keeps its vector."""
    document = entry.document or Document(text="")
    (entry_id,) = connection.execute(
        "INSERT INTO entries VALUES (abs(random() >> 11), ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10,"
        " ?11) ON CONFLICT (collection_id, name) DO UPDATE SET stamp = ?3, skipped = ?4,"
        " url = ?5, title = ?6, published = ?7, private = ?8, document_id = ?9,"
        " source_key = ?11 RETURNING id",
        [
            *(
                collection_id,
                entry.name,
                entry.stamp,
                to_column(entry.skipped),
                document.url,
                document.name,
            ),
            document.published and document.published.isoformat(),
            *(document.private, document.id, entry.run_id, entry.source_key),
        ],
    ).fetchone()
    if entry.run_id is None:
        blobs = Blobs(connection)
        body = blobs.dump(document)
        connection.execute("REPLACE INTO entry_documents VALUES (?, ?)", [entry_id, body])
        blobs.write(entry_id=entry_id)
        blobs.release_others(entry_id=entry_id)
    old: defaultdict[str, list[int]] = defaultdict(list)
    for row in connection.execute("SELECT id, text FROM passages WHERE entry_id = ?", [entry_id]):
        old[row["text"]].append(row["id"])
    for passage in entry.passages:
        known = old[passage.text].pop() if old[passage.text] else None
        added = connection.execute(
            "INSERT INTO passages VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
            " ON CONFLICT (id) DO UPDATE SET page = ?4, line = ?5",
            [known, collection_id, entry_id, passage.page, passage.line, passage.text],
        )
        connection.execute(
            "REPLACE INTO keywords (rowid, terms) VALUES (?, ?)",
            [known or added.lastrowid, passage.terms],
        )
    connection.executemany(
        "DELETE FROM passages WHERE id = ?", [[id_] for ids in old.values() for id_ in ids]
    )


def results(run: Run) -> Sequence[Scored | Quote]:
    """The findings or hits that pass the controls, or else the quotes in the run's table."""
    if shown := run.shown():
        return shown
    tabled = {row.get("quote") for row in run.rows()}
    return [quote for quote in run.quotes() if quote.quote in tabled]


def experience(run: Run) -> list[Entry]:
    """What a run found, as one entry for each source that it quotes.

    A passage is the source's own words; a model's wording only helps to find it.
    """
    passages: defaultdict[str, dict[str, Passage]] = defaultdict(dict)
    for item in results(run)[:MOST_REMEMBERED] if run.documents else ():
        if isinstance(item, Quote):
            wording = item.label if isinstance(item, Scored) else ""
            found_by = keywords(*dict.fromkeys([item.quote, wording, run.request[:200]]))
            passages[item.document_id][item.quote] = Passage(item.quote, found_by, item.page)
    return [
        Entry(digest(run.id, document.id), "", document, list(found.values()), run_id=run.id)
        for document in run.documents
        if (found := passages.get(document.id))
    ]


def erase(database: Database, rows: Sequence[Sequence[object]], *statements: str) -> None:
    """Delete the rows, then drop what the keyword index and the log still hold of it."""
    with database.transaction() as connection:
        for statement in statements:
            connection.executemany(statement, rows)
        connection.execute("INSERT INTO keywords (keywords) VALUES ('optimize')")
    database.scrub()
