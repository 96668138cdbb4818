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

__all__ = ["Role", "Sheet", "SheetRow", "read_sheet"]

Records = Callable[[], Iterator[Record]]

_HEAD = 30  # the header lies within this many filled rows


class SheetRow(NamedTuple):
    number: int  # as the spreadsheet or the editor shows it
    cells: list[Cell]  # one for each header; more where a line has stray separators


@dataclass(frozen=True)
class Sheet:
    """Iterating gives the filled rows below the header, lazily and as often as wanted."""

    name: str
    header: list[str]  # no two alike, and none empty
    columns: dict[Role, int]
    records: Records = field(repr=False)
    header_number: int  # 0 for a list that has no header
    length: int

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
    content = load_file(source, limits)
    finder = HeaderFinder(roles, chosen or {})
    if is_archive(content):
        check_archive(content, limits)
        tables = _worksheets(content)
    else:
        tables = [_text_table(decode_text(content), source.name, finder)]
    heads = [(records, head) for records in tables if (head := list(islice(records(), _HEAD)))]
    if not heads:
        raise empty()
    records, head = next((pair for pair in heads if finder.find(pair[1])), heads[0])
    number, header = finder.find(head) or (0, finder.header_of_list(head))
    length, width = 0, used_width(header)
    for _, cells in islice((row for row in records() if row[0] > number), limits.batch_rows + 1):
        length, width = length + 1, max(width, used_width(cells))
    if length > limits.batch_rows:
        message = say("The sheet is over the limit of {limit} rows.", limit=limits.batch_rows)
        raise SiftdeskError(Cause.TOO_LARGE, message)
    if not length:
        raise SiftdeskError(Cause.EMPTY, say("The sheet has no rows below its header."))
    names = distinct_names(header[:width])
    return Sheet(source.name, names, finder.columns(header), records, number, length)


def _text_table(text: str, name: str, finder: HeaderFinder) -> Records:
    """Split at the separator that reveals a header. Failing that, a line is one item."""

    def header_width(separator: str) -> int:
        header = finder.find(_head(partial(split_records, text, separator)))
        return len(header[1]) if header else 0

    lines = partial(split_lines, text)
    separator: str | None = max(SEPARATORS, key=header_width)
    if header_width(separator or "") < 2:
        if finder.find(_head(lines)):
            return lines
        separator = find_separator(text, is_expected=name.lower().endswith((".csv", ".tsv")))
    if not separator:
        return lines
    check_quotes(text, separator)
    return partial(split_records, text, separator)


def _worksheets(content: bytes) -> list[Records]:
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

    def records(sheet: CalamineSheet) -> Iterator[Record]:
        rows = sheet.iter_rows() if sheet.height else ()
        return filled(enumerate(([_cell(value) for value in row] for row in rows), 1))

    try:
        with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
            return [partial(records, sheet) for sheet in sheets]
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
