"""PPTX: each slide's title, text, tables and charts, then its notes and comments."""

from collections.abc import Iterator
from itertools import count

from core.reading.markdown import web_links
from core.reading.ooxml.drawing import add_pictures, graphic_text, paragraph_text
from core.reading.ooxml.package import Element, Package, attribute, integer, is_true
from core.reading.parts import Unread, comment
from core.types import Document

_TITLES = ("title", "ctrTitle")
_BULLETED = ("body", "obj")
_FURNITURE = ("sldNum", "dt", "sldImg", "hdr")


def read_pptx(package: Package) -> Document:
    deck = _Deck(package)
    slides = package.xml(package.main).iterfind("sldIdLst/sldId")
    parts = [package.target(package.main, slide) for slide in slides]
    blocks = [block for number, part in enumerate(parts, 1) for block in deck.slide(number, part)]
    relations = [one for part in parts for one in package.relations(part).values()]
    return Document(
        text="\n\n".join(filter(None, blocks)),
        format="pptx",
        links=web_links(deck.links, ""),
        images=web_links(((one.target, "") for one in relations if one.kind == "image"), ""),
        gaps=deck.unread.gaps(),
    )


class _Deck:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._footers: set[str] = set()
        self.links: list[tuple[str, str]] = []
        self.unread = Unread()

    def slide(self, number: int, part: str) -> Iterator[str]:
        slide = self._package.xml(part)
        if not is_true(slide.get("show", "1")):
            self.unread.hidden_slides.append(number)
            return
        self.unread.slide = number
        shapes = [shape for tree in slide.iterfind("cSld/spTree") for shape in _shapes(tree)]
        for shape in shapes:
            if _role(shape) in _TITLES and (title := " ".join(_plain(shape).split())):
                yield f"## {title}"
        yield from (self._shape(shape, part) for shape in shapes if _role(shape) not in _TITLES)
        for shape in self._package.related_xml(part, "notesSlide").iter("sp"):
            if _role(shape) == "body":
                yield from (f"> {text}" for text in map(paragraph_text, shape.iter("p")) if text)
        for remark in self._package.related_xml(part, "comments").iter("cm"):
            yield comment(remark.findtext("text") or _plain(remark))
        for link in slide.iterfind(".//r/rPr/hlinkClick"):
            self.links.append((self._package.target(part, link), link.xpath("string(../../t)")))

    def _shape(self, shape: Element, part: str) -> str:
        if (graphic := shape.find("graphic/graphicData")) is not None:
            text = graphic_text(self._package, part, graphic)
            self.unread.objects += text is None
            return text or ""
        add_pictures(self.unread, shape)
        role = _role(shape)
        text = "" if role in _FURNITURE else _outline(shape, is_bulleted=role in _BULLETED)
        if role == "ftr":
            if text in self._footers:
                return ""
            self._footers.add(text)
        return text


def _shapes(group: Element) -> Iterator[Element]:
    for shape in group:
        if is_true(attribute(shape.find("*/cNvPr"), "hidden")):
            continue
        if shape.tag == "grpSp":
            yield from _shapes(shape)
        elif shape.tag in ("sp", "graphicFrame", "pic"):
            yield shape


def _role(shape: Element) -> str:
    """The kind of placeholder that the shape fills, or ""."""
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _plain(shape: Element) -> str:
    return " ".join(map(paragraph_text, shape.iter("p")))


def _outline(shape: Element, *, is_bulleted: bool) -> str:
    pieces: list[str] = []
    numbers: dict[int, Iterator[int]] = {}
    was_item = False
    for paragraph in shape.iterfind("txBody/p"):
        if not (text := paragraph_text(paragraph)):
            continue
        level = min(8, integer(paragraph.find("pPr"), "lvl"))
        numbering = paragraph.find("pPr/buAutoNum")
        deepest = level if numbering is not None else level - 1
        numbers = {depth: counter for depth, counter in numbers.items() if depth <= deepest}
        marker = ""
        if numbering is not None:
            start = integer(numbering, "startAt", 1)
            marker = f"{next(numbers.setdefault(level, count(start)))}. "
        elif paragraph.find("pPr/buNone") is None:
            marker = "- " if is_bulleted or paragraph.find("pPr/buChar") is not None else ""
        pieces.append("\n" if marker and was_item else "\n\n")
        pieces.append("  " * level + marker + text if marker else text)
        was_item = bool(marker)
    return "".join(pieces[1:])
