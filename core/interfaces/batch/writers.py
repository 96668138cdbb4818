"""A table in each of the batch formats, written a row at a time."""

import json
from collections.abc import Callable, Iterator
from typing import BinaryIO

from core.export.blocks import printable
from core.export.markdown import table_lines
from core.export.tables import Table, write_csv, write_xlsx
from core.types import Cell, Row


def _write_json(table: Table, file: BinaryIO) -> None:
    for position, record in enumerate(_records(table)):
        line = json.dumps(record, ensure_ascii=False, default=str)
        file.write(f"{',' if position else '['}\n{line}".encode(errors="replace"))
    file.write(b"\n]\n")


def _write_markdown(table: Table, file: BinaryIO) -> None:
    lines = table_lines([_text(cell) for cell in row] for row in table)
    file.writelines(f"{line}\n".encode() for line in lines)


def _write_text(table: Table, file: BinaryIO) -> None:
    for record in _records(table):
        for name, cell in record.items():
            if text := _text(cell).replace("\n", "\n    "):
                file.write(f"{_text(name)}: {text}\n".encode())
        file.write(b"\n")


def _records(table: Table) -> Iterator[Row]:
    rows = iter(table)
    header = list(map(str, next(rows)))
    return (dict(zip(header, row, strict=True)) for row in rows)


def _text(cell: Cell) -> str:
    return "" if cell is None else printable(str(cell))


WRITERS: dict[str, Callable[[Table, BinaryIO], None]] = {
    "csv": write_csv,
    "xlsx": lambda table, file: write_xlsx({"Results": table}, file),
    "json": _write_json,
    "md": _write_markdown,
    "text": _write_text,
}
