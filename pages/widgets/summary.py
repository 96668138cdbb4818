"""A finished summary: the brief, the findings, the facts and a box for the next question."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from core.ranking.fusion import Selection
from core.summary.facts import facts_table
from core.summary.result import Finding, Summary
from pages.widgets import jobs
from pages.widgets.cards import act
from pages.widgets.exports import csv_file, file_stem
from pages.widgets.outcomes import problems
from pages.widgets.panel import button, panel
from pages.widgets.results import heading, results
from pages.widgets.table import text_table
from pages.widgets.text import badge, block, dotted, link, notice, shortened, site
from pages.widgets.translate import t

MOST_FACTS = 200


def summary_view(summary: Summary, new: str) -> None:
    """`new` labels the button that leads back to the form."""
    read, total = summary.coverage.read_by_model, summary.coverage.total
    heading(
        summary,
        t("Sources: {count}", count=len(summary.documents)),
        t("{count} characters", count=f"{total:,}") if total else None,
        t("the chat model read {share}", share=f"{read / total:.0%}") if read else None,
        new=new,
    )
    if summary.kind == "summarize":
        problems(summary, lambda desk, on_event: desk.retry(summary, on_event=on_event))
    else:
        problems(summary)
    results(
        summary,
        t("Findings"),
        partial(_finding, summary),
        above=partial(_brief, summary),
        more={t("Facts"): lambda _: _facts(summary)},
    )


def _brief(summary: Summary, selection: Selection[Finding]) -> None:
    cited = summary.cited(selection.kept)
    sentences = [
        Markup('<p dir="auto">{}{}{}</p>').format(
            sentence.text,
            Markup().join(button("open", selection.kept[n - 1].id, str(n)) for n in numbers),
            Markup(' <span class="sd-caption">{}</span>').format(sentence.working),
        )
        for sentence, numbers in cited
    ]
    if sentences:
        quoted = all(sentence.quoted for sentence, _ in cited)
        title = t("Brief, in the sources' own words") if quoted else t("Brief")
        brief = Markup('<section class="sd-brief">{}{}</section>')
        action, target = panel(
            brief.format(block(title, "heading"), Markup().join(sentences)), key="brief"
        )
        for finding in selection.kept:
            if finding.id == target:
                act(summary, finding, action)
    for question in summary.unanswered(selection.kept) if selection.kept else ():
        notice(t("No finding shown answers: {question}", question=question))
    hidden = len(summary.sentences) - len(cited)
    if hidden or (selection.kept and not cited):
        _offer_rewrite(summary, hidden, possible=bool(selection.kept))
    if summary.documents:
        _follow_up(summary)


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


def _finding(summary: Summary, finding: Finding) -> Markup:
    methods = {
        "fallback": t("Quoted: the chat model failed here"),
        "replaced": t("Quoted: the model's wording was not borne out"),
    }
    is_reworded = finding.text.split() != finding.quote.split()
    points = Markup().join(Markup("<li>{}</li>").format(point) for point in finding.key_points)
    copies = len(finding.also_in)
    source = [
        link(finding.url, shortened(finding.title or finding.url, 70)) if finding.title else None,
        site(finding.url) if finding.title else link(finding.url, shortened(finding.url, 70)),
        t("page {number}", number=finding.page) if finding.page else None,
        t("other sources with this passage: {count}", count=copies) if copies else None,
        badge(t("Search snippet only"), "warning") if finding.snippet_only else None,
        *(badge(shortened(aspect, 50)) for aspect in finding.covers_aspects),
        badge(methods[finding.extract_method], "warning")
        if finding.extract_method in methods
        else None,
    ]
    return Markup().join(
        [
            block(finding.header, "caption") if finding.header else "",
            block(finding.text),
            block(finding.quote, "quote") if is_reworded else "",
            Markup("<ul>{}</ul>").format(points) if is_reworded and points else "",
            block(dotted(source), "caption"),
        ]
    )


def _facts(summary: Summary) -> None:
    if jobs.desk().settings.chat.ready and st.button(t("Find entities and relations")):
        with jobs.explained(), st.spinner(t("Asking the chat model")):
            jobs.wait(lambda desk: desk.find_relations(summary))
            st.session_state["asked_for_relations"] = summary.id
            st.rerun()  # a problem that came up belongs above the results
    if st.session_state.get("asked_for_relations") == summary.id and not summary.relations:
        st.caption(t("The chat model found no relation that the quotes bear out."))
    facts = facts_table(summary)
    if not facts:
        st.caption(t("The findings shown hold no figures or dates."))
        return
    kinds = {"figure": t("Figure"), "date": t("Date"), "relation": t("Relation")}
    rows = [
        [
            str(fact["number"]),
            kinds[str(fact["kind"])],
            Markup("<b>{}</b>").format(fact["fact"]),
            f"{fact['value']} {fact['unit']}",
            shortened(str(fact["quote"]), 300),
        ]
        for fact in facts[:MOST_FACTS]
    ]
    text_table([t("Finding"), t("Kind"), t("As written"), t("Value"), t("Quote")], rows)
    st.download_button(
        t("Download all {count} as CSV", count=len(facts)),
        partial(csv_file, facts),
        f"{file_stem(summary)}-facts.csv",
        on_click="ignore",
    )
