"""A file that was edited so that the converter reads it right, and the parts that it skips."""

from collections.abc import Sequence
from typing import NamedTuple

from core.messages import say
from core.reading.parts import unread
from core.types import Gap

RAISED = "\ue000"  # a private character, put on both sides of raised text
LOWERED_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Prepared(NamedTuple):
    content: bytes
    margins: Sequence[str] = ()  # headers and footers
    asides: Sequence[str] = ()  # text boxes and comments
    gaps: tuple[Gap, ...] = ()
    struck_is_raised: bool = False  # in a format that leaves no room for RAISED


def unprepared(content: bytes) -> Prepared:
    """A file in a format that only the converter knows, such as XLSB or Word 95."""
    message = say(
        "Only plain text was read from this format. Exponents, hidden text and comments may be "
        "misread. Save the file as DOCX, XLSX or PDF."
    )
    return Prepared(content, gaps=(unread(message),))
