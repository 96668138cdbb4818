"""PDF to paragraphs, with the offset at which each page begins."""

import ctypes
import math
import re
import threading
from contextlib import closing, suppress

import pypdfium2 as pdfium

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import damaged, encrypted
from core.reading.paragraphs import Line, reflow
from core.reading.properties import with_properties
from core.settings.general import Limits
from core.types import Document

_PDFIUM = threading.Lock()  # no two threads may be inside the library, even for different files
_LINE = re.compile(r"\S[^\r\n\ufffe\x02]*[\ufffe\x02]?")  # those two stand for a hyphen at its end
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
    text, starts = reflow([lines or [] for lines in pages])
    return with_properties(
        Document(text=text, format="pdf", page_starts=starts),
        title=properties.get("Title", ""),
        author=properties.get("Author", ""),
        saved=properties.get("CreationDate", ""),
    )


def _read(content: bytes, most_pages: int) -> tuple[list[list[Line] | None], dict[str, str]]:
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
                pages.append(_page_lines(page))
        with _PDFIUM, suppress(UnicodeDecodeError):
            return pages, pdf.get_metadata_dict()
        return pages, {}
    finally:
        with _PDFIUM:
            pdf.close()


def _page_lines(page: pdfium.PdfPage) -> list[Line] | None:
    """None for a page that is a picture."""
    with closing(page.get_textpage()) as characters:
        text = characters.get_text_range(errors="replace")
        if len(text.strip()) < _FEW_CHARACTERS and _is_picture(page):
            return None
        lines, position, units = [], 0, 0
        for match in _LINE.finditer(text):
            words = match[0].rstrip()
            first = units + _utf16_length(text[position : match.start()])
            position, units = match.start() + len(words), first + _utf16_length(words)
            lines.append(_measure(characters.raw, words, first, units - 1))
        return lines


def _is_picture(page: pdfium.PdfPage) -> bool:
    return any(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))


def _measure(characters: object, words: str, first: int, last: int) -> Line:
    raw = pdfium.raw
    first, last = (raw.FPDFText_GetCharIndexFromTextIndex(characters, i) for i in (first, last))
    left, right, y, matrix = (
        ctypes.c_double(),
        ctypes.c_double(),
        ctypes.c_double(),
        raw.FS_MATRIX(),
    )
    raw.FPDFText_GetCharOrigin(characters, last, right, y)
    raw.FPDFText_GetCharOrigin(characters, first, left, y)
    raw.FPDFText_GetMatrix(characters, first, matrix)
    size = raw.FPDFText_GetFontSize(characters, first) * math.hypot(matrix.c, matrix.d)
    words = " ".join(re.sub(r"[\ufffe\x02]", "-", words).split())
    return Line(words, left.value, right.value, y.value, round(size, 1))


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
