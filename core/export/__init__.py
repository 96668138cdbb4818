"""A run as a file. Every format is made from the rows and the prose that the page shows."""

import io
import json
from typing import Any, NamedTuple

from core.errors import Cause, SiftdeskError
from core.export.columns import translated_rows
from core.export.grid import GRID_WRITERS
from core.export.markdown import to_markdown
from core.export.outline import outline
from core.export.report import references_of, report_blocks
from core.export.sheets import sheets
from core.export.tables import table_of, write_csv, write_xlsx
from core.export.webpage import to_html
from core.grid.result import Grid
from core.messages import Translate, say
from core.report.content import has_report, report_of
from core.report.references import bibtex, ris
from core.types import Run

__all__ = ["FORMATS", "export", "export_report", "result_of", "table_of", "write_csv", "write_xlsx"]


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
    "bib": Format("BibTeX", ".bib", "application/x-bibtex"),
    "ris": Format("RIS", ".ris", "application/x-research-info-systems"),
}


def export(run: Run, format: str, translate: Translate = str) -> bytes:
    """The run under its current controls. `translate` gives the reader's language."""
    file = io.BytesIO()
    match format:
        case _ if isinstance(run, Grid) and format in GRID_WRITERS:
            GRID_WRITERS[format](run.table(translate), file)
        case "csv":
            write_csv(table_of(translated_rows(run.rows(), translate)), file)
        case "xlsx":
            write_xlsx(sheets(run, translate), file)
        case "json":
            text = json.dumps(result_of(run), ensure_ascii=False, indent=2, default=str)
            file.write(text.encode(errors="replace") + b"\n")
        case "md" | "docx" | "html" | "bib" | "ris":
            return export_report(run, format, translate)
        case _:
            message = say("The format must be one of {names}.", names=", ".join(FORMATS))
            raise SiftdeskError(Cause.BAD_INPUT, message)
    return file.getvalue()


def export_report(run: Run, format: str, translate: Translate = str) -> bytes:
    """The report as the analyst edited it, or its references. Any other run gives a listing."""
    if format in ("bib", "ris"):
        listed = references_of(run, report_of(run, translate))
        return (bibtex if format == "bib" else ris)(listed).encode(errors="replace")
    if has_report(run):
        blocks = report_blocks(run, translate, footnotes=format == "docx")
    else:
        blocks = outline(run, translate)
    if format == "docx":
        from core.export.word import write_docx

        write_docx(blocks, file := io.BytesIO())
        return file.getvalue()
    text = to_markdown(blocks) if format == "md" else to_html(run, blocks, translate)
    return text.encode(errors="replace")


def result_of(run: Run) -> dict[str, Any]:
    """The run's fields and rows, without the candidates that its controls choose from."""
    return run.model_dump(mode="json", exclude={"candidates", "answer_candidates"}) | {
        "rows": run.rows()
    }
