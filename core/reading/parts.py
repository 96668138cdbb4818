"""What the readers of files say about comments, and about the parts that they leave unread."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from core.errors import Cause
from core.messages import say
from core.types import Document, Gap

# All that is left of "Page 2 of 9" without its fields.
_PAGE_LABEL = re.compile(r"(?:[\W第页頁共]|page|of)*+", re.IGNORECASE)
# The replacement character, what a DOC file has for it, the controls of misdecoded text, a symbol
# font's private codes, and what a pound sign becomes when Western text is taken for Polish.
# Under a wrong Western label, UTF-8 gives pairs, and other scripts give runs of accented letters.
_GARBLED = re.compile(
    r"[\ufffd¤]|[\x80-\x84\x86-\x9f]{1,2}|[\uf020-\uf0ff](?=\w)|Ł(?=\d|m\b|bn\b)"
    r"|[ÂÃ][¡-º]|â€|[À-ÿ][¡-ÿ]{4}"
)
_STRAY_ON_A_PAGE = 0.005  # of the text; sites cut their summaries in the middle of a character
_MOST_NAMED = 10
# A larger picture may be a table, a chart or a scanned page.
_LARGEST_LOGO_AREA = 50  # square centimetres
LARGEST_LOGO_BYTES = 30_000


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
    count = sum(1 for _ in _GARBLED.finditer(document.text))
    if count <= _STRAY_ON_A_PAGE * len(document.text) * (document.format == "html"):
        return document
    message = say(
        "Characters that could not be read: {count}. Save the file as PDF, or as text in UTF-8.",
        count=count,
    )
    return document.model_copy(update={"gaps": (*document.gaps, unread(message))})


def listed(names: Iterable[object]) -> str:
    texts = list(dict.fromkeys(map(str, names)))
    return ", ".join([*texts[:_MOST_NAMED], *["…"] * (len(texts) > _MOST_NAMED)])


@dataclass
class Unread:
    """Counts what a reader passes over in one file."""

    objects: int = 0
    pictures: int = 0
    hidden_slides: list[int] = field(default_factory=list)
    slides_with_pictures: list[int] = field(default_factory=list)
    slide: int = 0  # the number of the one that is being read

    def add_picture(self, width: float, height: float) -> None:
        """By its size on the page, in centimetres."""
        if width * height < _LARGEST_LOGO_AREA:
            return
        if self.slide:
            self.slides_with_pictures.append(self.slide)
        else:
            self.pictures += 1

    def add_stored_picture(self, content: bytes) -> None:
        """One whose size on the page is not known."""
        self.pictures += len(content) > LARGEST_LOGO_BYTES

    def gaps(self) -> tuple[Gap, ...]:
        messages = [
            self.objects
            and say(
                "Embedded objects or charts that were not read: {count}. Save the file as PDF to "
                "have them read.",
                count=self.objects,
            ),
            self.pictures
            and say(
                "Large pictures that were not read: {count}. If one holds text, add it as a PNG "
                "or JPEG file.",
                count=self.pictures,
            ),
            self.slides_with_pictures
            and say(
                "Large pictures were not read, on slides: {numbers}. If one holds text, add it as "
                "a PNG or JPEG file.",
                numbers=listed(self.slides_with_pictures),
            ),
            self.hidden_slides
            and say("Hidden slides were not read: {numbers}.", numbers=listed(self.hidden_slides)),
        ]
        return tuple(unread(message) for message in messages if isinstance(message, str))
