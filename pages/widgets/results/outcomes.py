"""How every source and provider ended, and what can be done about those that failed."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import streamlit as st
from markupsafe import Markup

from core.errors import Cause
from core.messages import shortened
from core.runner import Work
from core.types import Outcome, Quote, Run
from pages.widgets import jobs
from pages.widgets.help import problem_html
from pages.widgets.panel import button, paged, panel
from pages.widgets.results.details import edit_details
from pages.widgets.results.source import open_source
from pages.widgets.settings.contact import ask_for_contact
from pages.widgets.shell.access import is_admin, save_settings
from pages.widgets.text import Tone, badge, block, dotted, html, link, literal
from pages.widgets.translate import t, translated

MIRROR = "https://hf-mirror.com"
OPEN_PROBLEMS = 2
MOST_PROBLEMS = 100
PAGE_SIZE = 50

_TONES: dict[str, Tone] = {"used": "success", "skipped": "info", "failed": "error"}


def problems(run: Run, retry: Work | None = None) -> None:
    """What went wrong, with the buttons that mend it. `retry` is for work that is no run."""
    if not run.problems:
        return

    def try_again() -> None:
        if retry:
            jobs.start(retry, run.request)
        jobs.retry(run)

    if ask_for_contact(run):
        try_again()
    with st.expander(
        t("Problems: {count}", count=len(run.problems)),
        expanded=len(run.problems) <= OPEN_PROBLEMS or not (run.shown() or run.quotes()),
        icon=":material/warning:",
    ):
        html(*map(problem_html, run.problems[:MOST_PROBLEMS]))
        if _is_final(run):
            return
        can_go_on = any(gap.retryable for document in run.documents for gap in document.gaps)
        first = t("Go on reading") if can_go_on else t("Retry")
        with st.container(horizontal=True), jobs.explained():
            for label, changes in {first: {}, **_remedies(run)}.items():
                if st.button(label, key=f"mend-{label}"):
                    if changes:
                        save_settings(changes)
                    try_again()


def _is_final(run: Run) -> bool:
    """Whether each problem is a part of a file that a retry would leave unread again."""
    gaps = (gap for document in run.documents if not document.url for gap in document.gaps)
    final = {gap.message for gap in gaps if not gap.retryable and gap.kind is not Cause.SCANNED}
    return all(problem.message in final for problem in run.problems)


def _remedies(run: Run) -> dict[str, dict[str, Any]]:
    """Each button's label, with the change of settings that it makes."""
    if not is_admin():
        return {}
    settings = jobs.desk().settings
    causes = {problem.kind for problem in run.problems}
    remedies: dict[str, dict[str, Any]] = {}
    for host in dict.fromkeys(problem.host for problem in run.problems if problem.host):
        hosts = list(dict.fromkeys([*settings.network.allowed_hosts, host]))
        label = t("Allow {host} and retry", host=literal(host))
        remedies[label] = {"network": {"allowed_hosts": hosts}}
    if Cause.FAKE_IP in causes:
        remedies[t("Allow fake-IP DNS and retry")] = {"network": {"allow_fake_ip": True}}
    may_download = not (settings.downloads.mirror or settings.privacy.local_only)
    if Cause.MODEL_UNAVAILABLE in causes and may_download:
        remedies[t("Use the mirror hf-mirror.com and retry")] = {"downloads": {"mirror": MIRROR}}
    return remedies


def outcomes(run: Run, shown: Sequence[object] = ()) -> None:
    """Failures first, then the sources that gave most of what is `shown`."""
    counts: Counter[str | None] = Counter(i.document_id for i in shown if isinstance(i, Quote))
    listed = {(o.source, o.document_id, o.reason): o for o in run.outcomes if not _is_model_call(o)}
    ordered = sorted(listed.values(), key=lambda o: (o.state != "failed", -counts[o.document_id]))
    place, page = paged(ordered, f"outcomes-{run.id}", PAGE_SIZE)
    names = {document.id: document.name for document in run.documents}
    with place:
        rows = [_row(outcome, names, counts[outcome.document_id]) for _, outcome in page]
        action, document_id = panel(*rows, key="outcomes")
    if action == "details" and document_id in names:
        edit_details(run, run.document(document_id))
    elif action and document_id in names:
        open_source(run.document(document_id), run=run)


def _is_model_call(outcome: Outcome) -> bool:
    """A part of a source that the chat model read. The source has a row of its own."""
    return outcome.stage == "map" and outcome.state != "failed" and outcome.seconds is not None


def _row(outcome: Outcome, names: dict[str, str], findings: int) -> Markup:
    states = {"used": t("Used"), "skipped": t("Skipped"), "failed": t("Failed")}
    source = shortened(translated(outcome.source), 100)
    name = shortened(names.get(outcome.document_id or "", ""), 100)
    details = [
        t("findings shown: {count}", count=findings) if findings else None,
        source if name and name != source else None,
        translated(outcome.reason),
        t("{seconds} s", seconds=f"{outcome.seconds:.1f}") if outcome.seconds else None,
    ]
    return Markup('<div class="sd-row">{}<div>{}{}</div>{}{}</div>').format(
        badge(states[outcome.state], _TONES[outcome.state]),
        link(outcome.source, name or source),
        block(dotted(details), "caption"),
        button("open", outcome.document_id or "", t("Show the text")) if name else "",
        button("details", outcome.document_id or "", t("Correct its details"), "edit")
        if name
        else "",
    )
