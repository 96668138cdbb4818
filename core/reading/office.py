"""Word, Excel and PowerPoint files, and their OpenDocument and older kin."""

import anydoc

from core.reading.archives import check_archive
from core.reading.plain import read_markdown
from core.settings.general import Limits
from core.types import Document


def read_office(content: bytes, limits: Limits) -> Document:
    check_archive(content, limits)
    document = read_markdown(anydoc.to_markdown_bytes(content, ocr="reject"), "")
    return document.model_copy(update={"format": anydoc.format_from_bytes(content)})
