"""Prepares ODT, ODS and ODP files for the converter, which ignores what would change a figure."""

import re
from collections.abc import Iterator

from lxml import etree

from core.reading.legacy.prepared import RAISED, Prepared
from core.reading.number_formats import with_sign
from core.reading.ooxml.package import Element, Package, attribute
from core.reading.parts import comment, unread_objects
from core.reading.runs import in_font

CONTENT, _STYLES = "content.xml", "styles.xml"

_IS_RAISED = re.compile(r"super|[1-9]")
_PAGE_NUMBERS = ("page-number", "page-count")


def prepare_opendocument(package: Package) -> Prepared:
    content = package.tree(CONTENT)
    shared = package.xml(_STYLES) if package.entry(_STYLES) else etree.Element("none")
    styles = {
        attribute(style, "name"): style.find("{*}text-properties")
        for root in (shared, content)
        for style in root.iter("{*}style")
    }
    comments = list(_take_comments(content))
    for element in list(content.iter("{*}span", "{*}p")):
        if (properties := styles.get(attribute(element, "style-name") or "")) is not None:
            _apply(element, properties)
    for cell in content.iter("{*}table-cell"):
        value, shown = attribute(cell, "value") or "", cell.find("{*}p")
        if value.startswith("-") and shown is not None and not len(shown):
            shown.text = with_sign(shown.text or "", float(value))
    # A sheet's margins hold its name and page, and its charts draw its own cells.
    is_sheet = content.find("{*}body/{*}spreadsheet") is not None
    margins = [] if is_sheet else list(_margins(shared))
    objects = 0 if is_sheet else sum(1 for _ in content.iter("{*}object", "{*}object-ole"))
    edited = package.with_parts({CONTENT: content})
    return Prepared(edited, margins, comments, unread_objects(objects))


def _apply(element: Element, properties: Element) -> None:
    if attribute(properties, "display") == "none":
        element.clear(keep_tail=True)
        return
    font = re.sub(r"(?<=\S)\d+$", "", attribute(properties, "font-name") or "")  # as in Symbol1
    text = in_font(element.text or "", font)
    is_raised = _IS_RAISED.match(attribute(properties, "text-position") or "")
    element.text = f"{RAISED}{text}{RAISED}" if is_raised else text


def _take_comments(content: Element) -> Iterator[str]:
    """The converter would run a comment, its author and its date into the sentence."""
    for remark in list(content.iter("{*}annotation")):
        text = " ".join(_words(paragraph) for paragraph in remark.iter("{*}p"))
        yield comment(text, remark.findtext("{*}creator", ""))
        remark.clear(keep_tail=True)


def _margins(styles: Element) -> Iterator[str]:
    etree.strip_elements(styles, *_PAGE_NUMBERS, with_tail=False)
    return filter(None, map(_words, styles.iterfind("master-styles/master-page/*//p")))


def _words(paragraph: Element) -> str:
    return str(paragraph.xpath("normalize-space()"))
