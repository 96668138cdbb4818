"""A workbook's sheets as one document, whichever format they were stored in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.ooxml.references import Span
from core.reading.parts import Unread, listed, unread
from core.reading.sheet_layout import Line, drop_columns, mark_merged, sheet_blocks
from core.settings.general import Limits
from core.types import Document

_DEFAULT_NAME = re.compile(r"(?:sheet|工作表)\s?\d*", re.IGNORECASE)


@dataclass
class Worksheet:
    name: str
    is_hidden: bool = False
    lines: list[Line] = field(default_factory=list)
    merged: list[Span] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # text boxes, comments, header and footer
    has_hidden_cells: bool = False
    uncalculated: int = 0  # formulas that were saved with no result
    _hidden_columns: set[int] = field(default_factory=set)

    def hide_columns(self, columns: Iterable[int]) -> None:
        """Call it before any row is added."""
        self._hidden_columns.update(columns)

    def add_row(self, number: int, cells: dict[int, str], *, is_hidden: bool) -> None:
        """`cells` are the filled ones, by column."""
        if cells and (is_hidden or not self._hidden_columns.isdisjoint(cells)):
            self.has_hidden_cells = True
        if cells and not is_hidden:
            self.lines.append(Line.of(number, cells))

    def blocks(self) -> list[str]:
        mark_merged(self.lines, self.merged)
        if self.has_hidden_cells:
            drop_columns(self.lines, self._hidden_columns)
        return [*sheet_blocks(self.lines, self._hidden_columns), *filter(None, self.notes)]


def check_cells(count: int, limits: Limits) -> None:
    if count > limits.workbook_cells:
        message = say(
            "The workbook is over the limit of {limit} filled cells.",
            limit=f"{limits.workbook_cells:,}",
        )
        raise SiftdeskError(Cause.TOO_LARGE, message)


def workbook_document(worksheets: Iterable[Worksheet], passed_over: Unread) -> Document:
    """What is hidden is left out, and named as a gap."""
    sheets = list(worksheets)
    shown = [sheet for sheet in sheets if sheet.lines or sheet.notes]
    blocks: list[str] = []
    for sheet in shown:
        if len(shown) > 1 or not _DEFAULT_NAME.fullmatch(sheet.name):
            blocks.append(f"## {sheet.name}")
        blocks += sheet.blocks()
        sheet.lines = []  # the text is about to be copied once more
    messages = []
    if names := listed(sheet.name for sheet in sheets if sheet.is_hidden):
        messages.append(say("Hidden sheets were not read: {names}.", names=names))
    if names := listed(sheet.name for sheet in sheets if sheet.has_hidden_cells):
        messages.append(
            say("Hidden or filtered rows and columns were not read, in: {names}.", names=names)
        )
    if count := sum(sheet.uncalculated for sheet in sheets):
        messages.append(
            say(
                "Formulas that were saved with no result: {count}. Open the workbook and save "
                "it again.",
                count=count,
            )
        )
    gaps = (*map(unread, messages), *passed_over.gaps())
    return Document(text="\n\n".join(blocks), format="xlsx", gaps=gaps)
