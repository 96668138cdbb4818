"""The language of this session's pages."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.messages import label, say, translate

LANGUAGES = {"en": "EN", "zh": "中文"}


def language() -> str:
    """A key of LANGUAGES, as the frame chose it for this session."""
    return str(st.session_state.get("language", "en"))


def t(template: str, /, **values: object) -> str:
    """Fill in a literal English template, in the analyst's language."""
    return translated(say(template, **values))


def translated(text: str) -> str:
    """A message from core in the analyst's language. Other text stays as it is."""
    return translate(text, language())


def translated_label(declared: str) -> str:
    """A setting's title or description in the analyst's language."""
    return translated(label(declared))


def translator() -> Callable[[str], str]:
    """`translated`, bound to this session's language, for use outside the script's thread."""
    return partial(translate, language=language())
