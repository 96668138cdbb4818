"""What surrounds every page: the look, the language and the notice of a shared server."""

import json
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from core.export.charts import SIGNAL_COLOURS
from pages.widgets.shell.access import is_shared
from pages.widgets.text import dotted, plain
from pages.widgets.translate import LANGUAGES, language, t

HERE = Path(__file__).parent
LANGUAGE_COOKIE = "siftdesk_language"


def preferred_language(cookie: str | None, locale: str | None) -> str:
    """The analyst's own choice, or else the browser's."""
    if cookie in LANGUAGES:
        return str(cookie)
    return "zh" if (locale or "").lower().startswith("zh") else "en"


def draw_frame() -> None:
    cookie = st.context.cookies.get(LANGUAGE_COOKIE)
    st.session_state.setdefault("language", preferred_language(cookie, st.context.locale))
    st.set_page_config(page_icon=str(HERE / "icon.svg"), layout="wide")
    st.logo(str(HERE / "logo.svg"), size="large")
    st.html(f"<style>{(HERE / 'style.css').read_text('utf-8')}{_generated_styles()}</style>")
    with st.container(key="corner", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.segmented_control(
            t("Language"),
            LANGUAGES,
            format_func=LANGUAGES.__getitem__,
            default=language(),
            key="language-switch",
            required=True,
            label_visibility="collapsed",
            on_change=_choose_language,
            size="small",
        )
        _tell_browser()
    if is_shared():
        shared = t("This server is shared: everyone who signs in sees the same history.")
        sign_out = Markup('<a href="sign-out">{}</a>').format(t("Sign out"))
        plain(dotted([shared, sign_out]), "caption")


def _choose_language() -> None:
    """Kept apart from the switch, whose own value a quick rerun can empty."""
    if chosen := st.session_state["language-switch"]:
        st.session_state.update(language=chosen, chose_language=True)


def _tell_browser() -> None:
    """The page's language picks the Chinese glyphs; the cookie keeps a choice over reloads."""
    script = f"document.documentElement.lang = '{'zh-CN' if language() == 'zh' else 'en'}';"
    if st.session_state.get("chose_language"):
        script += f"document.cookie = '{LANGUAGE_COOKIE}={language()}; path=/; max-age=31536000';"
    st.html(f"<script>{script}</script>", width="content", unsafe_allow_javascript=True)


def _generated_styles() -> str:
    rules = [
        f":root {{ --{signal}: {colour}; }} .st-key-signal-{signal} {{ --signal: {colour}; }}"
        for signal, colour in SIGNAL_COLOURS.items()
    ]
    # Streamlit's own words in the file picker can only be replaced this way.
    for part, words in (
        ("stFileUploaderDropzoneInstructions'] span", t("or drop files here")),
        ("stFileUploaderDropzone'] button p", t("Choose files")),
    ):
        selector, content = f"[data-testid='{part}", json.dumps(words, ensure_ascii=False)
        rules.append(f"{selector} {{ font-size: 0; }}")
        rules.append(f"{selector}::after {{ content: {content}; font-size: 0.93rem; }}")
    return "".join(rules)
