"""A grid's questions, and the limits on its size."""

from collections.abc import Iterable

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.ranking.request import check_request
from core.settings.general import Limits


def listed_questions(questions: str | Iterable[str], limits: Limits) -> tuple[str, ...]:
    """Without blanks and repeats. A single string has one question on each line."""
    lines = questions.splitlines() if isinstance(questions, str) else list(questions or ())
    if not all(isinstance(line, str) for line in lines):
        raise SiftdeskError(Cause.BAD_INPUT, say("Each question must be text."))
    return tuple(dict.fromkeys(check_request(str(line), limits) for line in lines if line.strip()))


def check_size(questions: int, sources: int, limits: Limits) -> None:
    if not questions:
        raise SiftdeskError(Cause.BAD_INPUT, say("Give at least one question."))
    if sources > limits.sources:
        message = say(
            "{count} sources are over the limit of {limit}.", count=sources, limit=limits.sources
        )
        raise SiftdeskError(Cause.TOO_LARGE, message)
    if questions * sources > limits.grid_cells:
        message = say(
            "{count} cells are over the limit of {limit}. Take fewer sources or questions, or "
            "run the grid as a batch.",
            count=f"{questions * sources:,}",
            limit=f"{limits.grid_cells:,}",
        )
        raise SiftdeskError(Cause.TOO_LARGE, message)
