"""A grid as CSV, as Markdown and as text for a terminal."""

import textwrap
from typing import BinaryIO

from core.export.blocks import Block, Span, Style, printable
from core.export.grid.evidence import evidence, source_of, subtitle
from core.export.markdown import table_lines, to_markdown
from core.export.tables import write_csv
from core.grid.table import GridTable, TableCell
from core.messages import say
from core.types import Cell

SIGNIFICANT_DIGITS = 15  # what a float holds for certain, so that scaling adds no noise


def write_grid_csv(table: GridTable, file: BinaryIO) -> None:
    """The grid, then to its right each question's unit, period, page, quote and remarks."""
    translate, behind = table.translate, evidence(table)
    parts = [say("Unit"), say("Period"), say("Page"), say("Quote"), say("Remarks")]
    header: list[Cell] = [translate(say("Source")), *(column.heading for column in table.columns)]
    for column in table.columns:
        header += [
            f"{column.question}: {translate(part)}" for part in parts[0 if column.scales else 2 :]
        ]
    lines = [[*header, translate(say("Address or file")), translate(say("Problem"))]]
    for row in table.rows:
        line: list[Cell] = [row.name, *map(_value, row.cells)]
        for column, cell in zip(table.columns, row.cells, strict=True):
            one = behind.get(cell.id)
            flags = column.flags.values() if cell.number is not None else ()
            remarks = [*(one.remarks if one else ()), *flags]
            line += [cell.unit, cell.period] if column.scales else []
            line += [", ".join(map(str, cell.pages)), "\n".join(one.quotes if one else ())]
            line.append(" ".join(remarks))
        lines.append([*line, source_of(row), row.problem or row.caveat])
    write_csv(lines, file)


def _value(cell: TableCell) -> Cell:
    return cell.text if cell.number is None else f"{cell.number:.{SIGNIFICANT_DIGITS}g}"


def write_grid_markdown(table: GridTable, file: BinaryIO) -> None:
    behind, (header, *rows) = evidence(table), table.matrix()
    for texts, row in zip(rows, table.rows, strict=True):
        for place, cell in enumerate(row.cells, 1):
            texts[place] += f" [{behind[cell.id].number}]" if cell.id in behind else ""
    after = [_block("item", note) for note in table.notes()]
    after += [_block("heading", table.translate(say("Evidence")))] * bool(behind)
    for one in behind.values():
        about = filter(None, [f"[{one.number}] {one.row.name}", one.column.question, one.pages])
        after.append(_block("body", " · ".join(about)))
        after += [_block("quote", quote) for quote in one.quotes]
        after += [_block("note", remark) for remark in one.remarks]
    opening = to_markdown([_block("title", table.title), _block("note", subtitle(table))])
    grid = "\n".join(table_lines([list(map(printable, row)) for row in (header, *rows)]))
    file.write(f"{opening}\n{grid}\n\n{to_markdown(after)}".encode(errors="replace"))


def write_grid_text(table: GridTable, file: BinaryIO) -> None:
    """Source by source, since a terminal is too narrow for the columns."""
    behind, lines = evidence(table), [table.title]
    for row in table.rows:
        lines += ["", row.name]
        for column, cell in zip(table.columns, row.cells, strict=True):
            one = behind.get(cell.id)
            about = ", ".join(filter(None, [cell.period, one.pages if one else ""]))
            answer = " ".join(filter(None, [cell.text, cell.unit, about and f"({about})"]))
            lines.append(f"  {column.question}: {answer}")
            if one:
                quotes = [f"> {quote}" for quote in one.quotes if quote != cell.text]
                lines += [textwrap.indent(line, " " * 6) for line in (*quotes, *one.remarks)]
    if notes := table.notes():
        lines += ["", *(f"- {note}" for note in notes)]
    file.write(printable("\n".join(lines) + "\n").encode())


def _block(style: Style, text: str) -> Block:
    return Block(style, [Span(printable(" ".join(text.split())))])
