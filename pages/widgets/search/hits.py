"""A finished search: who was asked, what models answered, and hits to tick and summarize."""

from datetime import UTC, datetime
from typing import Any

import streamlit as st
from markupsafe import Markup

from core.messages import shortened
from core.results import Found, Hit, ProviderAnswer, Selection
from core.types import Mark, Outcome
from pages.widgets import jobs
from pages.widgets.compare.inputs import compare_hits
from pages.widgets.panel import button
from pages.widgets.results.outcomes import problems
from pages.widgets.results.source import open_source
from pages.widgets.results.view import heading, results
from pages.widgets.search.options import type_names
from pages.widgets.table import text_table
from pages.widgets.text import Tone, badge, block, dotted, html, link, literal, site
from pages.widgets.translate import t, translated

SNIPPET_LENGTH = 360
MOST_LINKS = 10

_CARD = Markup('<h3 style="display: flex; align-items: center; gap: 0.3rem">{}{}</h3>{}{}')
_TONES: dict[str, Tone] = {"used": "success", "skipped": "info", "failed": "error"}


def found_view(run: Found, options: dict[str, Any]) -> None:
    """`options` are those in the form, which a follow-up question inherits."""
    titles = {name: translated(p.title) for name, p in jobs.desk().providers().items()}
    kinds = {
        "chinese": t("Chinese"),
        "english": t("English"),
        "recent": t("Time-sensitive"),
        "science": t("Scholarly"),
        "medicine": t("Medical"),
    }
    asked = [_fate(outcome, titles) for outcome in run.asked() if outcome.state != "skipped"]
    heading(run, *(kinds[kind] for kind in run.route.kinds), Markup(" ").join(asked))
    problems(run)
    _offer_model(run)

    def above(selection: Selection[Hit]) -> None:
        html(*(_answer(answer, titles) for answer in run.answers))
        _follow_ups(run, options)
        _heed_click(run)
        _summarize_button(run, selection)

    results(
        run,
        t("Results"),
        lambda hit: _card(hit, run.marks.get(hit.id, Mark()).ticked, titles),
        above=above,
        more={t("Providers"): lambda _: _providers(run, titles)},
    )


def _fate(outcome: Outcome, titles: dict[str, str]) -> Markup:
    sign = {"used": "✓", "skipped": "–", "failed": "✕"}[outcome.state]
    return badge(f"{sign} {titles.get(outcome.source, outcome.source)}", _TONES[outcome.state])


def _offer_model(run: Found) -> None:
    if run.is_down:
        st.warning(t("No provider answered. Only older results and your Library can be shown."))
    may_ask = jobs.desk().settings.chat.ready and not run.answers and (run.is_down or not run.hits)
    if may_ask and st.button(t("Ask the chat model, without sources")):
        spec = run.spec.model_copy(update={"ask_model": True})
        jobs.start(lambda desk, notify: desk.run(spec, on_event=notify), run.request)


def _answer(answer: ProviderAnswer, titles: dict[str, str]) -> Markup:
    caution = t("A model's words, not evidence") if answer.links else t("No sources")
    links = [link(item.url, shortened(item.label, 50)) for item in answer.links[:MOST_LINKS]]
    return Markup('<div class="sd-brief"><b>{}</b> {}{}{}</div>').format(
        t("Answer from {provider}", provider=titles.get(answer.provider, answer.provider)),
        badge(caution, "warning"),
        block(answer.text),
        block(dotted(links), "caption"),
    )


def _follow_ups(run: Found, options: dict[str, Any]) -> None:
    with st.container(horizontal=True):
        pressed = [
            question
            for number, question in enumerate(run.follow_ups)
            if st.button(literal(question), key=f"follow-up-{number}", icon=":material/search:")
        ]
    if pressed:
        jobs.start(
            lambda desk, notify: desk.search(pressed[0], on_event=notify, **options), pressed[0]
        )


def _heed_click(run: Found) -> None:
    for panel in ("shown", "hidden"):
        action, target = (st.session_state.get(panel) or {}).get("click") or ("", "")
        if action == "view":
            _view(next(hit for hit in run.candidates if hit.id == target))


def _view(hit: Hit) -> None:
    with jobs.explained():
        open_source(jobs.wait(lambda desk: desk.library_text(hit)))


def _summarize_button(run: Found, selection: Selection[Hit]) -> None:
    ticked = run.ticked()
    if not (hits := ticked or selection.kept):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(t("Summarize"), type="primary", icon=":material/summarize:")
        if st.button(t("Compare"), icon=":material/table_chart:"):
            compare_hits(hits, run.request)
        if ticked:
            st.caption(t("Ticked: {count}", count=len(ticked)))
        else:
            st.caption(t("All the hits shown, or only those that you tick."))
    if pressed:
        jobs.start(
            lambda desk, notify: desk.summarize(run.request, hits, follows=run.id, on_event=notify),
            run.request,
            "summarize",
        )


def _card(hit: Hit, is_ticked: bool, titles: dict[str, str]) -> Markup:
    icon = "check_box" if is_ticked else "check_box_outline_blank"
    statuses = {"retracted": badge(t("Retracted"), "error"), "preprint": badge(t("Preprint"))}
    finders = ", ".join(titles.get(name, name) for name in hit.providers)
    details = [
        site(hit.url),
        hit.metadata.get("collection") if hit.source_type != "experience" else None,
        t("page {page}", page=hit.page) if hit.page else None,
        str(hit.published or ""),
        shortened(hit.author, 50),
        badge(type_names()[hit.source_type], "info") if hit.entry_id else finders,
        *(link(url, t("Copy at {site}", site=site(url))) for url in hit.also_at[:3]),
        statuses.get(hit.metadata.get("status", "")),
        badge(_age(hit.cached_at), "warning") if hit.cached_at else None,
        button("view", hit.id, t("Show the text")) if hit.entry_id else None,
    ]
    return _CARD.format(
        button("tick", hit.id, t("Tick"), icon, is_ticked),
        link(hit.url, shortened(hit.label, 200)),
        block(dotted(details), "caption"),
        block(shortened(hit.snippet, SNIPPET_LENGTH)),
    )


def _age(cached_at: datetime) -> str:
    hours = (datetime.now(UTC) - cached_at).total_seconds() / 3600
    if hours < 48:
        return t("Cached {hours} h ago", hours=f"{hours:.0f}")
    return t("Cached {days} days ago", days=f"{hours / 24:.0f}")


def _providers(run: Found, titles: dict[str, str]) -> None:
    reasons = {choice.provider: translated(choice.reason) for choice in run.route.chosen}
    reasons |= dict.fromkeys(run.route.backups, t("A backup, since the engines failed."))
    text_table(
        [t("Provider"), t("Why it was asked"), t("Outcome"), t("Time")],
        [
            [
                _fate(outcome, titles),
                reasons.get(outcome.source, ""),
                translated(outcome.reason),
                badge(t("{seconds} s", seconds=f"{outcome.seconds or 0:.1f}")),
            ]
            for outcome in run.asked()
        ],
    )
    used = {outcome.source for outcome in run.asked()}
    if spare := [titles.get(name, name) for name in run.route.backups if name not in used]:
        html(block(t("Backups that were not needed: {names}", names=", ".join(spare)), "caption"))
