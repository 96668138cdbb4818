"""What the analyst's ratings teach, and the saved presets."""

from functools import partial
from typing import Any

import streamlit as st

from core.results import Lesson, Preset, Quality
from core.settings.scoring import SIGNALS, Controls
from pages.widgets import jobs
from pages.widgets.library.confirm import confirm
from pages.widgets.shell.access import is_admin, save_settings
from pages.widgets.table import table
from pages.widgets.translate import t


def ratings() -> None:
    desk = jobs.desk()
    store, current = desk.ratings, desk.settings.scoring
    given = store.all()
    st.caption(t("Give results a thumb up or down, and Siftdesk can learn what you find useful."))
    with st.container(horizontal=True):
        st.metric(t("Thumbs up"), sum(rating.useful is True for rating in given))
        st.metric(t("Thumbs down"), sum(rating.useful is False for rating in given))
        st.metric(t("Sources opened"), sum(rating.opened for rating in given))
    with st.container(horizontal=True):
        wants_lesson = st.button(t("Learn from my ratings"), type="primary")
        if st.button(t("Delete all ratings"), disabled=not given):
            confirm(t("Ratings: {count}", count=len(given)), store.clear)
    if wants_lesson:
        with jobs.explained():
            _lesson(store.learn(current), current)
    _presets(current)


def _lesson(lesson: Lesson, current: Controls) -> None:
    def row(name: str, quality: Quality, controls: Controls) -> dict[str, Any]:
        measured = {t("Precision"): quality.precision, t("Recall"): quality.recall}
        return _row(name, controls, **{key: f"{value:.0%}" for key, value in measured.items()})

    before = row(t("Current default"), lesson.before, current)
    table([before, row(t("Learned"), lesson.after, lesson.controls)], key="lesson")
    st.caption(
        t(
            "Precision is the share of shown results that you found useful; recall, the share of "
            "useful ones that are shown. Each of your {count} thumbs was tested on a fit that had "
            "not seen it.",
            count=lesson.thumbs,
        )
    )
    if not lesson.is_better:
        st.info(t("The learned settings are not clearly better, so keep the ones that you have."))
        return
    st.success(t("The learned settings do better. Save them as a preset to use them."))

    def keep() -> None:
        with jobs.explained():
            jobs.desk().presets.save(st.session_state["learned-name"], lesson.controls)

    with (
        st.form("learned", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(t("Name"), t("Learned"), 60, "learned-name", width=300)
        st.form_submit_button(t("Save preset"), on_click=keep)


def _presets(current: Controls) -> None:
    store = jobs.desk().presets
    presets = store.all()
    st.subheader(t("Presets"))
    st.caption(t("Save and apply presets beside the sliders of any result."))
    rows = [_row(t("Current default"), current), *(_row(*pair) for pair in presets.items())]
    table(rows, key="presets")
    if not presets:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(t("Preset"), presets, width=300)
        if st.button(t("Make it the default"), disabled=not is_admin()):
            save_settings({"scoring": presets[name].model_dump()})
            st.rerun()
        if st.button(t("Delete"), icon=":material/delete:"):
            confirm(name, partial(store.delete, name))


def _row(name: str, controls: Controls | Preset, **measured: str) -> dict[str, Any]:
    weights = {signal: getattr(controls.weights, signal) for signal in SIGNALS}
    return {
        t("Name"): name,
        **measured,
        **weights,
        t("Minimum score"): controls.thresholds.final_score,
    }
