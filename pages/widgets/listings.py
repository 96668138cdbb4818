"""Tells runs apart in a list, where several often have the same name."""

from collections import Counter
from collections.abc import Sequence

from core.messages import shortened
from core.results import KINDS, Listing
from pages.widgets.text import when
from pages.widgets.translate import translated


def captions(runs: Sequence[Listing]) -> dict[str, str]:
    """Each run's kind and time, by id. Namesakes get seconds and, if need be, their ids."""
    found = {run.id: _caption(run) for run in runs}
    for run in _alike(runs, found):
        found[run.id] = _caption(run, seconds=True)
    for run in _alike(runs, found):
        found[run.id] += f" · {run.id}"
    return found


def _caption(run: Listing, seconds: bool = False) -> str:
    kind = translated(KINDS[run.kind].title) if run.kind in KINDS else run.kind
    return f"{kind} · {when(run.created, seconds)}"


def _alike(runs: Sequence[Listing], found: dict[str, str]) -> list[Listing]:
    lines = {run.id: (shortened(run.name), found[run.id]) for run in runs}
    counts = Counter(lines.values())
    return [run for run in runs if counts[lines[run.id]] > 1]
