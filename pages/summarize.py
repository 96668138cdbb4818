"""Summarize: a request and its sources in, quoted findings and a cited brief out."""

import streamlit as st

from core.messages import shortened
from core.results import Summary, Texts, example, find_urls
from core.types import Document, Source
from pages.widgets import jobs
from pages.widgets.summarize.raw import raw_view
from pages.widgets.summarize.recent import recent_runs
from pages.widgets.summarize.summary import summary_view
from pages.widgets.translate import language, t
from pages.widgets.uploads import uploads

run = jobs.current(Summary, Texts)
if isinstance(run, Summary):
    summary_view(run, new=t("New summary"))
elif isinstance(run, Texts):
    raw_view(run, new=t("New summary"))
if run or jobs.busy():
    st.stop()

desk = jobs.desk()
st.title(t("Summarize"))
st.caption(t("Ask a question of pages, files or text. Every finding comes with its exact quote."))

pins, latest = [], []
with jobs.explained():
    pins, latest = desk.history.pins(), desk.history.find(limit=5)

with st.form("summarize", border=False):
    request = st.text_input(
        t("What do you want to know?"),
        placeholder=t(
            "For example: how fast is the market growing? Leave it empty for an overview."
        ),
        key="summarize-request",
        persist_state="session",
    ).strip()
    left, right = st.columns(2)
    links = left.text_area(
        t("Links"),
        placeholder=t("Paste addresses in any form: a list, or prose with links in it."),
        height=150,
        key="summarize-links",
        persist_state="session",
    )
    pasted = right.text_area(
        t("Text"),
        placeholder=t("Paste an article, a memo or notes."),
        height=150,
        key="summarize-text",
        persist_state="session",
    )
    files = uploads(t("Files: PDF, scans, Word, Excel, PowerPoint, e-mail, web pages or text"))
    if pins:
        pins = st.multiselect(
            t("Citations that you pinned earlier"),
            pins,
            format_func=lambda pin: f"{shortened(pin.quote)} — {shortened(pin.title, 40)}",
            placeholder=t("Choose any to carry into this summary"),
        )
    depth = desk.settings.summary.depth
    if desk.settings.chat.ready:
        depths = {
            "full": t("Full: the model reads everything"),
            "quick": t("Quick: the best parts"),
        }
        depth = st.radio(
            t("Depth"),
            ("full", "quick"),
            index=list(depths).index(depth),
            format_func=depths.__getitem__,
            horizontal=True,
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        wants_summary = st.form_submit_button(t("Summarize"), type="primary")
        wants_text = st.form_submit_button(
            t("Just get the text"), help=t("Raw mode: each source's main text, with no summary.")
        )
        wants_example = st.form_submit_button(
            t("Try an example"), type="tertiary", icon=":material/lightbulb:"
        )

if wants_example:
    question, documents = example(chinese=language() == "zh")
    jobs.start(lambda desk, notify: desk.summarize(question, documents, on_event=notify), question)

if wants_summary or wants_text:
    urls = find_urls(links)
    sources: list[Source] = [*urls, *files]
    if pasted.strip():
        sources.append(Document(title=t("Pasted text"), text=pasted))
    if links.strip() and not urls:
        st.warning(
            t("There is no web address under Links. To summarize text, paste it under Text.")
        )
    elif not (sources or (pins and wants_summary)):
        st.warning(t("Add a link, a file or some text. To look on the web, use the Search page."))
    elif wants_text:
        jobs.start(lambda desk, notify: desk.read(sources, on_event=notify), t("Raw text"))
    else:
        pinned = desk.history.citations(pins)
        jobs.start(
            lambda desk, notify: desk.summarize(
                request, sources, depth=depth, pinned=pinned, on_event=notify
            ),
            request or t("Overview"),
        )

recent_runs(latest)
jobs.runner().warm()
