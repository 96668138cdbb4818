"""A user's file as bytes, and bytes as text."""

import re
from pathlib import Path

from w3lib.encoding import html_to_unicode

from core.errors import Cause, SiftdeskError
from core.messages import file_fault, say
from core.settings.general import Limits
from core.types import Upload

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
        message = say(
            "{name} cannot be opened: {reason}", name=source.name, reason=file_fault(error)
        )
        raise SiftdeskError(cause, message) from error
    message = say("The file is over the limit of {limit} MB.", limit=f"{limits.upload_mb:g}")
    raise SiftdeskError(Cause.TOO_LARGE, message)


def decode_page(content: bytes, charset: str | None = None, url: str = "") -> str:
    """As a browser does: by byte order mark, the server's charset, the meta tag, or detection."""
    return html_to_unicode(f"text/html; charset={charset or ''}", content, url=url or None)[1]


def decode_text(content: bytes, charset: str | None = None, url: str = "") -> str:
    text = decode_page(content, charset, url)
    if len(_CONTROL.findall(text[:8000])) > 2 + len(text[:8000]) / 100:
        raise unsupported()
    return _COLOUR.sub("", text).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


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
