"""HTML to a document: trafilatura finds the main content, and the page's own markup shapes it."""

import re
from collections.abc import Iterator
from itertools import compress, count, pairwise

import numpy as np
import trafilatura
from lxml.etree import strip_attributes
from lxml.html import HtmlElement
from trafilatura.settings import Document as Extraction

from core.reading.html.blocks import Block, Layout, lay_out
from core.reading.html.evidence import gather
from core.reading.html.metadata import Metadata
from core.reading.html.regions import Regions
from core.reading.html.repair import Mask, beliefs, main_content
from core.reading.html.tree import clear, parse_html
from core.reading.markdown import web_links
from core.reading.walls import check_page
from core.types import Document

_SENTENCE_END = re.compile(r'(?:[。”"]|(?<!\.m)\.)$')  # a date in a sentence is not the page's


def read_html(html: str, url: str) -> Document:
    root = parse_html(html)
    page = Metadata(root, url)
    has_script = root.find(".//script") is not None
    clear(root)
    layout, extracted = lay_out(root), extract(root)
    kept = np.zeros(0, dtype=bool)
    if blocks := layout.blocks:
        regions = Regions(layout)
        columns, kinds = gather(blocks, regions, page, extracted)
        kept = main_content(blocks, regions, columns, beliefs(columns, kinds))
    content = list(compress(blocks, kept))
    text = _join(content)
    if len(extracted) > 2 * sum(len(block.text) for block in blocks) + 200:
        text = extracted  # the text is only in the page's structured data
    asks_password = root.find(".//input[@type='password']") is not None
    check_page(page.title, text, html, asks_password=asks_password, has_script=has_script)
    lines = _opening_lines(blocks, kept, page.title)
    published, published_from = page.published(lines)
    stated_base = web_links([(root.xpath("string(//base/@href)"), "")], url)
    base = stated_base[0].url if stated_base else url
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
    )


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


def _join(blocks: list[Block]) -> str:
    """A blank line between blocks, except between the items of a list."""
    pieces = [block.markdown for block in blocks[:1]]
    for above, block in pairwise(blocks):
        pieces += ["\n" if above.kind == block.kind == "item" else "\n\n", block.markdown]
    return "".join(pieces)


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
