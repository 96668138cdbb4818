"""One claim's verdict, with the quotes for and against and the controls that recompute it."""

from collections.abc import Sequence
from typing import get_args

import streamlit as st
from markupsafe import Markup

from core.export.blocks import quoted
from core.messages import shortened
from core.results import Case, Check, CodeCheck, Evidence, Judged, Ruling, Stance, tally
from core.settings.factcheck import Rules
from core.types import Mark
from pages.widgets import jobs
from pages.widgets.fact_check.timeline import timeline_chart
from pages.widgets.panel import button, panel
from pages.widgets.results.bound import bound
from pages.widgets.results.outcomes import outcomes, problems
from pages.widgets.results.source import about, open_source
from pages.widgets.results.view import heading
from pages.widgets.table import table_html, text_table
from pages.widgets.text import Tone, badge, block, dotted, html, link
from pages.widgets.translate import t, translated, translated_label

TONES: dict[str | None, Tone] = {
    "supported": "success", "supports": "success", "passed": "success", "verified": "success",
    "matches the source": "success", "differs from the source": "error",
    "refuted": "error", "refutes": "error", "failed": "error",
    "conflicting": "warning", "mixed": "warning", "doubt": "warning", "questionable": "warning",
}  # fmt: skip


def check_view(run: Check) -> None:
    heading(run, new=t("New check"))
    problems(run)
    _live_check(run)


@st.fragment
def _live_check(run: Check) -> None:
    rule_sliders(run)
    case_view(run, run.case)


def name_of(value: str | None) -> str:
    """A verdict, a status or a stance, as a label."""
    return translated_label(value).capitalize() if value else t("No verdict")


def rule_sliders(run: Judged) -> None:
    with st.expander(t("Thresholds"), type="compact"):
        ranges = {"support": (0.05, 1.0, 0.05), "refute": (0.05, 1.0, 0.05), "origins": (1, 10, 1)}
        for column, (name, (least, most, step)) in zip(st.columns(3), ranges.items(), strict=True):
            field = Rules.model_fields[name]
            column.slider(
                translated_label(field.title or name),
                least,
                most,
                step=step,
                help=translated_label(field.description or ""),
                **bound(run, "rules", name),
            )


def case_view(run: Judged, case: Case) -> None:
    ruling = run.rule(case)
    html(_banner(case, ruling))
    names = [t("Evidence"), t("Origins"), t("Timeline"), t("Sources")]
    evidence, origins, timeline, sources = st.tabs(names)
    with evidence:
        _evidence(run, case, ruling)
    with origins:
        _origins(run, ruling)
    with timeline:
        timeline_chart(case.claim, ruling.evidence)
    with sources:
        outcomes(run)


def _banner(case: Case, ruling: Ruling) -> Markup:
    parts = ruling.confidence
    confidence = t(
        "Confidence {total} = strength {strength} × independence {independence} "
        "× agreement {agreement} × checks {checks}",
        total=f"{parts.total:.2f}",
        **{name: f"{value:.2f}" for name, value in parts},
    )
    # Beside any other verdict, "Unverified" would read as a doubt about the verdict itself.
    has_status = ruling.verdict == "supported" or ruling.status != "unverified"
    status = _badge(ruling.status) if has_status else ""
    is_counted = ruling.origins and not (case.own_sources and len(ruling.origins) == 1)
    lines = [
        Markup("<h3>{} {}</h3>").format(name_of(ruling.verdict), status),
        block(
            dotted([translated(tally(ruling)) if is_counted else None, translated(ruling.reason)])
        ),
        *(
            block(Markup("{} {}").format(_badge(verdict), part))
            for part, verdict in zip(case.parts, ruling.parts, strict=False)
            if len(case.parts) > 1
        ),
        *(
            _check(c)
            for c in ruling.checks
            if c.result != "passed" and c.message not in ruling.reason
        ),
        block(confidence, "caption") if parts.total else "",
    ]
    frame = Markup('<div class="sd-notice sd-{}" role="status">{}</div>')
    return frame.format(TONES.get(ruling.verdict, "info"), Markup().join(lines))


def _badge(value: str) -> Markup:
    return badge(name_of(value), TONES.get(value, "info"))


def _check(check: CodeCheck) -> Markup:
    labels = {"passed": t("Check passed"), "failed": t("Check failed"), "doubt": t("Doubt")}
    label = badge(labels.get(check.result, t("Note")), TONES.get(check.result, "info"))
    return block(Markup("{} {}").format(label, translated(check.message)), "caption")


