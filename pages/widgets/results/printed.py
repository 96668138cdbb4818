"""The printed page of a PDF or a scan, with a quote boxed."""

from base64 import b64encode
from io import BytesIO

import streamlit as st
from markupsafe import Markup
from PIL import Image

from core.types import Document
from pages.widgets import jobs
from pages.widgets.panel import panel
from pages.widgets.text import block
from pages.widgets.translate import t

# The empty mark is what the panel scrolls to.
_PAGE = Markup(
    '<div class="sd-source sd-printed" tabindex="0"><div>'
    '<img src="data:image/png;base64,{png}" alt="{name}" width="{width}" height="{height}">'
    '<mark style="top: {top:.1%}"></mark></div></div>'
)


def printed_view(document: Document, start: int = 0, end: int = 0, key: str = "printed") -> None:
    """Opens on the page where `text[start:end]` begins. The analyst can turn to any other."""
    count, number = len(document.page_starts), document.page_at(start) or 1
    place = st.container()
    if count > 1:
        row = st.container(horizontal=True, vertical_alignment="center")
        widget = f"{key}-page-{document.id}-{start}"
        label = t("Page")
        number = row.number_input(
            label, 1, count, number, key=widget, width=140, label_visibility="collapsed"
        )
        row.caption(t("Page {number} of {count}", number=number, count=count))
    with place, jobs.explained():
        with st.spinner(t("Drawing the page")):
            png = jobs.wait(lambda desk: desk.printed_page(document, start, end, page=number))
        picture = Image.open(BytesIO(png))
        top = picture.info.get("box_top")
        is_quoted = start < end and number == document.page_at(start)
        missed = t("The quote is on this page, but its place could not be found.")
        page = _PAGE.format(
            png=b64encode(png).decode(),
            name=t("page {number}", number=number),
            width=picture.width,
            height=picture.height,
            top=float(top or 0),
        )
        panel(block(missed, "caption") if is_quoted and top is None else "", page, key=key)
