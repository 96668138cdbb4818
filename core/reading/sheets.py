"""The one reader of users' sheets and lists: CSV, Excel, OpenDocument, or a line for each item."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.archives import check_archive, is_archive
from core.reading.delimited import (
    SEPARATORS,
    Record,
    check_quotes,
    filled,
    find_separator,
    split_lines,
    split_records,
    used_width,
)
from core.reading.files import decode_text, empty, load_file
from core.reading.headers import HeaderFinder, Role, cell_text, distinct_names
from core.settings.general import Limits
from core.types import Cell, Upload

__all__ = ["Role", "Sheet", "SheetRow", "read_sheet", "read_sheets", "read_tables"]

Records = Callable[[], Iterator[Record]]

_HEAD = 30  # the header lies within this many filled rows


class SheetRow(NamedTuple):
    number: int  # as the spreadsheet or the editor shows it
    cells: list[Cell]  # one for each header; more where a line has stray separators


class SheetTable(NamedTuple):
    """All the filled rows of a worksheet or of a text file."""

    records: Records
    name: str = ""  # the worksheet's


@dataclass(frozen=True)
class Sheet:
    """Iterating gives the filled rows below the header, lazily and as often as wanted."""

    name: str
    header: list[str]  # no two alike, and none empty
    columns: dict[Role, int]
    records: Records = field(repr=False)
    header_number: int  # for a list that has no header, the row above its first
    length: int
    worksheet: str = ""

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[SheetRow]:
        for number, cells in self.records():
            if number > self.header_number:
                width = max(len(self.header), used_width(cells))
                yield SheetRow(number, [*cells[:width], *[""] * (width - len(cells))])

    def value(self, row: SheetRow, role: Role) -> str:
        """The row's text for a role, or "". Raises for a row whose cells may have shifted."""
        if len(row.cells) > len(self.header):
            message = say(
                "Row {number} has more cells than the header. Put quotation marks around text "
                "that holds the separator.",
                number=row.number,
            )
            raise SiftdeskError(Cause.BAD_INPUT, message)
        return cell_text(row.cells[self.columns[role]]) if role in self.columns else ""


def read_sheet(
    source: Path | Upload,
    limits: Limits,
    roles: Sequence[Role] = ("claim", "question", "url", "request"),
    *,
    chosen: Mapping[Role, str] | None = None,
) -> Sheet:
    """Find the header and at least one of the `roles`; `chosen` names columns outright.

    A single column with no known header is a list: of addresses if it holds them and "url" is
    among the roles, and otherwise of the first role.
    """
    return next(_sheets(source, limits, HeaderFinder(roles, chosen or {})))


def read_sheets(source: Path | Upload, limits: Limits, roles: Sequence[Role]) -> list[Sheet]:
    """As `read_sheet`, but every visible worksheet that has such a header, with rows below it."""
    return list(_sheets(source, limits, HeaderFinder(roles, {})))


def read_tables(file: Upload, roles: Sequence[Role]) -> list[SheetTable]:
    """A file that was read as a sheet before, whole: with its title rows and other worksheets."""
    return _tables(file.content, file.name, HeaderFinder(roles, {}))


def _tables(content: bytes, name: str, finder: HeaderFinder) -> list[SheetTable]:
    if is_archive(content):
        return _worksheets(content)
    return [_text_table(decode_text(content), name, finder)]


def _sheets(source: Path | Upload, limits: Limits, finder: HeaderFinder) -> Iterator[Sheet]:
    content = load_file(source, limits)
    check_archive(content, limits)
    tables = _tables(content, source.name, finder)
    heads = [(table, head) for table in tables if (head := _head(table.records))]
    if not heads:
        raise empty()
    total = 0
    for table, head in [pair for pair in heads if finder.find(pair[1])] or heads[:1]:
        number, header = finder.find(head) or (head[0][0] - 1, finder.header_of_list(head))
        length, width = 0, used_width(header)
        below = (cells for row_number, cells in table.records() if row_number > number)
        for cells in islice(below, limits.batch_rows + 1):
            length, width = length + 1, max(width, used_width(cells))
        total += length
        if total > limits.batch_rows:
            message = say("The sheet is over the limit of {limit} rows.", limit=limits.batch_rows)
            raise SiftdeskError(Cause.TOO_LARGE, message)
        if length:
            names, columns = distinct_names(header[:width]), finder.columns(header)
            yield Sheet(source.name, names, columns, table.records, number, length, table.name)
    if not total:
        raise SiftdeskError(Cause.EMPTY, say("The sheet has no rows below its header."))


def _text_table(text: str, name: str, finder: HeaderFinder) -> SheetTable:
    """Split at the separator that reveals a header. Failing that, a line is one item."""

    def header_width(separator: str) -> int:
        header = finder.find(_head(partial(split_records, text, separator)))
        return len(header[1]) if header else 0

    lines = partial(split_lines, text)
    separator: str | None = max(SEPARATORS, key=header_width)
    if header_width(separator or "") < 2:
        if finder.find(_head(lines)):
            return SheetTable(lines)
        separator = find_separator(text, is_expected=name.lower().endswith((".csv", ".tsv")))
    if not separator:
        return SheetTable(lines)
    check_quotes(text, separator)
    return SheetTable(partial(split_records, text, separator))


def _worksheets(content: bytes) -> list[SheetTable]:
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

    def records(sheet: CalamineSheet) -> Iterator[Record]:
        rows = sheet.iter_rows() if sheet.height else ()
        return filled(enumerate(([_cell(value) for value in row] for row in rows), 1))

    try:
        with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
            return [SheetTable(partial(records, sheet), sheet.name) for sheet in sheets]
    except CalamineError as error:
        message = say(
            "The file cannot be read as a sheet ({reason}). Save it as CSV.", reason=error
        )
        raise SiftdeskError(Cause.UNSUPPORTED, message) from error


def _cell(value: Cell | time | timedelta) -> Cell:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if isinstance(value, datetime | time | timedelta) else value


def _head(records: Records) -> list[Record]:
    return list(islice(records(), _HEAD))
