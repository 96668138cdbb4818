"""Library: earlier runs, the analyst's own material, and what their ratings teach."""

import streamlit as st

from core.types import Run
from pages.widgets import jobs
from pages.widgets.library.collections import Indexed, knowledge, projects, show_indexed
from pages.widgets.library.ratings import ratings
from pages.widgets.library.runs import comparison, runs
from pages.widgets.translate import t

result = jobs.outcome()
if isinstance(result, Run):
    comparison(result)
if isinstance(result, Run) or jobs.busy():
    st.stop()
if jobs.link():  # a job has ended without a run to show
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(result, Indexed):
            show_indexed(result)
        elif (job := jobs.runner().find(jobs.link())) and not job.error:
            st.info(t("Stopped. What was indexed is kept, and Update goes on from there."))
        if st.button(t("Dismiss")):
            jobs.show("")

st.title(t("Library"))
sections = {
    t("Runs"): runs,
    t("Knowledge"): knowledge,
    t("Projects"): projects,
    t("Ratings and presets"): ratings,
}
# The tabs are not drawn while a job runs, and would forget which one was open.
if st.session_state.get("library-tabs") not in sections:
    st.session_state["library-tabs"] = list(sections)[st.session_state.get("library-section", 0)]
tabs = st.tabs(list(sections), key="library-tabs", on_change="rerun")
for position, (tab, section) in enumerate(zip(tabs, sections.values(), strict=True)):
    if tab.open:
        st.session_state["library-section"] = position
        with tab, jobs.explained():
            section()
