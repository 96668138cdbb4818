"""The figures, dates and relations in a summary's findings, each beside its quote."""

from itertools import groupby

import streamlit as st
from markupsafe import Markup

from core.ranking.fusion import Selection
from core.summary.facts import facts_of, facts_table
from core.summary.result import Finding, Summary
from core.types import Row
from pages.widgets import jobs
from pages.widgets.panel import paged
from pages.widgets.results.exports import csv_file, file_stem
from pages.widgets.table import text_table
from pages.widgets.text import block, shortened
from pages.widgets.translate import t


def facts(summary: Summary, selection: Selection[Finding]) -> None:
    """Only the findings on this page are parsed, so the sliders stay quick."""
    _offer_relations(summary)
    place, shown = paged(selection.kept, f"facts-{summary.id}")
    rows = [
        [str(index + 1), Markup().join(map(_fact, found)), shortened(str(quote), 300)]
        for index, finding in shown
        for quote, found in groupby(facts_of(finding, summary), lambda fact: fact["quote"])
    ]
    with place:
        if rows:
            text_table([t("Finding"), t("Fact"), t("Quote")], rows)
        else:
            st.caption(t("The findings shown hold no figures or dates."))
    if rows:
        st.download_button(
            t("Download all as CSV"),
            lambda: csv_file(facts_table(summary)),
            f"{file_stem(summary)}-facts.csv",
            on_click="ignore",
        )


def _fact(fact: Row) -> Markup:
    """As written, and then its plain value where that reads differently."""
    value = f"{fact['value']} {fact['unit']}".strip()
    is_same = value.replace(" ", "") == str(fact["fact"]).replace(" ", "")
    line = Markup('<b>{}</b> <span class="sd-caption">{}</span>')
    return block(line.format(fact["fact"], "" if is_same else value))


def _offer_relations(summary: Summary) -> None:
    if jobs.desk().settings.chat.ready and st.button(t("Find entities and relations")):
        with jobs.explained(), st.spinner(t("Asking the chat model")):
            jobs.wait(lambda desk: desk.find_relations(summary))
            st.session_state["asked_for_relations"] = summary.id
            st.rerun()  # a problem that came up belongs above the results
    if st.session_state.get("asked_for_relations") == summary.id and not summary.relations:
        st.caption(t("The chat model found no relation that the quotes bear out."))