def _evidence(run: Judged, case: Case, ruling: Ruling) -> None:
    sides = {
        stance: [one for one in ruling.evidence if one.stance == stance]
        for stance in get_args(Stance)
    }
    titles = {"supports": t("For the claim"), "refutes": t("Against the claim")}
    taken = [stance for stance in titles if sides[stance]]
    for column, stance in zip(st.columns(len(taken) or 1, gap="large"), taken, strict=False):
        with column:
            _cards(run, case, sides[stance], titles[stance], stance)
    if sides["neutral"]:
        _cards(run, case, sides["neutral"], t("Related, but taking no side"), "neutral")
    excluded = [one for one in case.candidates if run.marks.get(one.document_id, Mark()).excluded]
    if excluded:
        _cards(run, case, excluded, t("Excluded by you"), "excluded")
    if not case.candidates and case.state != "waiting":
        st.caption(t("No passage bears on this claim. The Sources tab shows what was tried."))


def _cards(run: Judged, case: Case, evidence: Sequence[Evidence], title: str, key: str) -> None:
    cards = (_card(run, case, one, key == "excluded") for one in evidence)
    action, target = panel(block(title, "heading"), *cards, key=f"evidence-{key}")
    if one := next((one for one in evidence if one.id == target), None):
        _act(run, one, action)


def _card(run: Judged, case: Case, one: Evidence, is_excluded: bool) -> Markup:
    document = run.document(one.document_id)
    judges = {"entailment": t("Local model"), "chat": t("Chat model")}
    odds = t(
        "for {support}, against {refute}", support=f"{one.support:.2f}", refute=f"{one.refute:.2f}"
    )
    details = [
        about(document, one),
        t("Checked in code") if one.judge == "code" else None,
        f"{judges[one.judge]}: {odds}" if one.judge in judges else None,
        badge(t("Corrected by you"), "info") if one.id in run.corrections else None,
    ]
    stances = {"supports": t("For"), "refutes": t("Against"), "neutral": t("Neither")}
    buttons = [button("open", one.id, t("Show in source"))]
    if not is_excluded:
        buttons += [button(s, one.id, label, on=s == one.stance) for s, label in stances.items()]
    buttons.append(button("exclude", one.id, t("Restore") if is_excluded else t("Exclude source")))
    reason = t("The chat model's reason: {reason}", reason=one.reasoning)
    reasoning = block(reason, "caption") if one.reasoning else ""
    return Markup('<div class="sd-card">{}{}{}{}{}<div>{}</div></div>').format(
        block(link(one.url, shortened(document.name, 120))),
        block(dotted(details), "caption"),
        block(t("On: {part}", part=case.parts[one.part]), "caption") if len(case.parts) > 1 else "",
        _passage(one),
        Markup().join([*map(_check, one.checks), reasoning]),
        Markup().join(buttons),
    )


def _passage(one: Evidence) -> Markup:
    """The quote, marked among its context. A row is drawn as a table, under its header."""
    rows = next(quoted(f"{one.header}\n{one.quote}")).table if one.header else ()
    quotes = sorted([*one.context] if rows else [one, *one.context], key=lambda quote: quote.start)
    sentences = Markup(" … ").join(
        Markup("<mark>{}</mark>").format(quote.quote.lstrip("# "))
        if quote is one
        else shortened(quote.quote.lstrip("# "), 300)
        for quote in quotes
    )
    table = table_html(rows[0], rows[1:]) if rows else ""
    return Markup().join([table, block(sentences, "quote") if quotes else ""])


def _act(run: Judged, one: Evidence, action: str) -> None:
    if action == "open":
        open_source(run.document(one.document_id), one, run)
        return
    if action == "exclude":
        excluded = not run.marks.get(one.document_id, Mark()).excluded
        jobs.change(run, lambda desk: desk.mark(run.id, one.document_id, excluded=excluded))
    elif stance := next((stance for stance in get_args(Stance) if stance == action), None):
        # A second press hands it back to the judge.
        chosen = None if run.corrections.get(one.id) == stance else stance
        jobs.change(run, lambda desk: desk.correct(run.id, one.id, chosen))
    st.rerun(scope="fragment")


def _origins(run: Judged, ruling: Ruling) -> None:
    if not ruling.origins:
        st.caption(t("No source takes a side."))
        return
    text_table(
        [t("Origin"), t("Stance"), t("Pages"), t("Why they count as one")],
        [
            [
                shortened(translated(origin.name), 60),
                _badge(origin.stance),
                Markup().join(
                    block(link(document.url, shortened(document.name, 60)))
                    for document in map(run.document, origin.document_ids)
                ),
                Markup().join(block(translated(reason), "caption") for reason in origin.reasons),
            ]
            for origin in ruling.origins
        ],
    )
