"""The latest runs that are in no database, because history is off or saving failed.

They belong to the process, since the Workbench is replaced whenever a setting changes.
"""

import threading
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from core.runs import view
from core.types import Run

KEPT_RUNS = 20

_lock = threading.Lock()


class Unsaved:
    def __init__(self, run: Run, changes: view.Changes) -> None:
        self.run, self.changes = run, changes

    def whole_view(self) -> dict[str, Any]:
        return view.merged(view.view_of(self.run), self.changes)

    def change_view(self, changes: view.Changes) -> None:
        with _lock:
            view.checked(type(self.run), view.merged(self.whole_view(), changes))
            self.changes = view.merged(self.changes, changes)


_runs: LRUCache[tuple[Path, str], Unsaved] = LRUCache(KEPT_RUNS)
_deleted: set[str] = set()


def keep(folder: Path, run: Run, changes: view.Changes) -> None:
    with _lock:
        run.revision, run.is_unsaved = run.revision + 1, True
        _runs[folder, run.id] = Unsaved(run.model_copy(), changes)


def take_back(folder: Path, run: Run) -> None:
    """Keep a run again that newer ones had pushed out, while its caller held on to it."""
    if run.is_unsaved and run.id not in _deleted and not find(folder, run.id):
        keep(folder, run, view.view_of(run))


def find(folder: Path, run_id: str) -> Unsaved | None:
    with _lock:
        return _runs.get((folder, run_id))


def forget(folder: Path, run_id: str, *, for_good: bool = False) -> None:
    with _lock:
        _runs.pop((folder, run_id), None)
        if for_good:
            _deleted.add(run_id)
