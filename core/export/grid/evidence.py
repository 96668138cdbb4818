"""What stands behind each cell of a grid, in words that every format can print."""

from collections.abc import Iterator
from typing import NamedTuple

from core.export.blocks import printable
from core.grid.table import Column, GridTable, TableCell, TableRow
from core.messages import Message, say


class Evidence(NamedTuple):
    number: int
    row: TableRow
    column: Column
    cell: TableCell
    stated: str  # a figure's answer in full: its label, period and amount
    quotes: list[str]
    pages: str
    remarks: list[str]  # the working, OCR, who changed the cell, and the analyst's note


def evidence(table: GridTable) -> dict[str, Evidence]:
    """By cell id, numbered row by row, for each cell that has something behind it."""
    found: dict[str, Evidence] = {}
    for row in table.rows:
        for column, cell in zip(table.columns, row.cells, strict=True):
            answer, remarks = cell.answer, list(_remarks(table, cell))
            if answer.quotes or remarks:
                quotes = list(dict.fromkeys(readable(quote.quote) for quote in answer.quotes))
                details = _stated(table, cell), quotes, pages_of(table, cell), remarks
                found[cell.id] = Evidence(len(found) + 1, row, column, cell, *details)
    return found


def pages_of(table: GridTable, cell: TableCell) -> str:
    numbers = ", ".join(map(str, cell.pages))
    return table.translate(say("p. {numbers}", numbers=numbers)) if numbers else ""


def readable(quote: str) -> str:
    """On one line, and a table's row without its outer bars and empty cells."""
    if not quote.lstrip().startswith("|"):
        return printable(" ".join(quote.split()))
    rows = (line.split("|") for line in quote.splitlines() if line.strip("|-: "))
    return printable("; ".join(" | ".join(filter(None, map(str.strip, row))) for row in rows))


def source_of(row: TableRow) -> str:
    """The address or the file, unless the row's name says it already."""
    return row.url or (row.source if row.source != row.label.main else "")


def subtitle(table: GridTable) -> str:
    counts = {"sources": len(table.rows), "questions": len(table.columns)}
    size = table.translate(say("Sources: {sources} · Questions: {questions}", **counts))
    return f"{size} · {table.day}"


def _stated(table: GridTable, cell: TableCell) -> str:
    """The answer in full, unless the quote is the answer."""
    text = cell.answer.text
    if not cell.answer.quotes:
        return f"{cell.text} {cell.unit}".strip()
    if cell.number is None:
        return ""
    # A figure's answer ends with its pages, which have a place of their own here.
    if isinstance(text, Message) and text.values.keys() == {"text", "pages"}:
        text = text.values["text"]
    return table.translate(text)


def _remarks(table: GridTable, cell: TableCell) -> Iterator[str]:
    edits = {"picked": say("Chosen by the analyst."), "typed": say("Typed by the analyst.")}
    working = cell.answer.working
    remarks = [
        working and say("Computed: {working}", working=working),
        say("Read by OCR") if cell.is_ocr else "",
        edits.get(cell.edited, ""),
        cell.note and say("Note: {note}", note=cell.note),
    ]
    return (printable(table.translate(remark)) for remark in remarks if remark)
