"""Sliders, table and charts for any run with a `selection()`. None calls a model or a service."""

from functools import reduce
from typing import Any

import streamlit as st
from markupsafe import Markup

from core.export.charts import CHARTS, has_marks
from core.export.columns import column_title
from core.results import Selection
from core.settings.scoring import SIGNALS, Controls
from core.types import Run, Scored
from pages.widgets import jobs
from pages.widgets.results.bound import bound
from pages.widgets.table import table
from pages.widgets.text import literal
from pages.widgets.translate import t, translated, translated_label, translator

SLIDER_TOP_N = 100


def sliders(run: Run, selection: Selection[Any]) -> None:
    """Each changes its own field of `run.controls` before the next repaint."""
    items = [*selection.kept, *(item for item, _ in selection.dropped)]
    present = [s for s in SIGNALS if any(getattr(item, s) is not None for item in items)]
    _slider(run, "thresholds", "final_score")
    _slider(run, "top_n", most=max(SLIDER_TOP_N, min(len(items), 5000)))
    st.caption(t("{kept} of {total} shown", kept=len(selection.kept), total=len(items)))
    with st.expander(t("Weights"), expanded=True, type="compact"):
        for signal in SIGNALS:
            with st.container(key=f"signal-{signal}"):
                _slider(run, "weights", signal, missing=signal not in present)
    _thresholds(run, present)
    _presets(run)


def _thresholds(run: Run, signals: list[str]) -> None:
    """Drawn only while open, since every widget adds to each repaint."""
    box = st.expander(t("More thresholds"), type="compact", key="thresholds", on_change="rerun")
    if not box.open:
        return
    with box:
        for signal in signals:
            _slider(run, "thresholds", signal)
        _slider(run, "relaxation")
        sites = Controls.model_fields["relaxed_domains"]
        st.multiselect(
            translated_label(sites.title or ""),
            run.controls.relaxed_domains,
            help=translated_label(sites.description or ""),
            placeholder=t("Type and press Enter"),
            accept_new_options=True,
            **bound(run, "controls", "relaxed_domains", start="default"),
        )


def _presets(run: Run) -> None:
    box = st.expander(t("Presets"), type="compact", key="presets", on_change="rerun")
    if not box.open:
        return
    desk = jobs.desk()
    presets = desk.presets
    with box, jobs.explained():
        with st.form("preset", border=False, clear_on_submit=True):
            name = st.text_input(t("Name for these settings"), max_chars=60)
            if st.form_submit_button(t("Save preset")):
                presets.save(name, run.controls)
        choices = {t("Default"): desk.settings.scoring}
        choices |= {name: p.applied_to(run.controls) for name, p in presets.all().items()}
        for name, controls in choices.items():
            st.button(literal(name), on_click=_apply_preset, args=(run, controls), width="stretch")


def _apply_preset(run: Run, controls: Controls) -> None:
    preset = controls.model_dump(include={"weights", "thresholds"})
    jobs.change(run, lambda desk: desk.tune(run.id, controls=preset))


def _slider(run: Run, *path: str, most: int = 0, missing: bool = False) -> None:
    field = type(reduce(getattr, path[:-1], run.controls)).model_fields[path[-1]]
    title = translated_label(field.title or "")
    bounds: list[Any] = [1, max(most, run.controls.top_n)] if most else [0.0, 1.0]
    why_missing = t(
        "This run did not need this score, or its model was off or failed. The other weights take "
        "its share."
    )
    st.slider(
        t("{signal} (not used)", signal=title) if missing else title,
        *bounds,
        help=why_missing if missing else translated_label(field.description or ""),
        disabled=missing,
        **bound(run, "controls", *path),
    )


def score_table(selection: Selection[Any]) -> None:
    table(
        [{"number": n, **_score_row(item)} for n, item in enumerate(selection.kept, 1)],
        key="scores",
    )


def _score_row(item: Scored) -> dict[str, Any]:
    return {"text": item.label, **{name: getattr(item, name) for name in ("final_score", *SIGNALS)}}


def why_hidden(reason: str) -> str:
    if reason == "excluded":
        return t("Excluded by you")
    if reason == "top_n":
        return t("Past the number shown")
    return t("{score} is under its minimum", score=translated(column_title(reason)))


def charts(run: Run, selection: Selection[Any]) -> None:
    """One at a time: it stays in view beside the sliders, and repaints in half the time."""
    names = (t("Signal shares"), t("Similarity against rerank"), t("Score distribution"))
    drawn_by = dict(zip(names, CHARTS, strict=True))
    name = st.segmented_control(
        t("Charts"), names, default=names[0], required=True, label_visibility="collapsed"
    )
    figure = drawn_by[name](selection, run.controls, translator())
    if has_marks(figure):
        st.plotly_chart(figure, key="chart", config={"displayModeBar": False})
    else:
        st.caption(t("There is nothing to draw: no result has the scores that this chart needs."))


def score_html(item: Scored) -> Markup:
    """The score, after a small bar for each signal in that signal's colour."""
    values = {signal: getattr(item, signal) for signal in SIGNALS}
    words = ", ".join(
        f"{translated(column_title(signal))} {t('not used') if value is None else f'{value:.2f}'}"
        for signal, value in values.items()
    )
    bars = Markup().join(
        Markup('<i style="--signal:var(--{});--value:{:.0%}"></i>').format(signal, value or 0)
        for signal, value in values.items()
    )
    score = Markup('<span class="sd-score" title="{}">{}{:.3f}</span>')
    return score.format(words, bars, item.final_score)
