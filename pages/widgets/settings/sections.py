"""The settings as folding sections, each with its form, presets and connection test."""

from functools import reduce
from typing import Any, NamedTuple

import streamlit as st
from pydantic import SecretStr

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.settings.base import Endpoint, Section
from core.settings.layers import FieldPath, loaded_settings
from core.settings.models import CHAT_PRESETS
from core.types import digest
from pages.widgets import jobs
from pages.widgets.settings.forms import edit, origin, plain_fields
from pages.widgets.shell.access import save_settings
from pages.widgets.text import literal, notice, plain
from pages.widgets.translate import t, translated, translated_label

GROUPS = {
    say("Models"): ("chat", "embedding", "rerank", "entailment", "downloads"),
    say("Search"): ("providers", "search", "library"),
    say("Reading and summaries"): ("summary", "research", "readers", "chunking", "scoring"),
    say("Fact-check"): ("factcheck",),
    say("Network and limits"): ("network", "limits"),
    say("Privacy"): ("privacy",),
    say("Sharing"): ("server", "agents"),
}

_LOCAL = say("On this machine")
PRESETS: dict[FieldPath, dict[str, dict[str, Any]]] = {
    ("chat",): CHAT_PRESETS,
    ("embedding",): {
        _LOCAL: {},
        "OpenAI": {"base_url": "https://api.openai.com/v1", "model": "text-embedding-3-small"},
        "ARK": {
            "base_url": "https://ark.cn-beijing.volces.com/api/v3",
            "model": "doubao-embedding-vision-251215",
            "style": "ark",
        },
        "Ollama": {"base_url": "http://127.0.0.1:11434/v1", "model": ""},
    },
    ("rerank",): {
        _LOCAL: {},
        "Bocha": {"base_url": "https://api.bocha.cn/v1", "model": "gte-rerank"},
        "Jina": {"base_url": "https://api.jina.ai/v1", "model": "jina-reranker-v3"},
        "Cohere": {"base_url": "https://api.cohere.com/v2", "model": "rerank-v3.5"},
    },
}


class _Saved(NamedTuple):
    """What a form has to report once the page is drawn again."""

    path: FieldPath
    then_test: bool
    dropped_key: bool


def section_box(parent: Section, path: FieldPath, expanded: bool = False) -> None:
    """The section or the named list at the end of `path`, which is a field of `parent`."""
    field, value = type(parent).model_fields[path[-1]], getattr(parent, path[-1])
    box = _box(translated_label(field.title or ""), path, value, expanded)
    if box.open:
        with box:
            if field.description:
                st.caption(literal(translated_label(field.description)))
            (_named_list if isinstance(value, dict) else _section)(value, path)


def _box(title: str, path: FieldPath, value: object, expanded: bool = False) -> Any:
    has_key = isinstance(value, Endpoint) and bool(value.api_key)
    icon = ":material/key:" if has_key else None
    mark = f" :green-badge[{t('in use')}]" if _is_in_use(path, value) else ""
    # Streamlit knows an expander by its label and icon too, so remember whether it was open.
    opened = st.session_state.setdefault("open_sections", {})
    box = st.expander(
        literal(title) + mark,
        opened.get(path, expanded),
        key=digest(path),
        icon=icon,
        on_change="rerun",
    )
    opened[path] = box.open
    return box


def _is_in_use(path: FieldPath, value: object) -> bool:
    if path[0] != "providers" or not isinstance(value, Endpoint):
        return False
    provider = jobs.desk().providers().get(path[-1])
    return provider is not None and provider.is_ready


def _section(section: Section, path: FieldPath) -> None:
    if fields := plain_fields(section):
        _form(section, path)
    for name in type(section).model_fields:
        if name not in fields:
            section_box(section, (*path, name))


def _named_list(entries: dict[str, Section], path: FieldPath) -> None:
    for name, entry in entries.items():
        if (box := _box(name, (*path, name), entry)).open:
            with box, jobs.explained():
                _section(entry, (*path, name))
                if st.button(t("Delete"), key=digest("delete", path, name), type="tertiary"):
                    _save(path, {name: None})
                    st.rerun()
    with st.form(digest("add", path), clear_on_submit=True, border=False), jobs.explained():
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input(t("Name of a new one"), max_chars=40).strip()
        if row.form_submit_button(t("Add")) and name:
            _save(path, {name: {}})
            st.session_state["open_sections"][*path, name] = True
            st.rerun()


