"""Names the pages of a PDF or a scan that were not read, or not read well."""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import groupby

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.pdf.results import Extract, Scan
from core.settings.general import Limits
from core.types import Gap

_MOST_RANGES = 12


def has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def gaps_of(
    extracts: list[Extract], scans: dict[int, Scan], unread: list[int], limits: Limits
) -> tuple[Gap, ...]:
    """`unread` are the pages that need OCR and did not get it. Pages are counted from 0."""
    broken = [index for index, extract in enumerate(extracts) if extract.state == "damaged"]
    doubtful = [index for index, extract in enumerate(extracts) if extract.state == "doubtful"]
    illegible = [
        index
        for index, scan in sorted(scans.items())
        if (scan.is_doubtful and extracts[index].state != "photo")
        or (extracts[index].state == "garbled" and not scan.page.spans)
    ]
    charts = [
        index
        for index, extract in enumerate(extracts)
        if any(inset.kind == "chart" for inset in extract.insets)
        or (index in scans and scans[index].has_chart)
    ]
    gaps = []
    if unread and not has_ocr():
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
    if charts:
        message = say(
            "Charts or diagrams that are pictures were not read, on p. {pages}.",
            pages=_ranges(charts),
        )
        gaps.append(Gap(kind=Cause.PARTIAL, message=message))
    return tuple(gaps)


def nothing_read(gaps: Sequence[Gap]) -> SiftdeskError:
    """Why a file gave no text."""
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
