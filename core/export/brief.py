"""How a brief is laid out, on the page and in reports alike."""

from collections.abc import Sequence

from core.messages import say
from core.report.wording import capitalized
from core.summary.result import BriefSentence


def subheadings(lines: Sequence[BriefSentence]) -> list[str]:
    """For each line, the question or the topic that starts there, or nothing."""
    has_headings = any(line.heading for line in lines)
    starts, current = [], ""
    for line in lines:
        heading = line.heading or (say("More from the sources") if has_headings else "")
        starts.append(capitalized(heading) if heading != current else "")
        current = heading
    return starts
