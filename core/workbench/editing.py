"""The Workbench's changes to a run's view. Each touches only the fields that it is given."""

import asyncio
from collections.abc import Callable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from core.factcheck.case import Stance
from core.grid.editing import cell_edit
from core.grid.result import Grid
from core.messages import storable
from core.report.rechecking import is_borne_out
from core.types import Answer

if TYPE_CHECKING:
    pass

from core.workbench.parts import Parts


class Editing(Parts):
    async def mark(
        self,
        run_id: str,
        item_id: str,
        *,
        pinned: bool | None = None,
        excluded: bool | None = None,
        note: str | None = None,
        ticked: bool | None = None,
    ) -> None:
        """Mark a finding, a hit or a source. Pinning lifts an exclusion, and excluding a pin."""
        fields = {"pinned": pinned, "excluded": excluded, "note": note, "ticked": ticked}
        mark = {name: value for name, value in fields.items() if value is not None}
        if pinned or excluded:
            mark = {"pinned": False, "excluded": False, **mark}
        await self.tune(run_id, marks={item_id: mark})

    async def correct(self, run_id: str, evidence_id: str, stance: Stance | None) -> None:
        """Overrule the judge on one quote. None hands it back."""
        await self.tune(run_id, corrections={evidence_id: stance})

    async def edit_cell(
        self,
        grid: Grid,
        cell_id: str,
        answer: Answer | str | None,
        translate: Callable[[str], str] = str,
    ) -> None:
        """Pick a candidate or type an answer; None undoes it.

        A bare number is in the unit that `grid.table(translate)` shows for the cell.
        """
        await self.tune(grid.id, edits=cell_edit(grid, cell_id, answer, translate))
        await asyncio.to_thread(self.history.refresh, grid)

    async def describe(self, run_id: str, document_id: str, **details: str | date) -> None:
        """Correct a source's title, author, published date or period. An empty one clears it."""
        await self.tune(run_id, details={document_id: details})

    async def edit_sentence(
        self,
        run_id: str,
        sentence_id: str,
        *,
        text: str | None = None,
        removed: bool | None = None,
        place: float | None = None,
    ) -> None:
        """Change a sentence of the run's report. New wording is checked; an empty one undoes it."""
        fields = {"text": text and " ".join(text.split()), "removed": removed, "place": place}
        edit = {name: value for name, value in fields.items() if value is not None}
        if wording := edit.get("text"):
            run = await asyncio.to_thread(self.history.load, run_id)
            edit["is_borne_out"] = await is_borne_out(str(wording), sentence_id, run, self.services)
        await self.tune(run_id, report={"sentences": {sentence_id: edit}})

    async def tune(self, run_id: str, **changes: Any) -> None:
        """Change only these fields of a run's view, as in `controls={"top_n": 5}`."""
        await asyncio.to_thread(self.history.change_view, run_id, _as_json(changes))


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {storable(name): _as_json(inner) for name, inner in value.items()}
    return storable(value) if isinstance(value, str) else to_jsonable_python(value)
