"""How a brief is laid out, on the page and in reports alike."""

from collections.abc import Sequence

from core.messages import Message, say
from core.summary.result import BriefSentence


def subheadings(lines: Sequence[BriefSentence]) -> list[str]:
    """For each line, the question or the topic that starts there, or nothing."""
    has_headings = any(line.heading for line in lines)
    starts, current = [], ""
    for line in lines:
        heading = line.heading or (say("More from the sources") if has_headings else "")
        starts.append(_titled(heading) if heading != current else "")
        current = heading
    return starts


def _titled(question: str) -> str:
    """It may be the second half of a sentence. A name such as iPhone keeps its case."""
    first, space, rest = question.partition(" ")
    is_lower = first.islower() and not isinstance(question, Message)
    return first.capitalize() + space + rest if is_lower else question
