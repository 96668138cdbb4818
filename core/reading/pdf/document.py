"""A PDF or a picture to a document, and a part of that document back to its printed page."""

import asyncio
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import groupby
from typing import Any

from pydantic import TypeAdapter

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import damaged, encrypted
from core.reading.layout.blocks import Block, blocks_of
from core.reading.layout.margins import without_margins
from core.reading.layout.paragraphs import reflow
from core.reading.layout.spans import Page, usual_size
from core.reading.pdf.progress import tell
from core.reading.pdf.results import Extract, Refusal, Scan, is_picture
from core.reading.pdf.workers import OCR_WORKERS, TEXT_WORKERS, File, Workers
from core.reading.properties import with_properties
from core.settings.general import Limits
from core.store.cache import Cache
from core.types import Document, Gap, digest

_SCAN = TypeAdapter(Scan)
_OCR_VERSION = "3"  # raise it when OCR would read a page differently
_PAGES_FOR_A_WORKER = 40  # fewer are read before another process has started
_PAGES_IN_A_TURN = 50
_BODY_POINTS = 10.0
_MORE_TEXT = 1.3  # times the page's own, for OCR to be worth its errors
_MOST_RANGES = 12


async def read_pages(content: bytes, limits: Limits, cache: Cache) -> Document:
    """Pages that are pictures, or whose fonts give nonsense, are read by OCR."""
    file = await asyncio.to_thread(File, content)
    count, properties = await _run(TEXT_WORKERS, file, "describe")
    if count > limits.pdf_pages:
        message = say(
            "The PDF has {count} pages, over the limit of {limit}.",
            count=count,
            limit=limits.pdf_pages,
        )
        raise SiftdeskError(Cause.TOO_LARGE, message)
    extracts = (
        [Extract(state="scan")] * count if is_picture(content) else await _extract(file, count)
    )
    wanted = _needing_ocr(extracts)
    scans = await _recognize(file, wanted, limits.ocr_pages if _has_ocr() else 0, cache)
    gaps = _gaps(extracts, scans, [index for index in wanted if index not in scans], limits)
    scans = {index: scan for index, scan in scans.items() if _is_better(scan, extracts[index])}
    text, starts = await _lay_out(_pages(extracts, scans))
    if not text.strip() and (wanted or gaps):
        raise _unread(gaps)
    recognized = [index for index, extract in enumerate(extracts) if extract.state == "recognized"]
    document = Document(
        text=text,
        format="image" if is_picture(content) else "pdf",
        page_starts=starts,
        ocr_pages=tuple(sorted(index + 1 for index in (*scans, *recognized))),
        gaps=gaps,
    )
    title, author = properties.get("Title", ""), properties.get("Author", "")
    return with_properties(document, title=title, author=author)


async def print_page(
    content: bytes, document: Document, start: int, end: int, page: int | None, cache: Cache
) -> bytes:
    """A PNG of that page, or of the one where `start` falls, with `text[start:end]` boxed."""
    number = (document.page_at(start) or 1) if page is None else page
    if not 1 <= number <= len(document.page_starts):
        raise SiftdeskError(Cause.BAD_INPUT, say("It has no page {number}.", number=number))
    file, index = await asyncio.to_thread(File, content), number - 1
    first, last = [*document.page_starts, len(document.text)][index : index + 2]
    scan = None
    if number in document.ocr_pages and (
        is_picture(content)
        or (await _run(TEXT_WORKERS, file, "extract", index, index + 1))[0].state != "recognized"
    ):
        scan = (await _recognize(file, [index], 1, cache))[index]
    place = (document.text[first:last], max(start, first) - first, min(end, last) - first)
    png: bytes = await _run(TEXT_WORKERS, file, "print_page", index, *place, scan)
    return png


async def _run(workers: Workers, file: File, task: str, *arguments: object) -> Any:
    try:
        return await workers.run(file, task, *arguments)
    except Refusal as refusal:
        match refusal.args:
            case ("encrypted",):
                raise encrypted() from None
            case ("too_large", limit):
                message = say("The picture is over the limit of {limit} megapixels.", limit=limit)
                raise SiftdeskError(Cause.TOO_LARGE, message) from None
            case ("failed", reason):
                raise _unparsed(reason) from None
        raise damaged() from None


