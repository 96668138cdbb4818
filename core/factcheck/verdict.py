"""From stored evidence and the analyst's controls to a verdict. No model or network is used."""

from collections.abc import Collection, Mapping
from typing import Literal

from pydantic import BaseModel

from core.factcheck.case import Case, CodeCheck, Evidence, Origin, Stance
from core.messages import say
from core.settings.factcheck import Rules

Verdict = Literal["supported", "refuted", "conflicting", "insufficient"]
Status = Literal["verified", "questionable", "unverified"]

CODE_STRENGTH = 0.9  # of a quote that a failed check turned against the claim
ONE_ORIGIN = 0.7  # what is left of the confidence when a single origin speaks
EACH_DOUBT = 0.8


class Confidence(BaseModel):
    """Four factors from 0 to 1, whose product is the confidence."""

    strength: float = 0  # how sure the judge is of the best quote, for the weakest part
    independence: float = 0  # origins on the verdict's side, against the number needed
    agreement: float = 0  # their share of all origins that take a side
    checks: float = 0

    @property
    def total(self) -> float:
        return round(self.strength * self.independence * self.agreement * self.checks, 2)


class Ruling(BaseModel):
    verdict: Verdict | None = None  # None when nothing could judge
    status: Status = "unverified"
    confidence: Confidence = Confidence()
    parts: list[Verdict] = []
    evidence: list[Evidence] = []
    origins: list[Origin] = []
    pages: int = 0  # that take a side
    checks: list[CodeCheck] = []
    reason: str = ""


def rule(
    case: Case, rules: Rules, excluded: Collection[str], corrections: Mapping[str, Stance]
) -> Ruling:
    """`excluded` holds document ids, and `corrections` the analyst's stances by evidence id."""
    evidence = [
        one.model_copy(update={"stance": corrections.get(one.id) or stance_of(one, rules)})
        for one in case.candidates
        if not any(quote.document_id in excluded for quote in (one, *one.context))
    ]
    strength = {one.id: 1 if one.id in corrections else _strength(one) for one in evidence}
    evidence.sort(key=lambda one: (one.stance == "neutral", -strength[one.id]))
    sided = [one for one in evidence if one.stance != "neutral"]
    if case.state != "judged" and not (sided and case.state == "no_judge"):
        return _unjudged(case, evidence)

    by_part = [[one for one in sided if one.part == part] for part in range(len(case.parts))]
    standing = [_latest(some) for some in by_part]
    parts = [_part_verdict(some) for some in standing]
    checks = [*case.checks, *_checks_that_count(evidence, corrections)]
    if standing != by_part:
        message = say("A newer source updates an older one, so the older one was set aside.")
        checks.append(CodeCheck(kind="superseded", result="doubt", message=message))
    verdict = _overall(parts)
    impossible = next((check for check in case.checks if check.result == "failed"), None)
    ruling = Ruling(
        verdict="refuted" if impossible else verdict,
        parts=parts,
        evidence=evidence,
        origins=_origins(case, sided),
        pages=len({one.url or one.document_id for one in sided}),
        checks=list(dict.fromkeys(checks)),
    )
    deciding = [some for some, own in zip(standing, parts, strict=True) if own == verdict]
    _weigh(ruling, case, rules, deciding if verdict == ruling.verdict else [], strength)
    if impossible:
        ruling.reason = impossible.message
        ruling.confidence = Confidence(
            strength=CODE_STRENGTH, independence=1, agreement=1, checks=1
        )
    return ruling


def stance_of(evidence: Evidence, rules: Rules) -> Stance:
    """A check made in code outranks the judge."""
    results = {check.result for check in evidence.checks}
    if "aside" in results or evidence.judge == "none":
        return "neutral"
    if "failed" in results:
        return "refutes"
    if evidence.support >= max(rules.support, evidence.refute) and "unmet" not in results:
        return "supports"
    return "refutes" if evidence.refute >= rules.refute else "neutral"


def _strength(evidence: Evidence) -> float:
    if any(check.result == "failed" for check in evidence.checks):
        return CODE_STRENGTH
    return max(evidence.support, evidence.refute)


