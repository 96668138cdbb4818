"""A stored source, with a quote highlighted where it stands."""

import streamlit as st
from markupsafe import Markup

from core.types import Document, Quote
from pages.widgets.panel import panel
from pages.widgets.text import badge, block, dotted, link, shortened, site
from pages.widgets.translate import t

CONTEXT = 30_000  # characters on either side; a whole book would stall the browser


def open_source(document: Document, quote: Quote | None = None) -> None:
    """Open the viewer in a dialog. Call it when a button has just been pressed."""
    st.dialog(t("Source"), width="medium")(source_view)(document, quote)


def source_view(document: Document, quote: Quote | None = None, key: str = "source") -> None:
    text = document.text
    start, end = (quote.start, quote.end) if quote else (0, 0)
    first, last = max(0, start - CONTEXT), min(len(text), end + CONTEXT)
    body = Markup('<div class="sd-source" tabindex="0">{}{}{}</div>').format(
        ("… " if first else "") + text[first:start],
        Markup("<mark>{}</mark>").format(text[start:end]) if quote else "",
        text[end:last] + (" …" if last < len(text) else ""),
    )
    heading = block(shortened(document.name, 200), "heading")
    panel(heading, block(about(document, quote), "caption"), body, key=key)
    if last - first < len(text):
        st.download_button(
            t("Download the whole text"),
            lambda: text.encode(errors="replace"),
            "source.md",
            key=f"{key}-download",
            on_click="ignore",
        )


def about(document: Document, quote: Quote | None = None) -> Markup:
    """The address, author, date, page and any limit on what the text can show."""
    limits = {
        "truncated": t("Only the first part"),
        "snippet": t("Search snippet only"),
        "retelling": t("A model's retelling"),
    }
    return dotted(
        [
            link(document.url, site(document.url)) if site(document.url) else None,
            shortened(document.author),
            document.published.isoformat() if document.published else None,
            t("page {number}", number=quote.page) if quote and quote.page else None,
            badge(limits[document.fidelity], "warning") if document.fidelity in limits else None,
            badge(t("Retracted"), "error") if document.retracted else None,
        ]
    )
