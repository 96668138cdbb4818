"""A finished summary: the brief, the findings, the facts and a box for the next question."""

from collections.abc import Mapping
from functools import partial

import streamlit as st
from markupsafe import Markup

from core.export.blocks import quoted
from core.export.brief import subheadings
from core.messages import shortened
from core.results import BriefSentence, Finding, Selection, Summary
from pages.widgets import jobs
from pages.widgets.panel import button, panel
from pages.widgets.results.cards import act
from pages.widgets.results.outcomes import problems
from pages.widgets.results.source import file_of, page_of
from pages.widgets.results.view import heading, results
from pages.widgets.summarize.facts import facts
from pages.widgets.table import table_html
from pages.widgets.text import Style, badge, block, dotted, link, site
from pages.widgets.translate import t, translated

NEAREST_PASSAGES = 3
KEY_POINTS_SHARE = 1 / 3  # of a quote; any longer, they would only print it a second time


def summary_view(summary: Summary, new: str) -> None:
    """`new` labels the button that leads back to the form."""
    read, total = summary.coverage.read_by_model, summary.coverage.total
    heading(
        summary,
        t("Sources: {count}", count=len(summary.documents)),
        t("{count} characters", count=f"{total:,}") if total else None,
        t("the chat model read {share}", share=f"{read / total:.0%}") if read else None,
        new=new,
        unnamed=t("Overview"),
    )
    _way_back(summary)
    problems(summary)
    results(
        summary,
        t("Findings"),
        partial(_finding, summary),
        above=partial(_brief, summary),
        more={t("Facts"): partial(facts, summary)},
    )


def _brief(summary: Summary, selection: Selection[Finding]) -> None:
    cited = summary.cited(selection.kept)
    headings = subheadings([sentence for sentence, _ in cited])
    lines = [
        _line(summary, sentence, {n: selection.kept[n - 1] for n in numbers}, heading)
        for (sentence, numbers), heading in zip(cited, headings, strict=True)
    ]
    if lines:
        is_quoted = all(sentence.quoted and numbers for sentence, numbers in cited)
        title = t("Brief, in the sources' own words") if is_quoted else t("Brief")
        brief = Markup('<section class="sd-brief">{}{}</section>')
        _act(
            summary, panel(brief.format(block(title, "heading"), Markup().join(lines)), key="brief")
        )
    _nearest(summary, selection, [sentence.heading for sentence, numbers in cited if not numbers])
    shown = {finding.id for finding in selection.kept}
    hidden = sum(not shown.issuperset(sentence.finding_ids) for sentence in summary.sentences)
    if hidden or (selection.kept and not cited):
        _offer_rewrite(summary, hidden, possible=bool(selection.kept))
    if summary.documents:
        _follow_up(summary)


def _line(
    summary: Summary, sentence: BriefSentence, findings: Mapping[int, Finding], heading: str
) -> Markup:
    notes = map(translated, filter(None, [summary.sources_of(sentence), sentence.working]))
    items = Markup().join(Markup("<li>{}</li>").format(item) for item in sentence.items)
    return Markup('{}<p dir="auto" class="{}">{}{}{}</p>{}').format(
        Markup('<h4 dir="auto">{}</h4>').format(translated(heading)) if heading else "",
        "sd-answer" if sentence.is_answer else "",
        translated(sentence.lead_in.text),
        Markup().join(button("open", finding.id, str(n)) for n, finding in findings.items()),
        Markup(' <span class="sd-caption">{}</span>').format(" · ".join(notes)),
        Markup('<ul dir="auto">{}</ul>').format(items) if items else "",
    )


def _nearest(summary: Summary, selection: Selection[Finding], unanswered: list[str]) -> None:
    """For each such question, the passages that came closest, whether shown or hidden."""
    hidden = [finding for finding, reason in selection.dropped if reason != "excluded"]
    parts = []
    for question in unanswered:
        nearest = [one for one in (*selection.kept, *hidden) if one.question in ("", question)]
        if nearest and question:
            parts.append(block(question, "heading"))
        parts += [
            _finding(summary, one) + button("open", one.id, t("Show in source"))
            for one in nearest[:NEAREST_PASSAGES]
        ]
    if parts:
        with st.expander(t("Nearest passages")):
            _act(summary, panel(*parts, key="nearest"))


def _act(summary: Summary, clicked: tuple[str, str]) -> None:
    action, target = clicked
    for finding in summary.candidates:
        if finding.id == target:
            act(summary, finding, action)
            return


def _offer_rewrite(summary: Summary, hidden: int, possible: bool) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    if hidden:
        row.caption(t("Sentences hidden because their findings dropped out: {count}", count=hidden))
    if row.button(t("Rewrite brief"), icon=":material/autorenew:", disabled=not possible):
        with jobs.explained(), st.spinner(t("Write the brief")):
            jobs.wait(lambda desk: desk.rewrite_brief(summary))
            st.rerun()


def _follow_up(summary: Summary) -> None:
    question = st.chat_input(t("Ask a follow-up question about these sources"), key="follow-up")
    if question:
        jobs.start(
            lambda desk, on_event: desk.follow_up(summary, question, on_event=on_event), question
        )


def _way_back(summary: Summary) -> None:
    """From a follow-up to the run that it was asked of, and from a brief to its search."""
    if not (earlier := jobs.desk().history.listing(summary.spec.follows)):
        return
    is_search = earlier.kind == "search"
    label = t("Back to the search") if is_search else t("Back to the earlier question")
    if st.button(label, icon=":material/arrow_back:", type="tertiary"):
        jobs.show(earlier.id, jobs.page_of(earlier.kind))


def _finding(summary: Summary, finding: Finding) -> Markup:
    methods = {
        "fallback": t("Quoted: the chat model failed here"),
        "replaced": t("Quoted: the model's wording was not borne out"),
    }
    is_reworded = finding.text.split() != finding.quote.split()
    points = Markup().join(Markup("<li>{}</li>").format(point) for point in finding.key_points)
    is_condensed = 0 < len("".join(finding.key_points)) <= KEY_POINTS_SHARE * len(finding.quote)
    copies = len(finding.also_in)
    published = summary.document(finding.document_id).published
    source = [
        link(finding.url, shortened(finding.title or finding.url, 70)) if finding.title else None,
        site(finding.url) if finding.title else link(finding.url, shortened(finding.url, 70)),
        file_of(summary.document(finding.document_id)),
        published.isoformat() if published else None,
        page_of(summary.document(finding.document_id), finding),
        t("other sources with this passage: {count}", count=copies) if copies else None,
        badge(t("Search snippet only"), "warning") if finding.snippet_only else None,
        badge(t("Retracted"), "error") if summary.document(finding.document_id).retracted else None,
        *(badge(shortened(q, 50)) for q in summary.questions if q in finding.covers_aspects),
        badge(methods[finding.extract_method], "warning")
        if finding.extract_method in methods
        else None,
    ]
    return Markup().join(
        [
            block(finding.text) if is_reworded else "",
            _quote(finding, "quote" if is_reworded else "body"),
            Markup("<ul>{}</ul>").format(points) if is_reworded and is_condensed else "",
            block(dotted(source), "caption"),
        ]
    )


def _quote(finding: Finding, style: Style) -> Markup:
    """Rows of a table are drawn as a table, under their header."""
    text = f"{finding.header}\n{finding.quote}" if finding.header else finding.quote
    parts = list(quoted(text))
    if not any(part.table for part in parts):
        return block(text, style)
    return Markup().join(
        table_html(part.table[0], part.table[1:]) if part.table else block(part.text, style)
        for part in parts
    )
