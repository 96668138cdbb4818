"""A grid on the page: while its cells fill in, and once it can be edited and added to."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.messages import shortened
from core.results import STAGE, Grid, GridTable, Order, check_size, column_id
from core.runner import Job
from pages.widgets import jobs
from pages.widgets.compare.cell import cell_dialog, open_cell
from pages.widgets.compare.charts import charts
from pages.widgets.compare.inputs import choose_sources, forget_hits, save_template
from pages.widgets.compare.table import draw_notes, draw_table
from pages.widgets.help import problem_html
from pages.widgets.panel import button, panel
from pages.widgets.results.details import edit_details
from pages.widgets.results.outcomes import outcomes, problems
from pages.widgets.results.source import open_source
from pages.widgets.results.view import heading
from pages.widgets.text import block, dotted, html, notice
from pages.widgets.translate import t, translated, translator

POLL_SECONDS = 0.6
CELLS_A_SECOND = 400  # a larger grid is redrawn less often, to leave the job its time
RECENT_PROBLEMS = 3


def live_view() -> None:
    forget_hits()
    if not (job := jobs.runner().find(jobs.link())):
        return
    grid = job.run if isinstance(job.run, Grid) else None
    cells = len(grid.sources) * len(grid.questions) if grid else 0
    with st.container(key="grid-view"):
        st.fragment(_watch, run_every=POLL_SECONDS + cells / CELLS_A_SECOND)(job)
    if grid:
        cell_dialog(grid, can_edit=False)


def _watch(job: Job) -> None:
    if job.ended.is_set():
        st.rerun()
    if jobs.link() != job.link:  # its run has been stored since
        jobs.show(job.link)
    grid = job.run if isinstance(job.run, Grid) else Grid()
    table, stages = grid.table(translator()), list(job.stages.values())
    going = [translated(event.message) for event in stages if not 0 < event.total <= event.done]
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        html(
            block(grid.title or job.label, "heading"),
            block(dotted(going) or t("Starting"), "caption"),
        )
        st.button(t("Cancel"), icon=":material/stop_circle:", on_click=job.cancel)
    cells = job.stages.get(STAGE)
    st.progress(cells.done / cells.total if cells and cells.total else 0)
    action, target = draw_table(table, grid.order, grid.id, is_live=True)
    html(*map(problem_html, job.problems[-RECENT_PROBLEMS:]))
    if action == "cell":
        open_cell(grid, target)
        st.rerun()


def grid_view(run: Grid) -> None:
    table = run.table(translator())
    found = sum(cell.state == "found" for cell in table.cells)
    with st.container(key="grid-view"):
        heading(
            run.model_copy(update={"title": table.title}),
            t("Sources: {count}", count=len(table.rows)),
            t("Cells answered: {found} of {count}", found=found, count=len(table.cells)),
            new=t("New grid"),
        )
        problems(run)
        _toolbar(run, table)
        names = [t("Grid"), t("Charts"), t("Sources")]
        cells, plots, sources = st.tabs(names, key=f"tabs-{run.id}", on_change="rerun")
        if cells.open:
            with cells:
                action, target = draw_table(table, run.order, run.id, is_live=False)
                draw_notes(table)
                _removed(run)
            _act(run, table, action, target)
        elif plots.open:
            with plots:
                charts(table, run.id)
        else:
            with sources:
                outcomes(run)
    cell_dialog(run, can_edit=True)


def _toolbar(run: Grid, table: GridTable) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with (
            st.form("add-question", clear_on_submit=True, border=False),
            st.container(horizontal=True),
        ):
            question = st.text_input(
                t("Another question"),
                placeholder=t("Ask every source another question"),
                label_visibility="collapsed",
            ).strip()
            wants_column = st.form_submit_button(t("Add a column"), icon=":material/view_column:")
        if st.button(t("Add rows"), icon=":material/table_rows:"):
            st.dialog(t("Add rows"))(_add_rows)(run)
        save_template([column.question for column in table.columns])
        if st.button(t("Rename"), type="tertiary", icon=":material/edit:"):
            st.dialog(t("Rename"))(_rename)(run, table.title)
    if wants_column and question:
        _extend(run, questions=[question])


def _add_rows(run: Grid) -> None:
    sources = choose_sources(f"add-{run.id}")
    if st.button(t("Add"), type="primary"):
        if sources:
            _extend(run, sources=sources)
        notice(t("Add a file, a link or a collection for the rows."), "warning")


def _extend(run: Grid, questions: Sequence[str] = (), sources: Sequence[Any] = ()) -> None:
    with jobs.explained():  # refused here, the grid stays on the page
        size = len(run.questions) + len(questions), len(run.sources) + len(sources)
        check_size(*size, jobs.desk().settings.limits)
        jobs.start(
            lambda desk, notify: desk.compare(questions, sources, extends=run, on_event=notify),
            t("Comparison"),
        )


def _rename(run: Grid, title: str) -> None:
    with st.form("rename", border=False), jobs.explained():
        title = st.text_input(t("Name"), title[:200], max_chars=200)
        if st.form_submit_button(t("Save"), type="primary"):
            jobs.desk().history.rename(run.id, title)
            st.rerun()


def _act(run: Grid, table: GridTable, action: str, target: str) -> None:
    document_id = next((row.document_id for row in table.rows if row.id == target), None)
    if action == "cell":
        open_cell(run, target)
    elif action == "source" and document_id:
        open_source(run.document(document_id), run=run)
    elif action == "details" and document_id:
        edit_details(run, run.document(document_id))
    elif action == "hide":
        _hide(run, target, is_hidden=True)
    elif action == "sort":
        order = _next_order(run.order, target, table)
        jobs.change(run, lambda desk: desk.tune(run.id, order=order))
        st.rerun()


def _next_order(order: Order, by: str, table: GridTable) -> Order:
    """Figures start with the largest. A second click turns it round, and a third undoes it."""
    first = any(column.id == by and column.is_numeric for column in table.columns)
    if order.by != by:
        return Order(by=by, descending=first)
    return Order(by=by, descending=not first) if order.descending == first else Order()


def _removed(run: Grid) -> None:
    names = {column_id(question): question for question in run.questions}
    names |= {line.id: translated(line.name) for line in run.lines([])}
    hidden = [button("show", id_, shortened(names[id_], 50)) for id_ in names if run.is_hidden(id_)]
    if hidden:
        line = t("Removed. Click to bring back:") + dotted(hidden)
        if target := panel(block(line, "caption"), key="removed")[1]:
            _hide(run, target, is_hidden=False)


def _hide(run: Grid, id_: str, *, is_hidden: bool) -> None:
    jobs.change(run, lambda desk: desk.mark(run.id, id_, excluded=is_hidden))
    st.rerun()
