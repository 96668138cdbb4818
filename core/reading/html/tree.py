"""Parses HTML, and clears the tree of what a reader never sees."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import empty
from core.reading.html.formulas import write_formulas, write_marks, write_symbols
from core.reading.html.hidden import drop_hidden
from core.reading.html.style_sheets import StyleSheets

_UNSEEN = ("style", "svg", "template", "select", "textarea", "iframe", "canvas", "video", "audio")
_PAGE_END = re.compile(rb"</(?:body|html)\s{0,9}>", re.IGNORECASE)  # a browser reads on after it
_FONT_TAG = re.compile(rb"<(/?)font(?:\s[^<>]{0,300})?>", re.IGNORECASE)
_TOO_DEEP = "/*" * 513  # browsers stop nesting here too, and trafilatura's time grows with depth
_MOST_TAGS = 1_000_000  # each takes over a kilobyte of memory
_CONTROL = bytes(set(range(32)) - {9, 10, 13})
_ORNAMENT = re.compile(r"headerlink|linenos|lineno\b|line-?numbers?-rows|\bgutter$|mw-editsection")


def parse_html(html: str) -> HtmlElement:
    if html.count("<") > _MOST_TAGS:
        message = say("The page is over the limit of {limit} tags.", limit=_MOST_TAGS)
        raise SiftdeskError(Cause.TOO_LARGE, message)
    content = _PAGE_END.sub(b"", html.encode(errors="replace").translate(None, _CONTROL))
    fonts = _FONT_TAG.findall(content)
    if fonts.count(b"") > fonts.count(b"/"):  # old pages leave thousands of them open
        content = _FONT_TAG.sub(b"", content)
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root: HtmlElement | None = etree.fromstring(content, parser)
    if root is None:
        raise empty()
    if root.xpath(_TOO_DEEP):
        raise SiftdeskError(Cause.DAMAGED, say("The page's markup is nested too deeply to read."))
    return root


def clear(root: HtmlElement) -> None:
    """Scripts go, except for the structured data that trafilatura reads."""
    sheets = StyleSheets(root)
    write_symbols(root)
    write_formulas(root)
    etree.strip_elements(root, *_UNSEEN, "rt", "noframes", with_tail=False)
    for script in root.findall(".//script"):
        if script.get("type") != "application/ld+json":
            script.drop_tree()
    drop_hidden(root, sheets)
    write_marks(root, sheets)
    for name in root.xpath(".//a/@class | .//pre//span/@class | .//td/@class"):
        if _ORNAMENT.search(name):
            name.getparent().drop_tree()
