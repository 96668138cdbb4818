"""The appendix's account of how a run was made: every threshold and exclusion, in plain words."""

from collections.abc import Iterator

from core.factcheck.result import Judged
from core.messages import joined, label, say, shortened
from core.report.wording import plain_words
from core.settings.scoring import SIGNALS, Controls, Weights
from core.summary.result import Summary
from core.types import Run

EXCERPT_CHARACTERS = 160


def method(run: Run) -> Iterator[str]:
    if run.usage.chat_calls:
        yield say("A chat model took part. Each of its statements was checked against its quotes.")
    else:
        yield say("No chat model was used. Statements are quoted from the sources, or computed.")
    if isinstance(run, Summary):
        yield from _scoring(run.controls)
    if isinstance(run, Judged):
        yield from _judging(run)
    yield from _exclusions(run)
    edits = run.report.sentences.values()
    rewritten = sum(bool(edit.text) and not edit.removed for edit in edits)
    removed = sum(edit.removed for edit in edits)
    if rewritten or removed:
        yield say(
            "Sentences that the analyst rewrote: {rewritten}; and removed: {removed}.",
            rewritten=rewritten,
            removed=removed,
        )


def _scoring(controls: Controls) -> Iterator[str]:
    names = {signal: label(Weights.model_fields[signal].title or signal) for signal in SIGNALS}
    total = sum(weight for _, weight in controls.weights) or 1
    shares = (
        joined([names[signal], f"{weight / total:.0%}"]) for signal, weight in controls.weights
    )
    yield say(
        "A passage's score, from 0 to 1, is made up of: {shares}.", shares=joined(shares, ", ")
    )
    yield say(
        "At most {count} passages were kept, each with a score of {threshold} or more, and any "
        "that the analyst pinned.",
        count=controls.top_n,
        threshold=f"{controls.thresholds.final_score:g}",
    )
    for signal in SIGNALS:
        if least := getattr(controls.thresholds, signal):
            yield say(
                "Passages under {least} for {signal} were left out.",
                least=f"{least:g}",
                signal=names[signal],
            )
    if controls.relaxed_domains and controls.relaxation:
        yield say(
            "These minimums were {share} lower for pages on {sites}.",
            share=f"{controls.relaxation:.0%}",
            sites=", ".join(controls.relaxed_domains),
        )


def _judging(run: Judged) -> Iterator[str]:
    yield say(
        "A quote counted for a claim if the judge was at least {support} sure, and against it from "
        "{refute}. A claim from a search needed {origins} independent origins to be verified.",
        support=f"{run.rules.support:.0%}",
        refute=f"{run.rules.refute:.0%}",
        origins=run.rules.origins,
    )
    for evidence in (one for case in run.cases for one in case.candidates):
        if stance := run.corrections.get(evidence.id):
            yield say(
                "The analyst overruled the judge on “{quote}”: {stance}.",
                quote=_excerpt(evidence.quote),
                stance=label(stance),
            )


def _exclusions(run: Run) -> Iterator[str]:
    excluded = {id_ for id_, mark in run.marks.items() if mark.excluded}
    for document in run.documents:
        if document.id in excluded:
            yield say("The analyst excluded the source “{name}”.", name=document.name)
    for quote in run.quotes():
        if getattr(quote, "id", None) in excluded:
            yield say(
                "The analyst excluded “{quote}”, from {name}.",
                quote=_excerpt(quote.quote),
                name=run.document(quote.document_id).name,
            )


def _excerpt(quote: str) -> str:
    return shortened(plain_words(quote), EXCERPT_CHARACTERS)
