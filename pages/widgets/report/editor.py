"""The report as it will be sent, with the controls that edit it."""

from functools import partial

import streamlit as st

from core.export import FORMATS, export_report
from core.export.report import style_of
from core.messages import shortened
from core.results import Report, Statement, quote_in_words, report_of
from core.types import CitationStyle, Run
from pages.widgets import jobs
from pages.widgets.panel import panel
from pages.widgets.report.paper import STYLE, paper
from pages.widgets.results.bound import bound
from pages.widgets.results.exports import REFERENCES, REPORTS, file_stem
from pages.widgets.results.outcomes import problems
from pages.widgets.results.source import open_source
from pages.widgets.text import plain
from pages.widgets.translate import t, translator

LONGEST_TITLE = 200
STYLES: dict[CitationStyle, str] = {"apa": "APA", "gbt7714": "GB/T 7714"}


def editor(run: Run) -> None:
    report = report_of(run, translator())
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        if st.button(t("Back to the result"), icon=":material/arrow_back:", type="tertiary"):
            jobs.show(run.id, jobs.page_of(run.kind))
        if st.button(t("New report"), icon=":material/add:"):
            jobs.show("")
    problems(run)
    with st.container(key="results"):
        main, side = st.columns([3, 1], gap="large")
    with side, st.container(key="tuning"):
        _options(run, report)
        _downloads(run)
    with main:
        st.html(STYLE)
        action, target = panel(paper(run, report), key="report")
    statement_id, _, position = target.partition(" ")
    if statement := report.statement(statement_id):
        _act(run, report, statement, action, int(position or 0))


def _options(run: Run, report: Report) -> None:
    st.text_input(
        t("Title"),
        placeholder=report.title,
        max_chars=LONGEST_TITLE,
        **bound(run, "report", "title"),
    )
    style = style_of(run, translator())
    chosen = st.segmented_control(
        t("References"),
        STYLES,
        default=style,
        format_func=STYLES.__getitem__,
        required=True,
        key=f"style-{run.id}-{style}",
    )
    if chosen != style:
        jobs.change(run, lambda desk: desk.tune(run.id, report={"style": chosen}))
        st.rerun()
    st.toggle(t("Appendix: method and scores"), **bound(run, "report", "appendix"))


def _downloads(run: Run) -> None:
    groups = {t("Download the report"): REPORTS, t("References"): REFERENCES}
    for title, names in groups.items():
        plain(title, "caption")
        with st.container(horizontal=True, gap="xsmall"):
            for name in names:
                st.download_button(
                    FORMATS[name].title,
                    partial(export_report, run, name, translator()),
                    file_stem(run) + FORMATS[name].suffix,
                    FORMATS[name].mime,
                    on_click="ignore",
                    type="primary" if name == "docx" else "secondary",
                )


def _act(run: Run, report: Report, statement: Statement, action: str, position: int) -> None:
    if action == "open":
        quote = statement.quotes[position]
        open_source(run.document(quote.document_id), quote, run)
    elif action == "rewrite":
        st.dialog(t("Rewrite the sentence"), width="medium")(_rewrite)(run, statement)
    elif action == "remove":
        removed = not statement.edit.removed
        jobs.change(run, lambda desk: desk.edit_sentence(run.id, statement.id, removed=removed))
        st.rerun()
    elif action in ("up", "down"):
        place = report.place_after_moving(statement, -1 if action == "up" else 1)
        jobs.change(run, lambda desk: desk.edit_sentence(run.id, statement.id, place=place))
        st.rerun()


def _rewrite(run: Run, statement: Statement) -> None:
    with st.form("rewrite", border=False):
        text = st.text_area(t("Your wording"), statement.text, height=120)
        if statement.quotes:
            plain(t("It will be checked against these quotes:"), "caption")
        for quote in statement.quotes:
            plain(shortened(quote_in_words(run.document(quote.document_id), quote), 500), "quote")
        with st.container(horizontal=True):
            save = st.form_submit_button(t("Check and save"), type="primary")
            restore = statement.edit.text and st.form_submit_button(t("Restore the original"))
    if save or restore:
        wording = "" if restore else text
        if restore or wording.strip() != statement.text:
            with st.spinner(t("Checking")):
                jobs.change(
                    run, lambda desk: desk.edit_sentence(run.id, statement.id, text=wording)
                )
        st.rerun()
