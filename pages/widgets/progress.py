"""A running job: a status for each stage, and the findings so far."""

import heapq

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.runner import Job, Runner
from core.types import Event
from pages.widgets.help import problem_html
from pages.widgets.text import block, dotted, html, link, plain, site
from pages.widgets.translate import t, translated

POLL_SECONDS = 0.3
CROWDED_POLL_SECONDS = 3.0
EARLY_FINDINGS = 8
RECENT_PROBLEMS = 3


def progress(job: Job, runner: Runner) -> None:
    pace = _pace(runner)
    st.fragment(_watch, run_every=pace)(job, runner, pace)


def _pace(runner: Runner) -> float:
    """Every redraw takes time from the jobs, so a busy server redraws each one less often."""
    return CROWDED_POLL_SECONDS if runner.running > 2 else POLL_SECONDS


def _watch(job: Job, runner: Runner, pace: float) -> None:
    if job.ended.is_set() or st.query_params.get("run") != job.link or pace != _pace(runner):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        plain(shortened(job.label, 200), "heading")
        st.button(t("Cancel"), icon=":material/stop_circle:", on_click=job.cancel)
    stages, early = st.columns([2, 3], gap="large")
    with stages:
        # Not st.status: redrawing those takes the browser a quarter of a core from the models.
        steps = [*map(_stage, list(job.stages.values()))] or [_step(t("Starting"))]
        html(
            Markup('<ol class="sd-steps">{}</ol>').format(Markup().join(steps)),
            *map(problem_html, job.problems[-RECENT_PROBLEMS:]),
        )
    with early:
        _early_findings(job)


def _stage(event: Event) -> Markup:
    names = {
        "models": t("Prepare the models"),
        "plan": t("Plan the searches"),
        "search": t("Search"),
        "read": t("Read the sources"),
        "chunk": t("Split into passages"),
        "map": t("Find what matters"),
        "judge": t("Weigh the evidence"),
        "reduce": t("Write the brief"),
    }
    message, name = translated(event.message), names.get(event.stage)
    is_done = 0 < event.total <= event.done
    details = block(message, "caption") if name else Markup()
    if event.total and not is_done:
        details += Markup('<progress value="{}" max="{}"></progress>').format(
            event.done, event.total
        )
    return _step(name or message, details, is_done)


def _step(name: str, details: str = "", is_done: bool = False) -> Markup:
    step = Markup('<li aria-busy="{}">{}{}</li>')
    return step.format("false" if is_done else "true", block(name), details)


def _early_findings(job: Job) -> None:
    found = list(job.findings.values())
    if not found:
        return
    card = Markup('<div class="sd-card">{}{}</div>')
    html(
        block(t("Found so far: {count}", count=len(found)), "caption"),
        *(
            card.format(
                block(shortened(item.label, 400)),
                block(dotted([link(item.url, item.title), site(item.url)]), "caption"),
            )
            for item in heapq.nlargest(EARLY_FINDINGS, found, key=lambda item: item.final_score)
        ),
    )
