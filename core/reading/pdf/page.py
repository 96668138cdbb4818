"""One PDF page: its text and rules, and whether that text is what the page shows."""

import math
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium

from core.reading.layout.garbled import is_garbled
from core.reading.layout.marks import settled
from core.reading.layout.spans import Page, Span
from core.reading.pdf.annotations import with_annotations
from core.reading.pdf.characters import Characters
from core.reading.pdf.drawing import path_count, pictured_area, rules_of
from core.reading.pdf.results import Extract, State

_FEW_CHARACTERS = 30  # a page number
_STAMP_CHARACTERS = 300  # what a scanner or a filing system prints over a scan
_OUTLINED_PATHS = 60  # as many as a few words that were turned into drawings
_MOST_OBJECTS_IN_PROSE = 1500  # past which looking for struck-out words costs too much
_UNMAPPED_SHARE = 0.02
_THUMBNAIL_PIXELS = 500_000
_SHADE = 40  # levels of grey within which paper is of one shade
_PAPER_SHARE = 0.6
_LEAST_INK = 0.0002
_INK_OF_A_CHARACTER = 0.00004  # of the page, and generous


def read_page(page: pdfium.PdfPage) -> Extract:
    with closing(page.get_textpage()) as text_page:
        return extract(page, Characters(page, text_page))


def extract(page: pdfium.PdfPage, characters: Characters) -> Extract:
    is_simple = pdfium.raw.FPDFPage_CountObjects(page) < _MOST_OBJECTS_IN_PROSE
    has_rules = is_simple or characters.has_columns()
    horizontal, vertical = rules_of(page.raw, characters.upright) if has_rules else ([], [])
    characters.drop_struck_out(horizontal)
    spans = with_annotations(characters.spans(vertical), page, characters.upright)
    return Extract(Page(settled(spans), horizontal, vertical), _state(page, characters, spans))


def render(page: pdfium.PdfPage, pixels: int, rotation: int = 0) -> pdfium.PdfBitmap:
    """The page as about this many pixels."""
    width, height = page.get_size()
    return page.render(math.sqrt(pixels / max(width * height, 1)), rotation=rotation)


def _state(page: pdfium.PdfPage, characters: Characters, spans: list[Span]) -> State:
    unmapped = characters.unmapped_share()
    if is_garbled(characters.text, unmapped):
        return "garbled"
    count = sum(len(span.text) for span in spans)
    if count < _STAMP_CHARACTERS or characters.is_invisible():
        pictured = pictured_area(page.raw) / max(math.prod(page.get_size()), 1)
        if count >= _FEW_CHARACTERS and pictured > 0.5 and characters.is_invisible():
            return "recognized"
        is_bare = count < _FEW_CHARACTERS
        if pictured > (0.02 if is_bare else 0.3) or (
            is_bare and path_count(page.raw) > _OUTLINED_PATHS
        ):
            return _pictured_state(page, count)
    # A font with no mapping at all, whose text is not garbled, uses the codes of ASCII.
    return "doubtful" if _UNMAPPED_SHARE < unmapped < 0.5 else "text"


def _pictured_state(page: pdfium.PdfPage, characters: int) -> State:
    """A scan is mostly one light shade, with more ink than the page's own text accounts for."""
    grey = render(page, _THUMBNAIL_PIXELS).to_numpy()[:, :, 1].astype(np.int16)
    paper = int(np.median(grey[::4, ::4]))
    if paper < 128 or np.mean(np.abs(grey - paper) < _SHADE) < _PAPER_SHARE:
        return "photo" if characters < _FEW_CHARACTERS else "text"
    ink = np.mean(grey < paper - 2 * _SHADE)
    return "scan" if ink > _LEAST_INK + characters * _INK_OF_A_CHARACTER else "text"
