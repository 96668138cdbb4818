"""Checks an Office file's container before a parser unpacks it."""

import zipfile
from io import BytesIO

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import damaged, encrypted
from core.settings.general import Limits

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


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
            size = sum(entry.file_size for entry in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise damaged() from error
    if size > limits.upload_mb * 1e6:
        raise expands_too_far(limits)


def expands_too_far(limits: Limits) -> SiftdeskError:
    message = say(
        "Once unpacked, the file is over the limit of {limit} MB.", limit=f"{limits.upload_mb:g}"
    )
    return SiftdeskError(Cause.TOO_LARGE, message)
