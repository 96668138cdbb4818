"""Ties a widget to one field of a run's view, both ways."""

from functools import reduce
from typing import Any

import streamlit as st

from core.types import Run
from pages.widgets import jobs


def bound(run: Run, *path: str) -> dict[str, Any]:
    """The widget's key and callback. `path` leads from the run to the field."""
    key = f"{run.id}-{'-'.join(path)}"
    if st.session_state.get(key) != (value := reduce(getattr, path, run)):
        st.session_state[key] = value

    def save() -> None:
        changes = reduce(lambda inner, name: {name: inner}, reversed(path), st.session_state[key])
        jobs.change(run, lambda desk: desk.tune(run.id, **changes))

    return {"key": key, "on_change": save}