def _form(section: Section, path: FieldPath) -> None:
    suggested, can_test = _preset(section, path), jobs.desk().can_test(path)
    saved = [name for name in plain_fields(section) if origin((*path, name)) == "file"]
    would_lose: list[str] = []
    with st.form(digest("form", path), border=False), jobs.explained():
        changes = edit(section, path, suggested)
        with st.container(horizontal=True):
            save = st.form_submit_button(t("Save"), type="primary")
            test = can_test and st.form_submit_button(t("Test connection"), help=t("Saves first."))
            reset = saved and st.form_submit_button(t("Restore defaults"), type="tertiary")
        would_lose = _losses(section, path, saved) if reset else []
        if save or test or (reset and not would_lose):
            _save_and_redraw(path, dict.fromkeys(saved) if reset else changes, then_test=bool(test))
        if (outcome := st.session_state.get("just_saved")) and outcome.path == path:
            del st.session_state["just_saved"]
            _show_saved(outcome)
    if would_lose:
        st.dialog(t("Restore defaults?"))(_confirm_restore)(path, saved, would_lose)


def _save_and_redraw(path: FieldPath, changes: dict[str, Any], then_test: bool = False) -> None:
    dropped = _save(path, changes)
    st.session_state["just_saved"] = _Saved(path, then_test, dropped_key=bool(dropped))
    st.rerun()


def _show_saved(saved: _Saved) -> None:
    if saved.dropped_key:
        message = t("The address changed, so the old key was dropped. Enter one for this address.")
        notice(message, "warning")
    if saved.then_test:
        with st.spinner(t("Testing")):
            answer = jobs.wait(lambda desk: desk.test_connection(saved.path))
        notice(translated(answer), "success")
    else:
        notice(t("Saved."), "success")


def _losses(section: Section, path: FieldPath, names: list[str]) -> list[str]:
    """The titles of the saved values that cannot be looked up again, or that guard the server."""
    fields = type(section).model_fields
    return [
        translated_label(fields[name].title or name)
        for name in names
        if path[0] == "server" or isinstance(getattr(section, name), SecretStr)
    ]


def _confirm_restore(path: FieldPath, saved: list[str], losses: list[str]) -> None:
    plain(t("This removes: {names}.", names=" · ".join(losses)))
    if path[0] == "server":
        st.warning(t("With no way to sign in left, anyone on this machine is an administrator."))
    if st.button(t("Remove and restore"), type="primary"):
        with jobs.explained():
            _save_and_redraw(path, dict.fromkeys(saved))


def _preset(section: Section, path: FieldPath) -> dict[str, Any]:
    """The chosen preset's values. What only other presets set goes back to its default."""
    if not (presets := PRESETS.get(path)):
        return {}
    key = digest("preset", path, st.session_state.get("settings_saved", 0))
    chosen = st.pills(t("Fill in for"), list(presets), format_func=translated, key=key)
    if not chosen:
        return {}
    defaults = type(section)()
    touched = {name: getattr(defaults, name) for preset in presets.values() for name in preset}
    return touched | presets[chosen]


def _save(path: FieldPath, changes: dict[str, Any]) -> list[FieldPath]:
    if path[0] == "server":
        _refuse_lockout(path, changes)
    nested = reduce(lambda inner, name: {name: inner}, reversed(path), changes)
    dropped = save_settings(nested) if changes else []
    st.session_state["settings_saved"] = st.session_state.get("settings_saved", 0) + 1
    return dropped


def _refuse_lockout(path: FieldPath, changes: dict[str, Any]) -> None:
    server = loaded_settings().settings.server
    if path[-1] == "oidc":
        changes = {"oidc": server.oidc.model_copy(update=changes)}
    if not server.model_copy(update=changes).has_administrator:
        message = say("Set an administrator too, or nobody could change these settings again.")
        raise SiftdeskError(Cause.BAD_SETTINGS, message)
