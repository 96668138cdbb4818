"""DOCX, as Word shows it with all changes accepted, and with its headers, notes and comments."""

import re
from collections.abc import Iterator

from core.reading.grids import AS_ABOVE, AS_LEFT, cell_text, padded, table_text
from core.reading.markdown import web_links
from core.reading.ooxml.drawing import add_pictures, graphic_text
from core.reading.ooxml.equations import equation_text
from core.reading.ooxml.package import Element, Package, attribute, integer
from core.reading.ooxml.word_styles import Numbering, Styles, heading_level, inherited, is_set
from core.reading.paragraph_blocks import Block, grouped, paragraph_block
from core.reading.parts import Unread, comment, with_margins
from core.reading.runs import Effect, Run, joined_runs
from core.reading.symbols import in_font, inserted_symbol
from core.types import Document

_REMOVED = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")  # rt is a guide to pronunciation
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_FIELD = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b")
_SHAPES = ("pic", "wsp", "wgp", "wpc")
# Text may be lifted by hand, in half points. Converted files lift whole lines to place them.
_LEAST_LIFT, _LONGEST_MARK = 6, 3
_TITLE_POINTS, _HEADING_POINTS, _LONGEST_TITLE = 22, 18, 150
_WIDEST = 63  # columns, as in Word
_LONGEST_CELL = 1500  # characters; with more in a cell, a table of one row lays out the page


def read_docx(package: Package) -> Document:
    reader = _Reader(package)
    document = package.xml(package.main)
    body = reader.paragraphs(document, package.main)
    headers, footers = (reader.margins(document, kind) for kind in ("header", "footer"))
    return Document(
        text="\n\n".join(with_margins([*body, *reader.notes()], headers, footers)),
        format="docx",
        links=web_links(reader.links, ""),
        images=web_links(reader.images, ""),
        gaps=reader.unread.gaps(),
    )


