"""Outlook's .msg files, which keep each property of a message in a stream of its own."""

import struct
from datetime import date, timedelta
from io import BytesIO

from olefile import OleFileIO

from core.messages import say
from core.reading.files import damaged, decode_page, decode_text
from core.reading.html.whole import read_whole
from core.reading.mail.letter import Letter
from core.reading.parts import unread
from core.types import Document, Upload

# Properties, by their numbers in MS-OXPROPS.
_SUBJECT, _SENDER, _SENDER_ADDRESS, _RECIPIENTS = "0037", "0C1A", "5D01", "0E04"
_TEXT, _RICH_TEXT, _HTML = "1000", "1009", "1013"
_FILE, _SHORT_NAME, _NAME, _CONTENT_ID = "3701", "3704", "3707", "3712"
_SENT = struct.pack("<HH", 0x40, 0x39)
_UNICODE, _BYTES, _BINARY, _MESSAGE = "001F", "001E", "0102", "000D"
_PROPERTIES = "__properties_version1.0"
_TICKS_A_DAY = 86_400 * 10**7
_PICTURES = (".png", ".jpg", ".jpeg", ".gif")


def open_outlook(content: bytes) -> Letter | None:
    """None for another kind of compound file."""
    if _PROPERTIES.encode("utf-16-le") not in content:
        return None
    try:
        file = OleFileIO(BytesIO(content))
        return _letter(file) if file.exists(_PROPERTIES) else None
    except (OSError, ValueError, struct.error) as error:
        raise damaged() from error


def _letter(file: OleFileIO, folder: str = "") -> Letter:
    message = _Storage(file, folder)
    name, address = message.text(_SENDER), message.text(_SENDER_ADDRESS)
    letter = Letter(
        subject=" ".join(message.text(_SUBJECT).split()),
        sender=f"{name} <{address}>".strip() if address and address != name else name,
        recipients=message.text(_RECIPIENTS),
        sent=message.sent(),
        format="msg",
    )
    if html := message.text(_HTML) or decode_page(message.binary(_HTML)):
        letter.bodies.append(read_whole(html))
    elif text := message.text(_TEXT):
        letter.bodies.append(Document(text=text))
    elif message.binary(_RICH_TEXT):
        reason = say("The e-mail's body is stored only as rich text. Save it as .eml or PDF.")
        letter.gaps.append(unread(reason))
    for path in map("/".join, file.listdir(streams=False, storages=True)):
        own = path.removeprefix(folder)
        if path.startswith(folder) and own.startswith("__attach") and "/" not in own:
            _attach(letter, _Storage(file, f"{path}/"))
    return letter


def _attach(letter: Letter, attachment: "_Storage") -> None:
    inner = attachment.path(_FILE, _MESSAGE)
    if attachment.file.exists(f"{inner}/{_PROPERTIES}"):
        letter.attachments.append(_letter(attachment.file, f"{inner}/"))
        return
    name = attachment.text(_NAME) or attachment.text(_SHORT_NAME) or "…"
    is_shown = attachment.text(_CONTENT_ID) and name.lower().endswith(_PICTURES)
    file = Upload(name=name, content=attachment.binary(_FILE))
    (letter.pictures if is_shown else letter.attachments).append(file)


class _Storage:
    def __init__(self, file: OleFileIO, folder: str) -> None:
        self.file, self._folder = file, folder

    def path(self, number: str, kind: str) -> str:
        return f"{self._folder}__substg1.0_{number}{kind}"

    def binary(self, number: str) -> bytes:
        return self._read(self.path(number, _BINARY))

    def text(self, number: str) -> str:
        wide = self._read(self.path(number, _UNICODE))
        text = decode_text(wide, "utf-16le") or decode_text(self._read(self.path(number, _BYTES)))
        return text.strip()

    def sent(self) -> date | None:
        """Each entry of fixed size has a tag, flags and a value, which here counts from 1601."""
        table = self._read(self._folder + _PROPERTIES)
        start = next((n for n in range(0, len(table) - 15, 8) if table.startswith(_SENT, n)), None)
        if start is None:
            return None
        days = int.from_bytes(table[start + 8 : start + 16], "little") // _TICKS_A_DAY
        return date(1601, 1, 1) + timedelta(min(days, 1_000_000))

    def _read(self, path: str) -> bytes:
        return bytes(self.file.openstream(path).read()) if self.file.exists(path) else b""
