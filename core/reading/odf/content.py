"""Paragraphs, lists, tables and frames, which all kinds of OpenDocument file write alike."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from core.reading.grids import AS_ABOVE, AS_LEFT, cell_text, padded, table_text
from core.reading.html.formulas import linear
from core.reading.odf.charts import chart_text
from core.reading.odf.styles import PLAIN, Counter, Look, Styles, tag
from core.reading.ooxml.package import Element, Package, attribute, integer
from core.reading.paragraph_blocks import Block, grouped, paragraph_block
from core.reading.parts import Unread, comment
from core.reading.runs import Run, joined_runs
from core.reading.symbols import in_font

CONTENT, STYLES = "content.xml", "styles.xml"

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_UNSEEN = ("tracked-changes", "ruby-text", "number", "forms", "notes", "script")
_PAGE_FIELDS = ("page-number", "page-count", "sheet-name", "file-name", "title", "date", "time")
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_SOURCE_SPACE = re.compile(r"[ \t\r\n]+")
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72}
_WIDEST = 1024  # columns of a table in a text


class ContentReader:
    def __init__(self, package: Package, styles: Styles) -> None:
        self._package, self.styles = package, styles
        self._headings = Counter(styles.outline)
        self._lists: dict[str | None, Counter] = {}  # by a list's id, and by its style's name
        self._asides: list[str] = []  # what is anchored in the block that is being read
        self._in_margin = False
        self.notes: list[str] = []
        self.links: list[tuple[str, str]] = []
        self.unread = Unread()
        self.place = ""  # the cell that is being read

    def paragraphs(self, elements: Iterable[Element], look: Look = PLAIN) -> list[str]:
        outer, self._asides = self._asides, []
        blocks: list[Block] = []
        for element in elements:
            blocks += [*self._blocks(element, look), *map(Block, self.take_asides())]
        self._asides = outer
        return list(grouped(blocks))

    def margins(self, master: Element, kind: str) -> list[str]:
        """A page style's headers or footers, without the fields that change from page to page."""
        self._in_margin = True
        texts = self.paragraphs(one for one in master if tag(one).startswith(kind))
        self._in_margin = False
        return texts

    def cell(self, cell: Element, look: Look = PLAIN) -> str:
        """Its comment and the shapes that are anchored in it become asides."""
        self._asides += self.paragraphs(filter(_is_drawn, cell))
        own = (child for child in cell if not _is_drawn(child))
        return cell_text(block.text for child in own for block in self._blocks(child, look))

    def take_asides(self) -> list[str]:
        asides, self._asides = self._asides, []
        return asides

    def _blocks(self, element: Element, look: Look) -> Iterator[Block]:
        name = tag(element)
        if name in _UNSEEN or _is_hidden(element):
            return
        if name in ("p", "h"):
            yield self._paragraph(element, look)
        elif name == "list":
            yield from self._list(element, look, self._counter(element), 0)
        elif name == "table":
            yield from self._table(element)
        elif name == "annotation":
            text = " ".join(self.paragraphs(element))
            self._asides.append(comment(text, element.findtext("{*}creator", ""), self.place))
        elif name == "frame":
            self._asides += self._frame(element)
        elif name == "control":
            self.unread.objects += 1
        else:
            for child in element:
                yield from self._blocks(child, look)

    def _paragraph(self, element: Element, look: Look, depth: int = 0, marker: str = "") -> Block:
        style = attribute(element, "style-name")
        if any(map(_is_hidden, element.iter("{*}hidden-paragraph"))):
            return Block("")
        line = joined_runs(self._inline(element, self.styles.look("paragraph", style, look)))
        title = self.styles.title(style)
        level = integer(element, "outline-level", 1) if tag(element) == "h" else title == "Title"
        if tag(element) == "h" and not marker and attribute(element, "is-list-header") != "true":
            marker = self._headings.marker(level - 1)
        return paragraph_block(line, level=level, depth=depth, marker=marker, style=title)

    def _inline(self, parent: Element, look: Look) -> Iterator[Run]:
        yield _run(parent.text, look)
        for child in parent:
            if not _is_hidden(child):
                yield from self._inline_element(child, look)
            yield _run(child.tail, look)

    def _inline_element(self, element: Element, look: Look) -> Iterator[Run]:
        name = tag(element)
        if name == "span":
            yield from self._inline(
                element, self.styles.look("text", attribute(element, "style-name"), look)
            )
        elif look.is_hidden or name in _UNSEEN or (self._in_margin and name in _PAGE_FIELDS):
            return
        elif name in _CHARACTERS:
            yield Run(_CHARACTERS[name], look.effect)
        elif name == "note":
            text = " ".join(self.paragraphs(element.iterfind("{*}note-body")))
            self.notes.append(f"[{len(self.notes) + 1}] {text}")
            yield Run(f"[{len(self.notes)}]")
        elif name == "frame" and (formula := self._formula(element)):
            yield Run(formula)
        elif name == "annotation" or _is_drawn(element):
            self._asides += self.paragraphs([element])
        else:
            runs = list(self._inline(element, look))
            if name == "a":
                self.links.append((attribute(element, "href") or "", joined_runs(runs)))
            yield from runs

    def _counter(self, items: Element) -> Counter:
        style = attribute(items, "style-name")
        earlier = attribute(items, "continue-list")
        if not earlier and attribute(items, "continue-numbering") == "true":
            earlier = style
        counter = self._lists.get(earlier or "") or Counter(self.styles.get("list-style", style))
        self._lists[style] = self._lists[attribute(items, "id")] = counter
        return counter

    def _list(self, items: Element, look: Look, counter: Counter, depth: int) -> Iterator[Block]:
        for item in items:
            for position, child in enumerate(one for one in item if tag(one) != "number"):
                if tag(child) == "list":
                    yield from self._list(child, look, counter, depth + 1)
                elif position == 0 and tag(item) == "list-item" and tag(child) in ("p", "h"):
                    marker = counter.marker(depth, attribute(item, "start-value"))
                    yield self._paragraph(child, look, depth, marker)
                else:
                    yield from self._blocks(child, look)

    def _table(self, table: Element) -> Iterator[Block]:
        rows = table.xpath("(. | *[not(local-name() = 'table-row')])/*[local-name() = 'table-row']")
        if all(len(row) == 1 for row in rows) or table.find(".//{*}table") is not None:
            yield from map(Block, self.paragraphs(cell for row in rows for cell in row))
        else:
            yield Block(table_text(padded([self._row(row) for row in rows])))

    def _row(self, row: Element) -> list[str]:
        places: list[str] = []
        merged_to = 0
        for cell in row:
            for _ in range(min(integer(cell, "number-columns-repeated", 1), _WIDEST - len(places))):
                if tag(cell) == "table-cell":
                    merged_to = len(places) + integer(cell, "number-columns-spanned", 1)
                    places.append(self.cell(cell))
                else:
                    places.append(AS_LEFT if len(places) < merged_to else AS_ABOVE)
        return places

    def _frame(self, frame: Element) -> list[str]:
        """A frame holds one thing, and after it pictures of that thing for other programs."""
        content = next(iter(frame), None)
        if content is None or attribute(content, "notify-on-update-of-ranges"):
            return []  # a chart of the sheet's own cells
        if tag(content) in ("object", "object-ole"):
            text = self._formula(frame) or chart_text(self._embedded(frame))
            self.unread.objects += not text
            return [text]
        if tag(content) == "image":
            self.unread.add_picture(
                *(_length(attribute(frame, key)) for key in ("width", "height"))
            )
        return self.paragraphs([content])

    def _embedded(self, frame: Element) -> Element | None:
        folder = attribute(frame.find("{*}object"), "href")
        part = posixpath.normpath(f"{folder}/{CONTENT}")
        return self._package.xml(part) if folder and self._package.entry(part) else None

    def _formula(self, frame: Element) -> str:
        root = self._embedded(frame)
        return linear(root) if root is not None and root.tag == "math" else ""


def _is_drawn(element: Element) -> bool:
    return str(element.tag).startswith(_DRAWING)


def _is_hidden(element: Element) -> bool:
    """A shape, section or field that is switched off, or a placeholder that nobody filled in."""
    if not element.attrib:
        return False
    is_off = attribute(element, "display") in ("none", "false")
    return is_off or "true" in (attribute(element, "is-hidden"), attribute(element, "placeholder"))


def _run(text: str | None, look: Look) -> Run:
    if not text or look.is_hidden:
        return Run("")
    return Run(in_font(_SOURCE_SPACE.sub(" ", text), look.font), look.effect)


def _length(length: str | None) -> float:
    """In centimetres."""
    unit = _CENTIMETRES.get((length or "")[-2:])
    return float(length[:-2]) * unit if length and unit else 0
