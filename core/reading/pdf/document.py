"""A PDF or a picture to a document, and a part of that document back to its printed page."""

import asyncio
from collections import Counter
from typing import Any

from pydantic import TypeAdapter

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.files import damaged, encrypted
from core.reading.layout.blocks import Block, blocks_of
from core.reading.layout.margins import without_margins
from core.reading.layout.order import with_insets
from core.reading.layout.paragraphs import reflow
from core.reading.layout.spans import Box, Page, usual_size
from core.reading.pdf.gaps import gaps_of, has_ocr, nothing_read
from core.reading.pdf.progress import tell
from core.reading.pdf.results import Extract, Refusal, Scan, is_picture
from core.reading.pdf.workers import OCR_WORKERS, TEXT_WORKERS, File, Workers
from core.reading.properties import with_properties
from core.settings.general import Limits
from core.store.cache import Cache
from core.types import Document, digest

_SCAN = TypeAdapter(Scan)
_OCR_VERSION = "6"  # raise it when OCR would read a page differently
_PAGES_FOR_A_WORKER = 40  # fewer are read before another process has started
_BYTES_FOR_A_WORKER = 500_000
_PAGES_IN_A_TASK = 12
_PAGES_IN_A_TURN = 50  # of laying out
_BODY_POINTS = 10.0
_MORE_TEXT = 1.3  # times the page's own, for OCR to be worth its errors
_RECURRING = 3  # pages


async def read_pages(content: bytes, limits: Limits, cache: Cache) -> Document:
    """Pages that are pictures, or whose fonts give nonsense, are read by OCR."""
    file = await asyncio.to_thread(File, content)
    # Asking twice starts a second worker beside the first, for a file that may be long.
    asked = 2 if len(content) > _BYTES_FOR_A_WORKER and not is_picture(content) else 1
    descriptions = await gather_all(_run(TEXT_WORKERS, file, "describe") for _ in range(asked))
    count, properties = descriptions[0]
    if count > limits.pdf_pages:
        message = say(
            "The PDF has {count} pages, over the limit of {limit}.",
            count=count,
            limit=limits.pdf_pages,
        )
        raise SiftdeskError(Cause.TOO_LARGE, message)
    extracts = _without_letterheads(await _extract(file, range(count)))
    wanted = _needing_ocr(extracts)
    scans = await _recognize(file, wanted, limits.ocr_pages if has_ocr() else 0, cache)
    gaps = gaps_of(extracts, scans, [index for index in wanted if index not in scans], limits)
    scans = {index: scan for index, scan in scans.items() if _is_better(scan, extracts[index])}
    text, starts = await _lay_out(_pages(extracts, scans))
    if not text.strip() and (wanted or gaps):
        raise nothing_read(gaps)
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
    place = (document.text[first:last], max(start, first) - first, min(end, last) - first)
    scan, is_scan = Scan(Page()), is_picture(content)
    if number in document.ocr_pages:
        [extract] = await _extract(file, range(index, index + 1))
        if extract.state != "recognized":
            boxes = _worded(extract)
            scan, is_scan = (await _recognize(file, {index: boxes}, 1, cache))[index], not boxes
    task, read = ("print_scan", scan) if is_scan else ("print_page", scan.page)
    png: bytes = await _run(TEXT_WORKERS, file, task, index, *place, read)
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


async def _extract(file: File, indexes: range) -> list[Extract]:
    """Each worker takes the next few pages when it is free, so all finish together."""
    if is_picture(file.content):
        return [Extract(state="scan")] * len(indexes)
    waiting, total = iter(indexes[::_PAGES_IN_A_TASK]), len(indexes)
    extracts: dict[int, Extract] = {}

    async def read() -> None:
        for first in waiting:
            end = min(first + _PAGES_IN_A_TASK, indexes.stop)
            while first < end:
                some = await _run(TEXT_WORKERS, file, "extract", first, end)
                extracts.update(enumerate(some, first))
                first += len(some)
                if (done := len(extracts)) < total:
                    await tell(say("page {done} of {total}", done=done, total=total), done, total)

    shares = max(1, min(TEXT_WORKERS.size, total // _PAGES_FOR_A_WORKER))
    await gather_all(read() for _ in range(shares))
    return [extracts[index] for index in indexes]


def _without_letterheads(extracts: list[Extract]) -> list[Extract]:
    """A picture that recurs is no part of any one page."""
    counts = Counter(inset.checksum for extract in extracts for inset in extract.insets)
    return [
        extract._replace(insets=tuple(i for i in extract.insets if counts[i.checksum] < _RECURRING))
        for extract in extracts
    ]


def _needing_ocr(extracts: list[Extract]) -> dict[int, list[Box]]:
    """Pages, each with the parts of it to read, or with none if it is to be read whole."""
    pictures = sum(extract.state in ("scan", "photo") for extract in extracts)
    # A photograph among pages of text is only an illustration.
    states = ("scan", "garbled", "photo") if pictures * 2 >= len(extracts) else ("scan", "garbled")
    return {
        index: _worded(extract)
        for index, extract in enumerate(extracts)
        if extract.state in states or _worded(extract)
    }


def _worded(extract: Extract) -> list[Box]:
    return [inset.box for inset in extract.insets if inset.kind == "words"]


async def _recognize(
    file: File, wanted: dict[int, list[Box]], most: int, cache: Cache
) -> dict[int, Scan]:
    """The pages that were read before, and up to `most` more."""
    keys = {i: digest("ocr", _OCR_VERSION, file.key, i, len(boxes)) for i, boxes in wanted.items()}
    known = await cache.get_many(list(keys.values())) if keys else {}
    scans = {i: _SCAN.validate_json(known[key].value) for i, key in keys.items() if key in known}
    fresh = [index for index in wanted if index not in scans][:most]
    for done, index in enumerate(fresh):
        message = say("OCR of page {done} of {total}", done=done + 1, total=len(fresh))
        await tell(message, done, len(fresh))
        scans[index] = await _run(OCR_WORKERS, file, "recognize", index, wanted[index])
        await cache.put(keys[index], _SCAN.dump_json(scans[index]))
    if len(scans) < len(wanted):  # a cache that is only in memory must last until the retry
        await cache.put_many({keys[i]: _SCAN.dump_json(scan) for i, scan in scans.items()})
    return scans


def _is_better(scan: Scan, extract: Extract) -> bool:
    read, own = (sum(len(span.text) for span in page.spans) for page in (scan.page, extract.page))
    return read > (0 if extract.state == "garbled" or _worded(extract) else _MORE_TEXT * own)


def _pages(extracts: list[Extract], scans: dict[int, Scan]) -> list[Page]:
    """Scans are scaled so that their usual type is the size of the other pages'."""
    pages = [Page() if extract.state == "garbled" else extract.page for extract in extracts]
    if scans:
        size = usual_size([p for i, p in enumerate(pages) if i not in scans]) or _BODY_POINTS
        for index, scan in scans.items():
            if _worded(extracts[index]):
                pages[index] = with_insets(pages[index], scan.page)
            else:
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
