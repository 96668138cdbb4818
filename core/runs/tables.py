"""A run's rows in the database. Each function works inside its caller's transaction."""

import json
import sqlite3
from typing import Any

from pydantic import ValidationError

from core.errors import Cause, SiftdeskError
from core.library.entries import EXPERIENCE, experience, write_entry
from core.messages import say, storable
from core.runs import version1, view
from core.runs.kinds import KINDS
from core.store.blobs import Blobs
from core.text.tokens import fold
from core.types import Run

SEARCHED_CHARACTERS = 1500  # of a run's request, conclusion and source titles
NAME_CHARACTERS = 300
NAMING_SOURCES = 3


def not_found() -> SiftdeskError:
    message = say("This run is not in the history. It was deleted or never saved.")
    return SiftdeskError(Cause.NOT_FOUND, message)


def write_run(connection: sqlite3.Connection, run: Run) -> None:
    """The spec, the result and the view's starting values. Analysts' changes are left alone."""
    is_over, blobs = run.state != "running", Blobs(connection)
    # The job may be adding to the run. Taking the documents last leaves no quote without one.
    listing = _listing(run)
    body = blobs.dump(run, exclude={"documents", "title", *view.view_fields(type(run))})
    documents = list(run.documents)
    connection.execute(
        "INSERT INTO runs VALUES (:id, :kind, :request, :title, :created, :state, :seconds,"
        " :sources, :problems, :folded_title, :folded_text) ON CONFLICT (id) DO UPDATE SET"
        " state = :state, seconds = :seconds, sources = :sources, problems = :problems,"
        " request = :request, folded_text = :folded_text",
        listing,
    )
    if is_over:  # written anew, since a job may have completed what it first knew of a document
        connection.execute("DELETE FROM run_documents WHERE run_id = ?", [run.id])
        connection.execute("DELETE FROM entries WHERE run_id = ?", [run.id])
    if is_over or not _column(connection, "SELECT 1 FROM run_specs WHERE run_id = ?", run.id):
        connection.execute("REPLACE INTO run_specs VALUES (?, ?)", [run.id, blobs.dump(run.spec)])
    stored = set(_column(connection, "SELECT id FROM run_documents WHERE run_id = ?", run.id))
    connection.executemany(
        "INSERT OR IGNORE INTO run_documents VALUES (?, ?, ?)",
        [(run.id, one.id, blobs.dump(one)) for one in documents if one.id not in stored],
    )
    (run.revision,) = connection.execute(
        "INSERT INTO run_results VALUES (?1, ?2, ?3, 1) ON CONFLICT (run_id) DO UPDATE"
        " SET document_ids = ?2, body = ?3, revision = revision + 1 RETURNING revision",
        [run.id, json.dumps([document.id for document in documents]), body],
    ).fetchone()
    connection.execute(
        "INSERT INTO run_views VALUES (?1, '{}', ?2) ON CONFLICT (run_id) DO UPDATE SET start = ?2",
        [run.id, json.dumps(view.view_of(run))],
    )
    blobs.write(run_id=run.id)
    if is_over:
        blobs.release_others(run_id=run.id)
        write_pins(connection, run.id)
        for entry in experience(run):
            write_entry(connection, EXPERIENCE, entry)