class _Reader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles = Styles(package.related_xml(package.main, "styles"))
        self._numbering = Numbering(package.related_xml(package.main, "numbering"))
        self._stories = {
            (kind, attribute(story, "id")): (story, part)
            for kind in ("footnote", "endnote", "comment")
            for part in package.related(package.main, f"{kind}s")
            for story in package.xml(part)
        }
        self._part = package.main
        self._notes: list[tuple[Element, str]] = []
        self._asides: list[str] = []  # what is anchored in the block that is being read
        self._fields: list[str | None] = []  # each open field's code, or None once its result began
        self.links: list[tuple[str, str]] = []
        self.images: list[tuple[str, str]] = []
        self.unread = Unread()

    def paragraphs(self, story: Element, part: str) -> list[str]:
        outer = self._part, self._asides, self._fields
        self._part, self._asides, self._fields = part, [], []
        blocks: list[Block] = []
        for element in _children(story, ("p", "tbl", "altChunk")):
            blocks += [*self._blocks(element), *map(Block, self._asides)]
            self._asides = []
        self._part, self._asides, self._fields = outer
        return list(grouped(blocks))

    def margins(self, document: Element, kind: str) -> list[str]:
        references = document.iterfind(f".//sectPr/{kind}Reference")
        parts = dict.fromkeys(self._package.target(self._package.main, one) for one in references)
        stories = ((self._package.xml(part), part) for part in parts if self._package.entry(part))
        return [text for story, part in stories for text in self.paragraphs(story, part)]

    def notes(self) -> Iterator[str]:
        for number, (story, part) in enumerate(self._notes, 1):
            yield f"[{number}] {' '.join(self.paragraphs(story, part))}"

    def _blocks(self, element: Element) -> Iterator[Block]:
        if element.tag == "p":
            yield self._paragraph(element)
        elif element.tag == "tbl":
            yield from self._table(element)
        else:
            self.unread.objects += 1

    def _paragraph(self, paragraph: Element) -> Block:
        sources = self._styles.of_paragraph(paragraph)
        line = joined_runs(self._inline(paragraph, sources[1:]))
        if not line.strip() and paragraph.xpath("pPr/rPr[del or moveFrom or vanish]"):
            return Block("")  # and it takes no number
        depth, marker = self._numbering.marker(sources)
        style = attribute(inherited(sources[1:], "name")) or ""
        level = heading_level(sources) or _level_by_size(paragraph, line)
        return paragraph_block(line, level=level, depth=depth, marker=marker, style=style)

    def _inline(self, parent: Element, styles: list[Element]) -> Iterator[Run]:
        for child in parent:
            if child.tag in _REMOVED or _is_prompt(child):
                continue
            if child.tag == "r":
                yield from self._run(child, styles)
            elif child.tag == "oMath":
                yield Run(equation_text(child))
            elif not (child.tag == "fldSimple" and self._is_page_number(attribute(child, "instr"))):
                runs = list(self._inline(child, styles))
                if child.tag == "hyperlink":
                    self.links.append((self._package.target(self._part, child), joined_runs(runs)))
                yield from runs

    def _is_page_number(self, code: str | None) -> bool:
        return self._part != self._package.main and bool(_PAGE_FIELD.match(code or ""))

    def _run(self, run: Element, paragraph_styles: list[Element]) -> Iterator[Run]:
        own_styles = self._styles.lineage(attribute(run.find("rPr/rStyle")))
        sources = reversed([run, *own_styles, *paragraph_styles])
        properties = {str(one.tag): one for source in sources for one in source.iterfind("rPr/*")}
        is_hidden = is_set(properties.get("vanish")) or _is_white_on_white(run, paragraph_styles)
        effect = _effect(properties, run.findtext("t", ""))
        font = attribute(properties.get("rFonts"), "ascii") or ""
        for child in run:
            if child.tag in ("fldChar", "instrText"):
                yield Run(self._field(child))
            elif is_hidden or any(code is not None for code in self._fields):
                continue
            elif child.tag == "t":
                yield Run(in_font(child.text or "", font), effect)
            elif child.tag == "sym":
                code = int(attribute(child, "char") or "20", 16)
                yield Run(inserted_symbol(attribute(child, "font") or "", code), effect)
            elif child.tag in _CHARACTERS:
                yield Run(_CHARACTERS[str(child.tag)], effect)
            elif child.tag == "ruby":
                yield from self._inline(child, paragraph_styles)
            elif child.tag in ("drawing", "pict", "object"):
                self._drawing(child)
            elif str(child.tag).endswith("Reference"):
                yield Run(self._reference(child))

    def _field(self, element: Element) -> str:
        """Follows a field, of which only the result shows. Returns a form field's choice."""
        stage = attribute(element, "fldCharType")
        if stage == "begin":
            self._fields.append("")
            return _choice(element)
        if not self._fields:
            return ""
        code = self._fields[-1]
        if stage == "end":
            self._fields.pop()
        elif stage is None and code is not None:
            self._fields[-1] = code + (element.text or "")
        elif stage == "separate" and not self._is_page_number(code):
            self._fields[-1] = None
            self.links += [(url, "") for url in re.findall(r'HYPERLINK "([^"]+)', code or "")]
        return ""

    def _reference(self, reference: Element) -> str:
        kind = str(reference.tag).removesuffix("Reference")
        found = self._stories.pop((kind, attribute(reference, "id")), None)
        if found is None:
            return ""
        if kind == "comment":
            text = " ".join(self.paragraphs(*found))
            self._asides.append(comment(text, attribute(found[0], "author") or ""))
            return ""
        self._notes.append(found)
        return f"[{len(self._notes)}]"

    def _drawing(self, drawing: Element) -> None:
        for box in _children(drawing, ("txbxContent",)):
            self._asides += self.paragraphs(box, self._part)
        self.unread.objects += drawing.tag == "object"
        add_pictures(self.unread, drawing)
        for graphic in drawing.iterfind("*/graphic/graphicData"):
            if not any(child.tag in _SHAPES for child in graphic):
                text = graphic_text(self._package, self._part, graphic)
                self.unread.objects += text is None
                self._asides.append(text or "")
        for picture in drawing.iter("blip"):
            self.images.append((self._package.target(self._part, picture, "link"), ""))

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [row for row in _children(table, ("tr",)) if row.find("trPr/del") is None]
        cells = [list(_children(row, ("tc",))) for row in rows]
        if _is_layout(cells):
            for cell in (cell for row in cells for cell in row):
                yield from map(Block, self.paragraphs(cell, self._part))
            return
        grid = []
        for row, own_cells in zip(rows, cells, strict=True):
            skipped = [""] * min(_WIDEST, integer(row.find("trPr/gridBefore")))
            grid.append(skipped + [place for cell in own_cells for place in self._cell(cell)])
        yield Block(table_text(padded(grid)))

    def _cell(self, cell: Element) -> list[str]:
        """What stands in each column that it covers."""
        blocks = (self._paragraph(paragraph) for paragraph in _children(cell, ("p",)))
        text = cell_text(block.text for block in blocks)
        width = max(1, min(_WIDEST, integer(cell.find("tcPr/gridSpan"))))
        if _continues(cell.find("tcPr/vMerge")):  # Word does not show what it holds
            return [AS_ABOVE] * width
        if not text and _continues(cell.find("tcPr/hMerge")):
            text = AS_LEFT
        return [text, *[AS_LEFT] * (width - 1)]


