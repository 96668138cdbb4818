"""Ties a widget to one field of a run's view, both ways."""

from functools import reduce
from typing import Any

import streamlit as st

from core.types import Run
from pages.widgets import jobs


def bound(run: Run, *path: str, start: str = "value") -> dict[str, Any]:
    """The widget's key and callback, and its starting value under the name `start`.

    `path` leads from the run to the field.
    """
    key, value = f"{run.id}-{'-'.join(path)}", reduce(getattr, path, run)

    def save() -> None:
        changes = reduce(lambda inner, name: {name: inner}, reversed(path), st.session_state[key])
        jobs.change(run, lambda desk: desk.tune(run.id, **changes))

    if st.session_state.get(key, value) != value:  # changed by a preset, or from another tab
        st.session_state[key] = value
        return {"key": key, "on_change": save}
    # The browser forgets a widget that a progress view replaced, and starts it again from this.
    return {"key": key, "on_change": save, start: value}
