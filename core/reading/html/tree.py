"""Parses HTML, and clears the tree of what a reader never sees."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import empty

_UNSEEN = ("style", "svg", "template", "select", "textarea", "iframe", "canvas", "video", "audio")
# A browser reads on after these; libxml2 may not.
_PREMATURE_END = re.compile(rb"</(?:body|html)\s{0,9}>", re.IGNORECASE)
_CONTROL = bytes(set(range(32)) - {9, 10, 13})
_ORNAMENT = re.compile(r"headerlink|linenos|lineno\b|line-?numbers?-rows|\bgutter$|mw-editsection")


def parse_html(html: str) -> HtmlElement:
    content = _PREMATURE_END.sub(b"", html.encode(errors="replace").translate(None, _CONTROL))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root: HtmlElement | None = etree.fromstring(content, parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise SiftdeskError(Cause.DAMAGED, say("The page's markup is nested too deeply to read."))
    if root is None:
        raise empty()
    return root


def clear(root: HtmlElement) -> None:
    """Scripts go, except for the structured data that trafilatura reads."""
    etree.strip_elements(root, *_UNSEEN, "annotation", "rt", with_tail=False)
    for script in root.findall(".//script"):
        if script.get("type") != "application/ld+json":
            script.drop_tree()
    for mark in root.iter("sup"):  # 10<sup>6</sup> is not 106
        if mark.text and re.fullmatch(r"[-−+]?\d+", mark.text):
            mark.text = f"^{mark.text}"
    for name in root.xpath(".//a/@class | .//pre//span/@class | .//td/@class"):
        if _ORNAMENT.search(name):
            name.getparent().drop_tree()
