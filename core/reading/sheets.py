"""The one reader of users' sheets and lists: CSV, Excel, OpenDocument, or a line for each item."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.archives import check_archive, is_archive
from core.reading.delimited import (
    SEPARATORS,
    Record,
    filled,
    find_separator,
    split_lines,
    split_records,
)
from core.reading.files import decode_text, empty, load_file
from core.reading.urls import find_urls
from core.settings.general import Limits
from core.text.tokens import fold
from core.types import Cell, Upload

Role = Literal["claim", "question", "url", "request"]
Records = Callable[[], Iterator[Record]]

_SPELLINGS: dict[Role, str] = {
    "claim": "claim statement assertion fact 声明 说法 主张 断言 陈述 论断 观点 言论 声称 传言 核查",
    "question": "question query queries search topic 问题 提问 查询 搜索 检索 关键词 主题",
    "url": "url link address website webpage page href uri 网址 链接 连结 地址 网页",
    "request": "request prompt instruction task 请求 要求 需求 指令 任务 提示词",
}
# Words that may stand beside a spelling without changing what the column holds.
_FILLERS = re.compile(
    r"text|content|tocheck|toverify|tobechecked|the|your|research|search|source|article|web|page"
    r"|summary|list|待核查|待核实|待验证|待查|内容|文本|原文|研究|来源|文章|网页|摘要|列表|词|的"
)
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
                yield SheetRow(number, [*cells, *[None] * (len(self.header) - len(cells))])

    def value(self, row: SheetRow, role: Role) -> str:
        """The row's text for a role, or "". Raises for a row whose cells may have shifted."""
        if len(row.cells) > len(self.header):
            message = say(
                "Row {number} has more cells than the header. Put quotation marks around text "
                "that holds the separator.",
                number=row.number,
            )
            raise SiftdeskError(Cause.BAD_INPUT, message)
        return _text(row.cells[self.columns[role]]) if role in self.columns else ""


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
    finder = _HeaderFinder(roles, chosen or {})
    if is_archive(content):
        check_archive(content, limits)
        tables = _worksheets(content)
    else:
        tables = _text_tables(decode_text(content), source.name, finder)
    heads = [(records, head) for records in tables if (head := list(islice(records(), _HEAD)))]
    if not heads:
        raise empty()
    records, head = next((pair for pair in heads if finder.find(pair[1])), heads[0])
    number, header = finder.find(head) or (0, finder.header_of_list(head))
    width = max(len(cells) for _, cells in records()) if is_archive(content) else len(header)
    length = sum(1 for _ in islice((n for n, _ in records() if n > number), limits.batch_rows + 1))
    if length > limits.batch_rows:
        message = say("The sheet is over the limit of {limit} rows.", limit=limits.batch_rows)
        raise SiftdeskError(Cause.TOO_LARGE, message)
    if not length:
        raise SiftdeskError(Cause.EMPTY, say("The sheet has no rows below its header."))
    names = _distinct([*header, *[""] * (width - len(header))])
    return Sheet(source.name, names, finder.columns(header), records, number, length)


