"""Fetches a page itself: past a page that only forwards, with its scripts run, and to its end."""

from urllib.parse import unquote

import httpx
from rapidfuzz import fuzz

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.messages import joined, say, storable
from core.net.guard import page_url
from core.reading.framed import with_frames
from core.reading.html.frames import frames_of
from core.reading.html.onward import LaterPages, Moved
from core.reading.parse import parse_content, require_text, warm_up
from core.reading.walls import refusal
from core.services import Services
from core.types import Document, Gap

MOST_PAGES = 10  # of one article or thread
_MOST_FORWARDS = 3
_MOST_FRAMES, _DEEPEST_FRAME = 5, 2
_SAME_TITLE = 85  # of 100; a later page adds its number
_LONG_PARAGRAPH = 80  # bytes


async def read_directly(url: str, services: Services) -> Document:
    warm_up()
    pages = [await _read_forwarded(url, services)]
    gaps = []
    while later := _later_pages(pages[-1]):
        if len(pages) == MOST_PAGES or not later.url:
            message = say(
                "The text goes on after page {count}, which was the last read.", count=len(pages)
            )
            gaps.append(Gap(kind=Cause.PARTIAL, message=message))
            break
        try:
            page = await _read_forwarded(later.url, services)
        except SiftdeskError as error:
            message = say(
                "Page {number} of the text could not be read. {reason}",
                number=len(pages) + 1,
                reason=error.message,
            )
            gaps.append(Gap(kind=error.kind, message=message, retryable=error.retryable))
            break
        if any(page.text == other.text for other in pages):
            break
        if fuzz.partial_ratio(page.title, pages[0].title) < _SAME_TITLE:
            gaps.append(Gap(kind=later.kind, message=later.message))
            break
        pages.append(page)
    return _as_one(pages, gaps)


def _later_pages(page: Document) -> LaterPages | None:
    return next((gap for gap in page.gaps if isinstance(gap, LaterPages)), None)


def _as_one(pages: list[Document], gaps: list[Gap]) -> Document:
    """The headline, and any long paragraph that each page repeats, are kept once."""
    first, *later = pages
    if not later and not gaps and not _later_pages(first):
        return first
    parts = first.text.split("\n\n")
    for page in later:
        repeats = {p for p in parts if p.startswith("# ") or len(p.encode()) > _LONG_PARAGRAPH}
        parts += [part for part in page.text.split("\n\n") if part not in repeats]
    own_gaps = [gap for page in pages for gap in page.gaps if not isinstance(gap, LaterPages)]
    changes = {
        "text": "\n\n".join(parts),
        "links": tuple(dict.fromkeys(link for page in pages for link in page.links)),
        "images": tuple(dict.fromkeys(image for page in pages for image in page.images)),
        "private": any(page.private for page in pages),
        "gaps": tuple(dict.fromkeys([*own_gaps, *gaps])),
    }
    return Document(**{**dict(first), **changes})


async def _read_forwarded(url: str, services: Services, depth: int = 0) -> Document:
    """`depth` counts the frames that the page is inside."""
    for _ in range(_MOST_FORWARDS + 1):
        try:
            return await _read_page(url, services, depth)
        except Moved as moved:
            url = moved.target
    message = say("{host} redirects without end.", host=page_url(url).host)
    raise SiftdeskError(Cause.HTTP_ERROR, message)


async def _read_page(url: str, services: Services, depth: int) -> Document:
    response = await services.http.fetch(url)
    if not response.is_success:
        raise refusal(response.status_code, response.url.host, response.content[:200_000])
    may_render = services.settings.readers.run_scripts
    try:
        document = await _parse(response, url, services, depth)
    except SiftdeskError as error:
        if error.kind is not Cause.SCRIPT_ONLY or not may_render:
            raise
        return await _render(response, url, services, depth, error.message)
    shell = next((gap for gap in document.gaps if gap.kind is Cause.SCRIPT_ONLY), None)
    if not shell or not may_render:
        return document
    try:
        return await _render(response, url, services, depth, shell.message)
    except Moved:
        raise
    except SiftdeskError as error:
        gap = Gap(kind=error.kind, message=error.message, retryable=error.retryable)
        others = (other for other in document.gaps if other is not shell)
        return document.model_copy(update={"gaps": (gap, *others)})


async def _render(
    response: httpx.Response, url: str, services: Services, depth: int, why: str
) -> Document:
    """`why` says what the page lacked, and opens the message of any failure."""
    from core.reading.rendering import render

    failure = None
    try:
        html, address, failure = await render(response, services)
        drawn = httpx.Response(200, html=storable(html), request=httpx.Request("GET", address))
        document = await _parse(drawn, url, services, depth)
    except SiftdeskError as error:
        if isinstance(error, Moved) or error.kind in (Cause.BLOCKED, Cause.LOGIN_WALL):
            raise
        reason = failure or error
        is_blank = reason.message == why or reason.kind is Cause.EMPTY
        then = say("They were run, and drew no text.") if is_blank else reason.message
        raise SiftdeskError(
            Cause.SCRIPT_ONLY, joined([why, then]), retryable=reason.retryable, host=reason.host
        ) from error
    gaps = [gap for gap in document.gaps if gap.kind is not Cause.SCRIPT_ONLY]
    if failure:
        message = say("The page may be incomplete. {reason}", reason=failure.message)
        gaps.append(Gap(kind=Cause.PARTIAL, message=message, retryable=failure.retryable))
    is_private = document.private or services.http.guard.allows(response.url)
    return document.model_copy(update={"gaps": tuple(gaps), "private": is_private})


async def _parse(response: httpx.Response, url: str, services: Services, depth: int) -> Document:
    """`url` is the address that was asked for. It is kept as typed unless the reply moved on."""
    address = response.url.copy_with(userinfo=b"")
    document = await parse_content(
        response.content,
        name=unquote(address.path.rstrip("/").rpartition("/")[2]) or address.host,
        services=services,
        url=url if address == page_url(url) else str(address),
        media_type=response.headers.get("content-type", "").lower(),
        charset=response.charset_encoding,
    )
    is_private = services.http.guard.allows(address) or bool(page_url(url).userinfo)
    page = document.model_copy(update={"private": is_private})
    return require_text(await _with_frames(page, services, depth))


async def _with_frames(page: Document, services: Services, depth: int) -> Document:
    """The hosts that the analyst allowed are open only to the frames of a private page."""
    if depth == _DEEPEST_FRAME or not frames_of(page):
        return page
    urls = [url for url in frames_of(page) if page.private or not _is_allowed(url, services)]
    del urls[_MOST_FRAMES:]

    async def read(url: str) -> Document | SiftdeskError:
        try:
            return await _read_forwarded(url, services, depth + 1)
        except SiftdeskError as error:
            return error

    return with_frames(page, dict(zip(urls, await gather_all(map(read, urls)), strict=True)))


def _is_allowed(url: str, services: Services) -> bool:
    try:
        return services.http.guard.allows(page_url(url))
    except SiftdeskError:  # fetching it will say what is wrong with it
        return False
