"""The figures, dates and relations in a summary's findings, each beside its quote."""

from collections.abc import Iterator
from itertools import groupby

import streamlit as st
from markupsafe import Markup, escape

from core.export.columns import translated_rows
from core.messages import shortened
from core.results import Finding, Selection, Summary, facts_of, facts_table
from core.types import Cell, Row
from pages.widgets import jobs
from pages.widgets.panel import paged
from pages.widgets.results.exports import csv_file, file_stem
from pages.widgets.results.source import ocr_badge
from pages.widgets.summarize.source_tables import source_tables
from pages.widgets.table import text_table
from pages.widgets.text import block
from pages.widgets.translate import t, translated, translator


def facts(summary: Summary, selection: Selection[Finding]) -> None:
    """Only the findings on this page are parsed, so the sliders stay quick."""
    source_tables(summary)
    _offer_relations(summary)
    place, shown = paged(selection.kept, f"facts-{summary.id}")
    found = [(index, fact) for index, finding in shown for fact in facts_of(finding, summary)]
    scanned = {index for index, finding in shown if summary.is_ocr(finding)}
    with place:
        if found:
            header = [t("Finding"), t("Fact"), t("Measure"), t("Period"), t("Quote")]
            text_table(header, _rows(found, scanned))
        else:
            st.caption(t("The findings shown hold no figures or dates."))
    if found:
        translate = translator()
        st.download_button(
            t("Download all as CSV"),
            lambda: csv_file(translated_rows(facts_table(summary), translate)),
            f"{file_stem(summary)}-facts.csv",
            on_click="ignore",
        )


def _rows(found: list[tuple[int, Row]], scanned: set[int]) -> Iterator[list[str]]:
    """A sentence is shown once, beside the first of its facts. A table's row would add nothing."""
    for (index, quote), group in groupby(found, lambda one: (one[0], str(one[1]["quote"]))):
        lead = [str(index + 1), "" if quote.startswith("|") else shortened(quote, 300)]
        for _, fact in group:
            measure = _captioned(translated(_text(fact["measure"])), _text(fact["entity"]))
            stated = _fact(fact) + (ocr_badge() if index in scanned else "")
            yield [lead[0], stated, measure, translated(_text(fact["period"])), lead[1]]
            lead = ["", ""]


def _captioned(text: str, caption: str) -> Markup:
    return (
        Markup('{}<br><span class="sd-caption">{}</span>').format(text, caption)
        if caption
        else escape(text)
    )


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else ""


def _fact(fact: Row) -> Markup:
    """As written, and then its plain value where that reads differently."""
    number = str(fact["value"])
    if fact["kind"] == "figure":
        number = " – ".join(f"{float(end):,.15g}" for end in number.split(" – "))
    value = f"{number} {fact['unit']}".strip()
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
