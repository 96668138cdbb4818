"""Search: one box for the web and the analyst's own material, one click from a cited brief."""

import streamlit as st

from core.results import Found
from pages.widgets import jobs
from pages.widgets.search.hits import found_view
from pages.widgets.search.options import search_options
from pages.widgets.translate import t

run = jobs.current(Found)
if jobs.busy():
    st.stop()

if run is None:
    st.title(t("Search"))
    st.caption(t("One ranked list from the web and from your own Library."))
elif st.session_state.get("search-run") != run.id:
    st.session_state.update({"search-run": run.id, "search-query": run.request})

with st.form("search", border=False):
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(
            t("Question or keywords"),
            placeholder=t("Ask a question or type keywords, in Chinese or English"),
            label_visibility="collapsed",
            icon=":material/search:",
            key="search-query",
            persist_state="session",
        ).strip()
        wants_search = st.form_submit_button(t("Search"), type="primary")
        wants_research = st.form_submit_button(
            t("Research"), help=t("Search, read the best pages and write a cited brief.")
        )
    options = search_options(jobs.desk(), run)

if (wants_search or wants_research) and not query:
    st.warning(t("Type something to search for."))
elif wants_search:
    jobs.start(lambda desk, notify: desk.search(query, on_event=notify, **options), query)
elif wants_research:
    jobs.start(
        lambda desk, notify: desk.research(query, on_event=notify, **options), query, "summarize"
    )

if run:
    found_view(run, options)
else:
    st.caption(t("Search lists the hits. Research also reads them and writes a cited brief."))
jobs.runner().warm()
