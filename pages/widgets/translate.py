"""English and Simplified Chinese. The catalogs are the files in zh/."""

import json
import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from string import Formatter

import streamlit as st

LANGUAGES = {"en": "EN", "zh": "中文"}
LONGEST_MESSAGE = 2000  # anything longer was not made from a template


def language() -> str:
    """A key of LANGUAGES, as the frame chose it for this session."""
    return str(st.session_state.get("language", "en"))


def t(template: str, /, **values: object) -> str:
    """Fill in a literal English template, in the analyst's language."""
    return fill(language(), template, **values)


def fill(code: str, template: str, /, **values: object) -> str:
    template = catalog().get(template, template) if code == "zh" else template
    return template.format(**values) if values else template


def translated(message: str) -> str:
    """A stored English message, or a setting's title, in the analyst's language."""
    return translator()(message)


def translated_name(name: str) -> str:
    """A provider's or a stage's name. A file that is named like a message stays as typed."""
    return fill(language(), name)


def translator() -> Callable[[str], str]:
    """`translated`, bound to this session's language, for use outside the script's thread."""
    return in_chinese if language() == "zh" else str


@cache
def catalog() -> dict[str, str]:
    files = sorted(Path(__file__).with_name("zh").glob("*.json"))
    return {english: zh for file in files for english, zh in json.loads(file.read_bytes()).items()}


@lru_cache(maxsize=4096)
def in_chinese(message: str) -> str:
    """Match the message back to its template. Its values may be messages in turn."""
    if message in catalog() or len(message) > LONGEST_MESSAGE:
        return catalog().get(message, message)
    for template in _templates():
        if (values := _values(template, message)) is not None:
            return "".join(
                words + (in_chinese(values[name]) if name else "")
                for words, name in _pieces(catalog()[template])
            )
    return message


@cache
def _pieces(template: str) -> list[tuple[str, str | None]]:
    """Each run of fixed words, with the name of the value that follows it."""
    return [(words, name) for words, name, _, _ in Formatter().parse(template)]


@cache
def _templates() -> list[str]:
    """Those with values, the most specific first."""
    fixed = {text: re.sub(r"\{\w+[^{}]*\}", "", text) for text in catalog()}
    with_values = [
        text for text, words in fixed.items() if words != text and not {"{", "}"} & set(words)
    ]
    return sorted(with_values, key=lambda text: -len(fixed[text]))


def _values(template: str, message: str) -> dict[str, str] | None:
    pieces = _pieces(template)
    if not all(words in message for words, _ in pieces):
        return None
    pattern = "".join(re.escape(words) + ("(.*?)" if name else "") for words, name in pieces)
    match = re.fullmatch(pattern, message, re.DOTALL)
    if not match or message in match.groups():
        return None
    return dict(zip((name for _, name in pieces if name), match.groups(), strict=True))
