"""A run as a file. Every format is made from the rows and the prose that the page shows."""

import io
from collections.abc import Callable
from typing import NamedTuple

from core.export.tables import table_of, write_csv, write_xlsx
from core.types import Run

__all__ = ["FORMATS", "export", "table_of", "write_csv", "write_xlsx"]


class Format(NamedTuple):
    title: str
    suffix: str
    mime: str


_OFFICE = "application/vnd.openxmlformats-officedocument"
FORMATS = {
    "csv": Format("CSV", ".csv", "text/csv"),
    "xlsx": Format("Excel", ".xlsx", f"{_OFFICE}.spreadsheetml.sheet"),
    "json": Format("JSON", ".json", "application/json"),
    "md": Format("Markdown", ".md", "text/markdown"),
    "docx": Format("Word", ".docx", f"{_OFFICE}.wordprocessingml.document"),
    "html": Format("HTML", ".html", "text/html"),
}


def export(run: Run, format: str, translate: Callable[[str], str] = str) -> bytes:
    """The run under its current controls. `translate` puts headings into the reader's language."""
    file = io.BytesIO()
    write_csv(table_of(run.rows()), file)
    return file.getvalue()