@dataclass(frozen=True)
class _HeaderFinder:
    roles: Sequence[Role]
    chosen: Mapping[Role, str]

    def find(self, head: list[Record]) -> Record | None:
        """The first row that names a wanted column. A title that does is narrower, or repeated."""
        named = [record for record in head if any(self._matches(record[1]).values())]
        if len(named) > 1 and _filled(named[0][1]) == 1:
            is_next = head.index(named[1]) == head.index(named[0]) + 1
            if _filled(named[1][1]) > 1 or is_next:
                return named[1]
        return named[0] if named else None

    def columns(self, header: Sequence[Cell]) -> dict[Role, int]:
        matches = self._matches(header)
        for role, indexes in matches.items():
            if len(indexes) > 1:
                message = say(
                    "More than one column could hold the {role}: {columns}. Rename the others.",
                    role=role,
                    columns=", ".join(_text(header[index]) for index in indexes),
                )
                raise SiftdeskError(Cause.BAD_INPUT, message)
            if not indexes and role in self.chosen:
                raise self._missing(header, [self.chosen[role]])
        return {role: indexes[0] for role, indexes in matches.items() if indexes}

    def header_of_list(self, head: list[Record]) -> list[Cell]:
        width = max(len(cells) for _, cells in head)
        if self.chosen or any(_filled(cells) > 1 or len(cells) < width for _, cells in head):
            widest = max((cells for _, cells in head), key=_filled)
            raise self._missing(widest, list(self.chosen.values()) or self.roles)
        items = [_text(cells[-1]) for _, cells in head]
        addresses = sum(1 for item in items if len(item.split()) <= 2 and find_urls(item))
        role = "url" if "url" in self.roles and addresses > len(items) / 2 else self.roles[0]
        return [*[None] * (width - 1), role]

    def _matches(self, cells: Sequence[Cell]) -> dict[Role, list[int]]:
        """For each role, the columns that spell it: exactly, or else with filler words."""
        keys = [_key(_text(cell)[:80]) for cell in cells]
        matches: dict[Role, list[int]] = {}
        for role in dict.fromkeys([*self.roles, *self.chosen]):
            if role in self.chosen:
                name = fold(self.chosen[role]).strip()
                matches[role] = [i for i, cell in enumerate(cells) if fold(_text(cell)) == name]
                continue
            words = _SPELLINGS[role].split()
            spelled = {word + ending for word in words for ending in ("", "s")}
            matches[role] = (
                [i for i, key in enumerate(keys) if key == role]
                or [i for i, key in enumerate(keys) if key in spelled]
                or [i for i, key in enumerate(keys) if _FILLERS.sub("", key) in spelled]
                or [i for i, key in enumerate(keys) if _in_both_languages(key, spelled)]
            )
        return matches

    def _missing(self, header: Sequence[Cell], wanted: Sequence[str]) -> SiftdeskError:
        message = say(
            "No column is headed {wanted}. The columns are: {columns}. Rename the one to use.",
            wanted=" / ".join(wanted),
            columns=", ".join(_text(cell)[:40] for cell in header[:20]),
        )
        return SiftdeskError(Cause.BAD_INPUT, message)


def _text_tables(text: str, name: str, finder: _HeaderFinder) -> list[Records]:
    """Split at the separator that reveals a header. Failing that, a line is one item."""
    lines = partial(split_lines, text)
    splits = [partial(split_records, text, separator) for separator in SEPARATORS]
    widths = [len(header[1]) if (header := finder.find(_head(split))) else 0 for split in splits]
    if max(widths) > 1:
        return [splits[widths.index(max(widths))]]
    separator = find_separator(text)
    is_table = separator == "\t" or (separator and name.lower().endswith(".csv"))
    if separator and is_table and not finder.find(_head(lines)):
        return [partial(split_records, text, separator)]
    return [lines]


def _worksheets(content: bytes) -> list[Records]:
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

    def records(sheet: CalamineSheet) -> Iterator[Record]:
        rows = sheet.iter_rows() if sheet.height else ()
        return filled(enumerate(([_cell(value) for value in row] for row in rows), 1))

    try:
        with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            return [partial(records, book.get_sheet_by_name(name)) for name in names]
    except CalamineError as error:
        message = say("The file cannot be read as a sheet. Save it as XLSX or CSV.")
        raise SiftdeskError(Cause.UNSUPPORTED, message) from error


def _cell(value: Cell | time | timedelta) -> Cell:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if isinstance(value, datetime | time | timedelta) else value


def _head(records: Records) -> list[Record]:
    return list(islice(records(), _HEAD))


def _text(cell: Cell) -> str:
    return "" if cell is None else str(cell).strip()


def _filled(cells: Sequence[Cell]) -> int:
    return sum(1 for cell in cells if _text(cell))


def _key(heading: str) -> str:
    """A heading without case, spaces, punctuation or a note in brackets."""
    return re.sub(r"(?<=.)[(\[【].*|[\W_]", "", fold(heading))


def _in_both_languages(key: str, spelled: set[str]) -> bool:
    return set(re.findall(r"[a-z]+|[^a-z]+", key) or [""]) <= spelled


def _distinct(header: Sequence[Cell]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = _text(cell) or f"column {position}"
        names[f"{name} ({position})" if name in names else name] = None
    return list(names)
