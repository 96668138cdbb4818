"""EPUB: each chapter in reading order, written as a web page is."""

import posixpath
import re
from urllib.parse import unquote

from core.reading.files import decode_page, encrypted
from core.reading.html.whole import read_whole
from core.reading.ooxml.package import Element, Package
from core.reading.parts import Unread
from core.reading.properties import with_properties
from core.types import Document

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_SELF_CLOSED = re.compile(r"<(?!br\b)(\w++)([^<>]*)/>")


def is_epub(package: Package) -> bool:
    return package.media_type == "application/epub+zip"


def read_epub(package: Package) -> Document:
    main = package.xml(_CONTAINER).xpath("string(//rootfile/@full-path)")
    book = package.xml(main)
    items = {item.get("id"): item for item in book.iter("item")}

    def part(item: Element) -> str:
        return posixpath.normpath(
            posixpath.join(posixpath.dirname(main), unquote(item.get("href", "")))
        )

    def of_type(media_type: str) -> list[str]:
        parts = (
            part(one) for one in items.values() if one.get("media-type", "").startswith(media_type)
        )
        return list(filter(package.entry, parts))

    chapters = [part(items[one.get("idref")]) for one in book.iter("itemref")]
    locked = package.xml(_ENCRYPTION).xpath("//@URI") if package.entry(_ENCRYPTION) else []
    if set(map(unquote, locked)) & set(chapters):  # fonts alone may be scrambled in any book
        raise encrypted()
    css = "".join(decode_page(package.read(sheet)) for sheet in of_type("text/css"))
    pages = [read_whole(f"<style>{css}</style>{_as_html(package, one)}") for one in chapters]
    unread = Unread()
    for picture in of_type("image/"):
        if "cover" not in picture.lower():
            unread.add_stored_picture(package.read(picture))
    document = Document(
        text="\n\n".join(page.text for page in pages if page.text),
        format="epub",
        links=tuple(link for page in pages for link in page.links),
        gaps=unread.gaps(),
    )
    title, author = (book.findtext(f"metadata//{name}", "") for name in ("title", "creator"))
    return with_properties(document, title=title, author=author)


def _as_html(package: Package, part: str) -> str:
    """In XHTML, <title/> is empty. An HTML parser would take all that follows for the title."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", decode_page(package.read(part)))
