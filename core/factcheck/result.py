"""Finished checks: stored cases, and the views that the analyst's controls give of them."""

from typing import Annotated

from pydantic import Field, computed_field

from core.factcheck.case import Case, Evidence, Origin, Stance
from core.factcheck.plan import Plan
from core.factcheck.verdict import Ruling, Status, Verdict, rule
from core.messages import joined, label, say
from core.settings.factcheck import Rules
from core.types import VIEW, Quote, Row, Run


class Judged(Run):
    """A source is excluded through `marks[document.id]`."""

    rules: Annotated[Rules, VIEW] = Field(default_factory=Rules)
    corrections: Annotated[dict[str, Stance], VIEW] = Field(
        {}, description="The analyst's stance, by evidence id."
    )
    cases: list[Case] = []

    def rule(self, case: Case) -> Ruling:
        excluded = {id_ for id_, mark in self.marks.items() if mark.excluded}
        return rule(case, self.rules, excluded, self.corrections)

    def quotes(self) -> list[Quote]:
        found = (one for case in self.cases for one in case.candidates)
        return [quote for one in found for quote in (one, *one.context)]

    def quote_rows(self, case: Case) -> list[Row]:
        """One row for each quote, or one for the claim alone."""
        ruling = self.rule(case)
        origins = {id_: group.name for group in case.groups for id_ in group.document_ids}
        claim: Row = {
            "claim": case.claim,
            "verdict": ruling.verdict and label(ruling.verdict),
            "status": label(ruling.status),
            "confidence": ruling.confidence.total,
            "origins": len(ruling.origins),
            "reason": ruling.reason,
        }
        quotes: list[Row] = [
            {
                "part": case.parts[one.part] if len(case.parts) > 1 else "",
                "stance": label(one.stance),
                "quote": one.quote,
                "header": one.header,
                "context": " … ".join(quote.quote for quote in one.context),
                "title": one.title,
                "url": one.url,
                "page": one.page,
                "ocr": self.is_ocr(one),
                "published": one.published,
                "origin": origins.get(one.document_id, ""),
                "checks": joined(check.message for check in one.checks),
            }
            for one in ruling.evidence
        ]
        return [claim | quote for quote in quotes or [dict.fromkeys(_QUOTE_COLUMNS)]]


_QUOTE_COLUMNS = (
    "part", "stance", "quote", "header", "context", "title", "url", "page", "ocr", "published",
    "origin", "checks",
)  # fmt: skip


class Check(Judged):
    kind: str = "check"

    @property
    def case(self) -> Case:
        return self.cases[0] if self.cases else Case(claim=self.request)

    @property
    def ruling(self) -> Ruling:
        return self.rule(self.case)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict | None:
        return self.ruling.verdict

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Status:
        return self.ruling.status

    @computed_field  # type: ignore[prop-decorator]
    @property
    def confidence(self) -> float:
        return self.ruling.confidence.total

    @computed_field  # type: ignore[prop-decorator]
    @property
    def origins(self) -> list[Origin]:
        return self.ruling.origins

    @computed_field  # type: ignore[prop-decorator]
    @property
    def evidence(self) -> list[Evidence]:
        return self.ruling.evidence

    def rows(self) -> list[Row]:
        return self.quote_rows(self.case)

    def prose(self) -> list[str]:
        ruling = self.ruling
        return [
            *([headline(ruling)] if ruling.verdict else []),
            ruling.reason,
            *([tally(ruling)] if ruling.origins else []),
            *(reason for origin in ruling.origins for reason in origin.reasons),
            *(check.message for check in ruling.checks if check.message != ruling.reason),
        ]


class Audit(Judged):
    """`cases[n]` belongs to `plan.claims[n]`."""

    kind: str = "audit"
    plan: Plan = Field(default_factory=Plan)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdicts(self) -> list[Verdict | None]:
        return [self.rule(case).verdict for case in self.cases]

    def rows(self) -> list[Row]:
        return [row for case in self.cases for row in self.quote_rows(case)]

    def prose(self) -> list[str]:
        verdicts = self.verdicts
        return [
            say(
                "Claims: {supported} supported, {refuted} refuted, {conflicting} conflicting, "
                "{insufficient} insufficient, {unchecked} not checked.",
                supported=verdicts.count("supported"),
                refuted=verdicts.count("refuted"),
                conflicting=verdicts.count("conflicting"),
                insufficient=verdicts.count("insufficient"),
                unchecked=verdicts.count(None),
            )
        ]


def headline(ruling: Ruling) -> str:
    return say(
        "Verdict: {verdict}. Status: {status}. Confidence: {confidence}.",
        verdict=label(ruling.verdict or ""),
        status=label(ruling.status),
        confidence=f"{ruling.confidence.total:.2f}",
    )


def tally(ruling: Ruling) -> str:
    pages, origins = ruling.pages, len(ruling.origins)
    if origins == 1:
        return (
            say("1 page, 1 origin") if pages == 1 else say("{pages} pages, 1 origin", pages=pages)
        )
    return say("{pages} pages, {origins} origins", pages=pages, origins=origins)
