"""ODS. It is read row by row, so that millions of cells fit in memory."""

from collections.abc import Iterator
from datetime import datetime

from lxml import etree

from core.reading.markdown import web_links
from core.reading.number_formats import general, with_sign
from core.reading.odf.content import CONTENT, ContentReader
from core.reading.odf.styles import PLAIN, Styles, tag
from core.reading.ooxml.package import Element, Package, attribute, integer
from core.reading.ooxml.references import LAST_COLUMN, Span, column_letters
from core.reading.parts import with_margins
from core.reading.workbook import Worksheet, check_cells, workbook_document
from core.settings.general import Limits
from core.types import Document

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_STREAMED = [
    f"{_OFFICE}automatic-styles",
    *(_TABLE + name for name in ("table", "table-column", "table-row", "shapes")),
]


def read_ods(package: Package, shared: Element, limits: Limits) -> Document:
    """`shared` is the root of the file's styles."""
    book = _Workbook(package, shared, limits)
    document = workbook_document(book.sheets(), book.content.unread)
    return document.model_copy(update={"links": web_links(book.content.links, "")})


class _Workbook:
    def __init__(self, package: Package, shared: Element, limits: Limits) -> None:
        self._package, self._shared, self._limits = package, shared, limits
        self.content = ContentReader(package, Styles([shared]))
        self._filled = 0
        self._start(Worksheet(""))

    def sheets(self) -> Iterator[Worksheet]:
        with self._package.open(CONTENT) as file:
            events = etree.iterparse(file, ("start", "end"), tag=_STREAMED, resolve_entities=False)
            for event, element in events:
                name = tag(element)
                if event == "start":
                    if name == "table":
                        self._start(
                            Worksheet(attribute(element, "name") or "", self._is_hidden(element))
                        )
                elif name == "automatic-styles":
                    self.content.styles = Styles([self._shared, *element.iterancestors()])
                elif name == "table":
                    if element.find(f"{_TABLE}table-source") is None or self._sheet.name[:1] != "'":
                        self._add_margins(element)
                        yield self._sheet
                else:
                    if not self._sheet.is_hidden:
                        self._add(element)
                    element.clear()
                    if (previous := element.getprevious()) is not None and not len(previous):
                        next(element.iterancestors()).remove(previous)

    def _start(self, sheet: Worksheet) -> None:
        self._sheet, self._row = sheet, 0
        self._column_styles: list[str | None] = []

    def _is_hidden(self, table: Element) -> bool:
        style = attribute(table, "style-name")
        return (
            self.content.styles.inherited("table", style, "display", "table-properties") == "false"
        )

    def _add_margins(self, table: Element) -> None:
        styles = self.content.styles
        name = styles.inherited("table", attribute(table, "style-name"), "master-page-name")
        master = styles.get("master-page", name)
        if master is not None and not self._sheet.is_hidden:
            texts = [
                text for kind in ("header", "footer") for text in self.content.margins(master, kind)
            ]
            self._sheet.notes += with_margins([], [], texts)

    def _add(self, element: Element) -> None:
        is_hidden = attribute(element, "visibility") in ("collapse", "filter")
        if tag(element) == "table-row":
            self._add_rows(element, is_hidden)
        elif tag(element) == "table-column":
            first = len(self._column_styles) + 1
            count = min(integer(element, "number-columns-repeated", 1), LAST_COLUMN + 1 - first)
            self._column_styles += [attribute(element, "default-cell-style-name")] * count
            if is_hidden:
                self._sheet.hide_columns(range(first, first + count))
        else:
            self._sheet.notes += self.content.paragraphs(element)

    def _add_rows(self, row: Element, is_hidden: bool) -> None:
        first, count = self._row + 1, integer(row, "number-rows-repeated", 1)
        self._row += count
        if cells := self._cells(row, first):
            self._filled += count * len(cells)
            check_cells(self._filled, self._limits)
            for number in range(first, first + count):
                self._sheet.add_row(number, cells, is_hidden=is_hidden)
        self._sheet.notes += self.content.take_asides()

    def _cells(self, row: Element, number: int) -> dict[int, str]:
        cells: dict[int, str] = {}
        column = 1
        for cell in row:
            count = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if cell.tag == f"{_TABLE}table-cell" and (text := self._text(cell, number, column)):
                cells.update(
                    dict.fromkeys(range(column, min(column + count, LAST_COLUMN + 1)), text)
                )
                height = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
                width = int(cell.get(f"{_TABLE}number-columns-spanned", 1))
                if height * width > 1:
                    self._sheet.merged.append(
                        Span(number, column, number + height - 1, column + width - 1)
                    )
            column += count
        return cells

    def _text(self, cell: Element, row: int, column: int) -> str:
        inherited = self._column_styles[column - 1 : column]
        style = cell.get(f"{_TABLE}style-name") or next(iter(inherited), None)
        look = self.content.styles.look("table-cell", style, PLAIN)
        if len(cell) == 1 and tag(cell[0]) == "p" and not len(cell[0]) and look.is_plain:
            shown = cell[0].text or ""  # as nearly all are
        else:
            self.content.place = f"{column_letters(column)}{row}"
            shown = self.content.cell(cell, look)
        if value := cell.get(f"{_OFFICE}value"):
            return with_sign(shown.strip(), float(value)) if len(cell) else general(float(value))
        if (moment := cell.get(f"{_OFFICE}date-value")) and not look.is_struck:
            return self._date(datetime.fromisoformat(moment), style) or shown or moment
        if (formula := cell.get(f"{_TABLE}formula")) and not len(cell):
            self._sheet.uncalculated += 1
            return formula.removeprefix("of:")
        return shown.strip()

    def _date(self, moment: datetime, style: str | None) -> str:
        """A full date is written as 2025-03-01. Empty for one that is shown in part."""
        styles = self.content.styles
        own = styles.get("date-style", styles.inherited("table-cell", style, "data-style-name"))
        parts = set() if own is None else set(map(tag, own))
        if not {"year", "month", "day"} <= parts:
            return ""
        return moment.strftime(
            "%Y-%m-%d" + " %H:%M" * ("hours" in parts) + ":%S" * ("seconds" in parts)
        )
