"""HTML to a document."""

import trafilatura

from core.reading.walls import check_text
from core.types import Document


def read_html(html: str, url: str) -> Document:
    text = trafilatura.extract(html, output_format="markdown") or ""
    title = trafilatura.extract_metadata(html, extensive=False).title or ""
    check_text(title, text)
    return Document(text=text, title=title, format="html")
