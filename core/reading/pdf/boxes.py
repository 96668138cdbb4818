"""Draws a page with a box round a quote."""

from collections.abc import Sequence
from contextlib import closing
from io import BytesIO
from itertools import accumulate, pairwise

import pypdfium2 as pdfium
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from core.reading.layout.blocks import blocks_of
from core.reading.layout.locate import boxes_of
from core.reading.layout.order import with_insets
from core.reading.layout.spans import WIDE, Glyph, Page, Span, Table, usual_size
from core.reading.pdf.characters import Characters
from core.reading.pdf.drawing import Drawing
from core.reading.pdf.page import PageReader, render
from core.reading.pdf.pictures import turned
from core.reading.pdf.results import Scan

_PIXELS = 2_200_000
_FILL, _OUTLINE = (255, 214, 0, 60), (217, 72, 15, 255)
_MARGIN, _STROKE = 4, 3  # pixels
_BODY_POINTS = 10


def boxed_page(
    page: pdfium.PdfPage, reader: PageReader, insets: Page, text: str, start: int, end: int
) -> bytes:
    with closing(page.get_textpage()) as text_page:
        characters = Characters(page, text_page)
        drawing = Drawing(page, characters.turn, characters.upright)
        spans = _in_order(with_insets(reader.printed_on(page, characters, drawing), insets))
        glyphs = [g for span in spans for g in characters.glyphs_in(span) or _spread(span)]
    bitmap = render(page, _PIXELS, rotation=(characters.turn - page.get_rotation()) % 360)
    to_pixels, to_page = bitmap.get_posconv(page).to_bitmap, characters.upright.on_point
    corners = [
        (*to_pixels(*to_page(box.left, box.top)), *to_pixels(*to_page(box.right, box.bottom)))
        for box in boxes_of(glyphs, text, start, end)
    ]
    return _drawn(bitmap.to_pil().convert("RGB"), corners)


def boxed_scan(picture: Image.Image, scan: Scan, text: str, start: int, end: int) -> bytes:
    scale = _BODY_POINTS / (usual_size([scan.page]) or _BODY_POINTS)
    glyphs = [glyph for span in _in_order(scan.page.scaled(scale)) for glyph in _spread(span)]
    corners = [
        tuple(side / scale for side in box[1:]) for box in boxes_of(glyphs, text, start, end)
    ]
    return _drawn(turned(picture, scan.angle), corners)


def _in_order(page: Page) -> list[Span]:
    blocks = blocks_of(page)
    return [
        span for block in blocks for span in (block.spans if isinstance(block, Table) else [block])
    ]


def _spread(span: Span) -> list[Glyph]:
    """Where the characters must be, when only the span's ends are known."""
    widths = [2 if WIDE.match(c) else 0.55 if c in " .,:;'()ijlftr" else 1.1 for c in span.text]
    unit = (span.right - span.left) / sum(widths)
    edges = pairwise(span.left + unit * edge for edge in accumulate(widths, initial=0.0))
    top, bottom = span.y - 0.85 * span.size, span.y + 0.25 * span.size
    return [
        Glyph(c, left, top, right, bottom)
        for c, (left, right) in zip(span.text, edges, strict=True)
    ]


def _drawn(picture: Image.Image, corners: Sequence[tuple[float, ...]]) -> bytes:
    """A PNG, which says how far down its first box is, for a viewer to scroll there."""
    draw = ImageDraw.Draw(picture, "RGBA")
    for x0, y0, x1, y1 in corners:
        box = (min(x0, x1) - _MARGIN, min(y0, y1) - 1, max(x0, x1) + _MARGIN, max(y0, y1) + 1)
        draw.rectangle(box, _FILL, _OUTLINE, _STROKE)
    notes = PngInfo()
    if corners:
        notes.add_text("box_top", f"{min(corners[0][1::2]) / picture.height:.4f}")
    picture.save(png := BytesIO(), "PNG", compress_level=3, pnginfo=notes)
    return png.getvalue()