async def _extract(file: File, count: int) -> list[Extract]:
    """Each worker takes a stretch of the pages, a turn at a time."""
    shares = max(1, min(TEXT_WORKERS.size, count // _PAGES_FOR_A_WORKER))
    stretches: list[list[Extract]] = [[] for _ in range(shares)]

    async def read(share: int) -> None:
        first, end, stretch = (
            share * count // shares,
            (share + 1) * count // shares,
            stretches[share],
        )
        while first + len(stretch) < end:
            stretch += await _run(TEXT_WORKERS, file, "extract", first + len(stretch), end)
            if (done := sum(map(len, stretches))) < count:
                await tell(say("page {done} of {total}", done=done, total=count), done, count)

    await gather_all(map(read, range(shares)))
    return [extract for stretch in stretches for extract in stretch]


def _has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def _needing_ocr(extracts: list[Extract]) -> list[int]:
    """A photograph among pages of text is only an illustration."""
    pictures = sum(extract.state in ("scan", "photo") for extract in extracts)
    states = ("scan", "garbled", "photo") if pictures * 2 >= len(extracts) else ("scan", "garbled")
    return [index for index, extract in enumerate(extracts) if extract.state in states]


async def _recognize(file: File, wanted: list[int], most: int, cache: Cache) -> dict[int, Scan]:
    """The pages that were read before, and up to `most` more."""
    keys = {index: digest("ocr", _OCR_VERSION, file.key, str(index)) for index in wanted}
    known = await cache.get_many(list(keys.values())) if keys else {}
    scans = {i: _SCAN.validate_json(known[key].value) for i, key in keys.items() if key in known}
    fresh = [index for index in wanted if index not in scans][:most]
    for done, index in enumerate(fresh):
        message = say("OCR of page {done} of {total}", done=done + 1, total=len(fresh))
        await tell(message, done, len(fresh))
        scans[index] = await _run(OCR_WORKERS, file, "recognize", index)
        await cache.put(keys[index], _SCAN.dump_json(scans[index]))
    if len(scans) < len(wanted):  # a cache that is only in memory must last until the retry
        await cache.put_many({keys[i]: _SCAN.dump_json(scan) for i, scan in scans.items()})
    return scans


def _is_better(scan: Scan, extract: Extract) -> bool:
    read, own = (sum(len(span.text) for span in page.spans) for page in (scan.page, extract.page))
    return read > (0 if extract.state == "garbled" else _MORE_TEXT * own)


def _pages(extracts: list[Extract], scans: dict[int, Scan]) -> list[Page]:
    """Scans are scaled so that their usual type is the size of the other pages'."""
    pages = [Page() if extract.state == "garbled" else extract.page for extract in extracts]
    if scans:
        size = usual_size([p for i, p in enumerate(pages) if i not in scans]) or _BODY_POINTS
        for index, scan in scans.items():
            pages[index] = scan.page.scaled(size / usual_size([scan.page]))
    return pages


async def _lay_out(pages: list[Page]) -> tuple[str, tuple[int, ...]]:
    """In short steps, between which other files have their turn."""
    blocks: list[list[Block]] = []
    try:
        pages = await asyncio.to_thread(without_margins, pages)
        for first in range(0, len(pages), _PAGES_IN_A_TURN):
            blocks += await asyncio.to_thread(_blocks, pages[first : first + _PAGES_IN_A_TURN])
        return await asyncio.to_thread(reflow, blocks)
    except Exception as error:  # an unforeseen layout costs this source and not the run
        raise _unparsed(type(error).__name__) from error


def _unparsed(reason: str) -> SiftdeskError:
    message = say("The content could not be parsed ({reason}).", reason=reason)
    return SiftdeskError(Cause.DAMAGED, message)


def _blocks(pages: list[Page]) -> list[list[Block]]:
    return [blocks_of(page) for page in pages]


def _gaps(
    extracts: list[Extract], scans: dict[int, Scan], unread: list[int], limits: Limits
) -> tuple[Gap, ...]:
    broken = [index for index, extract in enumerate(extracts) if extract.state == "damaged"]
    doubtful = [index for index, extract in enumerate(extracts) if extract.state == "doubtful"]
    illegible = [
        index
        for index, scan in sorted(scans.items())
        if (scan.is_doubtful and extracts[index].state != "photo")
        or (extracts[index].state == "garbled" and not scan.page.spans)
    ]
    gaps = []
    if unread and not _has_ocr():
        message = say(
            "Pages not read: {pages}. They need OCR, which has no build for this system.",
            pages=_ranges(unread),
        )
        gaps.append(Gap(kind=Cause.SCANNED, message=message))
    elif unread:
        message = say(
            "Pages not read yet: {pages}. They need OCR, which reads {limit} pages of a file at a "
            "time. Retry to go on, or raise that limit in Settings.",
            pages=_ranges(unread),
            limit=limits.ocr_pages,
        )
        gaps.append(Gap(kind=Cause.SCANNED, message=message, retryable=limits.ocr_pages > 0))
    if illegible:
        message = say(
            "OCR could not read all the text on these pages: {pages}.", pages=_ranges(illegible)
        )
        gaps.append(Gap(kind=Cause.SCANNED, message=message))
    if doubtful:
        message = say(
            "The font gives wrong characters in places on these pages: {pages}. Check their quotes "
            "against the printed page.",
            pages=_ranges(doubtful),
        )
        gaps.append(Gap(kind=Cause.DAMAGED, message=message))
    if broken:
        message = say("These pages are damaged and were not read: {pages}.", pages=_ranges(broken))
        gaps.append(Gap(kind=Cause.DAMAGED, message=message))
    return tuple(gaps)


def _unread(gaps: Sequence[Gap]) -> SiftdeskError:
    if gaps:
        return SiftdeskError(gaps[0].kind, gaps[0].message, retryable=gaps[0].retryable)
    return SiftdeskError(
        Cause.SCANNED, say("It holds only pictures, and OCR found no text in them.")
    )


def _ranges(indexes: list[int]) -> str:
    """Page numbers, as in "2, 5-9"."""
    runs = [
        [i + 1 for _, i in run] for _, run in groupby(enumerate(indexes), lambda p: p[1] - p[0])
    ]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(ranges if len(ranges) <= _MOST_RANGES else [*ranges[:_MOST_RANGES], "…"])
