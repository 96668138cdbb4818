"""A grid as a file. Every format draws the same `GridTable` that the page shows."""

from typing import BinaryIO

from core.export.grid.plain import write_grid_csv, write_grid_markdown
from core.export.grid.webpage import write_grid_html
from core.export.grid.workbook import write_grid_xlsx
from core.grid.table import GridTable


def _write_docx(table: GridTable, file: BinaryIO) -> None:
    from core.export.grid.word import write_grid_docx

    write_grid_docx(table, file)


GRID_WRITERS = {
    "csv": write_grid_csv,
    "xlsx": write_grid_xlsx,
    "md": write_grid_markdown,
    "docx": _write_docx,
    "html": write_grid_html,
}
