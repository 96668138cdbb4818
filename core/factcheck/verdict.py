"""From stored evidence and the analyst's controls to a verdict. No model or network is used."""

from collections.abc import Collection, Mapping
from typing import Literal

from pydantic import BaseModel

from core.factcheck.case import Case, CodeCheck, Evidence, Origin, Stance
from core.grounding.judgement import Odds, stance_of
from core.messages import joined, say
from core.settings.factcheck import Rules
from core.types import Text

Verdict = Literal["supported", "refuted", "conflicting", "insufficient"]
Status = Literal[
    "verified", "questionable", "unverified", "matches the source", "differs from the source"
]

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
    reason: Text = ""


def rule(
    case: Case, rules: Rules, excluded: Collection[str], corrections: Mapping[str, Stance]
) -> Ruling:
    """`excluded` holds document ids, and `corrections` the analyst's stances by evidence id."""
    evidence = [
        one.model_copy(update={"stance": corrections.get(one.id) or _stance(one, rules)})
        for one in case.candidates
        if not any(quote.document_id in excluded for quote in (one, *one.context))
    ]
    strength = {one.id: 1 if one.id in corrections else _strength(one) for one in evidence}
    evidence.sort(key=lambda one: (one.stance == "neutral", -strength[one.id]))
    sided = [one for one in evidence if one.stance != "neutral"]
    if case.state != "judged" and not (sided and case.state == "no_judge"):
        return _unjudged(case, evidence)

    by_part = [[one for one in sided if one.part == part] for part in range(len(case.parts))]
    parts = [_part_verdict(some) for some in by_part]
    checks = [*case.checks, *_checks_that_count(evidence, corrections)]
    checks += filter(None, map(_possible_update, by_part))
    verdict = _overall(parts)
    if any(stance == "supports" for one in evidence if (stance := corrections.get(one.id))):
        checks = [check for check in checks if check not in case.checks]
    impossible = next((c for c in checks if c in case.checks and c.result == "failed"), None)
    ruling = Ruling(
        verdict="refuted" if impossible else verdict,
        parts=parts,
        evidence=evidence,
        origins=_origins(case, sided),
        pages=len({one.url or one.document_id for one in sided}),
        checks=list(dict.fromkeys(checks)),
    )
    deciding = [some for some, own in zip(by_part, parts, strict=True) if own == verdict]
    _weigh(ruling, case, rules, deciding if verdict == ruling.verdict else [], strength)
    if impossible:
        ruling.reason = impossible.message
        ruling.confidence = Confidence(
            strength=CODE_STRENGTH, independence=1, agreement=1, checks=1
        )
    return ruling


def _stance(evidence: Evidence, rules: Rules) -> Stance:
    if evidence.judge == "none":
        return "neutral"
    return stance_of(Odds(evidence.support, evidence.refute), evidence.checks, rules)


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


def _possible_update(sided: list[Evidence]) -> CodeCheck | None:
    """A doubt, where a quote that reads like an update is newer than all of the other side."""
    for update in sided:
        others = [one.published for one in sided if one.stance != update.stance]
        day = update.published
        if update.is_update and day and others and all(then and then < day for then in others):
            message = say(
                "The source of {day} may update the older ones. If it does, exclude them.", day=day
            )
            return CodeCheck(kind="superseded", result="doubt", message=message)
    return None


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

    doubts = sum(check.result == "doubt" for check in ruling.checks)
    if doubts or ruling.verdict == "conflicting":
        ruling.status = "questionable"
    if ruling.verdict == "insufficient" or not deciding:
        ruling.reason = say("No source settles the claim.")
        if "supported" in ruling.parts:
            ruling.reason = say("Only some parts of the claim are supported.")
        return
    # Support is as good as its weakest part; one refuted part is enough.
    pick = min if ruling.verdict == "supported" else max
    part = pick(deciding, key=lambda some: count(some, "supports") + count(some, "refutes"))
    pro, contra = count(part, "supports"), count(part, "refutes")
    agreeing, needed = max(pro, contra), 1 if case.own_sources else rules.origins
    further = min(1, (agreeing - 1) / (needed - 1)) if needed > 1 else 1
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
    if case.own_sources and ruling.status == "unverified":
        is_supported = ruling.verdict == "supported"
        ruling.status = "matches the source" if is_supported else "differs from the source"
        ruling.reason = _telling_check(part) or say("It was held against your own sources only.")


def _telling_check(evidence: list[Evidence]) -> str:
    """What the source has in place of the claim's figure, if code found that."""
    return joined(check.message for check in evidence[0].checks if check.result == "failed")
