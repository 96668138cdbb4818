"""What passes between the worker processes and their caller."""

from typing import Literal, NamedTuple

from core.reading.layout.spans import Box, Page

IDLE_SECONDS = 120  # after which a worker ends by itself, and frees its memory
PAGE_PIXELS = 4_000_000  # for OCR: A4 at 200 dots an inch

_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")

# A page is "doubtful" if a few of its characters have no meaning, and "garbled" if many have none.
# A "scan" is a picture of paper, and a "photo" any other picture. "recognized" is a scan that
# carries the text of another program's OCR.
State = Literal["text", "doubtful", "garbled", "scan", "photo", "recognized", "damaged"]
# A picture of a table or of prose holds "words". OCR would make nonsense of a "chart" or a diagram.
InsetKind = Literal["words", "chart"]


class Inset(NamedTuple):
    """A picture with text in it, on a page of text."""

    box: Box
    kind: InsetKind
    checksum: int


class Extract(NamedTuple):
    """The text that a PDF page carries."""

    page: Page = Page()
    state: State = "text"
    insets: tuple[Inset, ...] = ()


class Scan(NamedTuple):
    """What OCR read. Lengths are pixels of the picture, once turned anticlockwise by `angle`."""

    page: Page
    angle: float = 0
    is_doubtful: bool = False
    has_chart: bool = False  # a picture turned out to be one, and was left out


class Refusal(Exception):
    """A worker's reason: encrypted, damaged, too_large, or failed with an error's name."""


def is_picture(content: bytes) -> bool:
    return content.startswith(_PICTURES)
