"""The Search page's sources and filters."""

from typing import TYPE_CHECKING, Any

import streamlit as st

from core.library.collections import Collections
from core.search.catalog import catalog
from core.settings.providers import LIBRARY_TYPES
from core.settings.search import MOST_HITS
from pages.widgets import jobs
from pages.widgets.translate import t

if TYPE_CHECKING:
    from core.workbench import Workbench


def type_names() -> dict[str, str]:
    return {
        "web": t("Web"),
        "knowledge": t("Knowledge"),
        "project": t("Projects"),
        "experience": t("Earlier runs"),
        "custom": t("Custom APIs"),
    }


def search_options(desk: "Workbench") -> dict[str, Any]:
    """The keyword arguments of a search, where they differ from the settings."""
    changed = st.session_state.get("search-changed")
    label = t("Sources and filters (changed)") if changed else t("Sources and filters")
    with st.expander(label, icon=":material/tune:"):
        options = _sources(desk)
        if filters := _filters(desk):
            options["filters"] = filters
    st.session_state["search-changed"] = bool(options)
    return options


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"search-{name}", "persist_state": "session"}


def _sources(desk: "Workbench") -> dict[str, Any]:
    usual, types = desk.settings.search, type_names()
    ready = {
        name: provider.title
        for name, provider in catalog(desk.settings).items()
        if provider.is_ready and not provider.is_local
    }
    modes = {"all": t("Wait for all"), "first": t("First success")}
    chosen: dict[str, Any] = {}
    chosen["types"] = st.pills(
        t("Look in"),
        list(types),
        selection_mode="multi",
        default=usual.types,
        format_func=types.__getitem__,
        **_kept("types"),
    )
    wide, middle, *narrow = st.columns([3, 2, 1.5, 1.5])
    chosen["providers"] = wide.multiselect(
        t("Providers"),
        list(ready),
        format_func=ready.__getitem__,
        placeholder=t("Let the query pick them"),
        **_kept("providers"),
    )
    chosen["mode"] = middle.selectbox(
        t("Mode"), list(modes), list(modes).index(usual.mode), modes.__getitem__, **_kept("mode")
    )
    chosen["top_k"] = narrow[0].number_input(t("Hits"), 1, MOST_HITS, usual.top_k, **_kept("top"))
    chosen["timeout"] = narrow[1].number_input(
        t("Deadline (s)"), 0.0, None, usual.timeout, 1.0, "%g", **_kept("timeout")
    )
    if "kimi" in ready:
        chosen["context"] = st.text_input(t("Background for Kimi (optional)"), **_kept("context"))
    return {
        name: value
        for name, value in chosen.items()
        # Beside named providers the types are always given, or the Library would be left out.
        if value
        and (value != getattr(usual, name, None) or (name == "types" and chosen["providers"]))
    }


def _filters(desk: "Workbench") -> dict[str, Any]:
    languages = {"": t("Any"), "zh": t("Chinese"), "en": t("English")}
    labels: list[str] = []
    with jobs.explained():
        collections = Collections(desk.services).all(LIBRARY_TYPES[:2])
        labels = sorted({f"{k}={v}" for c in collections for k, v in c.labels.items()})
    first, second, third = st.columns(3)
    since = first.date_input(t("From"), None, "1900-01-01", format="YYYY-MM-DD", **_kept("since"))
    until = second.date_input(t("To"), None, "1900-01-01", format="YYYY-MM-DD", **_kept("until"))
    language = third.selectbox(
        t("Language of hits"), list(languages), 0, languages.__getitem__, **_kept("language")
    )
    first, second, third = st.columns(3)
    filters = {
        "since": since and since.isoformat(),
        "until": until and until.isoformat(),
        "language": language,
        "include_sites": first.text_input(
            t("Only these sites"), placeholder="gov.cn, reuters.com", **_kept("include")
        ),
        "exclude_sites": second.text_input(t("Never these sites"), **_kept("exclude")),
        "metadata": third.multiselect(
            t("Metadata"),
            labels,
            accept_new_options=True,
            placeholder="category=…",
            **_kept("metadata"),
        ),
    }
    return {name: value for name, value in filters.items() if value}
