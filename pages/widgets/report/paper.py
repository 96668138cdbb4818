"""Draws a report as a sheet of paper, with buttons beside each sentence."""

import re
from collections.abc import Iterator

from markupsafe import Markup

from core.export.report import closing_blocks, opening_blocks, tables_of
from core.export.webpage import element
from core.results import Report, Section, Statement
from core.types import Run
from pages.widgets.fact_check.verdicts import TONES, name_of
from pages.widgets.panel import button
from pages.widgets.results.source import ocr_badge
from pages.widgets.text import badge, block
from pages.widgets.translate import t, translator

STYLE = """<style>
.sd-paper { border: 1px solid var(--line); border-radius: 0.6rem; padding: 2rem 2.4rem; }
.sd .sd-paper h1 { font-size: 1.7rem; line-height: 1.3; padding: 0 0 0.3rem; }
.sd .sd-paper h2 { color: var(--accent); font-size: 1.1rem; margin: 1.5rem 0 0.3rem; }
.sd .sd-paper h4 { font-size: 0.95rem; padding: 0.8rem 0 0.2rem; }
.sd-paper :is(.note, .caption, .item, .reference) { font-size: 0.87rem; margin: 0.3rem 0; }
.sd-paper :is(.note, .caption) { color: var(--faint); }
.sd .sd-paper .caption { margin-top: 0.9rem; }
.sd .sd-paper table { font-size: 0.85rem; }
.sd .sd-paper :is(td, th) { padding-block: 0.2rem; }
.sd .sd-paper .number { text-align: right; white-space: nowrap; }
.sd-paper .cited { background: #ffd54a33; font-weight: 600; }
.sd-paper .table { overflow-x: auto; }
.sd-sentence { border-radius: 0.4rem; display: flex; gap: 0.5rem; margin: 0 -0.6rem; padding: 0.3rem 0.6rem; }
.sd-sentence:hover { background: var(--wash); }
.sd-sentence > div { flex: 1; min-width: 0; }
.sd-sentence > span { align-items: start; display: flex; opacity: 0.55; }
.sd-sentence:is(:hover, :focus-within) > span { opacity: 1; }
.sd-sentence del { color: var(--faint); }
</style>"""  # noqa: E501


def paper(run: Run, report: Report) -> Markup:
    """The blocks around the sentences are those of the HTML file, which escapes its own text."""
    tables = tables_of(run, report)
    opening, closing = (
        Markup("".join(map(element, blocks)))
        for blocks in (
            opening_blocks(run, report, translator()),
            closing_blocks(run, report, tables, translator()),
        )
    )
    sections = Markup().join(part for section in report.sections for part in _section(run, section))
    return Markup('<div class="sd-paper">{}{}{}</div>').format(opening, sections, closing)


def _section(run: Run, section: Section) -> Iterator[Markup]:
    yield Markup('<h2 dir="auto">{}</h2>').format(section.heading)
    for statement in section.statements:
        yield Markup('<div class="sd-sentence"><div>{}</div><span>{}</span></div>').format(
            _words(run, statement), _buttons(statement, section)
        )


def _words(run: Run, statement: Statement) -> Markup:
    if statement.edit.removed:
        return block(Markup("<del>{}</del>").format(statement.text))
    verdict = statement.verdict
    places = {quote.page or quote.document_id: n for n, quote in enumerate(statement.quotes)}
    sources = (
        button("open", f"{statement.id} {n}", _link_text(place, statement.text))
        for place, n in places.items()
    )
    opening = badge(name_of(verdict), TONES.get(verdict, "info")) + " " if verdict else ""
    warning = Markup(" ") + ocr_badge() if any(map(run.is_ocr, statement.quotes)) else ""
    lines = [block(Markup().join([opening, statement.text, *sources, warning]))]
    if statement.remark:
        lines.append(block(statement.remark, "caption"))
    if statement.is_unsupported:
        lines.append(badge(t("Rewritten. Its sources do not bear this wording out."), "error"))
    elif statement.edit.text and statement.quotes:
        lines.append(badge(t("Rewritten, and borne out by its sources"), "success"))
    if statement.note:
        lines.append(Markup('<p class="sd-note">{}</p>').format(statement.note))
    return Markup().join(lines)


def _link_text(place: int | str, sentence: str) -> str:
    """The page, unless there is none or the sentence ends with it already."""
    if isinstance(place, int) and not re.search(rf"\D{place}\D?[)）]$", sentence):
        return t("p. {number}", number=place)
    return t("Source")


def _buttons(statement: Statement, section: Section) -> Markup:
    if statement.edit.removed:
        return button("remove", statement.id, t("Restore"))
    kept = section.kept
    return Markup().join(
        [
            button("up", statement.id, t("Move up"), "arrow_upward") * (statement != kept[0]),
            button("down", statement.id, t("Move down"), "arrow_downward")
            * (statement != kept[-1]),
            button("rewrite", statement.id, t("Rewrite the sentence"), "edit"),
            button("remove", statement.id, t("Remove"), "close"),
        ]
    )
