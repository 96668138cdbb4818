"""Fact-check: a claim, a draft or a sheet in; verdicts with their quotes and origins out."""

import streamlit as st

from core.results import Audit, Check, Plan, find_urls
from core.settings.factcheck import Mode
from core.types import Document, Source, Upload
from pages.widgets import jobs
from pages.widgets.fact_check.audits import Pending, audit_view, review
from pages.widgets.fact_check.verdicts import check_view
from pages.widgets.translate import t
from pages.widgets.uploads import uploads

run = jobs.current(Check, Audit)
if isinstance(run, Check):
    check_view(run)
elif isinstance(run, Audit):
    audit_view(run)
if run:  # the next check starts with no sources
    st.session_state["check-after"] = run.id
    st.session_state.pop("check-went-back", None)
if run or jobs.busy():
    st.stop()

settings = jobs.desk().settings
st.title(t("Fact-check"))
if pending := st.session_state.get("check-pending"):
    review(pending)
    st.stop()

st.caption(t("See what the evidence says, who says it, and why the verdict follows."))
kinds = {"claim": t("One claim"), "draft": t("A draft"), "sheet": t("A sheet of claims")}
kind = st.segmented_control(
    t("What to check"),
    list(kinds),
    default="claim",
    format_func=kinds.__getitem__,
    required=True,
    label_visibility="collapsed",
    key="check-kind",
    persist_state="session",
)
after = st.session_state.get("check-after", "")
earlier: Pending = st.session_state.get(
    "check-went-back", Pending(Plan(), None, settings.factcheck.mode, None)
)
kept_files = [source for source in earlier.evidence or () if isinstance(source, Upload)]

with st.form("check", border=False):
    text, file = "", None
    if kind == "claim":
        text = st.text_input(
            t("Claim"),
            placeholder=t("For example: the Three Gorges Dam was completed in 2006."),
            key="check-claim",
            persist_state="session",
        )
    elif kind == "draft":
        text = st.text_area(
            t("Draft"),
            placeholder=t("Paste an article or a report. You see the claims before any is sent."),
            height=240,
            key="check-draft",
            persist_state="session",
        )
    if kind != "claim":
        label = (
            t("Or a Word file, which comes back with comments")
            if kind == "draft"
            else t("A CSV or Excel file with a column headed Claim")
        )
        chosen = uploads(
            label,
            [earlier.file] if earlier.file else [],
            several=False,
            types=["docx"] if kind == "draft" else None,
        )
        file = chosen[-1] if chosen else None
    with st.expander(t("Use my own sources instead of searching"), expanded=bool(earlier.evidence)):
        left, right = st.columns(2)
        links = left.text_area(t("Links"), key=f"check-links-{after}", persist_state="session")
        pasted = right.text_area(t("Text"), key=f"check-text-{after}", persist_state="session")
        files = uploads(t("Source files"), kept_files)
    modes: dict[Mode, str] = {
        "thorough": t("Thorough: every provider"),
        "fast": t("Fast: the first to answer"),
    }
    mode = st.radio(
        t("Mode"),
        modes,
        index=list(modes).index(earlier.mode),
        format_func=modes.__getitem__,
        horizontal=True,
    )
    action = t("Check") if kind == "claim" else t("List the claims")
    submitted = st.form_submit_button(action, type="primary")

if submitted:
    urls = find_urls(links)
    sources: list[Source] = [*urls, *files]
    if pasted.strip():
        sources.append(Document(title=t("Pasted text"), text=pasted))
    evidence = sources or None
    if links.strip() and not urls:
        st.warning(t("There is no web address under Links. Paste text under Text."))
    elif not (text.strip() or file):
        st.warning(t("There is nothing to check yet."))
    elif kind == "claim":
        jobs.start(
            lambda desk, notify: desk.check(text, evidence=evidence, mode=mode, on_event=notify),
            text,
        )
    else:
        with jobs.explained():
            plan = jobs.desk().plan(file or text)
            st.session_state["check-pending"] = Pending(plan, evidence, mode, file)
            st.rerun()

jobs.runner().warm()
