"""The three tables of a run's Excel file: results, sources and settings."""

from collections.abc import Iterator, Mapping
from typing import Any

from core.export.columns import column_title
from core.export.outline import Translate, gaps
from core.export.tables import Table, table_of
from core.messages import say
from core.types import Row, Run

_SETTINGS = {"title", "request", "kind", "created", "state", "options", "controls"}


def sheets(run: Run, translate: Translate) -> dict[str, Table]:
    tables = {
        say("Results"): run.rows(),
        say("Sources"): _sources(run, translate),
        say("Settings"): list(_settings(run.model_dump(mode="json", include=_SETTINGS))),
    }
    return {translate(name): _titled(rows, translate) for name, rows in tables.items()}


def _titled(rows: list[Row], translate: Translate) -> Table:
    table = table_of(rows)
    titles = [[translate(column_title(str(name))) for name in row] for row in table[:1]]
    cells = [[translate(c) if isinstance(c, str) else c for c in row] for row in table[1:]]
    return [*titles, *cells]


def _sources(run: Run, translate: Translate) -> list[Row]:
    read: list[Row] = [
        {"title": d.name, "url": d.url, "author": d.author, "published": d.published}
        for d in run.documents
    ]
    return read + [{"title": source, "problem": translate(reason)} for source, reason in gaps(run)]


def _settings(tree: Mapping[str, Any], prefix: str = "") -> Iterator[Row]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{name}.")
        else:
            cell = ", ".join(map(str, value)) if isinstance(value, list) else value
            yield {"setting": prefix + name, "value": cell}
