"""Knowledge collections and project folders: filling, updating and deleting them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.messages import shortened
from core.results import Collection, Collections, find_urls
from core.runner import Work
from core.types import OnEvent, Run, Source
from core.workbench import Workbench
from pages.widgets import jobs
from pages.widgets.library.confirm import Choice, confirm
from pages.widgets.listings import captions
from pages.widgets.results.outcomes import problems
from pages.widgets.shell.access import is_admin
from pages.widgets.table import table
from pages.widgets.text import block, dotted, html, notice, plain
from pages.widgets.translate import t, translated
from pages.widgets.uploads import uploads


class Indexed(NamedTuple):
    run: Run
    retry: Work


def knowledge() -> None:
    st.caption(t("Files and pages that you keep. The Search page looks in them too."))
    collections = _collections().all(["knowledge"])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        collection = _choose(t("Collection"), collections)
        with _creation(t("New collection"), collections), st.form("new", border=False):
            name, category = st.text_input(t("Name"), max_chars=100), _category()
            if st.form_submit_button(t("Create"), type="primary"):
                with jobs.explained():
                    st.session_state["collection"] = _collections().create(name, category).id
                    st.rerun()
    if collection:
        _add_form(collection)
        _contents(collection, may_change=True)


def projects() -> None:
    st.caption(
        t(
            "Folders of code, configuration and logs. Ignored files, secrets and binaries are left "
            "out. The Search page looks in them too."
        )
    )
    collections = _collections().all(["project"])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        project = _choose(t("Project"), collections)
        if is_admin():
            with _creation(t("Add a folder"), collections), st.form("folder", border=False):
                _folder_form()
    if not is_admin():
        st.info(t("Only an administrator can add or delete project folders."))
    if project:
        _contents(project, may_change=is_admin())


def experience() -> None:
    st.caption(t("To search the findings of these runs, choose “Earlier runs” on the Search page."))
    for collection in _collections().all(["experience"]):
        if _warn_of_backlog(collection) and st.button(t("Update"), icon=":material/sync:"):
            _start(collection)


def show_indexed(indexed: Indexed) -> None:
    if indexed.run.problems:
        problems(indexed.run, indexed.retry)
    else:
        notice(t("“{name}” is up to date.", name=translated(indexed.run.request)), "success")


def _collections() -> Collections:
    return jobs.desk().collections


def _choose(label: str, collections: list[Collection]) -> Collection | None:
    by_id = {collection.id: collection for collection in collections}
    if not by_id:
        return None
    last = st.session_state.get("collection")
    position = list(by_id).index(last) if last in by_id else 0
    # Keyed by the last choice, so that it follows a collection that was just made.
    chosen = st.selectbox(label, by_id, position, lambda i: by_id[i].name, key=f"{label}-{last}")
    if chosen != last:
        st.session_state["collection"] = chosen
        st.rerun()
    return by_id[chosen]


def _creation(label: str, existing: list[Collection]) -> DeltaGenerator:
    """The form is in plain sight for the first one, and folded away after that."""
    if existing:
        return st.popover(label, icon=":material/add:", key=f"{label}-{len(existing)}")
    box = st.container(border=True, width=560)
    box.markdown(f"**{label}**")
    return box


def _category() -> dict[str, str]:
    return {"category": st.text_input(t("Category (optional)"), max_chars=100)}


def _folder_form() -> None:
    path = st.text_input(t("Full path of the folder")).strip().strip('"')
    name, category = st.text_input(t("Name (optional)"), max_chars=100), _category()
    if st.form_submit_button(t("Add and index"), type="primary"):
        with jobs.explained():
            project = _collections().add_project(Path(path), name, category)
            st.session_state["collection"] = project.id
            _start(project)


def _add_form(collection: Collection) -> None:
    desk = jobs.desk()
    runs = [run for run in desk.history.find() if run.sources]
    about = captions(runs)
    with st.form("add", clear_on_submit=True, border=False):
        left, right = st.columns(2)
        with left:
            files = uploads(t("Files"))
        run = left.selectbox(
            t("The sources of a run"),
            runs,
            None,
            lambda run: f"{about[run.id]} · {shortened(run.name)}",
            placeholder=t("Choose a run"),
        )
        links = right.text_area(t("Links to pages"), height="stretch")
        if not st.form_submit_button(t("Add to the collection"), type="primary"):
            return
    sources: list[Source] = [
        *find_urls(links),
        *files,
        *(desk.history.load(run.id).documents if run else ()),
    ]
    if not sources:
        st.warning(t("Choose a file or a run, or paste a link."))
    elif names := desk.collections.namesakes(collection, files):
        st.dialog(t("Replace or keep both?"))(_ask_about_namesakes)(collection, sources, names)
    else:
        _start(collection, sources)


def _ask_about_namesakes(collection: Collection, sources: list[Source], names: list[str]) -> None:
    plain(t("The collection already has a different file named {names}.", names=", ".join(names)))
    with st.container(horizontal=True):
        if st.button(t("Keep both"), type="primary"):
            _start(collection, sources, replace=False)
        if st.button(t("Replace")):
            _start(collection, sources)


def _confirm_deletion(collection: Collection, names: Sequence[str] | None = None) -> None:
    """Of these members, or else of the whole collection."""
    collections = _collections()
    run_ids = collections.runs_holding(collection, names)

    def delete(with_runs: bool = False) -> None:
        if with_runs:
            jobs.wait(lambda desk: desk.history.delete(*run_ids, keep_ratings=True))
        if names is None:
            collections.delete(collection)
        else:
            collections.remove(collection, names)

    choice = Choice(
        "with_runs",
        t("Also delete the runs that hold its text: {count}", count=len(run_ids)),
        t("If they stay, the text can still be found in them, and under Earlier runs."),
        default=False,
    )
    confirm(", ".join(names or [collection.name]), delete, choice if run_ids else None)


def _contents(collection: Collection, may_change: bool) -> None:
    members = _collections().members(collection)
    facts = [
        collection.folder,
        t("Documents: {count}", count=sum(not member.skipped for member in members)),
        t("Passages: {count}", count=sum(member.passages for member in members)),
        *(f"{key}: {value}" for key, value in collection.metadata.items()),
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        html(block(collection.name, "heading"), block(dotted(facts), "caption"))
        if st.button(t("Update"), icon=":material/sync:", help=t("Index whatever has changed.")):
            _start(collection)
        with st.popover(t("Metadata"), icon=":material/label:", disabled=not may_change):
            _metadata_form(collection)
        if st.button(t("Delete"), icon=":material/delete:", disabled=not may_change):
            _confirm_deletion(collection)
    _warn_of_backlog(collection)
    if not members:
        return
    if collection.type == "project":
        rows = [
            {t("File"): m.name, t("Passages"): m.passages, t("Skipped"): translated(m.skipped)}
            for m in members
        ]
        table(rows, key="files")
        return
    rows = [{"title": m.title, t("Source"): m.name, t("Passages"): m.passages} for m in members]
    picked = table(rows, key=f"members-{collection.id}-{len(rows)}", on_select="rerun")
    names = [members[row].name for row in picked.selection.rows]
    if st.button(t("Remove the ticked documents"), disabled=not names):
        _confirm_deletion(collection, names)


def _metadata_form(collection: Collection) -> None:
    with st.form(f"metadata-{collection.id}", border=False):
        st.caption(t("A search can be limited to these values. Clear a value to remove it."))
        known = {"category": "", **collection.metadata}
        values = {}
        for key, value in [*known.items(), ("", "")]:
            left, right = st.columns(2)
            name = left.text_input(t("Field"), key, key=f"field-{collection.id}-{known}-{key}")
            values[name] = right.text_input(
                t("Value"), value, key=f"value-{collection.id}-{known}-{key}"
            )
        if st.form_submit_button(t("Save"), type="primary"):
            _collections().describe(collection, values)
            st.rerun()


def _warn_of_backlog(collection: Collection) -> bool:
    if count := _collections().backlog(collection):
        st.info(t("Passages found by keyword only until you press Update: {count}", count=count))
    return bool(count)


def _start(collection: Collection, sources: Sequence[Source] = (), replace: bool = True) -> None:
    async def index(desk: Workbench, on_event: OnEvent) -> Indexed:
        run = await desk.index(collection, sources, replace=replace, on_event=on_event)
        return Indexed(run, index)

    jobs.start(index, translated(collection.title))
