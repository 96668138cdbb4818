"""A stored source, with a quote highlighted where it stands."""

from typing import Literal

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.types import Document, Quote, Run
from pages.widgets.panel import panel
from pages.widgets.results.details import details_form
from pages.widgets.results.marked_text import marked_text
from pages.widgets.results.printed import printed_view
from pages.widgets.text import badge, block, dotted, html, link, site
from pages.widgets.translate import t

CONTEXT = 30_000  # characters on either side; a whole book would stall the browser


def open_source(document: Document, quote: Quote | None = None, run: Run | None = None) -> None:
    """Open the viewer in a dialog. Call it when a button has just been pressed."""
    is_printed = document.file_hash or document.attachments
    width: Literal["large", "medium"] = "large" if is_printed else "medium"
    st.dialog(t("Source"), width=width)(source_view)(document, quote, run)


def source_view(
    document: Document, quote: Quote | None = None, run: Run | None = None, key: str = "source"
) -> None:
    """A quote from a PDF or a scan opens on its printed page, and anything else on the text.

    With the `run` that the source belongs to, the analyst can correct how it is cited.
    """
    start, end = (quote.start, quote.end) if quote else (0, 0)
    printed, first, last = document.printed_part(start, end)
    html(block(shortened(document.name, 200), "heading"), block(about(document, quote), "caption"))
    tools = st.container(horizontal=True, vertical_alignment="center")
    views = {"printed": t("Printed page"), "text": t("Text")}
    view = printed.file_hash and tools.segmented_control(
        t("Source"),
        list(views),
        default="printed" if quote else "text",
        required=True,
        format_func=views.__getitem__,
        key=f"{key}-view-{document.id}-{start}",
        label_visibility="collapsed",
    )
    if run and run.state != "running":
        with tools.popover(t("Correct its details"), icon=":material/edit:", type="tertiary"):
            details_form(run, document, key=f"{key}-details")
    if view == "printed":
        printed_view(printed, first, last, key=f"{key}-printed")
    else:
        _text_view(document.text, start, end, key)


def _text_view(text: str, start: int, end: int, key: str) -> None:
    first, last = max(0, start - CONTEXT), min(len(text), end + CONTEXT)
    before, after = "…\n" * bool(first), "\n…" * (last < len(text))
    shift = len(before) - first
    body = marked_text(before + text[first:last] + after, start + shift, end + shift)
    panel(Markup('<div class="sd-source" tabindex="0">{}</div>').format(body), key=key)
    if last - first < len(text):
        st.download_button(
            t("Download the whole text"),
            lambda: text.encode(errors="replace"),
            "source.md",
            key=f"{key}-download",
            on_click="ignore",
        )


def file_of(document: Document) -> str:
    """The file's name, unless that is what the source is already called."""
    return shortened(document.file_name) if document.file_name != document.name else ""


def page_of(document: Document, quote: Quote) -> Markup | None:
    """The quote's attachment and page, with a warning if OCR read it."""
    if not quote.page:
        return None
    attachment = document.attachment_at(quote.start)
    return dotted(
        [
            shortened(attachment.file_name) if attachment else None,
            t("page {number}", number=quote.page),
            ocr_badge() if document.is_ocr(quote.start) else None,
        ]
    )


def ocr_badge() -> Markup:
    return badge(t("Read by OCR"), "warning")


def about(document: Document, quote: Quote | None = None) -> Markup:
    """The file, address, author, date, period, page and any limit on what the text can show."""
    limits = {
        "truncated": t("Only the first part"),
        "snippet": t("Search snippet only"),
        "retelling": t("A model's retelling"),
    }
    return dotted(
        [
            file_of(document),
            link(document.url, site(document.url)) if site(document.url) else None,
            shortened(document.author),
            document.published.isoformat() if document.published else None,
            shortened(document.period),
            page_of(document, quote) if quote else None,
            badge(limits[document.fidelity], "warning") if document.fidelity in limits else None,
            badge(t("Retracted"), "error") if document.retracted else None,
        ]
    )
