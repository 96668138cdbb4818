"""A grid as a Word document, on landscape pages, with its evidence after it."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, BinaryIO

from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.table import Table, _Cell, _Row
from docx.text.paragraph import Paragraph

from core.export.blocks import printable
from core.export.grid.evidence import Evidence, evidence, source_of, subtitle
from core.export.word import blank_document
from core.grid.table import EDITED_SIGN, Column, GridTable, TableCell
from core.messages import say

_GREY, _LINE, _HEAD, _ACCENT, _OWN, _FLAG = (
    "5B6673",
    "D5DBE1",
    "EDF4F5",
    "0F6674",
    "1F4FD8",
    "8A5A00",
)
MARGIN_CM, ROOM_CM = 1.6, 26.5
# The least widths. Columns that do not fit go on in a table of their own.
NAME_CM, NUMBER_CM, WORDS_CM = 3.8, 2.3, 6.0
EVIDENCE_CM = (1.0, 5.0, 18.3, 2.2)
POINTS, SMALL_POINTS = 9, 7.5


def write_grid_docx(table: GridTable, file: BinaryIO) -> None:
    document, behind = blank_document(), evidence(table)
    page = document.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Cm(29.7), Cm(21)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN_CM)
    properties, title = document.core_properties, printable(table.title)
    properties.title, properties.author, properties.comments = title[:255], "Siftdesk", ""
    document.add_paragraph(title, "Title")
    document.add_paragraph(subtitle(table), "Note")
    for places in _bands(table.columns):
        _grid(document, table, places, behind)
        document.add_paragraph(style="Note")
    for note in table.notes():
        _write(document.add_paragraph(style="Note"), note, _FLAG, None)
    if behind:
        document.add_paragraph(table.translate(say("Evidence")), "Heading 1")
    for _, group in groupby(behind.values(), lambda one: one.row.id):
        _evidence(document, list(group))
    document.save(file)


def _least_width(column: Column) -> float:
    return NUMBER_CM if column.is_numeric else WORDS_CM


def _bands(columns: Sequence[Column]) -> list[list[int]]:
    bands: list[list[int]] = [[]]
    for place, column in enumerate(columns):
        used = NAME_CM + sum(_least_width(columns[other]) for other in bands[-1])
        if used + _least_width(column) > ROOM_CM:
            bands.append([])
        bands[-1].append(place)
    return bands


def _grid(
    document: Document, table: GridTable, places: list[int], behind: dict[str, Evidence]
) -> None:
    columns = [table.columns[place] for place in places]
    least = [NAME_CM, *map(_least_width, columns)]
    drawn = _table(document, [width * ROOM_CM / sum(least) for width in least])
    corner, *heads = header = _add_row(drawn, "w:tblHeader")
    _write(_line(corner), table.translate(say("Source"))).bold = True
    for column, head in zip(columns, heads, strict=True):
        _write(_line(head, column.is_numeric), column.question).bold = True
        _small(head, _lines([column.unit, column.period]), column.is_numeric)
        for name in column.flags:
            _small(head, name, column.is_numeric, _FLAG)
    for head in header:
        head._tc.get_or_add_tcPr().append(_element("w:shd", val="clear", fill=_HEAD))
    for row in table.rows:
        first, *boxes = _add_row(drawn)
        _write(_line(first), row.label.main).bold = True
        _small(first, row.label.detail)
        for place, box in zip(places, boxes, strict=True):
            cell = row.cells[place]
            _cell(box, table.columns[place], cell, behind.get(cell.id))


def _cell(box: _Cell, column: Column, cell: TableCell, one: Evidence | None) -> None:
    is_right = column.is_numeric and (cell.number is not None or cell.state != "found")
    colour = _OWN if cell.edited else "" if cell.state == "found" else _GREY
    line = _line(box, is_right)
    _write(line, cell.text + EDITED_SIGN * bool(cell.edited), colour).italic = cell.state != "found"
    if one:
        mark = _write(line, f"\N{NO-BREAK SPACE}[{one.number}]", _ACCENT)
        mark.font.superscript = True
        line._p.append(link := _element("w:hyperlink", anchor=f"e{one.number}"))
        link.append(mark._r)
    _small(box, _lines(cell.qualifiers), is_right)


def _evidence(document: Document, entries: Sequence[Evidence]) -> None:
    heading = document.add_paragraph(printable(entries[0].row.name), "Heading 2")
    _write(heading, f"  {source_of(entries[0].row)}", _GREY, SMALL_POINTS + 1).bold = False
    drawn = _table(document, EVIDENCE_CM)
    for one in entries:
        number, question, said, pages = _add_row(drawn)
        line = _line(number)
        line._p.append(_element("w:bookmarkStart", id=str(one.number), name=f"e{one.number}"))
        line._p.append(_element("w:bookmarkEnd", id=str(one.number)))
        _write(line, str(one.number), _ACCENT)
        _write(_line(question), one.column.question)
        if one.stated:
            _write(_line(said), one.stated)
        for quote in one.quotes:
            _write(_line(said), f"“{quote}”", _GREY if one.stated else "")
        for remark in one.remarks:
            _small(said, remark)
        _write(_line(pages, is_right=True), one.pages, _GREY)


def _table(document: Document, widths: Sequence[float]) -> Table:
    """With a rule under each row, and none between the columns."""
    table: Table = document.add_table(0, len(widths))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    borders = _element("w:tblBorders")
    for side in ("w:top", "w:bottom", "w:insideH"):
        borders.append(_element(side, val="single", sz="4", color=_LINE))
    table._tbl.tblPr.insert_element_before(borders, "w:tblLayout", "w:tblLook")
    return table


def _add_row(table: Table, *more_properties: str) -> tuple[_Cell, ...]:
    row: _Row = table.add_row()  # type: ignore[no-untyped-call]
    for name in ("w:cantSplit", *more_properties):
        row._tr.get_or_add_trPr().append(_element(name))
    return row.cells


def _line(box: _Cell, is_right: bool = False) -> Paragraph:
    is_first = not box.paragraphs[0].runs
    line: Paragraph = box.paragraphs[0] if is_first else box.add_paragraph()
    spacing = line.paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(3 * is_first), Pt(2), 1
    line.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_right else WD_ALIGN_PARAGRAPH.LEFT
    return line


def _lines(lines: Sequence[str]) -> str:
    return "\n".join(filter(None, lines))


def _small(box: _Cell, text: str, is_right: bool = False, colour: str = _GREY) -> None:
    if text:
        _write(_line(box, is_right), text, colour, SMALL_POINTS)


def _write(line: Paragraph, text: str, colour: str = "", points: float | None = POINTS) -> Any:
    run = line.add_run(printable(text))
    run.font.size = Pt(points) if points else None
    if colour:
        run.font.color.rgb = RGBColor.from_string(colour)
    return run


def _element(tag: str, **attributes: str) -> Any:
    """python-docx has no calls for borders, shading, links or bookmarks."""
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
