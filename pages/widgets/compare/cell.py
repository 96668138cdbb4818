"""An open cell: its answer beside the printed page, and the ways to change it."""

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.results import Column, Grid, TableCell, TableRow, candidate_id
from core.types import Answer, Quote
from pages.widgets import jobs
from pages.widgets.panel import button, panel
from pages.widgets.results.source import source_view
from pages.widgets.text import badge, block, literal, notice
from pages.widgets.translate import t, translated, translator

_OPEN, _SEEN = "open-cell", "open-cell-quote"


def open_cell(run: Grid, cell_id: str) -> None:
    """Kept in the session, so that the dialog outlasts the end of a running job."""
    st.session_state[_OPEN] = run.id, cell_id
    st.session_state.pop(_SEEN, None)


def cell_dialog(run: Grid, *, can_edit: bool) -> None:
    """Draws the open cell, if there is one."""
    run_id, cell_id = st.session_state.get(_OPEN, ("", ""))
    if run_id == run.id and (place := run.table(translator()).find(cell_id)):
        title = literal(shortened(f"{place[1].question} · {place[0].name}", 110))
        st.dialog(title, width="large", on_dismiss=_close)(_body)(run, *place, can_edit)


def _close() -> None:
    st.session_state.pop(_OPEN, None)


def _body(run: Grid, row: TableRow, column: Column, cell: TableCell, can_edit: bool) -> None:
    shown = candidate_id(cell.answer)
    others = [one for one in run.candidates_of(cell.id) if candidate_id(one) != shown]
    answers = [cell.answer, *others]
    left, right = st.columns([2, 3], gap="medium")
    with left:
        options = [_option(answer, place, can_edit) for place, answer in enumerate(others, 1)]
        title = Markup('<p class="sd-caption sd-options">{}</p>').format(t("Other candidates"))
        action, target = panel(
            _answer(cell, can_edit), *([title, *options] if options else ()), key="cell"
        )
        if can_edit:
            _own_value(run, column, cell)
    if action == "see":
        st.session_state[_SEEN] = tuple(map(int, target.split()))
    elif action == "pick":
        _edit(run, cell, answers[int(target)])
    elif action in ("reject", "undo"):
        _edit(run, cell, Answer(question=column.question) if action == "reject" else None)
    with right:
        quote = _quote_in_view(answers)
        if document_id := quote.document_id if quote else row.document_id:
            document = run.document(document_id)
            source_view(document, quote, run if can_edit else None, key=f"page-{cell.id}")
        elif row.problem:
            notice(row.problem, "warning")


def _quote_in_view(answers: list[Answer]) -> Quote | None:
    """The one that was asked for, or else the cell's own."""
    place, number = st.session_state.get(_SEEN, (0, 0))
    quotes = answers[place].quotes if place < len(answers) else []
    return quotes[number] if number < len(quotes) else None


def _answer(cell: TableCell, can_edit: bool) -> Markup:
    answer, parts = cell.answer, []
    if cell.number is not None:
        parts.append(Markup("<strong>{}<small>{}</small></strong>").format(cell.text, cell.unit))
    if cell.number is None or cell.edited != "typed":
        parts.append(block(translated(answer.text)))
    if answer.working:
        parts.append(block(translated(answer.working), "caption"))
    if cell.state == "not found" and not cell.edited:
        hint = t("No answer was found in this source. Asking in its own terms may find one.")
        parts.append(block(hint, "caption"))
    if cell.edited:
        edits = {"picked": t("your choice"), "typed": t("typed by you")}
        parts.append(badge(edits[cell.edited], "info"))
    buttons = [_see(answer, 0)] if len(answer.quotes) > 1 or _SEEN in st.session_state else []
    if can_edit and cell.edited:
        buttons.append(button("undo", "", t("Undo my change")))
    elif can_edit and answer.found:
        buttons.append(button("reject", "", t("Wrong: mark as not found")))
    card = Markup('<div class="sd-answer">{}<footer>{}</footer></div>')
    return card.format(Markup().join(parts), Markup().join(buttons))


def _option(answer: Answer, place: int, can_edit: bool) -> Markup:
    return Markup('<div class="sd-option">{}<footer>{}{}</footer></div>').format(
        block(shortened(translated(answer.text), 300)),
        button("pick", str(place), t("Use this one")) if can_edit else "",
        _see(answer, place),
    )


def _see(answer: Answer, place: int) -> Markup:
    """A button for each quote, since a computed figure has several."""
    return Markup().join(
        button("see", f"{place} {number}", _see_label(quote, number, len(answer.quotes)))
        for number, quote in enumerate(answer.quotes)
    )


def _see_label(quote: Quote, number: int, count: int) -> str:
    if count > 1:
        return t("Show quote {number}", number=number + 1)
    return t("Show page {number}", number=quote.page) if quote.page else t("Show in source")


def _own_value(run: Grid, column: Column, cell: TableCell) -> None:
    scale, typed = column.scale_of(cell), cell.text if cell.edited == "typed" else ""
    unit = translated(scale.label) if scale else ""
    with st.form(f"own-{cell.id}", border=False):
        value = st.text_input(t("Type your own answer"), typed)
        if unit:
            st.caption(t("A bare number is in {unit}", unit=literal(unit)))
        note = st.text_input(t("Your note"), cell.note).strip()
        if st.form_submit_button(t("Save"), type="primary"):
            if note != cell.note:
                jobs.change(run, lambda desk: desk.mark(run.id, cell.id, note=note))
            if value.strip() != typed:
                _edit(run, cell, value)
            _close()
            st.rerun()


def _edit(run: Grid, cell: TableCell, answer: Answer | str | None) -> None:
    translate = translator()
    jobs.change(run, lambda desk: desk.edit_cell(run, cell.id, answer, translate))
    _close()
    st.rerun()
