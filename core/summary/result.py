"""A summary: stored candidates and brief, and the views that the controls give of them."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from core.ranking.fusion import Selection, select
from core.settings.scoring import SIGNALS
from core.types import Quote, Row, Run, Scored, Scores


class QuestionScores(Scores):
    question: str = Field(
        "", description="The request's question that it suits, if it has several."
    )


class Finding(Scored, QuestionScores, Quote):
    text: str = Field(description="The statement: a model's wording, or else the quote itself.")
    header: str = Field("", description="The header of the table that the quote continues.")
    key_points: list[str] = Field([], description="The quote's sentences that matter most.")
    covers_aspects: list[str] = Field([], description="The parts of the request that it meets.")
    details: str = Field("", description="The heading of the section that the quote lies in.")
    extract_method: Literal["extractive", "model", "fallback", "replaced"] = Field(
        "extractive",
        description="fallback: the chat model failed on this chunk. "
        "replaced: the quote did not bear out the model's wording.",
    )
    snippet_only: bool = Field(False, description="The page itself could not be read.")
    also_in: list[str] = Field([], description="Ids of other documents with the same passage.")

    @property
    def label(self) -> str:
        return self.text

    @property
    def group(self) -> str:
        return self.question


class BriefSentence(BaseModel):
    text: str
    finding_ids: list[str]
    quoted: bool = Field(True, description="The source's own words, not a model's.")
    working: str = Field("", description="How a derived figure was computed from quoted ones.")


class Relation(BaseModel):
    finding_id: str
    subject: str
    relation: str
    object: str


class Coverage(BaseModel):
    """How much of the sources was read, in characters."""

    total: int = 0
    read_by_model: int = 0
    spans: dict[str, list[tuple[int, int]]] = Field(
        {}, description="What the chat model read, by document id."
    )


class Summary(Run):
    kind: str = "summarize"
    depth: Literal["full", "quick"] | None = Field(None, description="None follows the setting.")
    questions: list[str] = Field([], description="The request's questions, if it has several.")
    candidates: list[Finding] = []
    sentences: list[BriefSentence] = []
    relations: list[Relation] = []
    coverage: Coverage = Field(default_factory=Coverage)
    replaced: int = Field(0, description="Model statements that gave way to their quotes.")

    def selection(self) -> Selection[Finding]:
        return select(self.candidates, self.controls, self.marks)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def findings(self) -> list[Finding]:
        return self.selection().kept

    def unanswered(self, findings: Sequence[Finding]) -> list[str]:
        """The questions that none of these findings meets."""
        met = {aspect for finding in findings for aspect in finding.covers_aspects}
        return [question for question in self.questions if question not in met]

    def cited(self, findings: Sequence[Finding]) -> list[tuple[BriefSentence, list[int]]]:
        """The brief's sentences that still stand, each with its findings' numbers, from 1."""
        numbers = {finding.id: number for number, finding in enumerate(findings, 1)}
        return [
            (sentence, sorted(cited))
            for sentence in self.sentences
            if (cited := {numbers[id_] for id_ in sentence.finding_ids if id_ in numbers})
        ]

    def prose(self) -> list[str]:
        return [
            f"{sentence.text} {''.join(f'[{number}]' for number in numbers)}"
            + (f" ({sentence.working})" if sentence.working else "")
            for sentence, numbers in self.cited(self.findings)
        ]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def brief(self) -> str:
        """Plain text, in which [n] cites `findings[n - 1]`."""
        return "\n".join(self.prose())

    def shown(self) -> list[Finding]:
        return self.findings

    def quotes(self) -> list[Finding]:
        return self.candidates

    def rows(self) -> list[Row]:
        return [self.row(finding, n) for n, finding in enumerate(self.findings, 1)]

    def row(self, finding: Finding, number: int | None = None) -> Row:
        mark = self.marks.get(finding.id)
        return {
            "number": number,
            "text": finding.text,
            "quote": finding.quote,
            "title": finding.title,
            "url": finding.url,
            "page": finding.page,
            "ocr": self.is_ocr(finding),
            **{name: getattr(finding, name) for name in ("final_score", *SIGNALS)},
            "header": finding.header,
            "key_points": "; ".join(finding.key_points),
            "covers_aspects": "; ".join(finding.covers_aspects),
            "extract_method": finding.extract_method,
            "snippet_only": finding.snippet_only,
            "copies": len(finding.also_in),
            "pinned": bool(mark and mark.pinned),
            "note": mark.note if mark else "",
        }
