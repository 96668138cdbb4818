"""Report: a finished run as a document to edit and send."""

import streamlit as st

from core.results import has_report
from core.types import Run
from pages.widgets import jobs
from pages.widgets.compare.inputs import choose_sources
from pages.widgets.report.editor import editor
from pages.widgets.translate import t

run = jobs.outcome()
if isinstance(run, Run) and has_report(run):
    editor(run)
elif isinstance(run, Run):
    jobs.show(run.id, jobs.page_of(run.kind))
if run or jobs.busy():
    st.stop()

st.title(t("Report"))
st.caption(
    t(
        "Each question becomes a section. For a report on work that you have done, open it and "
        "press Report."
    )
)
left, right = st.columns(2, gap="large")
outline = left.text_area(
    t("Outline: one question a line"),
    placeholder=t("What was revenue in 2024?\nWhy did it change?\nWhat are the main risks?"),
    height=280,
    key="report-outline",
    persist_state="session",
)
with right:
    sources = choose_sources("report")
if st.button(t("Draft the report"), type="primary"):
    questions = outline.splitlines()
    jobs.start(lambda desk, notify: desk.outline(questions, sources, on_event=notify), t("Report"))
jobs.runner().warm()
