"""A run as a file. Every format is made from the rows and the prose that the page shows."""

import io
import json
from typing import Any, NamedTuple

from core.errors import Cause, SiftdeskError
from core.export.grid import GRID_WRITERS
from core.export.markdown import to_markdown
from core.export.outline import Translate, outline
from core.export.sheets import sheets
from core.export.tables import table_of, write_csv, write_xlsx
from core.export.webpage import to_html
from core.grid.result import Grid
from core.messages import say
from core.types import Run

__all__ = ["FORMATS", "export", "result_of", "table_of", "write_csv", "write_xlsx"]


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


def export(run: Run, format: str, translate: Translate = str) -> bytes:
    """The run under its current controls. `translate` puts headings into the reader's language."""
    file = io.BytesIO()
    match format:
        case _ if isinstance(run, Grid) and format in GRID_WRITERS:
            GRID_WRITERS[format](run.table(translate), file)
        case "csv":
            write_csv(table_of(run.rows()), file)
        case "xlsx":
            write_xlsx(sheets(run, translate), file)
        case "json":
            text = json.dumps(result_of(run), ensure_ascii=False, indent=2, default=str)
            file.write(text.encode(errors="replace") + b"\n")
        case "md":
            file.write(to_markdown(outline(run, translate)).encode())
        case "docx":
            from core.export.word import write_docx

            write_docx(outline(run, translate), file)
        case "html":
            file.write(to_html(run, outline(run, translate), translate).encode(errors="replace"))
        case _:
            message = say("The format must be one of {names}.", names=", ".join(FORMATS))
            raise SiftdeskError(Cause.BAD_INPUT, message)
    return file.getvalue()


def result_of(run: Run) -> dict[str, Any]:
    """The run's fields and rows, without the candidates that its controls choose from."""
    return run.model_dump(mode="json", exclude={"candidates", "answer_candidates"}) | {
        "rows": run.rows()
    }
