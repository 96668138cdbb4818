"""Rows as a sortable table with plain-word headings. Cells are text, never Markdown or links."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import streamlit as st
from markupsafe import Markup

from core.export.columns import column_title
from core.settings.scoring import SIGNALS
from pages.widgets.text import html
from pages.widgets.translate import t, translated

_WIDE = ("text", "quote", "claim", "reason")


def table(rows: Sequence[Mapping[str, Any]], key: str, **options: Any) -> Any:
    """Further options go to st.dataframe, whose result is returned."""
    return st.dataframe(
        rows,
        key=key,
        hide_index=True,
        column_config={name: _column(name) for name in (rows[0] if rows else ())},
        placeholder=t("not used") if rows and SIGNALS[0] in rows[0] else "",
        **options,
    )


def text_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """For cells that should wrap rather than sort."""
    html(table_html(header, rows))


def table_html(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    def line(tag: str, cells: Sequence[str]) -> Markup:
        drawn = (Markup("<{0}>{1}</{0}>").format(tag, cell) for cell in cells)
        return Markup("<tr>{}</tr>").format(Markup().join(drawn))

    lines = [line("th", header), *(line("td", row) for row in rows)]
    return Markup("<table>{}</table>").format(Markup().join(lines))


def _column(name: str) -> Any:
    title = translated(column_title(name))
    if name in ("final_score", *SIGNALS):
        return st.column_config.NumberColumn(title, format="%.3f")
    return st.column_config.Column(title, width=320 if name in _WIDE else None)
