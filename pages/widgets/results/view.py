"""A finished run's heading, and its ranked results beside the sliders that tune them."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.results import Selection, has_report
from core.types import Run
from pages.widgets import jobs
from pages.widgets.results.cards import cards
from pages.widgets.results.exports import export_menu
from pages.widgets.results.outcomes import outcomes
from pages.widgets.results.scores import charts, score_table, sliders, why_hidden
from pages.widgets.text import block, dotted, html
from pages.widgets.translate import t

View = Callable[[Selection[Any]], None]

NEAR_MISSES = 200


def heading(run: Run, *facts: str | None, new: str = "", unnamed: str = "") -> None:
    """The run's name and facts, the Export menu and, if `new` labels it, a way back to the form."""
    tokens = run.usage.prompt_tokens + run.usage.completion_tokens
    spent = t("{tokens} tokens in {calls} calls", tokens=f"{tokens:,}", calls=run.usage.chat_calls)
    line = [*facts, spent if tokens else None, t("{seconds} s", seconds=f"{run.seconds:.1f}")]
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        name = shortened(run.title or run.request or unnamed, 200)
        html(Markup('<h2 dir="auto">{}</h2>').format(name), block(dotted(line), "caption"))
        if has_report(run) and st.button(
            t("Report"), icon=":material/article:", key="report-button"
        ):
            jobs.show(run.id, "report")
        export_menu(run)
        if new and st.button(new, icon=":material/add:"):
            jobs.show("")


@st.fragment
def results(
    run: Any,
    name: str,
    body: Callable[[Any], Markup],
    above: View | None = None,
    below: View | None = None,
    more: Mapping[str, View] | None = None,
) -> None:
    """For any run with `selection()`. `name` labels the cards' tab and `body` fills each card.

    `above` draws over the tabs, `below` under the cards, and `more` adds tabs.
    """
    selection: Selection[Any] = run.selection()
    views: dict[str, View] = {
        name: lambda _: _shown(run, selection, body, below),
        t("Scores"): score_table,
        t("Charts"): lambda _: charts(run, selection),
        **(more or {}),
        t("Hidden"): lambda _: _hidden(run, selection, body),
        t("Sources"): lambda _: outcomes(run, selection.kept),
    }
    with st.container(key="results"):
        main, side = st.columns([3, 1], gap="large")
    with main:
        if above:
            with st.container():  # so that the tabs keep their place as its content changes
                above(selection)
        tabs = st.tabs(list(views), key=f"tabs-{run.id}", on_change="rerun")
        for tab, view in zip(tabs, views.values(), strict=True):
            if tab.open:
                with tab:
                    view(selection)
    with side, st.container(key="tuning", gap="xsmall"):
        sliders(run, selection)


def _shown(
    run: Run, selection: Selection[Any], body: Callable[[Any], Markup], below: View | None
) -> None:
    if selection.kept:
        cards(run, selection.kept, body, "shown")
    elif selection.dropped:
        st.info(t("Nothing relevant found. The near misses are under Hidden."))
    elif run.problems:
        st.info(t("There is nothing to show. See the problems above."))
    else:
        st.info(t("Nothing relevant found."))
    if below:
        below(selection)


def _hidden(run: Run, selection: Selection[Any], body: Callable[[Any], Markup]) -> None:
    """What the analyst excluded comes first, so that it can always be brought back."""
    hidden = sorted(selection.dropped, key=lambda pair: pair[1] != "excluded")[:NEAR_MISSES]
    if hidden:
        st.caption(t("What dropped out, nearest first. Pin one to bring it back."))
        items, reasons = zip(*hidden, strict=True)
        cards(run, items, body, "hidden", [why_hidden(reason) for reason in reasons])
    else:
        st.caption(t("Nothing is hidden."))
