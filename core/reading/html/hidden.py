"""Removes what a browser does not show, and what the page has struck out."""

import re

from lxml.etree import strip_elements
from lxml.html import HtmlElement

from core.reading.html.style_sheets import StyleSheets

_HIDES = re.compile(
    r"(?<![\w-])display\s*:\s*none|(?<![\w-])visibility\s*:\s*(?:hidden|collapse)"
    r"|text-decoration(?:-line)?\s*:[^;]*line-through",
    re.IGNORECASE,
)
_DROPPED = "dropped"
_STRUCK = ("del", "s", "strike")
_NO_SIZE = re.compile(r"font-size\s*:\s*0(?![.\d])")
_BY_SCREEN_SIZE = re.compile(r"\w:|-(?:sm|md|lg|xl)\b")  # "hidden md:block" shows on a desk
_BLOCKS = ("p", "div", "li", "table", "section", "article", "br")
# A reader opens these with a click.
_FOLDED = re.compile(
    r"tab|panel|pane|accordion|collaps|more|expand|full|spoiler|answer|faq|content|until-found"
    r"|^S:\d",  # a part that React streams in
    re.IGNORECASE,
)
_MOST_HIDDEN = 0.3  # of the page's text; more is the page itself, waiting for a script to show it
_LONGEST_ASIDE = 200  # characters


def drop_hidden(root: HtmlElement, sheets: StyleSheets) -> None:
    """Folded sections stay. So does a formula, which is hidden beside its picture."""
    most = max(_LONGEST_ASIDE, _MOST_HIDDEN * _length(root))
    styled = sheets.elements(_HIDES)
    marked = "//body//*[@style or @hidden or self::del or self::s or self::strike{}]"
    for element in root.xpath(marked.format(" or @class or @id" if styled else "")):
        if not _is_hidden(element, styled) or element.find(".//math") is not None:
            continue
        if _is_folded(element) or _length(element) > most:
            continue
        takes_no_place = "hidden" in element.attrib or "none" in element.get("style", "")
        if element.tag in ("td", "th") and not takes_no_place:
            element.text, element[:] = "", []  # the cells after it stay in their columns
        else:
            element.tag = _DROPPED
    strip_elements(root, _DROPPED, with_tail=False)  # one by one, they would take quadratic time


def _is_hidden(element: HtmlElement, styled: set[HtmlElement]) -> bool:
    names, style = element.get("class", ""), element.get("style", "")
    return bool(
        element.tag in _STRUCK
        or element.get("hidden") is not None
        or _HIDES.search(style)
        or (not len(element) and _NO_SIZE.search(style))  # its children could set their own
        or (element in styled and not _BY_SCREEN_SIZE.search(names))
    )


def _is_folded(element: HtmlElement) -> bool:
    if element.tag in _STRUCK:
        return False
    names = " ".join(element.get(name, "") for name in ("id", "class", "role", "hidden"))
    is_section = element.tag in _BLOCKS or _length(element) > _LONGEST_ASIDE / 4
    # A script can find a box that has a name. Whether it is content is weighed with the rest.
    is_named_box = ("id" in element.attrib or "class" in element.attrib) and element.tag == "div"
    if is_named_box and _length(element) > _LONGEST_ASIDE:
        return True
    return is_section and bool(element.get("aria-labelledby") or _FOLDED.search(names))


def _length(element: HtmlElement) -> int:
    return int(element.xpath("string-length(normalize-space())"))
