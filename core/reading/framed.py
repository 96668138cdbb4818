"""A page together with the frames that hold its content."""

from collections.abc import Mapping

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.attachments import with_parts
from core.reading.html.frames import Frames, frames_gap, frames_of, is_content
from core.types import Document, Gap

_DETAILS = ("author", "published", "published_from", "period")


def with_frames(page: Document, read: Mapping[str, Document | SiftdeskError]) -> Document:
    """`read` has what became of each frame that was tried. The others stay named."""
    frames = [one for one in read.values() if isinstance(one, Document) and is_content(one)]
    gaps = [gap for gap in page.gaps if not isinstance(gap, Frames)]
    if frames:  # the page is no empty shell after all
        gaps = [gap for gap in gaps if gap.kind is not Cause.SCRIPT_ONLY]
    gaps += [gap for frame in frames for gap in frame.gaps]
    for url, error in read.items():
        if isinstance(error, SiftdeskError) and error.kind is not Cause.EMPTY:
            message = say(
                "The frame {url} could not be read. {reason}", url=url, reason=error.message
            )
            gaps.append(Gap(kind=Cause.PARTIAL, message=message, retryable=error.retryable))
    if untried := frames_gap(url for url in frames_of(page) if url not in read):
        gaps.append(untried)
    changes: dict[str, object] = {"gaps": tuple(gaps)}
    for name in _DETAILS:  # a frame may state what its page does not
        stated = (getattr(one, name) for one in (page, *frames))
        changes[name] = next(filter(None, stated), getattr(page, name))
    changes["private"] = page.private or any(frame.private for frame in frames)
    return with_parts(page.model_copy(update=changes), [("", frame) for frame in frames])
