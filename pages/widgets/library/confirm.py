"""The question before anything is deleted for good."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from core.messages import shortened
from pages.widgets import jobs
from pages.widgets.text import plain
from pages.widgets.translate import t


class Choice(NamedTuple):
    """Something more that may go or stay. Its answer is passed to `delete` under `name`."""

    name: str
    label: str
    help: str
    default: bool


def confirm(name: str, delete: Callable[..., None], choice: Choice | None = None) -> None:
    @st.dialog(t("Delete for good?"))
    def ask() -> None:
        plain(shortened(name, 300), "quote")
        st.caption(t("Siftdesk's copy goes. This cannot be undone."))
        answer = {}
        if choice:
            answer[choice.name] = st.checkbox(choice.label, choice.default)
            st.caption(choice.help)
        if st.button(t("Delete for good"), type="primary"):
            with jobs.explained(), st.spinner():
                delete(**answer)
                st.rerun()

    ask()
