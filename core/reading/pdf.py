"""PDF to paragraphs, with the offset at which each page begins."""

import threading
from contextlib import closing

import pypdfium2 as pdfium

from core.settings.general import Limits
from core.types import Document

_PDFIUM = threading.Lock()  # no two threads may be inside the library, even for different files


def read_pdf(content: bytes, limits: Limits) -> Document:
    with _PDFIUM, closing(pdfium.PdfDocument(content)) as pdf:
        pages = [page.get_textpage().get_text_range().replace("\r", "") + "\n\n" for page in pdf]
    starts = [sum(map(len, pages[:i])) for i in range(len(pages))]
    return Document(text="".join(pages), format="pdf", page_starts=tuple(starts))
