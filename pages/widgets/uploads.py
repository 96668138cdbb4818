"""A file picker that can be handed back files that it had, which Streamlit's own cannot."""

from collections.abc import Sequence

import streamlit as st

from core.types import Upload
from pages.widgets import jobs
from pages.widgets.translate import t


def uploads(
    label: str, kept: Sequence[Upload] = (), *, several: bool = True, types: list[str] | None = None
) -> list[Upload]:
    """The files just chosen, after those of `kept` that the analyst has not removed."""
    most = int(jobs.desk().settings.limits.upload_mb) + 1  # core names the exact limit
    if several:
        files = st.file_uploader(label, types, accept_multiple_files=True, max_upload_size=most)
    else:
        files = list(filter(None, [st.file_uploader(label, types, max_upload_size=most)]))
    places = list(range(len(kept)))
    if kept:
        places = st.multiselect(
            t("Already uploaded"),
            places,
            places,
            lambda place: kept[place].name,
            key=f"kept-{label}",
        )
    new = [Upload(name=file.name, content=file.getvalue()) for file in files]
    return [*(kept[place] for place in places), *new]
