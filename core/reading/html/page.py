"""HTML to a document: trafilatura finds the main content, and the page's own markup shapes it."""

import re
from collections.abc import Iterator
from itertools import compress, count, pairwise

import numpy as np
import trafilatura
from lxml.etree import strip_attributes
from lxml.html import HtmlElement
from trafilatura.settings import Document as Extraction

from core.reading.html.blocks import Block, Layout, joined_blocks, lay_out
from core.reading.html.embedded import embedded_article
from core.reading.html.evidence import gather
from core.reading.html.frames import content_frames, mark_frames
from core.reading.html.metadata import Metadata
from core.reading.html.onward import Moved, later_pages, refresh_target
from core.reading.html.regions import Regions
from core.reading.html.repair import Mask, beliefs, main_content
from core.reading.html.tree import clear, parse_html
from core.reading.markdown import web_links
from core.reading.walls import check_page, is_brief, shell, teaser
from core.types import Document, Gap

_SENTENCE_END = re.compile(r'(?:[。”"]|(?<!\.m)\.)$')  # a date in a sentence is not the page's
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_APP_ROOT = "//*[@id='root' or @id='app' or @id='__next' or @id='__nuxt' or self::app-root]"
_FULLER = 1.4  # times as long
_INDEX_LINKS = 0.2  # of the text
_NOTICE_REACH = 3  # blocks
_BARE_TOKENS = 40  # a headline and a line or two


def read_html(html: str, url: str) -> Document:
    root = parse_html(html)
    page = Metadata(root, url)
    stated_base = web_links([(root.xpath("string(//base/@href)"), "")], url)
    base = stated_base[0].url if stated_base else url
    has_script = root.find(".//script") is not None
    asks_password = root.find(".//input[@type='password']") is not None
    embedded = embedded_article(root, page.title)
    mark_frames(root, base)
    clear(root)
    layout = lay_out(root)
    blocks, kept = layout.blocks, _choose(layout, root, page)
    content = list(compress(blocks, kept))
    if fuller := _fuller_article(embedded, content, blocks):
        content = [b for b in content[:1] if b.kind == "heading" and b.text != fuller[0].text]
        content += fuller
    text = joined_blocks(content)
    if is_brief(text) and (target := refresh_target(root, base)):
        raise Moved(target)
    prose = " ".join(block.text for block in content if 2 * block.clickable < len(block.text))
    frames = content_frames(layout.frames, list(kept), is_bare=is_brief(prose, _BARE_TOKENS))
    check_page(
        page.title, text, html, asks_password=asks_password, has_script=has_script and not frames
    )
    gaps: list[Gap | None] = [frames, None if _is_index(content) else later_pages(root, base)]
    if not fuller:
        gaps.append(teaser(text, _closing_lines(blocks, kept), is_locked=page.is_for_subscribers))
        gaps.append(shell(text) if has_script and (frames or root.xpath(_APP_ROOT)) else None)
    lines = _opening_lines(blocks, kept, page.title)
    published, published_from = page.published(lines)
    links = ((a.get("href", ""), a.text_content()) for block in content for a in block.links)
    return Document(
        title=page.title,
        text=text,
        published=published,
        published_from=published_from,
        author=page.author(lines),
        format="html",
        links=web_links(links, base),
        images=web_links(_images(layout, kept), base),
        gaps=tuple(filter(None, gaps)),
    )


def _choose(layout: Layout, root: HtmlElement, page: Metadata) -> Mask:
    if not layout.blocks:
        return np.zeros(0, dtype=bool)
    regions = Regions(layout)
    columns, kinds = gather(layout.blocks, regions, page, extract(root))
    return main_content(layout.blocks, regions, columns, beliefs(columns, kinds))


def _fuller_article(embedded: str, content: list[Block], blocks: list[Block]) -> list[Block]:
    """The article from the page's data, if it is longer and much of it is nowhere on the page."""
    if len(embedded) < _FULLER * _length(content):
        return []
    root = parse_html(f"<body>{embedded}")
    clear(root)
    article = lay_out(root).blocks
    shown = set(pairwise(_WORD.findall(" ".join(block.text for block in blocks))))
    pairs = list(pairwise(_WORD.findall(" ".join(block.text for block in article))))
    is_new = len(pairs) > _FULLER * sum(pair in shown for pair in pairs)
    return article if is_new and _length(article) > _FULLER * _length(content) else []


def _length(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _is_index(content: list[Block]) -> bool:
    """A list of links to other pages. Its next page is another list."""
    return sum(block.clickable for block in content) > _INDEX_LINKS * _length(content)


def _closing_lines(blocks: list[Block], kept: Mask) -> list[str]:
    """The lines around the end of the content, where a paywall's notice stands."""
    end = int(np.flatnonzero(kept).max(initial=0))
    return [block.text for block in blocks[max(0, end - _NOTICE_REACH) : end + _NOTICE_REACH + 1]]


def extract(root: HtmlElement) -> str:
    """The text that trafilatura takes. It keeps no state between pages."""
    strip_attributes(root, "colspan", "rowspan")  # it would expand them, without a bound
    try:
        found = trafilatura.bare_extraction(
            root, fast=True, include_comments=False, output_format="xml"
        )
    except RecursionError:
        return ""  # the other evidence decides alone
    return "\n\n".join(found.body.itertext()) if isinstance(found, Extraction) else ""


def _opening_lines(blocks: list[Block], kept: Mask, title: str) -> list[str]:
    """The short lines between the headline and the text, where a byline stands."""
    is_body = (keep and len(b.text.encode()) > 200 for b, keep in zip(blocks, kept, strict=True))
    body = next(compress(count(), is_body), len(blocks))
    headlines = [i for i, block in enumerate(blocks[:body]) if block.text == title]
    start = headlines[-1] + 1 if headlines else max(0, body - 3)
    near = blocks[start : min(body, start + 12)]
    return [b.text for b in near if len(b.text) < 160 and not _SENTENCE_END.search(b.text)]


def _images(layout: Layout, kept: Mask) -> Iterator[tuple[str, str]]:
    for position, image in layout.images:
        if kept[max(0, position - 1) : position + 1].any():
            address = image.get("data-src") or image.get("data-original") or image.get("src", "")
            yield address, image.get("alt", "")
