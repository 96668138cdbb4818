"""One PDF page: its text and rules, and whether that text is what the page shows."""

import math
from collections.abc import Sequence
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium

from core.reading.layout.garbled import is_garbled
from core.reading.layout.marks import settled
from core.reading.layout.spans import Page, Span
from core.reading.pdf.annotations import with_annotations
from core.reading.pdf.characters import Characters
from core.reading.pdf.drawing import hide_all_but_pictures, path_count, pictured_area, rules_of
from core.reading.pdf.results import Extract, State

_FEW_CHARACTERS = 30  # a page number
_STAMP_CHARACTERS = 300  # what a scanner or a filing system prints over a scan
_OUTLINED_PATHS = 60  # as many as a few words that were turned into drawings
_MOST_OBJECTS_IN_PROSE = 1500  # past which looking for struck-out words costs too much
_UNMAPPED_SHARE = 0.02
_THUMBNAIL_PIXELS = 500_000
_SHADE = 40  # levels of grey within which paper is of one shade
_PAPER_SHARE = 0.6
_COLOUR_SHARE = 0.08
_INK_OF_A_WORD, _INK_OF_A_PARAGRAPH = 0.0002, 0.004  # shares of the page


def read_page(page: pdfium.PdfPage) -> Extract:
    with closing(page.get_textpage()) as text_page:
        characters = Characters(page, text_page)
        printed = printed_on(page, characters)
        return Extract(printed, _state(page, characters, printed.spans))


def printed_on(page: pdfium.PdfPage, characters: Characters) -> Page:
    is_simple = pdfium.raw.FPDFPage_CountObjects(page) < _MOST_OBJECTS_IN_PROSE
    has_rules = is_simple or characters.has_columns()
    horizontal, vertical = rules_of(page.raw, characters.upright) if has_rules else ([], [])
    characters.drop_struck_out(horizontal)
    spans = with_annotations(characters.spans(vertical), page, characters.upright)
    return Page(settled(spans), horizontal, vertical)


def render(page: pdfium.PdfPage, pixels: int, rotation: int = 0) -> pdfium.PdfBitmap:
    """The page as at most this many pixels."""
    width, height = page.get_size()
    area = width * max(height, 0.7 * width)  # a low strip is drawn no wider than a page
    return page.render(math.sqrt(pixels / max(area, 1)), rotation=rotation)


def _state(page: pdfium.PdfPage, characters: Characters, spans: Sequence[Span]) -> State:
    unmapped = characters.unmapped_share()
    if is_garbled(characters.text, unmapped):
        return "garbled"
    count = sum(len(span.text) for span in spans)
    if count < _STAMP_CHARACTERS or characters.is_invisible():
        pictured = pictured_area(page.raw) / max(math.prod(page.get_size()), 1)
        if count >= _FEW_CHARACTERS and pictured > 0.5 and characters.is_invisible():
            return "recognized"
        if count >= _FEW_CHARACTERS:
            if pictured > 0.7 and count < _STAMP_CHARACTERS:
                hide_all_but_pictures(page.raw)
                return "scan" if _look(page, _INK_OF_A_PARAGRAPH) == "scan" else "text"
        elif pictured > 0.25 or path_count(page.raw) > _OUTLINED_PATHS:
            return _look(page, _INK_OF_A_WORD)
        elif pictured > 0.02:
            return "photo"
    # A font with no mapping at all, whose text is not garbled, uses the codes of ASCII.
    return "doubtful" if _UNMAPPED_SHARE < unmapped < 0.5 else "text"


def _look(page: pdfium.PdfPage, least_ink: float) -> State:
    """A scan is mostly of one light shade, with little colour, and has ink on it."""
    pixels = render(page, _THUMBNAIL_PIXELS).to_numpy()[:, :, :3]
    grey, sample = pixels[:, :, 1], pixels[::4, ::4].astype(np.int16).reshape(-1, 3)
    paper = int(np.median(sample[:, 1]))
    is_paper = np.mean(np.abs(sample[:, 1] - paper) < _SHADE) > _PAPER_SHARE
    if paper < 128 or not is_paper or np.mean(np.ptp(sample, axis=1) > 2 * _SHADE) > _COLOUR_SHARE:
        return "photo"
    return "scan" if np.mean(grey < paper - 2 * _SHADE) > least_ink else "text"
