"""Raw mode: each source's main text and, on request, its links and images."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.results import Texts
from core.types import Link
from pages.widgets.results.bound import bound
from pages.widgets.results.outcomes import outcomes, problems
from pages.widgets.results.source import source_view
from pages.widgets.results.view import heading
from pages.widgets.text import block, dotted, html, link
from pages.widgets.translate import t


def raw_view(run: Texts, new: str) -> None:
    documents = run.documents
    heading(run, t("Sources: {count}", count=len(documents)), new=new, unnamed=t("Raw text"))
    problems(run)
    texts, fates = st.tabs([t("Text"), t("Sources")])
    with fates:
        outcomes(run)
    if not documents:
        texts.info(t("There is nothing to show. See the problems above."))
        return
    with texts:
        index = 0
        if len(documents) > 1:
            names = [f"{n}. {shortened(d.name)}" for n, d in enumerate(documents, 1)]
            index = names.index(st.selectbox(t("Source"), names))
        source_view(documents[index], run=run, key="raw")
        if st.toggle(t("List links and images"), **bound(run, "links")):
            html(_listed(t("Links"), documents[index].links))
            html(_listed(t("Images"), documents[index].images))


def _listed(title: str, links: Sequence[Link]) -> Markup:
    items = (Markup("<li>{}</li>").format(dotted([one.label, link(one.url)])) for one in links)
    return block(f"{title} ({len(links)})", "heading") + Markup("<ul>{}</ul>").format(
        Markup().join(items)
    )
