"""Compare: the same questions put to each source, and a grid of answers with their quotes."""

import streamlit as st

from core.results import Grid, sample_grid
from pages.widgets import jobs
from pages.widgets.compare.inputs import choose_questions, choose_sources
from pages.widgets.compare.table import add_styles
from pages.widgets.compare.view import grid_view, live_view
from pages.widgets.summarize.recent import recent_runs
from pages.widgets.text import notice
from pages.widgets.translate import language, t

add_styles()
if jobs.busy():
    live_view()
    st.stop()
if run := jobs.current(Grid):
    grid_view(run)
    st.stop()

st.title(t("Compare"))
st.caption(
    t("Put the same questions to several sources. Each cell has its quote, or says “Not found”.")
)

left, right = st.columns(2, gap="large")
with left:
    st.subheader(t("Rows: your sources"))
    sources = choose_sources("compare")
with right:
    st.subheader(t("Columns: your questions"))
    questions = choose_questions()

with st.container(horizontal=True, vertical_alignment="center"):
    wants_grid = st.button(t("Build the grid"), type="primary")
    wants_example = st.button(t("Try an example"), type="tertiary", icon=":material/lightbulb:")

if wants_example:
    questions, sources = sample_grid(language())
elif wants_grid and not sources:
    notice(t("Add a file, a link or a collection for the rows."), "warning")
elif wants_grid and not questions:
    notice(t("Type a question, or choose a template."), "warning")
if (wants_grid or wants_example) and sources and questions:
    jobs.start(
        lambda desk, notify: desk.compare(questions, sources, on_event=notify), t("Comparison")
    )

with jobs.explained():
    recent_runs(jobs.desk().history.find(kind="compare", limit=5))
jobs.runner().warm()
