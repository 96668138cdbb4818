"""The three tables of a run's Excel file: results, sources and settings."""

from collections.abc import Iterator

from pydantic import BaseModel

from core.export.columns import column_title, translated_rows
from core.export.outline import gaps
from core.export.tables import Table, table_of
from core.factcheck.result import Judged
from core.messages import Translate, label, say
from core.runs.kinds import KINDS
from core.types import Cell, Row, Run


def sheets(run: Run, translate: Translate) -> dict[str, Table]:
    tables = {
        say("Results"): run.rows(),
        say("Sources"): _sources(run),
        say("Settings"): _settings(run),
    }
    return {translate(name): _titled(rows, translate) for name, rows in tables.items()}


def _titled(rows: list[Row], translate: Translate) -> Table:
    table = table_of(translated_rows(rows, translate))
    return [[translate(column_title(str(name))) for name in row] for row in table[:1]] + table[1:]


def _sources(run: Run) -> list[Row]:
    read: list[Row] = [
        {
            "title": d.name,
            "file": d.file_name,
            "url": d.url,
            "author": d.author,
            "published": d.published,
        }
        for d in run.documents
    ]
    return read + [{"title": source, "problem": reason} for source, reason in gaps(run)]


def _settings(run: Run) -> list[Row]:
    facts: dict[str, Cell] = {
        say("Title"): run.title,
        say("Request"): run.request,
        say("Kind"): KINDS[run.kind].title,
        say("Date"): run.created.astimezone().date(),
    }
    rows: list[Row] = [{"setting": name, "value": value} for name, value in facts.items()]
    return rows + list(_labelled(run.rules if isinstance(run, Judged) else run.controls))


def _labelled(section: BaseModel) -> Iterator[Row]:
    for name, value in section:
        if isinstance(value, BaseModel):
            yield from _labelled(value)
        else:
            title = label(type(section).model_fields[name].title or name)
            yield {
                "setting": title,
                "value": ", ".join(value) if isinstance(value, list) else value,
            }
