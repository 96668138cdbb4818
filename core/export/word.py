"""The report as a Word document."""

from collections.abc import Sequence
from datetime import UTC, datetime
from statistics import median_high
from typing import Any, BinaryIO

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from core.export.blocks import VERDICT_COLOURS, Block, Span, printable
from core.export.footnotes import Footnotes

_INK, _GREY, _BLUE = "1C2530", "5B6673", "0B5C8F"
_HEADER, _CITED = "E8EEF4", "FFF6DD"
_TEXT_CM = 16.6
_NARROWEST, _WIDEST = 14, 40  # characters, for sharing out a table's width
# Word's own style, its size in points, its colour, and the points of space above and below.
_STYLES = {
    "title": ("Title", 20, _INK, 0, 6),
    "heading": ("Heading 1", 14, _BLUE, 18, 6),
    "claim": ("Heading 2", 12, _INK, 16, 3),
    "entry": ("Heading 3", 10.5, _INK, 10, 3),
    "body": ("Normal", 10.5, _INK, 0, 6),
    "quote": ("Quote", 10, _INK, 0, 3),
    "remark": ("Remark", 10, "8A5A00", 3, 6),
    "note": ("Note", 8.5, _GREY, 0, 4),
    "item": ("List Bullet", 9.5, _INK, 0, 3),
    "aside": ("Aside", 9.5, _GREY, 0, 6),
    "caption": ("Caption", 9, _INK, 10, 3),
    "reference": ("Bibliography", 9.5, _INK, 0, 3),
    "table": ("Table Text", 8.5, _INK, 1, 1),
}


def write_docx(blocks: Sequence[Block], file: BinaryIO) -> None:
    document = blank_document()
    properties = document.core_properties
    properties.created = properties.modified = datetime.now(UTC)
    properties.title, properties.author, properties.comments = blocks[0].text[:255], "Siftdesk", ""
    # Looking a style up by name is slow enough to matter once for each paragraph.
    style_ids = {style: document.styles[name].style_id for style, (name, *_) in _STYLES.items()}
    footnotes = Footnotes(document)
    for block in blocks:
        if block.table:
            _add_table(document, block, style_ids["table"])
        elif block.style in style_ids:
            paragraph = document.add_paragraph()
            paragraph._p.style = style_ids[block.style]
            if block.number:
                _bookmark(paragraph, block.number)
                paragraph.add_run(f"{block.number}. ")
            for span in block.spans:
                if span.footnote:
                    footnotes.add(paragraph, span.footnote)
                else:
                    _add(paragraph, span)
    document.save(file)


def blank_document() -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.2)
    for name in ("Note", "Remark", "Aside", "Bibliography", "Table Text"):
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:eastAsia"), "zh-CN")  # decides the fallback font and line breaking
    for name, size, colour, above, below in _STYLES.values():
        style = document.styles[name]
        style.font.size, style.font.italic = Pt(size), False
        style.font.color.rgb = RGBColor.from_string(colour)
        style.paragraph_format.space_before = Pt(above)
        style.paragraph_format.space_after = Pt(below)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()  # the theme's fonts would win over the named ones
        for script, font in ("ascii", "Calibri"), ("hAnsi", "Calibri"), ("eastAsia", "DengXian"):
            fonts.set(qn(f"w:{script}"), font)
    document.styles["Quote"].paragraph_format.left_indent = Cm(0.6)
    document.styles["Caption"].paragraph_format.keep_with_next = True
    hanging = document.styles["Bibliography"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Cm(0.8), Cm(-0.8)
    return document


def _add_table(document: Document, block: Block, style_id: str) -> None:
    table = document.add_table(0, len(block.table[0]), "Table Grid")
    columns = zip(*block.table[1:] or block.table, strict=True)
    # By the usual cell, so that one long remark does not squeeze the figures.
    lengths = [median_high(len(cell.encode(errors="replace")) for cell in own) for own in columns]
    shares = [min(max(length + 3, _NARROWEST), _WIDEST) for length in lengths]
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Cm(_TEXT_CM * share / sum(shares))
    for position, texts in enumerate(block.table):
        row = table.add_row()
        if not position:  # repeated on each page
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        fill = _CITED if position in block.marked else "" if position else _HEADER
        for cell, text, is_numeric in zip(row.cells, texts, block.numeric_columns, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style_id
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_numeric else None
            paragraph.add_run(printable(text)).bold = bool(fill) or None
            if fill:
                shading = {qn("w:val"): "clear", qn("w:fill"): fill}
                cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shading))


def _bookmark(paragraph: Paragraph, number: str) -> None:
    identity = {qn("w:id"): number}
    _append(paragraph, "w:bookmarkStart", identity | {qn("w:name"): f"e{number}"})
    _append(paragraph, "w:bookmarkEnd", identity)


def _add(paragraph: Paragraph, span: Span) -> None:
    run = paragraph.add_run(span.text)
    if colour := VERDICT_COLOURS.get(span.verdict):
        run.bold, run.font.color.rgb = True, RGBColor.from_string(colour)
    if not span.link:
        return
    if span.link.startswith("#"):
        target = {qn("w:anchor"): span.link[1:]}
    else:
        relation = paragraph.part.relate_to(span.link, RELATIONSHIP_TYPE.HYPERLINK, True)
        target = {qn("r:id"): relation}
    run.font.color.rgb = RGBColor.from_string(_BLUE)
    _append(paragraph, "w:hyperlink", target).append(run._r)


def _append(paragraph: Paragraph, tag: str, attributes: dict[str, str]) -> Any:
    """python-docx has no call that writes links or bookmarks."""
    element: Any = OxmlElement(tag, attributes)
    paragraph._p.append(element)
    return element
