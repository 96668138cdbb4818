"""Library: earlier runs, the analyst's own material, and what their ratings teach."""

import streamlit as st

from core.types import Run
from pages.widgets import jobs
from pages.widgets.library_collections import knowledge, projects, show_indexed
from pages.widgets.library_ratings import ratings
from pages.widgets.library_runs import comparison, runs
from pages.widgets.translate import t

result = jobs.outcome()
if jobs.busy():
    st.stop()
if isinstance(result, Run) and result.id:
    comparison(result)
    st.stop()
if jobs.link() and st.button(t("Back to the Library"), icon=":material/arrow_back:"):
    jobs.show("")
if isinstance(result, Run):  # indexing: it is not kept in the history, so it has no link
    st.session_state["indexed"] = result
    jobs.show("")

st.title(t("Library"))
sections = {
    t("Runs"): runs,
    t("Knowledge"): knowledge,
    t("Projects"): projects,
    t("Ratings and presets"): ratings,
}
show_indexed()
# The tabs are not drawn while a job runs, and would forget which one was open.
last = list(sections)[st.session_state.get("library-section", 0)]
tabs = st.tabs(list(sections), key="library-tabs", default=last, on_change="rerun")
for position, (tab, section) in enumerate(zip(tabs, sections.values(), strict=True)):
    if tab.open:
        st.session_state["library-section"] = position
        with tab, jobs.explained():
            section()
