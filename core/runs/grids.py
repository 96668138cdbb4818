"""Starts a grid, either afresh or from an earlier one."""

import asyncio
from collections.abc import Sequence
from typing import cast

from core.grid.members import members
from core.grid.questions import check_size, listed_questions
from core.grid.result import Grid
from core.library.collections import Collection
from core.runs import recording
from core.runs.history import History
from core.runs.specs import CompareSpec, given, row_id
from core.search.result import Hit
from core.services import Services
from core.types import OnEvent, Source


async def start_grid(
    questions: Sequence[str],
    sources: Sequence[Source | Hit | Collection],
    earlier: Grid | None,
    history: History,
    services: Services,
    on_event: OnEvent | None,
) -> Grid:
    """The size is checked before any file is read."""
    limits, before = services.settings.limits, CompareSpec()
    if earlier:  # as it stands now, with what others have changed
        await asyncio.to_thread(history.save_view, earlier)
        earlier = cast(Grid, await asyncio.to_thread(history.load, earlier.id))
        before = cast(CompareSpec, earlier.spec)
    asked, rows = listed_questions(questions, limits), list[Source | Hit]()
    for source in sources:
        if isinstance(source, Collection):
            rows += await asyncio.to_thread(members, source, services.database)
        else:
            rows.append(source)
    check_size(len({*before.questions, *asked}), len(before.sources) + len(rows), limits)
    added = await asyncio.to_thread(given, rows, limits)
    follows = earlier.id if earlier else ""
    spec = CompareSpec.of([*before.questions, *asked], [*before.sources, *added], follows)
    if not earlier:
        return cast(Grid, await recording.start(spec, history, services, on_event))
    earlier.bring_back(asked, map(row_id, added))
    return cast(Grid, await recording.follow(spec, earlier, history, services, on_event))
