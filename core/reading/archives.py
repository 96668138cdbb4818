"""An Office file's container: checked before a parser unpacks it."""

import zipfile
import zlib
from io import BytesIO

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import damaged, encrypted
from core.settings.general import Limits

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BROKEN = (zipfile.BadZipFile, zlib.error, ValueError, NotImplementedError, EOFError)
# Worksheets are wordy, are read as a stream, and have a limit of their own.
_WORKSHEETS, _BYTES_A_CELL = "xl/worksheets/", 80


def is_archive(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def is_compound(content: bytes) -> bool:
    """The container of Office 97-2003 and Outlook."""
    return content.startswith(_OLE)


def is_zip(content: bytes) -> bool:
    return content.startswith(_ZIP)


def check_archive(content: bytes, limits: Limits) -> None:
    """Refuse one that is encrypted, cut short, or over the upload limit once unpacked."""
    if is_compound(content) and "EncryptedPackage".encode("utf-16-le") in content:
        raise encrypted()
    if not is_zip(content):
        return
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            entries = archive.infolist()
            if any(entry.flag_bits & 1 for entry in entries):
                raise encrypted()
            cells = sum(one.file_size for one in entries if one.filename.startswith(_WORKSHEETS))
            allowance = min(cells, limits.workbook_cells * _BYTES_A_CELL)
            if sum(entry.file_size for entry in entries) - allowance > limits.upload_mb * 1e6:
                message = say(
                    "Once unpacked, the file is over the limit of {limit} MB.",
                    limit=f"{limits.upload_mb:g}",
                )
                raise SiftdeskError(Cause.TOO_LARGE, message)
            if archive.testzip():  # a part that is larger than it says fails its checksum
                raise damaged()
    except _BROKEN as error:
        raise damaged() from error


def expands_too_far() -> SiftdeskError:
    message = say("The file holds too many cells or parts to read. Split it into smaller files.")
    return SiftdeskError(Cause.TOO_LARGE, message)
