"""The three score charts, for the pages and the HTML report alike. Each draws few marks."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.export.columns import column_title
from core.messages import Translate, say
from core.ranking.fusion import Selection, shares, signal_table
from core.settings.scoring import SIGNALS, Controls
from core.types import Scored

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
SIGNAL_COLOURS = dict(zip(SIGNALS, ("#E69F00", "#56B4E9", "#0072B2", "#CC79A7"), strict=True))
SHOWN_COLOUR, HIDDEN_COLOUR, THRESHOLD_COLOUR = "#009E73", "#A6ADB7", "#D55E00"

MOST_BARS = 20
MOST_POINTS = 100  # of the shown results, and as many again of the hidden ones
BINS = 20
_MARGIN = {"l": 56, "r": 12, "t": 72, "b": 48}  # fixed: fitting them to the labels draws twice


def signal_shares(
    selection: Selection[Any], controls: Controls, translate: Translate = str
) -> go.Figure:
    """What each signal adds to the score of each of the best results."""
    best = selection.kept[:MOST_BARS]
    # A share depends on the whole run: which signals it has, and who made the short list.
    parts = shares(signal_table(selection.kept + _hidden(selection)), controls.weights)[: len(best)]
    numbers = list(range(1, len(best) + 1))
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": translate(column_title(signal)),
            "x": column.round(3).tolist(),
            "y": numbers,
            "marker": {"color": SIGNAL_COLOURS[signal]},
            "hovertext": [hover_text(item.label) for item in best],
            "hovertemplate": "%{hovertext}<br>%{fullData.name}: %{x}<extra></extra>",
        }
        for signal, column in zip(SIGNALS, parts.T, strict=True)
        if column.any()
    ]
    return _figure(
        bars,
        translate(say("What each signal adds to the score")),
        height=150 + 22 * max(len(best), 4),
        xaxis=_unit_axis(translate(say("Score"))),
        yaxis={
            "tickvals": numbers,
            "ticktext": [_inert(f"{n}. {_clip(item.label, 36)}") for n, item in enumerate(best, 1)],
            "autorange": "reversed",
            "automargin": False,
            "showgrid": False,
        },
        margin=_MARGIN | {"l": 270},
    )


def similarity_against_rerank(
    selection: Selection[Any], controls: Controls, translate: Translate = str
) -> go.Figure:
    """Where the two models agree. Results that lack either signal are left out."""
    points = []
    for name, colour, items in reversed(_groups(selection, translate)):
        placed = [i for i in items if None not in (i.rag_similarity, i.rerank_score)][:MOST_POINTS]
        symbol = "circle" if colour == SHOWN_COLOUR else "circle-open"
        points.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": [item.rag_similarity for item in placed],
                "y": [item.rerank_score for item in placed],
                "marker": {"color": colour, "size": 9, "symbol": symbol},
                "hovertext": [hover_text(item.label) for item in placed],
                "hovertemplate": "%{hovertext}<br>%{x}, %{y}<extra></extra>",
            }
        )
    return _figure(
        points,
        translate(say("Similarity against rerank")),
        xaxis=_unit_axis(translate(column_title("rag_similarity"))),
        yaxis=_unit_axis(translate(column_title("rerank_score"))),
    )


def score_distribution(
    selection: Selection[Any], controls: Controls, translate: Translate = str
) -> go.Figure:
    """How many results reach each score, with the threshold drawn."""
    edges = np.linspace(0, 1, BINS + 1).round(3)
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": (edges[:-1] + 0.5 / BINS).round(3).tolist(),
            "y": np.histogram([item.final_score for item in items], edges)[0].tolist(),
            "width": 0.92 / BINS,
            "marker": {"color": colour},
            "hovertemplate": "%{fullData.name}: %{y}<extra></extra>",
        }
        for name, colour, items in _groups(selection, translate)
    ]
    threshold = controls.thresholds.final_score
    line = {
        "type": "line",
        "name": translate(say("Threshold")),
        "showlegend": True,
        "x0": threshold,
        "x1": threshold,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": THRESHOLD_COLOUR, "dash": "dash", "width": 2},
    }
    return _figure(
        bars,
        translate(say("Score distribution")),
        xaxis=_unit_axis(translate(say("Score"))),
        yaxis={"title": {"text": translate(say("Results"))}, "automargin": False},
        shapes=[line],
    )


CHARTS = (signal_shares, similarity_against_rerank, score_distribution)


def has_marks(figure: go.Figure) -> bool:
    return any(len(trace.x) for trace in figure.data)


def hover_text(text: str) -> str:
    return "<br>".join(map(_inert, textwrap.wrap(_clip(text, 120), 45)))


def _hidden(selection: Selection[Any]) -> list[Scored]:
    return [item for item, _ in selection.dropped]


def _groups(
    selection: Selection[Any], translate: Translate
) -> list[tuple[str, str, Sequence[Scored]]]:
    return [
        (translate(say("Shown")), SHOWN_COLOUR, selection.kept),
        (translate(say("Hidden")), HIDDEN_COLOUR, _hidden(selection)),
    ]


def _figure(traces: list[dict[str, Any]], title: str, **layout: Any) -> go.Figure:
    frame = {
        "title": {"text": title, "x": 0, "xref": "container", "font": {"size": 15}},
        "height": 320,
        "barmode": "stack",
        "margin": _MARGIN,
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    }
    return go.Figure({"data": traces, "layout": frame | layout})


def _unit_axis(title: str) -> dict[str, Any]:
    return {"title": {"text": title}, "range": [0, 1.02], "automargin": False, "zeroline": False}


def _clip(text: str, columns: int) -> str:
    """One line of at most this width, where a Chinese character takes two columns."""
    line = " ".join(text[: columns * 4].split())
    for index, character in enumerate(line):
        columns -= 2 if character >= "\u2e80" else 1
        if columns < 0:
            return line[:index] + "…"
    return line


def _inert(text: str) -> str:
    """Plotly reads labels as HTML, and as TeX between dollar signs."""
    return html.escape(text, quote=False).replace("$", "&#36;")
