"""Choosing a grid's sources and questions."""

from collections.abc import Sequence
from typing import NoReturn

import streamlit as st

from core.messages import shortened
from core.results import Collection, Hit, Template, find_urls
from core.types import Source
from pages.widgets import jobs
from pages.widgets.library.confirm import confirm
from pages.widgets.text import literal, notice
from pages.widgets.translate import language, t
from pages.widgets.uploads import uploads

_QUESTIONS, _TEMPLATE, _HITS = "compare-questions", "compare-template", "compare-hits"


def compare_hits(hits: Sequence[Hit], question: str) -> NoReturn:
    """Open the Compare page with these hits as its rows."""
    st.session_state[_HITS] = list(hits)
    st.session_state["compare-suggested"] = question
    jobs.show("", "compare")


def choose_sources(key: str) -> list[Source | Hit | Collection]:
    hits: list[Hit] = st.session_state.get(_HITS, [])
    if hits:
        places = range(len(hits))
        kept = st.multiselect(
            t("From your search"),
            places,
            places,
            lambda place: shortened(hits[place].label, 60),
            key=f"{key}-hits-{hash(tuple(hit.id for hit in hits))}",
        )
        hits = [hits[place] for place in kept]
    files = uploads(t("Files: reports, papers, sheets or slides"))
    links = st.text_area(
        t("Links"),
        placeholder=t("Paste addresses in any form: a list, or prose with links in it."),
        height=90,
        key=f"{key}-links",
        persist_state="session" if key == "compare" else None,
    )
    if not (urls := find_urls(links)) and links.strip():
        notice(t("There is no web address under Links."), "warning")
    known: dict[int, Collection] = {}
    with jobs.explained():
        known = {one.id: one for one in jobs.desk().collections.all(["knowledge", "project"])}
    chosen: list[int] = []
    if known:
        chosen = st.multiselect(
            t("Collections"),
            known,
            format_func=lambda id_: known[id_].name,
            placeholder=t("Each of its files is a source"),
            key=f"{key}-collections",
        )
    return [*hits, *files, *urls, *(known[id_] for id_ in chosen)]


def forget_hits() -> None:
    """Once they are in a grid, they should not turn up in the next one."""
    st.session_state.pop(_HITS, None)


def choose_questions() -> list[str]:
    templates = _templates()

    def fill_in() -> None:
        """After what the analyst typed, and in place of another template's questions."""
        stock = {question for one in templates.values() for question in one.questions}
        own = [line for line in _lines(st.session_state.get(_QUESTIONS, "")) if line not in stock]
        chosen = templates.get(st.session_state[_TEMPLATE])
        st.session_state[_QUESTIONS] = "\n".join([*own, *(chosen.questions if chosen else ())])

    if suggested := st.session_state.pop("compare-suggested", ""):
        asked = _lines(st.session_state.get(_QUESTIONS, ""))
        st.session_state[_QUESTIONS] = "\n".join(dict.fromkeys([suggested, *asked]))
    name = st.pills(
        t("Start from a template"), templates, format_func=literal, key=_TEMPLATE, on_change=fill_in
    )
    text = st.text_area(
        t("Questions, one on each line"),
        placeholder=t("Revenue\nOperating margin\nWhat are the main risks?"),
        height=222,
        key=_QUESTIONS,
        persist_state="session",
    )
    with st.container(horizontal=True):
        save_template(_lines(text))
        is_own = name in templates and not templates[name].is_shipped
        if name and is_own and st.button(t("Delete this template"), type="tertiary"):
            confirm(name, lambda: jobs.desk().templates.delete(name))
    return _lines(text)


def save_template(questions: Sequence[str]) -> None:
    if st.button(t("Save as a template"), type="tertiary", icon=":material/bookmark_add:"):
        st.dialog(t("Save as a template"))(_name_template)(questions)


def _name_template(questions: Sequence[str]) -> None:
    with st.form("template", border=False), jobs.explained():
        name = st.text_input(t("Name"), max_chars=60)
        has_own = any(not one.is_shipped for one in _templates().values())
        replace = has_own and st.checkbox(t("Replace my template of this name"))
        if st.form_submit_button(t("Save"), type="primary"):
            jobs.desk().templates.save(name, questions, replace=replace)
            st.toast(t("The template is saved."))
            st.rerun()


def _templates() -> dict[str, Template]:
    with jobs.explained():
        return {one.name: one for one in jobs.desk().templates.all(language())}
    return {}


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
