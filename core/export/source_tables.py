"""A source's own tables as a workbook, with numbers that a spreadsheet can calculate with."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from core.export.tables import write_xlsx
from core.messages import joined, say
from core.study.figure import Figure
from core.study.printed import read_cell
from core.study.study import study_of
from core.study.tables import Table
from core.types import Cell, Document


def table_name(table: Table) -> str:
    """Its page and the heading nearest to it, or else its first rows."""
    lines = [line for line in table.title.splitlines() if not line.startswith(("(", "（", "单位"))]
    labels = ", ".join(row.cells[0].text for row in table.rows[:3] if row.cells)
    words = " · ".join(lines[-2:]) or table.lead or labels
    if table.page:
        return say(
            "Table {number}, p. {page}: {words}", number=table.number, page=table.page, words=words
        )
    return say("Table {number}: {words}", number=table.number, words=words)


def tables_workbook(
    document: Document, tables: Sequence[Table], translate: Callable[[str], str] = str
) -> bytes:
    """A sheet for each table. Numbers stay in their printed scale, which a last column names."""
    figures: dict[Table | None, dict[int, Figure]] = defaultdict(dict)
    for figure in study_of(document).table_figures:
        figures[figure.measure.table][figure.start] = figure
    sheets = {
        translate(say("Table {number}", number=table.number)): _rows(
            table, figures[table], document, translate
        )
        for table in tables
    }
    file = io.BytesIO()
    write_xlsx(sheets, file)
    return file.getvalue()


def _rows(
    table: Table, figures: dict[int, Figure], document: Document, translate: Callable[[str], str]
) -> Iterator[list[Cell]]:
    width = max(len(line.cells) for line in (table.header, *table.rows))
    header: list[Cell] = [cell.text for cell in table.header.cells]
    warning = [translate(say("Read by OCR"))] * document.is_ocr(table.start)
    yield [*header, *[None] * (width - len(header)), translate(say("Unit")), *warning]
    for row in table.rows:
        cells = [_cell(cell.text, figures.get(cell.start)) for cell in row.cells]
        units = (
            translate(_unit(figures[cell.start])) for cell in row.cells if cell.start in figures
        )
        yield [
            *cells,
            *[None] * (width - len(cells)),
            "; ".join(dict.fromkeys(filter(None, units))),
        ]
    yield []
    yield [translate(joined([document.name, table_name(table)], " · "))]


def _cell(text: str, figure: Figure | None) -> Cell:
    """Labels, codes and note numbers stay text."""
    printed = read_cell(text) if figure else None
    return printed.value if printed else text or None


def _unit(figure: Figure) -> str:
    if figure.scale == 1:
        return figure.unit
    return f"{figure.unit} × {figure.scale:,.15g}".strip()
