"""The way back to running jobs and the latest runs."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.results import Listing
from pages.widgets import jobs
from pages.widgets.listings import captions
from pages.widgets.panel import button, panel
from pages.widgets.text import badge, block
from pages.widgets.translate import t


def recent_runs(latest: Sequence[Listing]) -> None:
    running = [job for job in jobs.runner().jobs if not job.ended.is_set()]
    entries = {job.link: (job.label, job.page, t("Running")) for job in running}
    for run in latest:
        entries.setdefault(run.id, (run.name, jobs.page_of(run.kind), ""))
    if not entries:
        return
    about = captions(latest)
    rows = [
        Markup('<div class="sd-recent">{}<span class="sd-caption">{}</span> {}</div>').format(
            button("open", link, shortened(name) or link),
            about.get(link, ""),
            badge(state, "info") if state else "",
        )
        for link, (name, _, state) in entries.items()
    ]
    st.space("small")
    _, link = panel(block(t("Recent"), "caption"), *rows, key="recent")
    if link in entries:
        jobs.show(link, entries[link][1])
