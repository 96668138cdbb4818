"""A page as a flat list of Markdown blocks, each knowing the elements that hold it."""

import re
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Literal

from lxml.etree import iterwalk
from lxml.html import HtmlElement

from core.reading.html.frames import FRAME
from core.reading.html.tables import is_data, table_markdown
from core.reading.markdown import fenced

Kind = Literal["paragraph", "item", "heading", "table", "code"]

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_BOXES = frozenset(
    """address article aside blockquote body center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav noscript ol p pre section
    summary table caption td th tr ul""".split()  # noqa: SIM905
)
_CONTROLS = frozenset({"a", "button", "label"})
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight(?:-source)?)-([\w+#]+)")
_LOOKS_MARKED_UP = re.compile(r"#{1,6} |\||```|~~~")


@dataclass(slots=True)
class Box:
    """An element that holds the blocks from `start` up to `end`."""

    element: HtmlElement
    parent: int
    start: int
    end: int = 0


@dataclass(slots=True)
class Block:
    kind: Kind
    text: str
    markdown: str
    box: int
    clickable: int  # characters inside links and buttons
    links: list[HtmlElement]


@dataclass
class Layout:
    blocks: list[Block] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    images: list[tuple[int, HtmlElement]] = field(default_factory=list)  # with the next block
    frames: list[tuple[int, HtmlElement]] = field(default_factory=list)


def lay_out(root: HtmlElement) -> Layout:
    """Walks without recursion, so that depth costs nothing."""
    writer = _Writer(root)
    walk = iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            writer.leave(element)
        elif not writer.enter(element):
            walk.skip_subtree()
    writer.flush()
    writer.layout.boxes[0].end = len(writer.layout.blocks)
    return writer.layout


def joined_blocks(blocks: list[Block]) -> str:
    """A blank line between blocks, except between the items of a list."""
    pieces = [block.markdown for block in blocks[:1]]
    for above, block in pairwise(blocks):
        pieces += ["\n" if above.kind == block.kind == "item" else "\n\n", block.markdown]
    return "".join(pieces)


class _Writer:
    def __init__(self, root: HtmlElement) -> None:
        self.layout = Layout(boxes=[Box(root, 0, 0)])
        self._box = 0
        self._pieces: list[str] = []
        self._links: list[HtmlElement] = []
        self._controls: list[HtmlElement] = []
        self._clickable = self._quotes = 0
        self._heading = self._marker = ""
        self._lists: list[int | None] = []  # the next number in each open list; None for bullets

    def enter(self, element: HtmlElement) -> bool:
        """Whether its children are still to be written."""
        tag = element.tag
        if tag in _BOXES:
            self._break()
            self.layout.boxes.append(Box(element, self._box, len(self.layout.blocks)))
            self._box = len(self.layout.boxes) - 1
            if tag == "pre" or (tag == "table" and is_data(element)):
                self._add_whole(element)
                return False
            self._open(element)
        elif tag in _CONTROLS:
            if _is_clickable(element):
                self._controls.append(element)
                self._links.append(element)
        elif tag in ("head", "script", "title"):
            return False
        elif tag == "br":
            self._break()
        elif tag == "img":
            self.layout.images.append((len(self.layout.blocks), element))
        elif tag == FRAME:
            self.layout.frames.append((len(self.layout.blocks), element))
        elif tag == "code" and not self._heading:
            code = _code(element)
            if "\n" in code and element.find(".//pre") is None and _stands_alone(element):
                self.flush()
                self._add_whole(element)
                return False
            if code and "`" not in code and "\n" not in code:
                self._write(f"`{code}`")
                return False
        if text := element.text:
            self._write(text)
        return True

    def leave(self, element: HtmlElement) -> None:
        tag = element.tag
        if tag in _BOXES:
            self._close(element)
            box = self.layout.boxes[self._box]
            box.end, self._box = len(self.layout.blocks), box.parent
        elif self._controls and self._controls[-1] is element:
            self._controls.pop()
        if text := element.tail:
            self._write(text)

    def flush(self) -> None:
        if not self._pieces:
            return
        if text := " ".join("".join(self._pieces).split()):
            escape = "\\" if _LOOKS_MARKED_UP.match(text) else ""
            indent = "  " * min(8, len(self._lists) - bool(self._marker))
            prefix = "> " * min(3, self._quotes) + indent + self._marker + escape
            kind: Kind = "heading" if self._heading else "item" if self._marker else "paragraph"
            markdown = (self._heading or prefix) + text
            self._add(Block(kind, text, markdown, self._box, self._clickable, self._links))
        self._pieces, self._links, self._clickable = [], [], 0

    def _open(self, element: HtmlElement) -> None:
        tag = element.tag
        if tag in _HEADINGS:
            self.flush()
            # A heading that is left unclosed swallows the text after it.
            self._heading = _HEADINGS[tag] if len(element.text_content().strip()) < 400 else ""
        elif tag in ("ul", "ol"):
            start = element.get("start", "")
            first = int(start) if start.isdecimal() and len(start) < 9 else 1
            self._lists.append(first if tag == "ol" else None)
        elif tag == "li" and self._lists:
            number = self._lists[-1]
            self._marker = "- " if number is None else f"{number}. "
            self._lists[-1] = None if number is None else number + 1
        elif tag == "blockquote":
            self._quotes += 1

    def _close(self, element: HtmlElement) -> None:
        tag = element.tag
        if tag in _HEADINGS:
            self.flush()
            self._heading = ""
        self._break()
        if tag in ("ul", "ol"):
            self._lists.pop()
        if tag in ("li", "ul", "ol"):
            self._marker = ""
        elif tag == "blockquote":
            self._quotes -= 1

    def _break(self) -> None:
        if self._heading:
            self._pieces.append(" ")
        else:
            self.flush()

    def _write(self, text: str) -> None:
        if self._pieces or not text.isspace():
            self._pieces.append(text)
            if self._controls:
                self._clickable += len(text.strip())

    def _add_whole(self, element: HtmlElement) -> None:
        links = element.findall(".//a[@href]")
        if element.tag == "table":
            markdown = table_markdown(element)
            text = " ".join(" ".join(element.itertext()).split())
            clickable = sum(len(link.text_content().strip()) for link in links)
            self._add(Block("table", text, markdown, self._box, clickable, links))
        else:
            code = _code(element)
            self._add(Block("code", code, fenced(code, _language(element)), self._box, 0, links))

    def _add(self, block: Block) -> None:
        if block.text.strip():
            self.layout.blocks.append(block)
            self._marker = ""


def _is_clickable(control: HtmlElement) -> bool:
    """A link or a button that is left unclosed swallows the page after it, which is still text."""
    is_unclosed = (
        len(control) and next(islice(control.iter("p", "div", "li"), 30, None), None) is not None
    )
    return not is_unclosed and (control.tag != "a" or control.get("href") is not None)


def _code(element: HtmlElement) -> str:
    """With its lines and indentation, also where each line is an element."""
    if not len(element):
        return (element.text or "").strip("\r\n").rstrip()
    pieces = [""]
    for event, node in iterwalk(element, events=("start", "end")):
        if event == "start":
            text = "\n" if node.tag == "br" else node.text
        else:
            is_line = (
                node.tag in ("div", "p", "li", "tr") or "line" in node.get("class", "").split()
            )
            text = "" if node is element else node.tail or ""
            if is_line and not pieces[-1].endswith("\n") and not text.startswith("\n"):
                text = "\n" + text
        if text:
            pieces.append(text)
    return "".join(pieces).replace("\xa0", " ").strip("\r\n").rstrip()


def _stands_alone(element: HtmlElement) -> bool:
    parent = element.getparent()
    beside = f"{parent.text or ''}{element.tail or ''}" if parent is not None else ""
    return not beside.strip()


def _language(element: HtmlElement) -> str:
    near = [*element.iterfind("code"), element, *islice(element.iterancestors(), 2)]
    named = _LANGUAGE.search(" ".join(node.get("class", "") for node in near))
    return named[1] if named and named[1] not in ("default", "none") else ""
