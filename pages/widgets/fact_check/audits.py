"""Drafts and sheets: the review before anything is sent, and the verdicts afterwards."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st
from markupsafe import Markup

from core.export import FORMATS
from core.export.commented_draft import commented_draft, has_word_draft
from core.export.verdict_sheet import verdict_sheet
from core.messages import shortened
from core.results import Audit, Plan, Verdict
from core.settings.factcheck import Mode
from core.types import Source, Upload
from pages.widgets import jobs
from pages.widgets.fact_check.verdicts import TONES, case_view, name_of, rule_sliders
from pages.widgets.panel import button, paged, panel
from pages.widgets.results.exports import file_stem
from pages.widgets.results.outcomes import problems
from pages.widgets.results.view import heading
from pages.widgets.text import badge, block, html, notice, plain
from pages.widgets.translate import t, translated, translator

PAGE_SIZE = 15
_HEADING_MARK = re.compile(r"^#+ ", re.MULTILINE)
ROWS_IN_VIEW = 25  # a longer list scrolls, so that the button under it stays near
_STYLE = """<style>
.sd .sd-draft { max-height: 50vh; overflow-y: auto; white-space: pre-wrap; line-height: 1.9; }
.sd-draft span[role] { background: color-mix(in srgb, var(--tone) 20%, transparent);
  border-bottom: 2px solid var(--tone); }
