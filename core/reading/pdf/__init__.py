"""PDF to paragraphs, with the offset at which each page begins."""

import threading
from contextlib import closing, suppress

import pypdfium2 as pdfium

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import damaged, encrypted
from core.reading.layout.marks import settled
from core.reading.layout.paragraphs import reflow
from core.reading.layout.spans import Page
from core.reading.pdf.characters import Characters
from core.reading.pdf.drawing import pictured_area, rules_of
from core.reading.properties import with_properties
from core.settings.general import Limits
from core.types import Document

_PDFIUM = threading.Lock()  # no two threads may be inside the library, even for different files
_FEW_CHARACTERS = 30  # a scanner's stamp or a page number


def read_pdf(content: bytes, limits: Limits) -> Document:
    try:
        pages, properties = _read(content, limits.pdf_pages)
    except pdfium.PdfiumError as error:
        locks = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise (encrypted() if error.err_code in locks else damaged()) from error
    scans = sum(lines is None for lines in pages)
    if scans >= 0.9 * len(pages) > 0:
        message = say("The PDF holds only pictures of its pages. Run it through OCR first.")
        raise SiftdeskError(Cause.SCANNED, message)
    text, starts = reflow([page or Page() for page in pages])
    return with_properties(
        Document(text=text, format="pdf", page_starts=starts),
        title=properties.get("Title", ""),
        author=properties.get("Author", ""),
        saved=properties.get("CreationDate", ""),
    )


def _read(content: bytes, most_pages: int) -> tuple[list[Page | None], dict[str, str]]:
    """The lock is given up between pages, so that a long file does not hold up a short one."""
    with _PDFIUM:
        pdf = pdfium.PdfDocument(content)
        count = len(pdf)
    try:
        if count > most_pages:
            message = say(
                "The PDF has {count} pages, over the limit of {limit}.",
                count=count,
                limit=most_pages,
            )
            raise SiftdeskError(Cause.TOO_LARGE, message)
        pages = []
        for index in range(count):
            with _PDFIUM, closing(pdf[index]) as page:
                pages.append(_page(page))
        with _PDFIUM, suppress(UnicodeDecodeError):
            return pages, pdf.get_metadata_dict()
        return pages, {}
    finally:
        with _PDFIUM:
            pdf.close()


def _page(page: pdfium.PdfPage) -> Page | None:
    """None for a page that is a picture."""
    with closing(page.get_textpage()) as text_page:
        characters = Characters(text_page)
        if len(characters.text.strip()) < _FEW_CHARACTERS and pictured_area(page.raw):
            return None
        has_rules = characters.has_columns()
        horizontal, vertical = rules_of(page.raw, characters.upright) if has_rules else ([], [])
        spans, _ = characters.spans(vertical)
        return Page(settled(spans), horizontal, vertical)
