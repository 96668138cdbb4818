"""Forms made from the settings' own declarations. A key is typed in and never sent back."""

from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic import SecretStr
from pydantic.fields import FieldInfo

from core.settings.base import Endpoint, Section
from core.settings.layers import FieldPath, loaded_settings
from core.types import digest
from pages.widgets.text import literal
from pages.widgets.translate import t, translated_label


def plain_fields(section: Section) -> dict[str, FieldInfo]:
    """The fields that hold a value, rather than further sections."""
    fields = type(section).model_fields
    return {name: fields[name] for name, value in section if not isinstance(value, Section | dict)}


def edit(section: Section, path: FieldPath, suggested: Mapping[str, Any]) -> dict[str, Any]:
    """Draw the section's fields, filled with `suggested` where given. Returns what was changed."""
    fields = plain_fields(section)
    values = {name: suggested.get(name, getattr(section, name)) for name in fields}
    switches = [name for name, field in fields.items() if field.annotation is bool]
    rare = [
        name
        for name, field in fields.items()
        if isinstance(section, Endpoint) and field.annotation in (int, float)
    ]
    usual = [name for name in fields if name not in switches + rare]
    entered = {}
    for names in filter(None, (switches, usual, rare)):
        with st.expander(t("More"), type="compact") if names is rare else st.container():
            for first in range(0, len(names), 2):
                for column, name in zip(st.columns(2), names[first : first + 2], strict=False):
                    with column:
                        entered[name] = _field((*path, name), fields[name], values[name])
    return {name: value for name, value in entered.items() if value != getattr(section, name)}


def origin(path: FieldPath) -> str:
    return loaded_settings().origins.get(path, "default")


def _field(path: FieldPath, field: FieldInfo, value: Any) -> Any:
    source = t("saved") if origin(path) == "file" else literal(origin(path))
    mark = "" if origin(path) == "default" else f" :gray-badge[{source}]"
    # A new key starts the widget afresh: after a save, a preset or a change made elsewhere.
    key = digest(path, value, st.session_state.get("settings_saved", 0))
    options: dict[str, Any] = {
        "label": literal(translated_label(field.title or "")) + mark,
        "help": literal(translated_label(field.description or "")),
        "key": key,
    }
    kind = field.annotation
    if isinstance(value, SecretStr):
        return _secret(value, options, is_saved=origin(path) == "file")
    if kind is bool:
        return st.toggle(value=value, **options)
    if kind in (int, float):
        # Pydantic checks the bounds on saving, and its message names them.
        return st.number_input(value=kind(value), format="%d" if kind is int else "%g", **options)
    if get_origin(kind) is Literal:
        choices = get_args(kind)
        return st.selectbox(
            options=choices, index=choices.index(value), format_func=_choice, **options
        )
    if get_origin(kind) is list:
        choices = get_args(get_args(kind)[0])
        return st.multiselect(
            options=choices or value,
            default=value,
            format_func=_choice if choices else str,
            accept_new_options=not choices,
            placeholder="" if choices else t("Type and press Enter"),
            select_all=False,
            **options,
        )
    return st.text_input(value=value, **options).strip()


def _choice(name: str) -> str:
    """The English name stays, since descriptions and the settings file use it."""
    own = translated_label(name)
    return name if own == name else f"{own} ({name})"


def _secret(secret: SecretStr, options: dict[str, Any], is_saved: bool) -> SecretStr | None:
    """None removes it."""
    typed = st.text_input(
        type="password",
        placeholder=t("Set. Type to replace it.") if secret else "",
        autocomplete="new-password",
        **options,
    )
    if secret and is_saved and st.checkbox(t("Remove it"), key=options["key"] + "-remove"):
        return SecretStr(typed) if typed else None
    return SecretStr(typed) if typed else secret
