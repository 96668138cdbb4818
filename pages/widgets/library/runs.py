"""The list of runs, and a run beside an earlier one."""

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.results import KINDS, Change, Listing, compare
from core.types import Run
from pages.widgets import jobs
from pages.widgets.library.collections import experience
from pages.widgets.library.confirm import Choice, confirm
from pages.widgets.listings import captions
from pages.widgets.panel import button, panel
from pages.widgets.results.outcomes import problems
from pages.widgets.results.view import heading
from pages.widgets.text import Tone, badge, block, dotted, html, link, when
from pages.widgets.translate import t, translated

PAGE_SIZE = 20
MOST_CHANGES = 300

_TONES: dict[str, Tone] = {"new": "success", "changed": "warning", "gone": "error"}


def runs() -> None:
    desk, kinds = jobs.desk(), _kinds()
    if not desk.settings.privacy.keep_history:
        st.info(
            t("History is off: new runs are not saved. Switch it on under Privacy in Settings.")
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.text_input(t("Find a run"), placeholder=t("Words from its question or answer"))
        kind = st.selectbox(
            t("Kind"), kinds, None, kinds.__getitem__, placeholder=t("All kinds"), width=180
        )
        with st.popover(t("Import"), icon=":material/upload:"):
            _import()
    pages = st.session_state.setdefault("library-pages", {})
    shown = PAGE_SIZE * pages.get((words, kind), 1)
    found = desk.history.find(words, kind=kind, limit=shown + 1)
    if not found:
        is_filtered = bool(words or kind)
        st.info(t("No run matches.") if is_filtered else t("Every run that you make is kept here."))
        return
    about = captions(found)
    action, run_id = panel(*(_row(run, about[run.id]) for run in found[:shown]), key="runs")
    if len(found) > shown and st.button(t("Show more")):
        pages[words, kind] = shown // PAGE_SIZE + 1
        st.rerun()
    if chosen := next((listing for listing in found if listing.id == run_id), None):
        _act(action, chosen)
    with st.expander(t("Manage the history"), type="compact"):
        experience()
        if st.button(t("Delete all runs")):
            every = [run.id for run in desk.history.find(limit=-1) if run.state != "running"]
            _confirm_deletion(t("Runs: {count}", count=len(every)), every)


def comparison(run: Run) -> None:
    heading(run, when(run.created))
    with st.container(horizontal=True):
        if st.button(t("Back to the Library"), icon=":material/arrow_back:"):
            jobs.show("")
        if st.button(t("Open this run"), type="primary"):
            jobs.show(run.id, jobs.page_of(run.kind))
    problems(run)
    if run.state != "done":
        st.warning(t("This run did not finish, so it may lack what the other one found."))
    history = jobs.desk().history
    others = {other.id: other for other in history.versions(run)}
    if not others:
        st.info(t("This request has been run only once. Run it again to see what has changed."))
        return
    older = (other.id for other in others.values() if other.created < run.created)
    asked = st.session_state.get("compared-with", "")
    default = asked if asked in others else next(older, next(iter(others)))
    about = captions(list(others.values()))
    against = st.selectbox(
        t("Compared with"),
        others,
        list(others).index(default),
        lambda id_: f"{about[id_]} {others[id_].title}",
        width=420,
    )
    changes = compare(*sorted([history.load(against), run], key=lambda one: one.created))
    if not changes:
        st.success(t("Nothing has changed."))
    parts = {"conclusion": t("Conclusion"), "result": t("Results"), "source": t("Sources")}
    for part, title in parts.items():
        if rows := [_change(change) for change in changes if change.part == part]:
            html(block(f"{title} ({len(rows)})", "heading"), *rows[:MOST_CHANGES])


def _kinds() -> dict[str, str]:
    return {name: translated(kind.title) for name, kind in KINDS.items()}


def _row(run: Listing, caption: str) -> Markup:
    states = {
        "running": badge(t("Running"), "info"),
        "cancelled": badge(t("Cancelled"), "warning"),
        "interrupted": badge(t("Interrupted"), "warning"),
        "failed": badge(t("Failed"), "error"),
    }
    facts = [
        states.get(run.state),
        caption,
        t("Sources: {count}", count=run.sources) if run.sources else None,
        t("Problems: {count}", count=run.problems) if run.problems else None,
    ]
    buttons = [
        button("again", run.id, t("Run again")),
        button("compare", run.id, t("Compare"), "difference"),
        button("rename", run.id, t("Rename"), "edit"),
        button("delete", run.id, t("Delete"), "delete"),
    ]
    address = jobs.address(jobs.page_of(run.kind), run.id)
    row = Markup(
        '<div class="sd-row"><div><a href="{}" dir="auto">{}</a>{}</div>'
        '<span style="display:flex;align-items:center;gap:0.3rem">{}</span></div>'
    )
    name = shortened(run.name, 160) or run.id
    return row.format(address, name, block(dotted(facts), "caption"), Markup().join(buttons))


def _act(action: str, listing: Listing) -> None:
    if action == "again":
        run = jobs.desk().history.load(listing.id)
        st.session_state["compared-with"] = run.id
        jobs.start(lambda desk, on_event: desk.run_again(run, on_event=on_event), listing.name)
    elif action == "compare":
        st.session_state.pop("compared-with", None)
        jobs.show(listing.id)
    elif action == "rename":
        st.dialog(t("Rename"))(_rename)(listing)
    elif action == "delete":
        _confirm_deletion(listing.name, [listing.id])


def _rename(listing: Listing) -> None:
    with st.form("rename", border=False), jobs.explained():
        title = st.text_input(t("Name"), listing.name[:200], max_chars=200)
        if st.form_submit_button(t("Save"), type="primary"):
            jobs.desk().history.rename(listing.id, title)
            st.rerun()


def _confirm_deletion(name: str, run_ids: list[str]) -> None:
    def delete(keep_ratings: bool = False) -> None:
        jobs.wait(lambda desk: desk.history.delete(*run_ids, keep_ratings=keep_ratings))

    doomed = set(run_ids)
    rated = sum(rating.run_id in doomed for rating in jobs.desk().ratings.all())
    choice = Choice(
        "keep_ratings",
        t("Keep the ratings given there: {count}", count=rated),
        t("Siftdesk can still learn from them. They keep their scores, and none of the text."),
        default=True,
    )
    confirm(name, delete, choice if rated else None)


def _import() -> None:
    desk = jobs.desk()
    most = int(desk.settings.limits.upload_mb) + 1  # core names the exact limit
    file = st.file_uploader(t("A run file, from any run's Export menu"), max_upload_size=most)
    if file:
        with jobs.explained():
            run = desk.history.import_file(file.getvalue())
            jobs.show(run.id, jobs.page_of(run.kind))


def _change(change: Change) -> Markup:
    names = {"new": t("New"), "changed": t("Changed"), "gone": t("Gone")}
    before, after = translated(change.before), translated(change.after)
    return Markup('<div class="sd-row">{}<div>{}{}{}</div></div>').format(
        badge(names[change.change], _TONES[change.change]),
        block(after or before),
        block(t("Before: {text}", text=before), "quote") if before and after else "",
        link(change.url, change.title),
    )
