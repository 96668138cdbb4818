"""The analyst's change to one cell, as a patch to the grid's view."""

from typing import Any

from core.errors import Cause, SiftdeskError
from core.grid.cells import NONE_OF_THESE, Typed, candidate_id
from core.grid.result import Grid
from core.grid.scales import Scale
from core.messages import Translate, say
from core.study.printed import read_cell
from core.types import Answer


def cell_edit(
    grid: Grid, cell_id: str, answer: Answer | str | None, translate: Translate
) -> dict[str, Any]:
    """`answer` is one of the cell's candidates, or typed text. None undoes the change."""
    if not (place := grid.table(translate).find(cell_id)):
        raise SiftdeskError(Cause.BAD_INPUT, say("The grid has no such cell."))
    _, column, cell = place
    choice, typed = "", None
    if isinstance(answer, Answer):
        choice = candidate_id(answer) if answer.found else NONE_OF_THESE
        if answer.found and choice not in map(candidate_id, grid.candidates_of(cell_id)):
            raise SiftdeskError(Cause.BAD_INPUT, say("That is not one of the cell's candidates."))
    elif answer and answer.strip():
        typed = _typed(answer.strip(), column.scale_of(cell))
    return {cell_id: {"choice": choice, "typed": typed}}


def _typed(text: str, scale: Scale | None) -> Typed:
    """A bare number is in the unit that the column shows; "$1.2 billion" says its own.

    Anything but a single figure stays text.
    """
    printed = read_cell(text.replace("−", "-"))
    if printed is None or not (scale or printed.unit):
        return Typed(text=text)
    scale = scale or Scale()
    is_bare = not printed.is_whole and printed.unit in ("", scale.unit)
    value = printed.value * (scale.size if is_bare else 1)
    return Typed(text=text, value=value, unit=printed.unit or scale.unit)
