"""Files in the format of internet mail: .eml, and pages saved as MHTML."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import decode_page, decode_text
from core.reading.framed import with_frames
from core.reading.html.frames import frames_of
from core.reading.html.page import read_html
from core.reading.html.whole import read_whole
from core.reading.mail.letter import Letter
from core.types import Document, Gap, Upload

# RFC 2045 allows spaces after a soft line break and after an encoding's name. Python does not.
_PADDED = re.compile(rb"(=|-Encoding: *[\w-]+)[ \t]++(?=\r?\n)", re.IGNORECASE)
_NEXT_IN_MAILBOX = re.compile(rb"\n(?=From .*\d{4}\s*\n[\w-]+:)")
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")


def open_mime(content: bytes) -> Letter | Document:
    """An e-mail, whose attachments are still to be read, or a saved page."""
    if b"\n" not in content:  # old Macintosh programs end a line with a return alone
        content = content.replace(b"\r", b"\n")
    content = _PADDED.sub(rb"\1", content.removeprefix(BOM_UTF8).lstrip())
    letters = _NEXT_IN_MAILBOX.split(content) if content.startswith(b"From ") else [content]
    message, *later = map(message_from_bytes, letters)
    defects = (defect for part in message.walk() for defect in part.defects)
    is_cut = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in defects)
    gaps = [Gap(kind=Cause.DAMAGED, message=say("The end of the file is missing."))] * is_cut
    pages = [part for part in message.walk() if part.get_content_type() == "text/html"]
    is_related = message.get_content_type() == "multipart/related"
    is_saved_page = bool(pages) and (is_related or "content-location" in pages[0])
    if is_saved_page and not any(name in message for name in ("to", "message-id", "received")):
        page = _saved_page(message, pages)
        return page.model_copy(update={"format": "mhtml", "gaps": (*page.gaps, *gaps)})
    letter = _letter(message)
    letter.gaps += gaps
    letter.attachments += map(_letter, later)
    return letter


def _saved_page(message: Message, pages: list[Message]) -> Document:
    """The first page is the one that was saved, and any others are its frames."""
    sheets = (part for part in message.walk() if part.get_content_type() == "text/css")
    style = "".join(f"<style>{_html(sheet)}</style>" for sheet in sheets)

    def read(part: Message, address: str) -> Document:
        return read_html(_html(part) + style, address if address.startswith("http") else "")

    address = _header(message, "snapshot-content-location") or _header(pages[0], "content-location")
    page = read(pages[0], address)
    stored = {name: part for part in pages[1:] for name in _names(part)}
    frames: dict[str, Document | SiftdeskError] = {}
    for url in filter(stored.__contains__, frames_of(page)):
        try:
            frames[url] = read(stored[url], _header(stored[url], "content-location"))
        except SiftdeskError as error:
            frames[url] = error
    return with_frames(page, frames)


def _names(part: Message) -> list[str]:
    """What a frame may call the part that it shows."""
    return [_header(part, "content-location"), f"cid:{_header(part, 'content-id').strip('<>')}"]


def _letter(message: Message) -> Letter:
    letter = Letter(_header(message, "subject"), _header(message, "from"), _header(message, "to"))
    with suppress(ValueError):
        letter.sent = parsedate_to_datetime(_header(message, "date")).date()
    _add_part(letter, message)
    return letter


def _add_part(letter: Letter, part: Message) -> None:
    kind, name = part.get_content_type(), _decoded(part.get_filename(""))
    children = (
        [one for one in part.get_payload() if isinstance(one, Message)]
        if part.is_multipart()
        else []
    )
    is_attached = part.get_content_disposition() == "attachment"
    if kind == "message/rfc822":
        letter.attachments += map(_letter, children)
    elif part.is_multipart():
        for child in _richest(children) if kind == "multipart/alternative" else children:
            _add_part(letter, child)
    elif kind == "text/html" and not (is_attached or name):
        letter.bodies.append(read_whole(_html(part)))
    elif kind == "text/plain" and not (is_attached or name):
        letter.bodies.append(Document(text=_plain(part)))
    elif part.get_content_subtype() not in _SIGNATURES:
        is_shown = kind.startswith("image/") and ("content-id" in part or not is_attached)
        file = Upload(name=name or kind, content=_content(part))
        (letter.pictures if is_shown else letter.attachments).append(file)


def _richest(versions: list[Message]) -> list[Message]:
    """Of one text in several forms. HTML keeps the tables."""
    readable = [v for v in versions if v.is_multipart() or v.get_content_subtype() == "html"]
    return readable[-1:] or versions[:1]


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _html(part: Message) -> str:
    return decode_page(_content(part), part.get_content_charset())


def _plain(part: Message) -> str:
    text = decode_text(_content(part), part.get_content_charset())
    if str(part.get_param("format")).lower() != "flowed":
        return text
    space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?<!\n--) \n(?:>+ ?)?", space, text)  # a line that ends in a space runs on


def _header(message: Message, name: str) -> str:
    return _decoded(next((v for key, v in message.raw_items() if key.lower() == name), ""))


def _decoded(value: str) -> str:
    """The standard library would lose what a narrow label such as gb2312 does not cover."""
    pieces: list[tuple[bytes | str, str | None]] = [(value.encode(errors="surrogateescape"), None)]
    if value.isascii():
        with suppress(HeaderParseError):
            pieces = list(decode_header(value))
    texts = (p if isinstance(p, str) else decode_page(p, charset) for p, charset in pieces)
    return " ".join("".join(texts).split())
