"""Rows as a sortable table with plain-word headings. Cells are text, never Markdown or links."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from core.export.columns import column_title
from core.settings.scoring import SIGNALS
from pages.widgets.translate import t, translated

_WIDE = ("text", "quote", "claim", "reason")


def table(rows: Sequence[Mapping[str, Any]], key: str, **options: Any) -> Any:
    """Further options go to st.dataframe, whose result is returned."""
    return st.dataframe(
        rows,
        key=key,
        hide_index=True,
        column_config={name: _column(name) for name in (rows[0] if rows else ())},
        placeholder=t("missing") if rows and SIGNALS[0] in rows[0] else "",
        **options,
    )


def _column(name: str) -> Any:
    title = translated(column_title(name))
    if name in ("final_score", *SIGNALS):
        return st.column_config.NumberColumn(title, format="%.3f")
    return st.column_config.Column(title, width=320 if name in _WIDE else None)
