"""An Office file's container: checked before a parser unpacks it."""

import re
import zipfile
import zlib
from contextlib import suppress
from html import unescape
from io import BytesIO

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import damaged, encrypted
from core.settings.general import Limits

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BROKEN = (zipfile.BadZipFile, zlib.error, ValueError, NotImplementedError, EOFError)
_PROPERTIES = {"title": "dc:title", "author": "dc:creator", "saved": "dcterms:modified"}


def is_archive(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def check_archive(content: bytes, limits: Limits) -> None:
    """Refuse one that is encrypted, cut short, or over the upload limit once unpacked."""
    if content.startswith(_OLE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise encrypted()
    if not content.startswith(_ZIP):
        return
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            entries = archive.infolist()
            if any(entry.flag_bits & 1 for entry in entries):
                raise encrypted()
            if sum(entry.file_size for entry in entries) > limits.upload_mb * 1e6:
                message = say(
                    "Once unpacked, the file is over the limit of {limit} MB.",
                    limit=f"{limits.upload_mb:g}",
                )
                raise SiftdeskError(Cause.TOO_LARGE, message)
            if archive.testzip():  # a part that is larger than it says fails its checksum
                raise damaged()
    except _BROKEN as error:
        raise damaged() from error


def archive_properties(content: bytes) -> dict[str, str]:
    """The title, author and time of saving. Each is empty where the file does not state it."""
    xml = ""
    with suppress(KeyError, *_BROKEN), zipfile.ZipFile(BytesIO(content)) as archive:
        xml = archive.open("docProps/core.xml").read(20_000).decode()
    tags = dict(re.findall(r"<([\w:]+)[^<>]*>([^<]+)", xml))
    return {name: unescape(tags.get(tag, "")) for name, tag in _PROPERTIES.items()}


def expands_too_far() -> SiftdeskError:
    message = say("The file holds too many cells or parts to read. Split it into smaller files.")
    return SiftdeskError(Cause.TOO_LARGE, message)
