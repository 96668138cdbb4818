"""XLSX. A sheet is read row by row, so that millions of cells fit in memory."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from core.reading.markdown import web_links
from core.reading.number_formats import BUILT_IN, SHOWS_NOTHING, Formatter, formatter, general
from core.reading.ooxml.drawing import add_pictures, paragraph_text
from core.reading.ooxml.package import Element, Package, integer, is_true, worksheets
from core.reading.ooxml.references import LAST_COLUMN, column_of, span_of
from core.reading.parts import Unread, comment
from core.reading.runs import Effect, Run, joined_runs
from core.reading.symbols import in_font
from core.reading.workbook import Worksheet, check_cells, workbook_document
from core.settings.general import Limits
from core.types import Document

_VALUE_END = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_CHUNK = 1 << 20
_ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")
_PRINT_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[^&])')  # fonts, places and page numbers
_PAGE_NUMBER = re.compile(r"&[LCR](?:(?!&[LCR]).)*&P(?:(?!&[LCR]).)*", re.DOTALL)
_SHEET_TAGS = ("row", "col", "mergeCell", "oddHeader", "oddFooter")


class _Style(NamedTuple):
    show: Formatter = general
    is_struck: bool = False
    is_hidden: bool = False


_PLAIN = _Style()


def read_xlsx(package: Package, limits: Limits) -> Document:
    sheets = worksheets(package)
    shown = [part for entry, part in sheets if entry.get("state", "visible") == "visible"]
    check_cells(sum(_count_cells(package, part) for part in shown), limits)
    unread = Unread()
    for part in shown:
        unread.objects += len(package.related(part, "oleObject") + package.related(part, "package"))
        add_pictures(unread, package.related_xml(part, "drawing"))
    document = workbook_document(_worksheets(package, sheets, shown), unread)
    relations = (one for part in shown for one in package.relations(part).values())
    links = [(one.target, "") for one in relations if one.kind == "hyperlink"]
    return document.model_copy(update={"links": web_links(links, "")})


def _worksheets(
    package: Package, sheets: list[tuple[Element, str]], shown: list[str]
) -> Iterator[Worksheet]:
    reader = _CellReader(package)
    for entry, part in sheets:
        sheet = Worksheet(entry.get("name", ""), is_hidden=part not in shown)
        if part in shown:
            reader.fill(sheet, _stream(package, part, _SHEET_TAGS))
            sheet.notes += [*_text_boxes(package, part), *_comments(package, part)]
        yield sheet


def _count_cells(package: Package, part: str) -> int:
    """Without parsing, so that a workbook past the limit is refused at once."""
    with package.open(part) as file:
        return sum(len(_VALUE_END.findall(chunk)) for chunk in iter(lambda: file.read(_CHUNK), b""))


def _stream(package: Package, part: str, tags: tuple[str, ...]) -> Iterator[Element]:
    """Each element with one of these tags, which is freed once the next is asked for."""
    with package.open(part) as file:
        wanted = [f"{{*}}{tag}" for tag in tags]
        for _, element in etree.iterparse(file, tag=wanted, resolve_entities=False):
            yield element
            element.clear()
            while (previous := element.getprevious()) is not None:
                next(element.iterancestors()).remove(previous)


class _CellReader:
    def __init__(self, package: Package) -> None:
        book = package.xml(package.main)
        date1904 = any(is_true(one.get("date1904")) for one in book.iter("workbookPr"))
        # Programs that write formulas and cannot work them out store 0, and ask for this.
        self._zero_is_stale = any(is_true(one.get("fullCalcOnLoad")) for one in book.iter("calcPr"))
        self._styles = _styles(package.related_xml(package.main, "styles"), date1904)
        self._strings = [
            _string(item)
            for part in package.related(package.main, "sharedStrings")
            for item in _stream(package, part, ("si",))
        ]

    def fill(self, sheet: Worksheet, elements: Iterator[Element]) -> None:
        number = 0
        for element in elements:
            tag = str(element.tag).rpartition("}")[2]
            if tag == "row":
                number = int(element.get("r") or number + 1)
                is_hidden = is_true(element.get("hidden"))
                sheet.add_row(number, self._cells(element, sheet), is_hidden=is_hidden)
            elif tag == "col" and is_true(element.get("hidden")):
                last = min(LAST_COLUMN, integer(element, "max"))
                sheet.hide_columns(range(max(1, integer(element, "min")), last + 1))
            elif tag == "mergeCell":
                sheet.merged.append(span_of(element.get("ref", "A1")))
            elif tag in ("oddHeader", "oddFooter"):
                sheet.notes.append(printed_margin(element.text or ""))

    def _cells(self, row: Element, sheet: Worksheet) -> dict[int, str]:
        cells = {}
        column = 0
        for cell in row:
            column = column_of(cell.get("r", "")) or column + 1
            if len(cell) and (text := self._text(cell, sheet).strip()):
                cells[column] = text
        return cells

    def _text(self, cell: Element, sheet: Worksheet) -> str:
        kind, value, formula = cell.get("t", "n"), "", None
        for child in cell[:]:  # a slice is made faster than an iterator
            tag = str(child.tag)
            if tag.endswith("}v"):
                value = child.text or ""
            elif tag.endswith("}f"):
                formula = child.text or "…"  # filled down from another cell
            elif tag.endswith("}is"):
                value = _string(child)
        if formula and kind == "n" and (not value or (value == "0" and self._zero_is_stale)):
            sheet.uncalculated += 1
            return f"={formula}"
        style = self._styles.get(cell.get("s", "0"), _PLAIN)
        if not value:
            return ""
        if style.is_hidden:
            sheet.has_hidden_cells = True
            return ""
        if kind == "n":
            value = style.show(float(value))
        elif kind == "s":
            value = self._strings[int(value)]
        elif kind == "b":
            value = str(is_true(value)).upper()
        return joined_runs([Run(value, "struck")]) if style.is_struck else value


def printed_margin(code: str) -> str:
    """The words of a header or a footer, without the part that numbers the page."""
    words = _PRINT_CODE.sub(" ", _PAGE_NUMBER.sub("", code.replace("&&", "\0")))
    return " ".join(words.replace("\0", "&").split())


def _styles(styles: Element, date1904: bool) -> dict[str, _Style]:
    own = styles.iterfind("numFmts/numFmt")
    codes = BUILT_IN | {integer(one, "numFmtId"): one.get("formatCode", "") for one in own}
    struck = {
        n for n, font in enumerate(styles.iterfind("fonts/font")) if _effect(font) == "struck"
    }
    return {
        str(number): _Style(
            formatter(codes.get(integer(style, "numFmtId"), ""), date1904),
            integer(style, "fontId") in struck,
            codes.get(integer(style, "numFmtId")) == SHOWS_NOTHING,
        )
        for number, style in enumerate(styles.iterfind("cellXfs/xf"))
    }


def _string(item: Element) -> str:
    """Plain or rich text, without its guide to pronunciation."""
    if len(item) == 1 and not len(item[0]):
        text = item[0].text or ""
    else:
        runs = [Run(item.findtext("{*}t", "")), *map(_run, item.iterfind("{*}r"))]
        text = joined_runs(runs)
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _run(run: Element) -> Run:
    text, font = run.findtext("{*}t", ""), run.find("{*}rPr")
    if font is None:
        return Run(text)
    names = (one.get("val", "") for one in font.iterfind("{*}rFont"))
    return Run(in_font(text, next(names, "")), _effect(font))


def _effect(font: Element) -> Effect:
    if any(is_true(one.get("val", "1")) for one in font.iterfind("{*}strike")):
        return "struck"
    places = {one.get("val") for one in font.iterfind("{*}vertAlign")}
    return "raised" if "superscript" in places else "lowered" if "subscript" in places else ""


def _text_boxes(package: Package, part: str) -> Iterator[str]:
    return map(paragraph_text, package.related_xml(part, "drawing").iterfind(".//txBody/p"))


def _comments(package: Package, part: str) -> Iterator[str]:
    """A thread is stored as a note too, for older programs, and is read once."""
    threads = package.related_xml(part, "threadedComment").findall("threadedComment")
    threaded = {thread.get("ref") for thread in threads}
    notes = package.related_xml(part, "comments").iter("comment")
    for one in [*threads, *(note for note in notes if note.get("ref") not in threaded)]:
        words = (text for body in one.iterfind("text") for text in body.itertext())
        yield comment("".join(words), place=one.get("ref", ""))
