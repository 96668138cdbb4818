"""A bar chart for each column of figures. Figures in different units never share an axis."""

from html import escape

import streamlit as st

from core.messages import shortened
from core.results import Column, GridTable, TableCell, TableRow
from pages.widgets.panel import paged
from pages.widgets.text import badge, block, dotted, html
from pages.widgets.translate import t

CHARTS_A_PAGE = 6
MOST_BARS = 40
BAR_PIXELS = 38
FOUND_COLOUR, OWN_COLOUR = "#1590a3", "#3d85c6"

Bars = list[tuple[TableRow, TableCell]]


def charts(table: GridTable, run_id: str) -> None:
    series = [
        (column, _bars(table, place, unit))
        for place, column in enumerate(table.columns)
        for unit in column.scales
    ]
    series = [(column, bars) for column, bars in series if len(bars) > 1]
    if not series:
        st.info(t("No column has two figures in one unit to chart."))
        return
    place, shown = paged(series, f"charts-page-{run_id}", CHARTS_A_PAGE)
    for number, (column, bars) in shown:
        if number % 2 == 0:
            halves = place.columns(2, gap="large")
        with halves[number % 2]:
            _chart(column, bars, key=f"chart-{number}")


def _bars(table: GridTable, place: int, unit: str) -> Bars:
    cells = ((row, row.cells[place]) for row in table.rows)
    return [
        (row, cell) for row, cell in cells if cell.number is not None and cell.scale.unit == unit
    ]


def _chart(column: Column, bars: Bars, key: str) -> None:
    import plotly.graph_objects as go

    counts = {"shown": MOST_BARS, "count": len(bars)}
    periods = {cell.period for _, cell in bars if cell.period}
    facts = [
        bars[0][1].unit,
        column.period,
        t("figures in other units are left out") if len(column.scales) > 1 else "",
        badge(t("Mixed periods"), "warning") if len(periods) > 1 else "",
        t("the first {shown} of {count}", **counts) if len(bars) > MOST_BARS else "",
    ]
    html(block(column.question, "heading"), block(dotted(facts), "caption"))
    bars, places = bars[:MOST_BARS], list(range(min(len(bars), MOST_BARS)))
    figure = go.Figure(
        go.Bar(
            x=[cell.number for _, cell in bars],
            y=places,
            orientation="h",
            text=[cell.text for _, cell in bars],
            textposition="auto",
            textangle=0,
            cliponaxis=False,
            marker_color=[OWN_COLOUR if cell.edited else FOUND_COLOUR for _, cell in bars],
            hovertext=[escape(f"{row.name}: {cell.full_text}", quote=False) for row, cell in bars],
            hoverinfo="text",
        )
    )
    names = [_name(row, cell, column) for row, cell in bars]
    figure.update_yaxes(tickvals=places, ticktext=names, autorange="reversed", fixedrange=True)
    figure.update_xaxes(showticklabels=False, zeroline=True, fixedrange=True)
    margin = {"l": 0, "r": 30, "t": 0, "b": 10}
    figure.update_layout(height=20 + BAR_PIXELS * len(bars), margin=margin, bargap=0.3)
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def _name(row: TableRow, cell: TableCell, column: Column) -> str:
    """Plotly would make a link of an anchor in a label."""
    period = "" if column.period else cell.period
    return escape(" · ".join(filter(None, [shortened(row.label.main, 30), period])), quote=False)
