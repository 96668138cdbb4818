"""What the readers of files say about comments, and about the parts that they leave unread."""

import re
from collections.abc import Iterable, Sequence

from core.errors import Cause
from core.messages import say
from core.types import Document, Gap

# All that is left of "Page 2 of 9" without its fields.
_PAGE_LABEL = re.compile(r"(?:[\W第页頁共]|page|of)*+", re.IGNORECASE)
# The replacement character, what a DOC file has for it, and the controls of misdecoded text.
_GARBLED = re.compile("[\ufffd¤\x80-\x84\x86-\x9f]")
_MOST_NAMED = 10


def comment(text: str, author: str = "", place: str = "") -> str:
    """A reviewer's remark, set apart from the document's own words."""
    where, who = f" on {place}" * bool(place), f" by {author}" * bool(author)
    return f"> Comment{where}{who}: {' '.join(text.split())}" if text.strip() else ""


def with_margins(body: list[str], headers: Sequence[str], footers: Sequence[str]) -> list[str]:
    """Each header and footer once. They may hold the unit, so headers precede all but the title."""
    lines = dict.fromkeys(text for text in (*headers, *footers) if not _PAGE_LABEL.fullmatch(text))
    title = sum(block.startswith("#") for block in body[:1])
    above = [text for text in lines if text in headers and text not in body[:1]]
    return [*body[:title], *above, *body[title:], *(text for text in lines if text not in headers)]


def unread(message: str) -> Gap:
    return Gap(kind=Cause.UNSUPPORTED, message=message)


def with_garbled_named(document: Document) -> Document:
    if not (count := sum(1 for _ in _GARBLED.finditer(document.text))):
        return document
    message = say(
        "Characters that could not be read: {count}. Save the file as PDF, or as text in UTF-8.",
        count=count,
    )
    return document.model_copy(update={"gaps": (*document.gaps, unread(message))})


def listed(names: Iterable[object]) -> str:
    texts = list(dict.fromkeys(map(str, names)))
    return ", ".join([*texts[:_MOST_NAMED], *["…"] * (len(texts) > _MOST_NAMED)])


def unread_objects(count: int) -> tuple[Gap, ...]:
    message = say(
        "Embedded objects, charts or pictures of pages that were not read: {count}. "
        "Save the file as PDF to have them read.",
        count=count,
    )
    return (unread(message),) if count else ()
