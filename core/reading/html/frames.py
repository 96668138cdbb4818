"""The frames that hold a page's content, as opposed to its advertisements, players and widgets."""

import re
from collections.abc import Iterable, Sequence

from lxml.html import HtmlElement

from core.errors import Cause
from core.messages import say
from core.net.suffixes import is_same_site
from core.reading.markdown import web_links
from core.reading.parts import listed
from core.reading.walls import is_brief
from core.types import Document, Gap

FRAME = "content-frame"  # the tag of the mark that is left in a frame's place

_CANDIDATES = (
    "//frame | (//iframe | //embed | //object)"
    "[not(ancestor::noscript or ancestor::nav or ancestor::aside or ancestor::footer)]"
)
_HEIGHT = re.compile(r"(?<![\w-])(?:min-)?height\s*:\s*(\d+)(%|vh)?", re.IGNORECASE)
_LOWEST = 300  # pixels
_FEWEST_TOKENS = 20  # of a frame that is worth keeping
_MOST_LINKS = 0.5  # of its text


class Frames(Gap, frozen=True):
    """Some of the page's content is at these addresses."""

    urls: tuple[str, ...] = ()


def frames_gap(urls: Iterable[str]) -> Frames | None:
    if not (urls := tuple(dict.fromkeys(urls))):
        return None
    message = say(
        "Frames were not read: {names}. Add their addresses as sources.", names=listed(urls)
    )
    return Frames(kind=Cause.PARTIAL, message=message, urls=urls)


def mark_frames(root: HtmlElement, base: str) -> None:
    """Put a mark before each frame that is large enough to hold a text, or that shows a PDF."""
    for frame in root.xpath(_CANDIDATES):
        source = (frame.get("src") or frame.get("data-src") or frame.get("data") or "").strip()
        url = next((link.url for link in web_links([(source, "")], base)), source)
        if not source or source.startswith(("#", "about:", "javascript:", "data:", "blob:")):
            continue
        is_pdf = ".pdf" in url.lower() or "pdf" in frame.get("type", "")
        if url != base and (is_pdf or frame.tag == "frame" or _may_hold_text(frame, url, base)):
            hiding = {
                name: value for name, value in frame.items() if name in ("style", "class", "hidden")
            }
            frame.addprevious(
                root.makeelement(FRAME, {**hiding, "src": url, "pdf": "yes" * is_pdf})
            )


def _may_hold_text(frame: HtmlElement, url: str, base: str) -> bool:
    if frame.tag != "iframe" or "allowfullscreen" in frame.attrib or "allow" in frame.attrib:
        return False  # a player
    height = _HEIGHT.search(f"{frame.get('style', '')}; height: {frame.get('height', '')}")
    if height:
        return bool(height[2]) or int(height[1]) >= _LOWEST
    return not url.startswith("http") or is_same_site(url, base)


def content_frames(
    marks: Sequence[tuple[int, HtmlElement]], kept: Sequence[bool], *, is_bare: bool
) -> Frames | None:
    """Those within the text, and PDFs. All count on a page that has next to no text of its own."""

    def is_within(position: int) -> bool:
        return 0 < position < len(kept) and kept[position - 1] and kept[position]

    return frames_gap(
        mark.get("src", "")
        for position, mark in marks
        if is_bare or mark.get("pdf") or is_within(position)
    )


def frames_of(page: Document) -> tuple[str, ...]:
    return next((gap.urls for gap in page.gaps if isinstance(gap, Frames)), ())


def is_content(frame: Document) -> bool:
    """Not a menu, a banner or a button."""
    linked = sum(len(link.label) for link in frame.links)
    has_text = "|" in frame.text or not is_brief(frame.text, _FEWEST_TOKENS)
    return frame.format != "html" or (has_text and linked < _MOST_LINKS * len(frame.text))
