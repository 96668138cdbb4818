"""A user's file as bytes, and bytes as text."""

from pathlib import Path

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.settings.general import Limits
from core.types import Upload

_TEXT_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "gb18030", "cp950", "cp1252"]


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
    """Honours a byte order mark, the server's charset and a meta tag, and otherwise detects."""
    from bs4 import UnicodeDammit

    given = [charset] if charset else []
    return UnicodeDammit(content, user_encodings=given, is_html=True).unicode_markup or ""


def decode_text(content: bytes) -> str:
    """Plain text declares no encoding, and a short list is too little to choose among them all."""
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=_TEXT_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise unsupported()
    return str(match)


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
