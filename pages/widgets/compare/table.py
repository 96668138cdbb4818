"""The grid as one HTML table, in which every heading and cell is a button."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.results import BY_SOURCE, Column, GridTable, Order, TableCell, TableRow
from pages.widgets.panel import button, paged, panel
from pages.widgets.results.source import ocr_badge
from pages.widgets.text import badge, block, dotted, html
from pages.widgets.translate import t

ROWS_A_PAGE = 50
CELL_CHARACTERS = 360

_ACTION = Markup('<button type="button" data-action="{}" data-target="{}" data-icon="">{}</button>')


def add_styles() -> None:
    st.html(f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>")


def draw_table(table: GridTable, order: Order, run_id: str, *, is_live: bool) -> tuple[str, str]:
    """Returns the action and the target that were clicked."""
    place, rows = paged(table.rows, f"grid-page-{run_id}", ROWS_A_PAGE)
    corner = _heading(BY_SOURCE, t("Source"), Markup(), order, "")
    heads = (_column(column, order, is_live) for column in table.columns)
    body = (_row(row, table.columns, is_live) for _, row in rows)
    drawn = Markup('<table aria-busy="{}"><thead><tr>{}{}</tr></thead><tbody>{}</tbody></table>')
    with place:
        busy, parts = str(is_live).lower(), (Markup().join(heads), Markup().join(body))
        return panel(drawn.format(busy, corner, *parts), key="grid")


def draw_notes(table: GridTable) -> None:
    hint = t("Click a cell to see its page or to change it, and a heading to sort.")
    html(*(block(line, "caption") for line in (*table.mixtures(), hint)))


def _column(column: Column, order: Order, is_live: bool) -> Markup:
    flags = Markup(" ").join(badge(name, "warning") for name in column.flags)
    details = Markup('{}{}<small title="{}">{}</small>').format(
        _small(column.unit), _small(column.period), " ".join(column.flags.values()), flags
    )
    remove = "" if is_live else button("hide", column.id, t("Remove this column"), "close")
    kind = "sd-figure" if column.is_numeric else "sd-words" if not is_live else ""
    return _heading(column.id, column.question, details, order, kind, remove)


def _heading(
    id_: str, title: str, details: Markup, order: Order, kind: str, tools: str = ""
) -> Markup:
    direction = ("descending" if order.descending else "ascending") if order.by == id_ else "none"
    label = Markup('<b dir="auto">{}</b>{}').format(shortened(title, 140), details)
    return Markup('<th scope="col" class="{}" aria-sort="{}">{}<span>{}</span></th>').format(
        kind, direction, _ACTION.format("sort", id_, label), tools
    )


def _row(row: TableRow, columns: Sequence[Column], is_live: bool) -> Markup:
    label = Markup('<b dir="auto">{}</b>{}{}').format(
        shortened(row.label.main, 110),
        _small(shortened(row.label.detail, 90)),
        _small(row.caveat, "sd-caveat"),
    )
    tools = [
        button("details", row.id, t("Correct its details"), "edit") if row.document_id else "",
        button("hide", row.id, t("Remove this row"), "close"),
    ]
    name = Markup('<th scope="row">{}<span>{}</span></th>').format(
        _ACTION.format("source", row.id, label), "" if is_live else Markup().join(tools)
    )
    cells = (_cell(*pair, is_live) for pair in zip(row.cells, columns, strict=True))
    return Markup("<tr>{}{}</tr>").format(name, Markup().join(cells))


def _cell(cell: TableCell, column: Column, is_live: bool) -> Markup:
    if cell.state == "pending" and is_live:
        return Markup('<td><i class="sd-waiting" aria-label="{}"></i></td>').format(t("Working"))
    is_figure = column.is_numeric and (cell.number is not None or cell.state != "found")
    kinds = {"sd-figure": is_figure, "sd-empty": cell.state != "found", "sd-own": bool(cell.edited)}
    edits = {"picked": t("your choice"), "typed": t("typed by you")}
    pages = ", ".join(map(str, cell.pages[:3]))
    facts = [
        t("computed") if cell.answer.working else "",
        Markup("<u>{}</u>").format(t("p. {numbers}", numbers=pages)) if pages else "",
        ocr_badge() if cell.is_ocr else "",
        badge(edits[cell.edited], "info") if cell.edited else "",
    ]
    content = Markup('<p dir="auto">{}</p>{}{}{}').format(
        shortened(cell.text, CELL_CHARACTERS),
        Markup().join(map(_small, cell.qualifiers)),
        _small(dotted(facts)),
        _small(shortened(cell.note), "sd-note"),
    )
    classes = " ".join(name for name, applies in kinds.items() if applies)
    return Markup('<td class="{}">{}</td>').format(
        classes, _ACTION.format("cell", cell.id, content)
    )


def _small(text: str, kind: str = "") -> Markup:
    return Markup('<small class="{}">{}</small>').format(kind, text) if text else Markup()
