"""Bytes to a document. The format is told from the content, not from the name."""

import asyncio
import logging
import math
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import PurePath

from core import __version__
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.archives import is_archive
from core.reading.cover import with_cover
from core.reading.files import decode_page, decode_text, empty, unsupported
from core.reading.parts import with_garbled_named
from core.reading.pdf.results import is_picture
from core.services import Services
from core.settings.general import Limits
from core.store.cache import Cache, current_run
from core.types import Document, Upload, content_hash, digest

_HTML = re.compile(
    rb"(?:\s|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|title|meta|script|link"
    rb"|style|div|p|h[1-6]|table|article|section|main|span|a|center|font|br)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
_PAGE_TAG = re.compile(rb"<(?:html|head|body|p|div|br|title|table)[\s>/]", re.IGNORECASE)
_PDF = re.compile(rb"(?:^|[\r\n\0\xbf])\s{0,9}%PDF-\d")
_MAIL_HEADERS = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:From .*\n)?((?:[!-9;-~]++:.*\n(?:[ \t].*\n)*+){2,}+)"
)
_PROGRAM_HEADER = re.compile(rb"^(?:MIME-Version|Message-ID|Return-Path):", re.IGNORECASE | re.M)
_MEDIA = (b"GIF8", b"\x1f\x8b", b"Rar!", b"7z\xbc")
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
    if not content:
        raise empty()
    suffix = PurePath(name).suffix.lower()

    def read_attachment(file: Upload) -> Document:
        return parse_document(file.content, name=file.name, limits=limits)

    if _is_mime(content, suffix):
        from core.reading.mail.mime import read_mime

        document = read_mime(content, read_attachment)
    elif _is_html(content, suffix, media_type):
        from core.reading.html.page import read_html

        document = with_garbled_named(read_html(decode_page(content, charset, url), url))
    elif _is_printed(content):
        from core.reading.pdf.document import read_pages

        with ThreadPoolExecutor(1) as thread:  # the caller's thread may be running a loop
            document = thread.submit(asyncio.run, read_pages(content, limits, _RECENT)).result()
    elif is_archive(content) or content.startswith(b"{\\rtf"):
        from core.reading.office import read_office

        document = read_office(content, limits, read_attachment)
    elif content.startswith(_MEDIA):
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
    """`parse_document` off the event loop. A large file is parsed once, for all the runs on it."""
    if len(content) < WORTH_KEEPING or not current_run.get():  # an entry goes when its run does
        return await _parse(content, name, services, url, media_type, charset)
    asked = name, url, media_type, charset, services.settings.limits
    key = digest("document", __version__, await asyncio.to_thread(content_hash, content), *asked)
    if entry := await services.cache.get(key, math.inf):
        return await asyncio.to_thread(Document.model_validate_json, entry.value)
    document = await _parse(content, name, services, url, media_type, charset)
    if document.format != "html" and not any(gap.retryable for gap in document.gaps):
        await services.cache.put(key, document.model_dump_json(round_trip=True).encode())
    return document


async def _parse(
    content: bytes, name: str, services: Services, url: str, media_type: str, charset: str | None
) -> Document:
    """A PDF or a scan holds no thread while it is read."""
    limits = services.settings.limits
    if _is_printed(content) and not _is_html(content, PurePath(name).suffix.lower(), media_type):
        from core.reading.pdf.document import read_pages

        document = await read_pages(content, limits, services.cache)
        return await in_worker(lambda: _finished(document, name, url))
    return await in_worker(
        lambda: parse_document(
            content, name=name, limits=limits, url=url, media_type=media_type, charset=charset
        )
    )


def _is_printed(content: bytes) -> bool:
    return is_picture(content) or bool(_PDF.search(content[:1024]))


def _finished(document: Document, name: str, url: str) -> Document:
    if not document.text.strip():
        raise empty()
    document = with_cover(document)
    is_file = not url or document.format != "html"
    return document.model_copy(
        update={"url": url, "title": document.title or name, "file_name": name if is_file else ""}
    )


def _is_mime(content: bytes, suffix: str) -> bool:
    """A memo may open with From and To as well, so it takes a header that only programs write."""
    headers = _MAIL_HEADERS.match(content[:200_000])
    if not headers:
        return False
    return suffix in (".eml", ".mht", ".mhtml") or bool(_PROGRAM_HEADER.search(headers[1]))


def _is_html(content: bytes, suffix: str, media_type: str) -> bool:
    head = content[:65536].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if head.startswith((b"%PDF-", b"PK\x03\x04", b"\xd0\xcf")) or is_picture(content):
        return False
    if suffix in (".md", ".markdown") and "html" not in media_type:  # it may open with a tag
        return bool(re.match(rb"\s*<(?:!doctype\s+)?html", head, re.IGNORECASE))
    is_declared = "html" in media_type or suffix in (".html", ".htm")
    return bool(_HTML.match(head) or (is_declared and _PAGE_TAG.search(head)))


async def in_worker(parse: Callable[[], Document]) -> Document:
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
