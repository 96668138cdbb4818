"""The question before anything is deleted for good."""

from collections.abc import Callable

import streamlit as st

from pages.widgets import jobs
from pages.widgets.text import plain, shortened
from pages.widgets.translate import t


def confirm(name: str, delete: Callable[[], None]) -> None:
    @st.dialog(t("Delete for good?"))
    def ask() -> None:
        plain(shortened(name, 300), "quote")
        st.caption(t("Siftdesk's copy goes, with all that it made of it. This cannot be undone."))
        if st.button(t("Delete for good"), type="primary"):
            with jobs.explained(), st.spinner():
                delete()
                st.rerun()

    ask()
