"""What a source is: its title, publisher or authors, date and period, as its cover page says.

Whatever the cover does not say plainly stays empty.
"""

from core.reading.cover.authors import find_author
from core.reading.cover.filings import read_filing
from core.reading.cover.front import Front, Identity
from core.reading.cover.periods import find_period
from core.reading.cover.published import find_published
from core.reading.cover.titles import find_title, in_full
from core.types import Document

# Formats whose own headers are written for readers, and are better than a guess from the text.
_SELF_DESCRIBING = ("html", "mhtml", "eml", "msg")


def with_cover(document: Document) -> Document:
    """The cover's details replace those from the file's properties."""
    front = Front(document)
    identity = read_filing(front) or _read_cover(front, document)
    return document.model_copy(update={k: v for k, v in identity._asdict().items() if v})


def _read_cover(front: Front, document: Document) -> Identity:
    if document.format in _SELF_DESCRIBING:
        return Identity(period=find_period(document.title, front))
    title = find_title(front, stated=document.title)
    author = find_author(front, title)
    published, published_from = find_published(front)
    period = find_period(title, front)
    return Identity(in_full(title, author, period), author, period, published, published_from)
