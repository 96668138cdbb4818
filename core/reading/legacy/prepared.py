"""A file that was edited so that the converter reads it right, and the parts that it skips."""

from collections.abc import Sequence
from typing import NamedTuple

from core.types import Gap

RAISED = "\ue000"  # a private character, put on both sides of raised text


class Prepared(NamedTuple):
    content: bytes
    margins: Sequence[str] = ()  # headers and footers
    asides: Sequence[str] = ()  # text boxes and comments
    gaps: tuple[Gap, ...] = ()
    struck_is_raised: bool = False  # in a format that leaves no room for RAISED
