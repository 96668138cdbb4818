"""ODT and ODP, as they show with all changes accepted."""

from collections.abc import Iterator

from lxml import etree

from core.reading.files import encrypted, unsupported
from core.reading.markdown import web_links
from core.reading.odf.content import CONTENT, STYLES, ContentReader
from core.reading.odf.spreadsheets import read_ods
from core.reading.odf.styles import Styles, tag
from core.reading.ooxml.package import Element, Package, attribute
from core.reading.parts import with_margins
from core.settings.general import Limits
from core.types import Document

_MANIFEST = "META-INF/manifest.xml"
_FURNITURE = ("page-number", "date-time", "header")


def is_opendocument(package: Package) -> bool:
    return package.media_type.startswith("application/vnd.oasis.opendocument.")


def read_opendocument(package: Package, limits: Limits) -> Document:
    if package.entry(_MANIFEST) and package.xml(_MANIFEST).find("*/encryption-data") is not None:
        raise encrypted()
    shared = package.tree(STYLES) if package.entry(STYLES) else etree.Element("none")
    if "spreadsheet" in package.media_type:
        return read_ods(package, shared, limits)
    root = package.tree(CONTENT)
    body = root.find("{*}body/*")
    if body is None:
        raise unsupported()
    reader = ContentReader(package, Styles([shared, root]))
    is_text = tag(body) == "text"
    blocks = _text(reader, body, shared) if is_text else list(_slides(reader, body))
    return Document(
        text="\n\n".join(filter(None, blocks)),
        format="odt" if is_text else "odp",
        links=web_links(reader.links, ""),
        gaps=reader.unread.gaps(),
    )


def _text(reader: ContentReader, body: Element, shared: Element) -> list[str]:
    paragraphs = reader.paragraphs(body)
    masters = shared.findall("{*}master-styles/{*}master-page")
    headers, footers = (
        [text for master in masters for text in reader.margins(master, kind)]
        for kind in ("header", "footer")
    )
    return with_margins([*paragraphs, *reader.notes], headers, footers)


def _slides(reader: ContentReader, body: Element) -> Iterator[str]:
    footers = [one.text or "" for one in body.iterfind("{*}footer-decl")]
    for number, page in enumerate(body.iterfind("{*}page"), 1):
        style = attribute(page, "style-name")
        if (
            reader.styles.inherited("drawing-page", style, "visibility", "drawing-page-properties")
            == "hidden"
        ):
            reader.unread.hidden_slides.append(number)
            continue
        reader.unread.slide = number
        if title := " ".join(" ".join(reader.paragraphs(_filling(page, "title"))).split()):
            yield f"## {title.removeprefix('- ')}"
        footers += reader.paragraphs(_filling(page, "footer"))
        placed = ("title", "footer", *_FURNITURE)
        yield from reader.paragraphs(one for one in page if attribute(one, "class") not in placed)
        for notes in page.iterfind("{*}notes"):
            yield from (f"> {text}" for text in reader.paragraphs(_filling(notes, "notes")))
    yield from dict.fromkeys(footers)


def _filling(page: Element, placeholder: str) -> list[Element]:
    return [shape for shape in page if attribute(shape, "class") == placeholder]
