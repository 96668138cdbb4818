"""Joins an e-mail's attachments, or a page's frames, to the document that holds them."""

from collections.abc import Iterable

from core.types import Attachment, Document


def with_parts(document: Document, parts: Iterable[tuple[str, Document]]) -> Document:
    """Each part comes with its heading, which may be empty. A PDF keeps its pages."""
    text, attachments, links = document.text, list(document.attachments), list(document.links)
    for heading, part in parts:
        text += "\n\n" * bool(text) + f"## {heading}\n\n" * bool(heading)
        start, text = len(text), text + part.text.rstrip()
        if part.page_starts:
            pages = part.model_dump(include={"file_name", "page_starts", "ocr_pages", "file_hash"})
            attachments.append(Attachment(start=start, end=len(text), **pages))
        for inner in part.attachments:
            place = {"start": start + inner.start, "end": start + inner.end}
            attachments.append(inner.model_copy(update=place))
        links += part.links
    changes = {
        "text": text,
        "attachments": tuple(attachments),
        "links": tuple(dict.fromkeys(links)),
    }
    return Document(**{**dict(document), **changes})
