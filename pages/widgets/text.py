"""Shows text from users, pages and models as typed.

Streamlit reads most strings as Markdown, which fetches images and turns $ into maths. So outside
text goes into `Markup` templates, whose `format` and `join` escape it, and never into st.write.
"""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from typing import Literal
from urllib.parse import urlsplit

import streamlit as st
from markupsafe import Markup

Style = Literal["body", "heading", "caption", "quote"]
Tone = Literal["info", "success", "warning", "error"]

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Escaping does not stop bare links, emoji codes or arrows; a word joiner inside them does.
_REWRITTEN = re.compile(r"@|:(?=[\w/+-])|www(?=\.)|[-<>~](?=[-=>])", re.IGNORECASE)


def html(*parts: str) -> None:
    """Draw the parts as one element. Plain strings are escaped; Markup is kept."""
    st.html(Markup('<div class="sd">{}</div>').format(Markup().join(parts)))


def block(text: str, style: Style = "body") -> Markup:
    tag = {"heading": "h3", "quote": "blockquote"}.get(style, "p")
    return Markup('<{0} class="sd-{1}" dir="auto">{2}</{0}>').format(tag, style, text)


def plain(text: str, style: Style = "body") -> None:
    html(block(text, style))


def notice(text: str, tone: Tone = "info") -> None:
    """In place of st.info and its kin, for a message that holds outside text."""
    html(Markup('<div class="sd-notice sd-{}" role="status">{}</div>').format(tone, text))


def link(url: str, label: str = "") -> Markup:
    """Clickable only when the address is http or https."""
    if not site(url):
        return Markup("<span>{}</span>").format(label or url)
    anchor = Markup('<a href="{}" target="_blank" rel="noopener noreferrer">{}</a>')
    return anchor.format(url, label or url)


def site(url: str) -> str:
    """The host of an http or https address, and otherwise nothing."""
    try:
        is_web = url.lower().startswith(("http://", "https://"))
        return (urlsplit(url).hostname or "").removeprefix("www.") if is_web else ""
    except ValueError:
        return ""


def badge(text: str, tone: Tone | Literal[""] = "") -> Markup:
    return Markup('<span class="sd-badge sd-{}">{}</span>').format(tone, text)


def dotted(parts: Iterable[str | None]) -> Markup:
    """The parts that are present, on one line."""
    return Markup(" · ").join(filter(None, parts))


def literal(text: str) -> str:
    """Outside text for a widget's label, help or toast, which only take Markdown."""
    joined = _REWRITTEN.sub("\\g<0>\u2060", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def when(moment: datetime, seconds: bool = False) -> str:
    """In the browser's time zone."""
    zone = timezone(-timedelta(minutes=st.context.timezone_offset or 0))
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M{':%S' * seconds}}"
