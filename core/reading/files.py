"""A user's file as bytes, and bytes as text."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.settings.general import Limits
from core.types import Upload

# Labels that browsers read as a wider encoding, since pages use characters beyond them.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "iso-8859-1": "cp1252"}
_CODE_PAGES = ("utf-8", "gb18030", "big5hkscs", "cp1252")
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][0-\xff]*")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")  # as in a log saved from a terminal
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")


def load_file(source: Path | Upload, limits: Limits) -> bytes:
    """The content, within the upload limit."""
    most = int(limits.upload_mb * 1e6)
    try:
        if isinstance(source, Upload) and len(source.content) <= most:
            return source.content
        if isinstance(source, Path) and source.stat().st_size <= most:
            with source.open("rb") as file:
                content = file.read(source.stat().st_size or most + 1)  # a pipe has no size
            if len(content) <= most:
                return content
    except OSError as error:
        cause = Cause.NOT_FOUND if isinstance(error, FileNotFoundError) else Cause.BAD_INPUT
        message = say("{name} cannot be opened: {reason}", name=source.name, reason=error.strerror)
        raise SiftdeskError(cause, message) from error
    message = say("The file is over the limit of {limit} MB.", limit=f"{limits.upload_mb:g}")
    raise SiftdeskError(Cause.TOO_LARGE, message)


def decode_page(content: bytes, charset: str | None = None) -> str:
    """By byte order mark, the server's charset, UTF-8 or the meta tag, and otherwise detected."""
    from bs4.dammit import EncodingDetector

    head = content[:128_000]  # long scripts may come before the meta tag
    meta = EncodingDetector.find_declared_encoding(head, is_html=True, search_entire_document=True)
    if charset == "iso-8859-1":  # what servers say when nobody has told them, and any bytes fit it
        return _decode(content, ["utf-8", meta, charset])
    return _decode(content, [charset, "utf-8", meta])


def decode_text(content: bytes, charset: str | None = None) -> str:
    text = _decode(content, [charset, "utf-8", _code_page(content)])
    if len(_CONTROL.findall(text[:8000])) > 2 + len(text[:8000]) / 100:
        raise unsupported()
    return _COLOUR.sub("", text).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def _code_page(content: bytes) -> str | None:
    """Judged by the words beyond ASCII alone: among many others, a detector misreads GBK."""
    import chardet

    words = b" ".join(match[0] for match in islice(_BEYOND_ASCII.finditer(content), 100))
    if words.decode("gb2312", "ignore").encode("gb2312") == words:
        return "gb18030"
    return chardet.detect(words, include_encodings=_CODE_PAGES)["encoding"]


def _decode(content: bytes, encodings: list[str | None]) -> str:
    from bs4 import UnicodeDammit

    class Decoder(UnicodeDammit):
        CHARSET_ALIASES = UnicodeDammit.CHARSET_ALIASES | _SUPERSETS

    labels = list(filter(None, encodings))
    content = _without_strays(content, labels)
    return Decoder(content, user_encodings=labels).unicode_markup or ""


def _without_strays(content: bytes, labels: list[str]) -> bytes:
    """For one character cut in half, the library drops the encoding and garbles all the rest."""
    for label in ("utf-8", *labels):
        codec = _SUPERSETS.get(label, label)
        with suppress(LookupError, ValueError):  # a label that names no encoding
            text = content.decode(codec, "ignore")
            strays = len(content.decode(codec, "replace")) - len(text)
            if not strays:
                break
            if strays * 10 < len(text) - len(text.encode("ascii", "ignore")):
                return text.removeprefix("\ufeff").encode("utf-8-sig")  # the mark outranks labels
    return content


def unsupported() -> SiftdeskError:
    message = say(
        "This kind of file cannot be read. Save it as PDF, Word, Excel, PowerPoint, HTML, "
        "or as CSV or text in UTF-8."
    )
    return SiftdeskError(Cause.UNSUPPORTED, message)


def empty() -> SiftdeskError:
    return SiftdeskError(Cause.EMPTY, say("There is no text in it."))


def encrypted() -> SiftdeskError:
    message = say("The file is protected by a password. Save a copy without one.")
    return SiftdeskError(Cause.ENCRYPTED, message)


def damaged() -> SiftdeskError:
    message = say("The file is damaged or incomplete. Download or save it again.")
    return SiftdeskError(Cause.DAMAGED, message)