def read_run(connection: sqlite3.Connection, run_id: str) -> Run:
    """The run with the view's starting values."""
    row = connection.execute(
        "SELECT kind, title, state, document_ids, revision, start, result.body, spec.body AS spec"
        " FROM runs JOIN run_results result ON result.run_id = id JOIN run_views USING (run_id)"
        " LEFT JOIN run_specs spec USING (run_id) WHERE id = ?",
        [run_id],
    ).fetchone()
    if row is None:
        raise not_found()
    rows = connection.execute("SELECT id, body FROM run_documents WHERE run_id = ?", [run_id])
    documents, blobs = dict(rows.fetchall()), Blobs(connection)
    try:
        fields = json.loads(row["body"]) | json.loads(row["start"])
        fields |= {name: row[name] for name in ("title", "state", "revision")}
        fields["documents"] = [json.loads(documents[i]) for i in json.loads(row["document_ids"])]
        spec, fields = (
            (json.loads(row["spec"]), fields) if row["spec"] else version1.upgrade(fields)
        )
        kind = KINDS[row["kind"]]
        fields["spec"] = kind.spec.model_validate(spec, context=blobs)
        return kind.result.model_validate(fields, context=blobs)
    except (KeyError, TypeError, json.JSONDecodeError, ValidationError) as error:
        message = say("This run cannot be opened: it is damaged or needs a newer Siftdesk.")
        raise SiftdeskError(Cause.STORAGE, message) from error


def read_view(connection: sqlite3.Connection, run_id: str) -> sqlite3.Row:
    """The view's two parts, with what tells whether a copy of the run is still current."""
    row: sqlite3.Row | None = connection.execute(
        "SELECT kind, title, state, revision, start, changes FROM runs"
        " JOIN run_results ON run_id = id JOIN run_views USING (run_id) WHERE id = ?",
        [run_id],
    ).fetchone()
    if row is None:
        raise not_found()
    return row


def whole_view(row: sqlite3.Row) -> dict[str, Any]:
    return view.merged(json.loads(row["start"]), json.loads(row["changes"]))


def change_view(connection: sqlite3.Connection, run_id: str, changes: view.Changes) -> None:
    connection.execute("BEGIN IMMEDIATE")  # nobody else may write between the read and the write
    row = read_view(connection, run_id)
    view.checked(KINDS[row["kind"]].result, view.merged(whole_view(row), changes))
    patch = json.dumps(view.merged(json.loads(row["changes"]), changes))
    connection.execute("UPDATE run_views SET changes = ? WHERE run_id = ?", [patch, run_id])
    if "marks" in changes:
        write_pins(connection, run_id)


def write_pins(connection: sqlite3.Connection, run_id: str) -> None:
    marks = whole_view(read_view(connection, run_id)).get("marks") or {}
    pinned = [
        i for i, mark in marks.items() if mark and mark.get("pinned") and not mark.get("excluded")
    ]
    connection.execute("DELETE FROM pins WHERE run_id = ?", [run_id])
    if pinned:
        (body,) = _column(connection, "SELECT body FROM run_results WHERE run_id = ?", run_id)
        findings = [one for one in json.loads(body).get("candidates", []) if "quote" in one]
        connection.executemany(
            "INSERT OR IGNORE INTO pins VALUES (:run_id, :id, :quote, :title, :url)",
            [{**finding, "run_id": run_id} for finding in findings if finding["id"] in pinned],
        )


def name_of(run: Run) -> str:
    """A run with no request is named by its sources."""
    sources = [getattr(source, "name", source) for source in getattr(run.spec, "sources", ())]
    names = [name for name in sources if isinstance(name, str)][:NAMING_SOURCES]
    return storable(run.request or ", ".join(names))[:NAME_CHARACTERS]


def _listing(run: Run) -> dict[str, object]:
    conclusion = [] if run.state == "running" else run.prose()
    titles = [document.name for document in run.documents]
    opening = [run.request or name_of(run), "\n".join(conclusion)[: SEARCHED_CHARACTERS // 2]]
    return {
        **run.model_dump(include={"id", "kind", "state", "seconds", "title"}),
        "request": name_of(run),
        "created": run.created.timestamp(),
        "sources": len(titles),
        "problems": len(run.problems),
        "folded_title": fold(run.title),
        "folded_text": fold(storable("\n".join([*opening, *titles])[:SEARCHED_CHARACTERS])),
    }


def _column(connection: sqlite3.Connection, query: str, run_id: str) -> list[Any]:
    return [value for (value,) in connection.execute(query, [run_id])]
