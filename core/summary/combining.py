"""Ranks both strategies' findings together, and ties each answer to the findings that hold it."""

from collections.abc import Mapping, Sequence

from core.messages import say
from core.ranking.fusion import final_scores, signal_table
from core.settings.scoring import SIGNALS, Weights
from core.study.passages import Passage, Passages
from core.summary.extractive_strategy import Extraction
from core.summary.result import AnswerCandidate, BriefSentence, Finding, Summary
from core.summary.variety import merge_copies, quote_once
from core.types import Answer


def combine(
    pinned: Sequence[Finding],
    modelled: Sequence[Finding],
    extraction: Extraction,
    unread: Sequence[Passage],
    documents: Mapping[str, Passages],
    weights: Weights,
) -> list[Finding]:
    """A chat model only adds: every extracted sentence stays, and scores no less than before.

    `unread` are the passages on which the model failed.
    """

    def precedence(finding: Finding) -> tuple[int, float, str]:
        holds = (n for n, quote in enumerate(extraction.needed) if finding.holds(quote))
        return next(holds, len(extraction.needed)), -finding.final_score, finding.id

    extracted = sorted(_rescored(extraction.findings, weights), key=precedence)
    raised = [_raised(one, [f for f in extracted if f.overlaps(one)]) for one in modelled]
    rest = quote_once(extracted, raised, extraction.needed, documents)
    for finding in rest:
        if any(passage.holds(finding) for passage in unread):
            finding.extract_method = "fallback"
    return merge_copies([*pinned, *sorted(_rescored([*raised, *rest], weights), key=precedence)])


def answer_candidates(
    questions: Sequence[str], answers: Sequence[Answer], run: Summary
) -> list[AnswerCandidate]:
    """Question by question, best first. One with no answer gets one that says so."""
    candidates = []
    for question in questions:
        own = [
            AnswerCandidate(answer=answer, finding_ids=ids)
            for answer in answers
            if answer.question == question and (ids := _holders(answer, run.candidates))
        ]
        missing = Answer(question=question, text=_why_not_found(run))
        candidates += own or [AnswerCandidate(answer=missing)]
    return candidates


def calculations(computed: Sequence[Answer], run: Summary) -> list[BriefSentence]:
    """What code computed for a chat model, unless it has become an answer."""
    answered = {answer.text for answer in run.answers}
    held = [
        AnswerCandidate(answer=one, finding_ids=_holders(one, run.candidates)) for one in computed
    ]
    return [one.sentence() for one in held if one.finding_ids and one.answer.text not in answered]


def _holders(answer: Answer, findings: Sequence[Finding]) -> list[str]:
    """None at all if one of its quotes was merged into a copy."""
    each = [
        [f.id for f in findings if f.holds(quote)][:1]
        or [f.id for f in findings if f.overlaps(quote)]
        for quote in answer.quotes
    ]
    return list(dict.fromkeys(id_ for ids in each for id_ in ids)) if all(each) else []


def _why_not_found(run: Summary) -> str:
    """Finding nothing and being unable to look are different answers."""
    if not run.coverage.total:
        return say("No answer: no source was read.")
    failed = any(one.stage == "read" and one.state == "failed" for one in run.outcomes)
    if failed or any(one.gaps or one.fidelity != "full" for one in run.documents):
        return say("Not found in what could be read of the sources.")
    return say("Not found in the sources.")


def _raised(finding: Finding, hosts: Sequence[Finding]) -> Finding:
    """A model's finding with the better of its own signals and those of the passage around it."""
    if not hosts:
        return finding
    known = {
        s: [v for f in (finding, hosts[0]) if (v := getattr(f, s)) is not None] for s in SIGNALS
    }
    best = {signal: max(values, default=None) for signal, values in known.items()}
    return finding.model_copy(update={**best, "question": hosts[0].question})


def _rescored(findings: Sequence[Finding], weights: Weights) -> list[Finding]:
    finals = final_scores(signal_table(findings), weights).tolist()
    pairs = zip(findings, finals, strict=True)
    return [finding.model_copy(update={"final_score": final}) for finding, final in pairs]
