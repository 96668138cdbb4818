"""What xlrd passes over in an Excel 97-2003 file. Codes are those of [MS-XLS]."""

import struct
from collections.abc import Iterator

from core.reading.ooxml.xlsx import printed_margin
from core.reading.parts import LARGEST_LOGO_BYTES, Unread

_START, _WORKSHEET = 0x0809, 0x10
_HEADER, _FOOTER = 0x0014, 0x0015
_OBJECT, _PICTURE, _COMMENT = 0x005D, 0x08, 0x19
_TEXT_BOX, _PICTURE_STORE, _CONTINUED = 0x01B6, 0x00EB, 0x003C


def sheet_extras(stream: bytes, unread: Unread) -> list[list[str]]:
    """Each worksheet's header, footer and text boxes. Pictures are counted in `unread`."""
    sheets: list[list[str]] = [[]]  # the first is the workbook's own part
    last_object = pictures = stored = 0
    for code, data, continued in _records(stream):
        if code == _START and data[2] == _WORKSHEET:
            sheets.append([])
        elif code in (_HEADER, _FOOTER) and data:
            sheets[-1].append(printed_margin(_text(data[2:])))
        elif code == _OBJECT:
            last_object = data[4]
            pictures += last_object == _PICTURE
        elif code == _PICTURE_STORE:
            stored += len(data) + sum(map(len, continued))
        elif code == _TEXT_BOX and last_object != _COMMENT:
            (length,) = struct.unpack_from("<H", data, 10)
            sheets[-1].append("".join(map(_text, continued))[:length].strip())
    unread.pictures += min(pictures, stored // LARGEST_LOGO_BYTES)
    return sheets[1:]


def _records(stream: bytes) -> Iterator[tuple[int, bytes, list[bytes]]]:
    """Each with the records that continue it."""
    record: tuple[int, bytes, list[bytes]] = (0, b"", [])
    offset = 0
    while offset + 4 <= len(stream):
        code, length = struct.unpack_from("<HH", stream, offset)
        data, offset = stream[offset + 4 : offset + 4 + length], offset + 4 + length
        if code == _CONTINUED:
            record[2].append(data)
        else:
            yield record
            record = (code, data, [])
    yield record


def _text(data: bytes) -> str:
    """The first byte tells whether a character takes two."""
    return data[1:].decode("utf-16-le" if data[0] & 1 else "latin-1", "replace")
