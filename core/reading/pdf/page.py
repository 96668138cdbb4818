"""One PDF page: its text and rules, and whether that text is what the page shows."""

import math
from collections.abc import Sequence
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from core.reading.layout.garbled import is_garbled
from core.reading.layout.marks import settled
from core.reading.layout.spans import Box, Page, Span
from core.reading.pdf.annotations import with_annotations
from core.reading.pdf.characters import Characters
from core.reading.pdf.drawing import Drawing
from core.reading.pdf.hidden import HiddenText
from core.reading.pdf.insets import Insets
from core.reading.pdf.results import PAGE_PIXELS, Extract, State

_FEW_CHARACTERS = 30  # a page number
_STAMP_CHARACTERS = 300  # what a scanner or a filing system prints over a scan
_OUTLINED_PATHS = 60  # as many as a few words that were turned into drawings
_UNMAPPED_SHARE = 0.02
_THUMBNAIL_PIXELS = 500_000
_SHADE = 40  # levels of grey within which paper is of one shade
_PAPER_SHARE = 0.6
_COLOUR_SHARE = 0.08
_INK_OF_A_WORD, _INK_OF_A_PARAGRAPH = 0.0002, 0.004  # shares of the page


class PageReader:
    """Reads the pages of one file."""

    def __init__(self, content: bytes) -> None:
        self._hidden, self._insets = HiddenText(content), Insets()

    def read(self, page: pdfium.PdfPage) -> Extract:
        with closing(page.get_textpage()) as text_page:
            characters = Characters(page, text_page)
            drawing = Drawing(page, characters.turn, characters.upright)
            printed = self.printed_on(page, characters, drawing)
            state = _state(page, characters, drawing, printed.spans)
        is_read_whole = state in ("garbled", "scan", "recognized")  # pictures and all
        insets = () if is_read_whole else self._insets.on(drawing, printed.spans)
        return Extract(printed, state, insets)

    def printed_on(self, page: pdfium.PdfPage, characters: Characters, drawing: Drawing) -> Page:
        if not _is_recognized(characters, drawing):
            characters.drop_objects(drawing.handles(self._hidden.on(drawing, characters)))
        horizontal, vertical = drawing.rules()
        characters.drop_struck_out(horizontal)
        spans = with_annotations(characters.spans(vertical), page, characters.upright)
        return Page(settled(spans), horizontal, vertical)


def pictures_of(page: pdfium.PdfPage, boxes: Sequence[Box]) -> list[NDArray[np.uint8]]:
    """Those parts of the page, without its own text."""
    with closing(page.get_textpage()) as text_page:
        characters = Characters(page, text_page)
    drawing = Drawing(page, characters.turn, characters.upright)
    scale = math.sqrt(PAGE_PIXELS / drawing.frame.area)
    with drawing.without(drawing.texts):
        return [drawing.render(box, scale) for box in boxes]


def render(page: pdfium.PdfPage, pixels: int, rotation: int = 0) -> pdfium.PdfBitmap:
    """The page as at most this many pixels."""
    width, height = page.get_size()
    area = width * max(height, 0.7 * width)  # a low strip is drawn no wider than a page
    return page.render(math.sqrt(pixels / max(area, 1)), rotation=rotation)


def _state(
    page: pdfium.PdfPage, characters: Characters, drawing: Drawing, spans: Sequence[Span]
) -> State:
    unmapped = characters.unmapped_share()
    if is_garbled(characters.text, unmapped):
        return "garbled"
    count = sum(len(span.text) for span in spans)
    if count < _FEW_CHARACTERS:
        pictured = _pictured_share(drawing)
        if pictured > 0.25 or len(drawing.paths) > _OUTLINED_PATHS:
            return _look(page, _INK_OF_A_WORD)
        if pictured > 0.02:
            return "photo"
    elif _is_recognized(characters, drawing):
        return "recognized"
    elif count < _STAMP_CHARACTERS and _pictured_share(drawing) > 0.7:
        with drawing.without(drawing.texts), drawing.without(drawing.paths):
            return "scan" if _look(page, _INK_OF_A_PARAGRAPH) == "scan" else "text"
    # A font with no mapping at all, whose text is not garbled, uses the codes of ASCII.
    return "doubtful" if _UNMAPPED_SHARE < unmapped < 0.5 else "text"


def _is_recognized(characters: Characters, drawing: Drawing) -> bool:
    return _pictured_share(drawing) > 0.5 and characters.is_invisible()


def _pictured_share(drawing: Drawing) -> float:
    if not len(drawing.pictures):
        return 0
    left, top, right, bottom = drawing.boxes(drawing.pictures).T
    return float((right - left) @ (bottom - top)) / max(drawing.frame.area, 1)


def _look(page: pdfium.PdfPage, least_ink: float) -> State:
    """A scan is mostly of one light shade, with little colour, and has ink on it."""
    pixels = render(page, _THUMBNAIL_PIXELS).to_numpy()[:, :, :3]
    grey, sample = pixels[:, :, 1], pixels[::4, ::4].astype(np.int16).reshape(-1, 3)
    paper = int(np.median(sample[:, 1]))
    is_paper = np.mean(np.abs(sample[:, 1] - paper) < _SHADE) > _PAPER_SHARE
    if paper < 128 or not is_paper or np.mean(np.ptp(sample, axis=1) > 2 * _SHADE) > _COLOUR_SHARE:
        return "photo"
    return "scan" if np.mean(grey < paper - 2 * _SHADE) > least_ink else "text"