def _unjudged(case: Case, evidence: list[Evidence]) -> Ruling:
    if case.state == "could_not_look":
        reason = say("The evidence could not be gathered, so this says nothing about the claim.")
        return Ruling(verdict="insufficient", checks=case.checks, reason=reason)
    reason = case.refusal or say("This claim has not been checked.")
    if case.state == "no_judge":
        reason = say("No model could judge, so there is evidence but no verdict.")
    return Ruling(evidence=evidence, checks=case.checks, reason=reason)


def _latest(sided: list[Evidence]) -> list[Evidence]:
    """Without the side that an update, newer than all of that side, has replaced."""
    for update in sided:
        others = [one.published for one in sided if one.stance != update.stance]
        day = update.published
        if update.is_update and day and others and all(then and then < day for then in others):
            return [one for one in sided if one.stance == update.stance]
    return sided


def _part_verdict(sided: list[Evidence]) -> Verdict:
    stances = {one.stance for one in sided}
    if len(stances) == 1:
        return "supported" if "supports" in stances else "refuted"
    return "conflicting" if stances else "insufficient"


def _overall(parts: list[Verdict]) -> Verdict:
    worst_first: tuple[Verdict, ...] = ("refuted", "conflicting", "insufficient", "supported")
    return next((verdict for verdict in worst_first if verdict in parts), "insufficient")


def _checks_that_count(
    evidence: list[Evidence], corrections: Mapping[str, Stance]
) -> list[CodeCheck]:
    """Those of the quotes that take a side or, if none does, those that kept one from doing so."""
    sided = [one for one in evidence if one.stance != "neutral"]
    return [
        check
        for one in sided or evidence
        for check in one.checks
        if one.id not in corrections and (one.stance != "neutral" or check.result == "aside")
        if check.result != "unmet" and check.kind != "name"
    ]


def _origins(case: Case, sided: list[Evidence]) -> list[Origin]:
    origins = []
    for group in case.groups:
        own = [one for one in sided if one.document_id in group.document_ids]
        if stances := {one.stance for one in own}:
            ids = list(dict.fromkeys(one.document_id for one in own))
            stance = stances.pop() if len(stances) == 1 else "mixed"
            origins.append(group.model_copy(update={"document_ids": ids, "stance": stance}))
    return origins


def _weigh(
    ruling: Ruling,
    case: Case,
    rules: Rules,
    deciding: list[list[Evidence]],
    strength: Mapping[str, float],
) -> None:
    """Fill in the status, the confidence and the reason from the parts that decided."""

    def count(evidence: list[Evidence], stance: Stance) -> int:
        ids = {one.document_id for one in evidence if one.stance == stance}
        return sum(not ids.isdisjoint(group.document_ids) for group in case.groups)

    doubts = sum(check.result == "doubt" or check.kind == "predates" for check in ruling.checks)
    has_failed = any(check.result == "failed" for check in ruling.checks)
    if doubts or has_failed or ruling.verdict == "conflicting":
        ruling.status = "questionable"
    if ruling.verdict == "insufficient" or not deciding:
        ruling.reason = say("No source settles the claim.")
        if "supported" in ruling.parts:
            ruling.reason = say("Only some parts of the claim are supported.")
        return
    # Support is as good as its weakest part; one refuted part is enough.
    pick = min if ruling.verdict == "supported" else max
    part = pick(deciding, key=lambda some: count(some, "supports") + count(some, "refutes"))
    heard = [one for one in ruling.evidence if one.part == part[0].part]
    pro, contra = count(heard, "supports"), count(heard, "refutes")
    agreeing = max(count(part, "supports"), count(part, "refutes"))
    further = min(1, (agreeing - 1) / (rules.origins - 1)) if rules.origins > 1 else 1
    ruling.confidence = Confidence(
        strength=round(pick(max(strength[one.id] for one in some) for some in deciding), 2),
        independence=round(ONE_ORIGIN + (1 - ONE_ORIGIN) * further, 2),
        agreement=round(agreeing / (pro + contra), 2),
        checks=round(EACH_DOUBT**doubts, 2),
    )
    # "Verified" reads as "true", so a claim that many origins refute does not earn it.
    if ruling.verdict == "supported" and not doubts and agreeing >= rules.origins:
        ruling.status = "verified"
    ruling.reason = say(
        "Independent origins: {pro} for, {contra} against; {needed} must agree to verify a claim.",
        pro=pro,
        contra=contra,
        needed=rules.origins,
    )
