"""What a worker process does: one task at a time, on the file that it was last sent."""

import faulthandler
import gc
import os
import pickle
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from core.reading.layout.spans import Box, Page
from core.reading.pdf.page import PageReader, pictures_of, render
from core.reading.pdf.results import IDLE_SECONDS, PAGE_PIXELS, Extract, Refusal, Scan, is_picture

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_MEMORY = 4 << 30
_OBJECTS_PER_COLLECTION = 50_000  # a page makes thousands, and none is in a cycle
_TURN_SECONDS = 0.25  # after which a task hands back the pages that it has


class Tasks:
    """Pages are counted from 0. A picture is a file of one page; a TIFF may have more."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    @cached_property
    def _pdf(self) -> pdfium.PdfDocument:
        try:
            pdf = pdfium.PdfDocument(self._content)
        except pdfium.PdfiumError as error:
            locks = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
            raise Refusal("encrypted" if error.err_code in locks else "damaged") from None
        pdf.init_forms()
        return pdf

    @cached_property
    def _reader(self) -> PageReader:
        return PageReader(self._content)

    def describe(self) -> tuple[int, dict[str, str]]:
        """The number of pages, and the file's properties."""
        if is_picture(self._content):
            from core.reading.pdf.pictures import page_count

            return page_count(self._content), {}
        with suppress(UnicodeDecodeError):
            return len(self._pdf), self._pdf.get_metadata_dict()
        return len(self._pdf), {}

    def extract(self, first: int, end: int) -> list[Extract]:
        """The pages from `first` on, as many as fit one turn."""
        extracts: list[Extract] = []
        started = time.process_time()
        for index in range(first, end):
            try:
                with closing(self._pdf[index]) as page:
                    extracts.append(self._reader.read(page))
            except pdfium.PdfiumError:
                extracts.append(Extract(state="damaged"))
            if time.process_time() - started > _TURN_SECONDS:
                break
        return extracts

    def recognize(self, index: int, insets: Sequence[Box]) -> Scan:
        """The whole page, or else those parts of it, whose text is then placed in points."""
        from core.reading.pdf.ocr import recognize, recognize_insets

        if not insets:
            return recognize(self._picture(index))
        with closing(self._pdf[index]) as page:
            return recognize_insets(pictures_of(page, insets), insets)

    def print_scan(self, index: int, text: str, start: int, end: int, scan: Scan) -> bytes:
        """A PNG of the page whose text this is, with the part from `start` to `end` boxed."""
        from core.reading.pdf.boxes import boxed_scan

        return boxed_scan(self._picture(index), scan, text, start, end)

    def print_page(self, index: int, text: str, start: int, end: int, insets: Page) -> bytes:
        """The same for a page of text. `insets` is what OCR read in its pictures."""
        from core.reading.pdf.boxes import boxed_page

        with closing(self._pdf[index]) as page:
            return boxed_page(page, self._reader, insets, text, start, end)

    def _picture(self, index: int) -> "Image":
        from core.reading.pdf.pictures import picture_of

        if is_picture(self._content):
            return picture_of(self._content, index)
        with closing(self._pdf[index]) as page:
            picture: Image = render(page, PAGE_PIXELS).to_pil().convert("RGB")
            return picture


def serve() -> None:
    """Answer requests until the pipe closes. A watchdog ends the process if it hangs or idles."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what libraries print is no reply
    if sys.platform == "linux":  # a small file can describe an endless page
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    gc.freeze()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    tasks = Tasks(b"")
    while True:
        faulthandler.dump_traceback_later(IDLE_SECONDS, exit=True)
        content, task, arguments, seconds = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)
        tasks = tasks if content is None else Tasks(content)
        try:
            reply = getattr(tasks, task)(*arguments)
        except Refusal as refusal:
            reply = refusal
        except Exception as error:
            reply = Refusal("failed", type(error).__name__)
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        serve()
