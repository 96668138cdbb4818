"""A grid as a workbook: numbers as numbers, quotes in comments, and a sheet of evidence."""

from collections.abc import Container, Sequence
from typing import Any, BinaryIO

from core.export.grid.evidence import Evidence, evidence, source_of, subtitle
from core.export.tables import cell_text, text_width
from core.grid.table import Column, GridTable, TableCell
from core.messages import say

_INK, _GREY, _LINE, _HEAD = "#1C2530", "#5B6673", "#D5DBE1", "#0F6674"
_OWN, _FLAG = "#1F4FD8", "#8A5A00"  # by custom, a typed number is blue
NAME_WIDTH, NUMBER_WIDTH, TEXT_WIDTH = 34, 19, 52  # in characters
LINE_POINTS = 14.5
MOST_LINES = 28  # Excel's tallest row


class _Sheet:
    """Writes text as text, never as a formula, and gives each row the height that it needs."""

    def __init__(self, book: Any, name: str, widths: Sequence[int]) -> None:
        self.sheet, self._book, self._widths = book.add_worksheet(name), book, widths
        self._lines: dict[int, int] = {}
        for place, width in enumerate(widths):
            self.sheet.set_column(place, place, width)
        self.sheet.hide_gridlines(2)
        self.sheet.freeze_panes(1, 1)
        self.sheet.repeat_rows(0)
        self.sheet.set_paper(9)  # A4
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)

    def write(self, row: int, column: int, value: str | float | None, **style: Any) -> None:
        usual = {"valign": "vcenter", "text_wrap": True, "border": 1, "border_color": _LINE}
        cell_format = self._book.add_format({"font_color": _INK, **usual, **style})
        if not isinstance(value, str):
            self.sheet.write(row, column, value, cell_format)
            return
        self.sheet.write_string(row, column, cell_text(value), cell_format)
        room = self._widths[column] - 2
        lines = sum(1 + text_width(line) // room for line in value.split("\n"))
        self._lines[row] = max(lines, self._lines.get(row, 1))
        self.sheet.set_row(row, 4 + LINE_POINTS * min(MOST_LINES, self._lines[row]))

    def header(self, titles: Sequence[str], last_row: int, on_right: Container[int] = ()) -> None:
        style = {"bold": True, "font_color": "white", "bg_color": _HEAD}
        for place, title in enumerate(titles):
            side = (
                {"align": "right"} if place in on_right else {"indent": int(place - 1 in on_right)}
            )
            self.write(0, place, title, **side, **style)
        self.sheet.autofilter(0, 0, last_row, len(titles) - 1)

    def remark(self, row: int, text: str, colour: str) -> None:
        self.sheet.write_string(
            row, 0, cell_text(text), self._book.add_format({"font_color": colour})
        )


def write_grid_xlsx(table: GridTable, file: BinaryIO) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"title": cell_text(table.title), "author": "Siftdesk"})
        behind = evidence(table)
        _grid(book, table, behind)
        _evidence(book, table, list(behind.values()))


def _grid(book: Any, table: GridTable, behind: dict[str, Evidence]) -> None:
    translate = table.translate
    widths = [_width(table, place) for place in range(len(table.columns))]
    sheet = _Sheet(book, translate(say("Grid")), [NAME_WIDTH, *widths])
    titles = [
        "\n".join(filter(None, [c.question, c.unit, c.period, *c.flags])) for c in table.columns
    ]
    numeric = {place for place, column in enumerate(table.columns, 1) if column.is_numeric}
    sheet.header([translate(say("Source")), *titles], len(table.rows), numeric)
    for number, row in enumerate(table.rows, 1):
        sheet.write(number, 0, row.name, bold=True)
        for place, (column, cell) in enumerate(zip(table.columns, row.cells, strict=True), 1):
            value = cell.text if cell.number is None else cell.number
            sheet.write(number, place, value, **_style(column, cell))
            if cell.id in behind:
                _comment(sheet, number, place, behind[cell.id])
    remarks = [
        *((note, _FLAG) for note in table.notes()),
        (f"{table.title} · {subtitle(table)}", _GREY),
    ]
    for number, (text, colour) in enumerate(remarks, len(table.rows) + 2):
        sheet.remark(number, text, colour)


def _width(table: GridTable, place: int) -> int:
    """A number cannot wrap, so its column is as wide as the widest."""
    cells = [row.cells[place] for row in table.rows]
    numbers = [text_width(cell.full_text) + 3 for cell in cells if cell.number is not None]
    words = [text_width(cell.text) + 3 for cell in cells if cell.number is None]
    return max(NUMBER_WIDTH, *numbers, min(TEXT_WIDTH, max(words, default=0)))


def _style(column: Column, cell: TableCell) -> dict[str, Any]:
    """A number's own unit, period and mark are part of its format, so that it stays a number."""
    style: dict[str, Any] = {}
    if cell.number is not None:
        digits = "#,##0" + ("." + "0" * cell.scale.decimals) * bool(cell.scale.decimals)
        suffix = cell.full_text.removeprefix(cell.text).replace('"', "")
        style |= {"num_format": digits + (f'"{suffix}"' if suffix else ""), "text_wrap": False}
    is_short = cell.number is not None or cell.state != "found"
    style |= (
        {"align": "right"} if column.is_numeric and is_short else {"align": "left", "indent": 1}
    )
    if cell.state != "found":
        style |= {"italic": True, "font_color": _GREY}
    return style | ({"font_color": _OWN} if cell.edited else {})


def _comment(sheet: _Sheet, row: int, column: int, one: Evidence) -> None:
    place = " · ".join(filter(None, [one.row.name, one.pages])) if one.quotes else ""
    lines = [one.stated, *(f"“{quote}”" for quote in one.quotes), place, *one.remarks]
    text = cell_text("\n".join(filter(None, lines)))
    height = 20 * sum(1 + text_width(line) // 60 for line in text.split("\n")) + 20
    options = {"author": "Siftdesk", "width": 420, "height": height, "font_size": 9}
    sheet.sheet.write_comment(row, column, text, options)


def _evidence(book: Any, table: GridTable, behind: Sequence[Evidence]) -> None:
    widths = {
        say("Source"): NAME_WIDTH,
        say("Question"): 26,
        say("Answer"): 44,
        say("Value"): 19,
        say("Unit"): 8,
        say("Period"): 13,
        say("Page"): 8,
        say("Quote"): 64,
        say("Remarks"): 32,
        say("Address or file"): 30,
    }
    sheet = _Sheet(book, table.translate(say("Evidence")), list(widths.values()))
    sheet.header(list(map(table.translate, widths)), len(behind))
    for number, one in enumerate(behind, 1):
        cell, answer = one.cell, one.cell.answer
        page = cell.pages[0] if len(cell.pages) == 1 else ", ".join(map(str, cell.pages))
        values = [
            *(one.row.name, one.column.question, one.stated or cell.text),
            *(answer.value, table.translate(cell.scale._replace(size=1).label), cell.period, page),
            *("\n".join(one.quotes), "\n".join(one.remarks), source_of(one.row)),
        ]
        for place, value in enumerate(values):
            is_whole = not isinstance(value, float) or value.is_integer()
            number_format = "#,##0" if is_whole else "#,##0.00##"
            sheet.write(number, place, value, num_format=number_format, align="left")
