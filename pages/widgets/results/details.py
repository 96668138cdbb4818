"""Where the analyst corrects how a source is cited."""

from datetime import date

import streamlit as st

from core.types import Document, Run
from pages.widgets import jobs
from pages.widgets.text import plain
from pages.widgets.translate import t

EARLIEST = date(1500, 1, 1)


def edit_details(run: Run, document: Document) -> None:
    """Open the form in a dialog. Call it when a button has just been pressed."""
    st.dialog(t("How this source is cited"))(details_form)(run, document)


def details_form(run: Run, document: Document, key: str = "details") -> None:
    plain(document.file_name or document.url, "caption")
    with st.form(f"{key}-{document.id}", border=False):
        entered: dict[str, str | date] = {
            "title": st.text_input(t("Title"), document.title).strip(),
            "author": st.text_input(t("Publisher or authors"), document.author).strip(),
        }
        left, right = st.columns(2)
        day = left.date_input(t("Published"), document.published, EARLIEST, format="YYYY-MM-DD")
        entered["published"] = day or ""
        entered["period"] = right.text_input(
            t("Period that it reports on"), document.period, placeholder="2024 Q2"
        ).strip()
        if st.form_submit_button(t("Save"), type="primary"):
            changed = {n: v for n, v in entered.items() if v != (getattr(document, n) or "")}
            jobs.change(run, lambda desk: desk.describe(run.id, document.id, **changed))
            st.rerun()
