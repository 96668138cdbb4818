"""Bytes to a document. The format is told from the content, not from the name."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib import import_module
from pathlib import PurePath
from typing import TypeVar

from core import __version__
from core.errors import Cause, SiftdeskError
from core.messages import joined, say
from core.reading.archives import is_archive, is_compound
from core.reading.cover import with_cover
from core.reading.files import decode_page, decode_text, empty, unsupported
from core.reading.html.frames import frames_of
from core.reading.mail.letter import Letter, letter_document
from core.reading.parts import with_garbled_named
from core.reading.sniffing import is_html, is_mime, is_printed, is_unsupported
from core.services import Services
from core.settings.general import Limits
from core.store.blobs import with_original
from core.store.cache import Cache, current_run
from core.types import Document, Upload, content_hash, digest

T = TypeVar("T")

# Parsers mostly hold the GIL: with more threads, the first page would be ready no sooner than the
# last. With one, a long file would hold up every page.
_WORKERS = ThreadPoolExecutor(3, thread_name_prefix="parse")
WORTH_KEEPING = 50_000  # bytes
_RECENT = Cache(None)  # scanned pages, for callers that bring no cache


def parse_document(
    content: bytes,
    *,
    name: str,
    limits: Limits,
    url: str = "",
    media_type: str = "",
    charset: str | None = None,
) -> Document:
    """Raises SiftdeskError for content that is no readable document.

    `name` is the title where the content has none. `url` is the address that it came from.
    """
    suffix = PurePath(name).suffix.lower()

    def read_attachment(file: Upload) -> Document | SiftdeskError:
        try:
            return parse_document(file.content, name=file.name, limits=limits)
        except SiftdeskError as error:
            return error

    if not content:
        raise empty()
    if mail := _open_mail(content, suffix):
        document = (
            mail
            if isinstance(mail, Document)
            else letter_document(mail, {file: read_attachment(file) for file in mail.files()})
        )
    elif is_html(content, suffix, media_type):
        from core.reading.html.page import read_html

        document = with_garbled_named(read_html(decode_page(content, charset, url), url))
    elif is_printed(content):
        from core.reading.pdf.document import read_pages

        with ThreadPoolExecutor(1) as thread:  # the caller's thread may be running a loop
            document = thread.submit(asyncio.run, read_pages(content, limits, _RECENT)).result()
    elif is_archive(content) or content.startswith(b"{\\rtf"):
        from core.reading.office import read_office

        document = read_office(content, limits)
    elif is_unsupported(content):
        raise unsupported()
    else:
        from core.reading.plain import read_plain

        text = decode_text(content, charset, url)
        document = with_garbled_named(read_plain(text, suffix, url))
    return _finished(document, name, url)


async def parse_content(
    content: bytes,
    *,
    name: str,
    services: Services,
    url: str = "",
    media_type: str = "",
    charset: str | None = None,
) -> Document:
    """`parse_document` off the event loop, keeping what is needed to show a printed page.

    A large file is parsed once, for all the runs on it.
    """
    suffix = PurePath(name).suffix.lower()
    if _may_be_mail(content, suffix) and (
        mail := await in_worker(lambda: _open_mail(content, suffix))
    ):
        document = mail if isinstance(mail, Document) else await _read_letter(mail, services)
        return await in_worker(lambda: _finished(document, name, url))
    parse = partial(_parse, content, name, services, url, media_type, charset)
    if len(content) < WORTH_KEEPING or not current_run.get():  # an entry goes when its run does
        document = await parse()
    else:
        asked = name, url, media_type, charset, services.settings.limits
        key = digest(
            "document", __version__, await asyncio.to_thread(content_hash, content), *asked
        )
        document = await _kept(key, parse, services.cache)
    return await asyncio.to_thread(with_original, document, content)


async def _kept(key: str, parse: Callable[[], Awaitable[Document]], cache: Cache) -> Document:
    if entry := await cache.get(key, math.inf):
        return await asyncio.to_thread(Document.model_validate_json, entry.value)
    document = await parse()
    if document.format != "html" and not any(gap.retryable for gap in document.gaps):
        await cache.put(key, document.model_dump_json(round_trip=True).encode())
    return document


async def _read_letter(letter: Letter, services: Services) -> Document:
    """Each attachment is read as an upload is: with progress, and until the job is cancelled."""
    files: dict[Upload, Document | SiftdeskError] = {}
    for file in letter.files():
        try:
            files[file] = await parse_content(file.content, name=file.name, services=services)
        except SiftdeskError as error:
            files[file] = error
    return letter_document(letter, files)


async def _parse(
    content: bytes, name: str, services: Services, url: str, media_type: str, charset: str | None
) -> Document:
    """A PDF or a scan holds no thread while it is read."""
    limits = services.settings.limits
    if is_printed(content) and not is_html(content, PurePath(name).suffix.lower(), media_type):
        from core.reading.pdf.document import read_pages

        document = await read_pages(content, limits, services.cache)
        return await in_worker(lambda: _finished(document, name, url))
    return await in_worker(
        lambda: parse_document(
            content, name=name, limits=limits, url=url, media_type=media_type, charset=charset
        )
    )


def _may_be_mail(content: bytes, suffix: str) -> bool:
    return is_compound(content) or is_mime(content, suffix)


def _open_mail(content: bytes, suffix: str) -> Letter | Document | None:
    """An e-mail, or a page that was saved in the format of one."""
    if is_mime(content, suffix):
        from core.reading.mail.mime import open_mime

        return open_mime(content)
    if is_compound(content):
        from core.reading.mail.outlook import open_outlook

        return open_outlook(content)
    return None


def require_text(document: Document) -> Document:
    """Raises for a document with no text, and says what in it could not be read."""
    if document.text.strip():
        return document
    if not (gaps := document.gaps):
        raise empty()
    cause = Cause.SCRIPT_ONLY if any(gap.kind is Cause.SCRIPT_ONLY for gap in gaps) else Cause.EMPTY
    message = joined([empty().message, *(gap.message for gap in gaps)])
    raise SiftdeskError(cause, message, retryable=any(gap.retryable for gap in gaps))


def _finished(document: Document, name: str, url: str) -> Document:
    if not (url and document.format == "html" and frames_of(document)):  # the fetcher goes on
        require_text(document)
    document = with_cover(document)
    is_file = not url or document.format != "html"
    return document.model_copy(
        update={"url": url, "title": document.title or name, "file_name": name if is_file else ""}
    )


async def in_worker(parse: Callable[[], T]) -> T:
    """Run a parser off the event loop. If it trips, that costs this source and not the run."""
    try:
        return await asyncio.get_running_loop().run_in_executor(_WORKERS, parse)
    except SiftdeskError:
        raise
    except Exception as error:
        logging.getLogger("siftdesk").debug("A parser failed", exc_info=True)
        message = say("The content could not be parsed ({reason}).", reason=type(error).__name__)
        raise SiftdeskError(Cause.DAMAGED, message) from error


@cache
def warm_up() -> None:
    """Load the HTML parser while the first pages are on their way."""
    _WORKERS.submit(import_module, "core.reading.html.page")


def cut(document: Document, most: int) -> Document:
    """The document with at most this many characters; 0 keeps all."""
    if not most or len(document.text) <= most:
        return document
    changes = {
        "text": document.text[:most],
        "page_starts": tuple(start for start in document.page_starts if start < most),
        "fidelity": "truncated" if document.fidelity == "full" else document.fidelity,
    }
    return Document(**{**dict(document), **changes})