def _children(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The outermost elements with these tags, through content controls and tracked insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _REMOVED and not _is_prompt(child):
            yield from _children(child, tags)


def _is_prompt(element: Element) -> bool:
    """A content control that nobody filled in, and that says "Click here to enter text"."""
    return element.tag == "sdt" and is_set(element.find("sdtPr/showingPlcHdr"))


def _level_by_size(paragraph: Element, line: str) -> int:
    """Many people make a title by enlarging a line, not with a style. 0 for any other line."""
    if len(line) > _LONGEST_TITLE or line.rstrip().endswith((".", "。")):
        return 0
    sizes = (integer(run.find("rPr/sz")) for run in paragraph.iterfind("r[t]"))
    points = min(sizes, default=0) / 2
    return 1 if points >= _TITLE_POINTS else 2 if points >= _HEADING_POINTS else 0


def _is_white_on_white(run: Element, paragraph_styles: list[Element]) -> bool:
    """Beside text of the usual colour, and with no shading, the paper must be white."""
    if (attribute(run.find("rPr/color")) or "").upper() != "FFFFFF":
        return False
    if any(inherited(paragraph_styles, path) is not None for path in ("pPr/shd", "rPr/color")):
        return False
    may_be_shaded = (
        "rPr/shd or rPr/highlight or ../pPr/shd or ancestor::tc or ancestor::txbxContent"
    )
    return bool(run.xpath(f"../r[normalize-space(t) and not(rPr/color)] and not({may_be_shaded})"))


def _effect(properties: dict[str, Element], text: str) -> Effect:
    if is_set(properties.get("strike")) or is_set(properties.get("dstrike")):
        return "struck"
    place, lift = attribute(properties.get("vertAlign")), integer(properties.get("position"))
    if place == "superscript" or (lift >= _LEAST_LIFT and len(text) <= _LONGEST_MARK):
        return "raised"
    return "lowered" if place == "subscript" else ""


def _choice(field: Element) -> str:
    if (box := field.find("ffData/checkBox")) is not None:
        checked = box.find("checked")
        return "☑ " if is_set(box.find("default") if checked is None else checked) else "☐ "
    chosen = max(0, integer(field.find("ffData/ddList/result")))
    return attribute(field.find(f"ffData/ddList/listEntry[{chosen + 1}]")) or ""


def _continues(merge: Element | None) -> bool:
    return merge is not None and attribute(merge) != "restart"


def _is_layout(rows: list[list[Element]]) -> bool:
    """Whether the table frames text or other tables, rather than holding values."""
    cells = [cell for row in rows for cell in row]
    if all(len(row) == 1 for row in rows) or any(cell.find(".//tbl") is not None for cell in cells):
        return True
    return len(rows) == 1 and any(len("".join(cell.itertext())) > _LONGEST_CELL for cell in cells)
