"""A claim's dates, beside when its sources were published and the days that they speak of."""

from collections.abc import Sequence
from datetime import date, timedelta

import plotly.graph_objects as go
import streamlit as st

from core.export.charts import hover_text
from core.results import Evidence, timeline
from pages.widgets.translate import t


def timeline_chart(claim: str, evidence: Sequence[Evidence]) -> None:
    moments = timeline(claim, evidence)
    if not moments:
        st.caption(t("Neither the claim nor its evidence gives a date."))
        return
    rows = {"published": t("Published"), "event": t("In a quote"), "claim": t("In the claim")}
    styles = {
        "": (t("Claim"), "#3d85c6", "diamond"),
        "supports": (t("For the claim"), "#009e73", "circle"),
        "refutes": (t("Against the claim"), "#d55e00", "x"),
        "neutral": (t("Neither"), "#8a9499", "circle-open"),
    }
    figure = go.Figure()
    for stance, (name, colour, symbol) in styles.items():
        if own := [moment for moment in moments if moment.stance == stance]:
            figure.add_scatter(
                x=[moment.day for moment in own],
                y=[rows[moment.kind] for moment in own],
                text=[hover_text(moment.label) for moment in own],
                hovertemplate="%{x|%Y-%m-%d}<br>%{text}<extra></extra>",
                name=name,
                mode="markers",
                marker={"color": colour, "symbol": symbol, "size": 13},
            )
    room = max((moments[-1].day - moments[0].day) / 10, timedelta(days=4))
    span = [max(moments[0].day, date.min + room) - room, moments[-1].day + room]
    figure.update_layout(
        height=280,
        margin={"l": 8, "r": 8, "t": 40, "b": 8},
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        xaxis={"type": "date", "tickformat": "%Y-%m-%d", "range": span},
        yaxis={"categoryorder": "array", "categoryarray": list(rows.values()), "automargin": True},
    )
    st.plotly_chart(figure, key="timeline", config={"displayModeBar": False})
