"""The Search page's sources and filters."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from core.results import Filters, Found, Options, SearchSpec
from core.settings.providers import LIBRARY_TYPES
from core.settings.search import MOST_HITS
from pages.widgets import jobs
from pages.widgets.translate import t

if TYPE_CHECKING:
    from core.workbench import Workbench

Kept = Callable[[str], dict[str, Any]]  # gives a widget its key


def type_names() -> dict[str, str]:
    return {
        "web": t("Web"),
        "knowledge": t("Knowledge"),
        "project": t("Projects"),
        "experience": t("Earlier runs"),
        "custom": t("Custom APIs"),
    }


def search_options(desk: "Workbench", run: Found | None) -> dict[str, Any]:
    """The keyword arguments of a search, where they differ from the settings.

    The form starts from the options of the search that is shown.
    """
    asked = run.spec.options if run and isinstance(run.spec, SearchSpec) else Options()
    kept = partial(_kept, run.id if run else "")
    changed = st.session_state.get("search-changed") if run is None else asked != Options()
    label = t("Sources and filters (changed)") if changed else t("Sources and filters")
    with st.expander(label, icon=":material/tune:"):
        options = _sources(desk, asked, kept)
        if filters := _filters(desk, asked.filters, kept):
            options["filters"] = filters
    st.session_state["search-changed"] = bool(options) and run is None
    return options


def _kept(run_id: str, name: str) -> dict[str, Any]:
    return {"key": f"search-{name}-{run_id}", "persist_state": "session"}


def _sources(desk: "Workbench", asked: Options, kept: Kept) -> dict[str, Any]:
    usual, types = desk.settings.search, type_names()
    ready = {
        name: provider.title
        for name, provider in desk.providers().items()
        if provider.is_ready and not provider.is_local
    }
    modes = {"all": t("Wait for all"), "first": t("First success")}
    chosen: dict[str, Any] = {}
    chosen["types"] = st.pills(
        t("Look in"),
        list(types),
        selection_mode="multi",
        default=[n for n in (usual.types if asked.types is None else asked.types) if n in types],
        format_func=types.__getitem__,
        **kept("types"),
    )
    wide, middle, *narrow = st.columns([3, 2, 1.5, 1.5])
    chosen["providers"] = wide.multiselect(
        t("Providers"),
        list(ready),
        [name for name in asked.providers or () if name in ready],
        format_func=ready.__getitem__,
        placeholder=t("Let the query pick them"),
        **kept("providers"),
    )
    chosen["mode"] = middle.selectbox(
        t("Mode"),
        list(modes),
        list(modes).index(asked.mode or usual.mode),
        modes.__getitem__,
        **kept("mode"),
    )
    chosen["top_k"] = narrow[0].number_input(
        t("Hits"), 1, MOST_HITS, asked.top_k or usual.top_k, **kept("top")
    )
    chosen["timeout"] = narrow[1].number_input(
        t("Deadline (s)"), 0.0, None, asked.timeout or usual.timeout, 1.0, "%g", **kept("timeout")
    )
    if "kimi" in ready:
        chosen["context"] = st.text_input(
            t("Background for Kimi (optional)"), asked.context, **kept("context")
        )
    changed = {
        n: value for n, value in chosen.items() if value and value != getattr(usual, n, None)
    }
    # Left out, the types would be the usual ones; or, beside named providers, only theirs.
    if chosen["providers"] or not chosen["types"]:
        changed["types"] = chosen["types"]
    return changed


def _filters(desk: "Workbench", asked: Filters, kept: Kept) -> dict[str, Any]:
    languages = {"": t("Any"), "zh": t("Chinese"), "en": t("English")}
    labels: list[str] = []
    with jobs.explained():
        collections = desk.collections.all(LIBRARY_TYPES[:2])
        labels = sorted({f"{k}={v}" for c in collections for k, v in c.labels.items()})
    pairs = [f"{name}={value}" for name, value in asked.metadata.items()]
    first, second, third = st.columns(3)
    since = first.date_input(
        t("From"), asked.since, "1900-01-01", format="YYYY-MM-DD", **kept("since")
    )
    until = second.date_input(
        t("To"), asked.until, "1900-01-01", format="YYYY-MM-DD", **kept("until")
    )
    language = third.selectbox(
        t("Language of hits"),
        list(languages),
        list(languages).index(asked.language or ""),
        languages.__getitem__,
        **kept("language"),
    )
    first, second, third = st.columns(3)
    filters = {
        "since": since and since.isoformat(),
        "until": until and until.isoformat(),
        "language": language,
        "include_sites": first.text_input(
            t("Only these sites"),
            ", ".join(asked.include_sites),
            placeholder="gov.cn, reuters.com",
            **kept("include"),
        ),
        "exclude_sites": second.text_input(
            t("Never these sites"), ", ".join(asked.exclude_sites), **kept("exclude")
        ),
        "metadata": third.multiselect(
            t("Metadata"),
            sorted({*labels, *pairs}),
            pairs,
            accept_new_options=True,
            placeholder="category=…",
            **kept("metadata"),
        ),
    }
    return {name: value for name, value in filters.items() if value}