.sd-draft span[aria-current="true"] { outline: 2px solid var(--tone); }
.sd .sd-draft button { font-size: 0.75rem; font-weight: 600; color: inherit; }
</style>"""


class Pending(NamedTuple):
    plan: Plan
    evidence: list[Source] | None
    mode: Mode
    file: Upload | None  # the sheet or the Word draft


def review(pending: Pending) -> None:
    """Show the claims, the queries and who gets them, and ask once."""
    plan, evidence, mode, _ = pending
    settings = jobs.desk().settings
    st.caption(t("Nothing has been sent yet. Edit or untick any row, then confirm."))
    columns = {
        "selected": st.column_config.CheckboxColumn(t("Check"), width=80, pinned=True),
        "claim": st.column_config.TextColumn(t("Claim"), width="large"),
    }
    if evidence is None:
        columns["query"] = st.column_config.TextColumn(t("Search query"), width="large")
    rows = st.data_editor(
        [{name: getattr(planned, name) for name in columns} for planned in plan.claims],
        column_config=columns,
        hide_index=True,
        height="content" if len(plan.claims) <= ROWS_IN_VIEW else "auto",
        key=f"check-plan-{id(plan)}",
    )
    plan = jobs.desk().plan(plan.edited(rows))
    if refused := [planned.refusal for planned in plan.claims if planned.refusal]:
        message = t("Rows that cannot be checked: {count}.", count=len(refused))
        notice(f"{message} {translated(refused[0])}", "warning")
    if evidence is None and (recipients := plan.recipients()):
        names = ", ".join(f"{translated(name)} ({count})" for name, count in recipients.items())
        notice(t("The ticked queries may go to: {names}.", names=names))
    else:
        notice(t("No search provider will get a query."))
    if settings.chat.ready:
        message = t(
            "The ticked claims also go to the chat model at {host}.", host=settings.chat.host
        )
        notice(message)
    count = sum(planned.selected for planned in plan.claims)
    with st.container(horizontal=True):
        confirmed = st.button(
            t("Confirm and check ({count})", count=count), type="primary", disabled=not count
        )
        if st.button(t("Back")) or confirmed:
            del st.session_state["check-pending"]
            if not confirmed:
                st.session_state["check-went-back"] = pending
                st.rerun()
            jobs.start(
                lambda desk, notify: desk.audit(
                    plan, evidence=evidence, mode=mode, on_event=notify
                ),
                plan.name,
            )
    shown = [row.get("query") or "" for row in rows]
    is_stale = evidence is None and shown != [planned.query for planned in plan.claims]
    if is_stale and not confirmed:  # an edited claim has a new query, which the table must show
        st.session_state["check-pending"] = pending._replace(plan=plan)
        st.rerun()


def audit_view(run: Audit) -> None:
    heading(run, new=t("New check"))
    problems(run)
    if run.cases:
        _live_audit(run)


@st.fragment
def _live_audit(run: Audit) -> None:
    rule_sliders(run)
    verdicts, key = run.verdicts, f"claim-{run.id}"
    chosen = st.session_state.setdefault(key, _first_to_see(run, verdicts))
    plain(translated(run.prose()[0]) + " " + t("Choose a claim to see its evidence."), "caption")
    if run.plan.draft:
        st.html(_STYLE)
        action, target = panel(_draft(run, verdicts, chosen), key="claims")
        if has_word_draft(run):
            st.download_button(
                t("My draft with comments"),
                partial(commented_draft, run, translator()),
                f"{file_stem(run)}-comments.docx",
                FORMATS["docx"].mime,
                on_click="ignore",
                icon=":material/download:",
            )
    else:
        action, target = _sheet(run, verdicts, chosen)
    if action:
        st.session_state[key] = int(target)
        st.rerun(scope="fragment")
    html(block(run.cases[chosen].claim, "heading"))
    case_view(run, run.cases[chosen])


def _first_to_see(run: Audit, verdicts: Sequence[Verdict | None]) -> int:
    """The first claim that needs mending, or else the first that was checked."""
    checked = [index for index, planned in enumerate(run.plan.claims) if planned.selected]
    contested = [index for index in checked if verdicts[index] in ("refuted", "conflicting")]
    return next(iter(contested or checked), 0)


def _draft(run: Audit, verdicts: Sequence[Verdict | None], chosen: int) -> Markup:
    """The draft as typed. Each checked claim has its verdict's colour, and its name after it."""
    pieces: list[str] = []
    position = 0
    marked = Markup('<span class="sd-{}" role="group" aria-current="{}">{}{}</span>')
    for index, (planned, verdict) in enumerate(zip(run.plan.claims, verdicts, strict=True)):
        if planned.span and planned.selected:
            start, end = planned.span
            label = button("choose", str(index), name_of(verdict))
            tone, is_chosen = TONES.get(verdict, "info"), str(index == chosen).lower()
            text = run.plan.draft[start:end]
            pieces.append(_HEADING_MARK.sub("", run.plan.draft[position:start]))
            if planned.is_edited:  # the verdict is on the edit, not on what the draft says
                pieces.append(Markup("<del>{}</del> ").format(text))
                text = planned.claim
            pieces.append(marked.format(tone, is_chosen, text, label))
            position = end
    body = Markup().join([*pieces, run.plan.draft[position:]])
    return Markup('<div class="sd-brief sd-draft">{}</div>').format(body)


def _sheet(run: Audit, verdicts: Sequence[Verdict | None], chosen: int) -> tuple[str, str]:
    place, page = paged(verdicts, f"rows-{run.id}", PAGE_SIZE)
    rows = [
        Markup(
            '<div class="sd-row"><span class="sd-number">{}</span><div>{}</div>{}{}</div>'
        ).format(
            index + 1,
            shortened(run.cases[index].claim or translated(run.cases[index].refusal), 300),
            badge(name_of(verdict), TONES.get(verdict, "info")),
            button("choose", str(index), t("Evidence"), on=index == chosen),
        )
        for index, verdict in page
    ]
    with st.container(horizontal=True):
        for name in ("xlsx", "csv"):
            st.download_button(
                t("My sheet with verdicts ({format})", format=FORMATS[name].title),
                partial(verdict_sheet, run, name, translator()),
                f"{file_stem(run)}-verdicts{FORMATS[name].suffix}",
                FORMATS[name].mime,
                on_click="ignore",
                icon=":material/download:",
            )
    with place:
        return panel(*rows, key="claims")
