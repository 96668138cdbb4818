"""Findings or hits as cards that can be opened, rated, pinned, excluded and annotated."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.types import Mark, Quote, Run, Scored
from pages.widgets import jobs
from pages.widgets.panel import button, paged, panel
from pages.widgets.results.scores import score_html
from pages.widgets.results.source import open_source
from pages.widgets.text import badge, plain
from pages.widgets.translate import t

S = TypeVar("S", bound=Scored)

_CARD = Markup(
    '<article class="sd-card" data-target="{id}"><span class="sd-number">{number}</span>'
    "<div>{body}{note}<footer>{score}{reason}<span>{buttons}</span></footer></div></article>"
)


def cards(
    run: Run,
    items: Sequence[S],
    body: Callable[[S], Markup],
    key: str,
    reasons: Sequence[str] = (),
) -> None:
    """Numbered from 1. With `reasons` they are the hidden ones, each with why."""
    place, shown = paged(items, f"{key}-page-{run.id}")
    thumbs = _thumbs(run)
    drawn = [
        _CARD.format(
            id=item.id,
            number="" if reasons else index + 1,
            body=body(item),
            note=_note(_mark(run, item)),
            score=score_html(item),
            reason=badge(reasons[index]) if reasons else "",
            buttons=_buttons(run, item, thumbs),
        )
        for index, item in shown
    ]
    with place:
        action, target = panel(*drawn, key=key)
    for _, item in shown:
        if item.id == target:
            act(run, item, action)


def act(run: Run, item: Any, action: str) -> None:
    mark, ratings = _mark(run, item), jobs.desk().ratings
    match action:
        case "up" | "down":
            useful = action == "up"
            with jobs.explained():
                was = ratings.thumbs(run.id).get(item.id)
                ratings.rate(run, item, None if was is useful else useful)
                st.rerun()
        case "open" | "follow":
            with jobs.explained():
                ratings.opened(run, item)
            if action == "open":
                open_source(run.document(item.document_id), item, run)
        case "note":
            with jobs.explained():
                jobs.desk().history.refresh(run)  # someone else may have written one meanwhile
                st.dialog(t("Your note"))(_edit_note)(run, item)
        case "pin":
            _set_mark(run, item, pinned=not mark.pinned)
        case "exclude":
            _set_mark(run, item, excluded=not mark.excluded)
        case "tick":
            _set_mark(run, item, ticked=not mark.ticked)


def _mark(run: Run, item: Scored) -> Mark:
    return run.marks.get(item.id) or Mark()


def _set_mark(run: Run, item: Scored, **changes: Any) -> None:
    jobs.change(run, lambda desk: desk.mark(run.id, item.id, **changes))
    st.rerun()


def _note(mark: Mark) -> Markup:
    return Markup('<p class="sd-note">{}</p>').format(mark.note) if mark.note else Markup()


def _thumbs(run: Run) -> dict[str, bool] | None:
    """None where ratings cannot be kept."""
    if jobs.desk().settings.privacy.keep_history:
        with jobs.explained():
            return jobs.desk().ratings.thumbs(run.id)
    return None


def _buttons(run: Run, item: Scored, thumbs: dict[str, bool] | None) -> Markup:
    mark = _mark(run, item)
    rating = []
    if thumbs is not None:
        rating = [
            button("up", item.id, t("Useful"), "thumb_up", thumbs.get(item.id) is True),
            button("down", item.id, t("Not useful"), "thumb_down", thumbs.get(item.id) is False),
        ]
    return Markup().join(
        [
            button("open", item.id, t("Show in source")) if isinstance(item, Quote) else "",
            *rating,
            button("pin", item.id, t("Pin"), "keep", mark.pinned),
            button("exclude", item.id, t("Exclude"), "visibility_off", mark.excluded),
            button("note", item.id, t("Add a note"), "edit_note"),
        ]
    )


def _edit_note(run: Run, item: Scored) -> None:
    plain(shortened(item.label, 300), "quote")
    with st.form("note", border=False):
        note = st.text_area(t("Your note"), _mark(run, item).note, label_visibility="collapsed")
        if st.form_submit_button(t("Save"), type="primary"):
            _set_mark(run, item, note=note.strip())
