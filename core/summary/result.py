"""A summary: stored candidates and brief, and the views that the controls give of them."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from core.answers.statements import in_words
from core.messages import joined, say, shortened
from core.ranking.fusion import Selection, select
from core.settings.scoring import SIGNALS
from core.text.tokens import term_set
from core.types import Answer, Mark, Quote, Row, Run, Scored, Scores, Text

LONGEST_SOURCE_NAME = 60
ALREADY_SAID = 0.9  # of a sentence's terms stand in an answer


class BriefSentence(BaseModel):
    text: Text
    finding_ids: list[str]
    quoted: bool = Field(True, description="The source's own words, and nobody else's.")
    working: Text = Field("", description="How a derived figure was computed from quoted ones.")
    heading: Text = Field("", description="The question or the overview's topic that it is under.")
    is_answer: bool = False
    items: list[str] = Field([], description="If it is a list, the items that `text` ends with.")

    @property
    def lead_in(self) -> "BriefSentence":
        """Without its items, for a layout that gives each a line."""
        before = self.text
        for item in reversed(self.items):
            before = before.rpartition(item)[0]
        return self.model_copy(update={"text": before.strip()}) if self.items else self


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

    @property
    def quote_on_one_line(self) -> str:
        """In a table's rows, each value comes after its column's name."""
        return in_words(f"{self.header}\n{self.quote}".strip())

    def overlaps(self, quote: Quote) -> bool:
        is_near = self.start < quote.end and quote.start < self.end
        return is_near and self.document_id == quote.document_id

    def holds(self, quote: Quote) -> bool:
        return self.overlaps(quote) and self.start <= quote.start and quote.end <= self.end

    def as_sentence(self) -> BriefSentence:
        """What it would say in a brief, by itself."""
        if self.extract_method == "model":
            return BriefSentence(text=self.text, finding_ids=[self.id], quoted=False)
        text = " ".join(self.key_points) or self.quote_on_one_line
        return BriefSentence(text=text, finding_ids=[self.id])


class AnswerCandidate(BaseModel):
    """An answer that stands for as long as all the findings that hold its quotes are shown."""

    answer: Answer
    finding_ids: list[str] = []

    def sentence(self) -> BriefSentence:
        answer = self.answer
        return BriefSentence(
            text=answer.text,
            finding_ids=self.finding_ids,
            quoted=answer.value is None,
            working=answer.working,
            items=answer.items,
        )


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
    answer_candidates: list[AnswerCandidate] = Field([], description="Each question's, best first.")
    sentences: list[BriefSentence] = Field([], description="The brief after its answers.")
    takes_pins: bool = Field(False, description="Pins join the brief, unless version 1 wrote it.")
    relations: list[Relation] = []
    coverage: Coverage = Field(default_factory=Coverage)
    replaced: int = Field(0, description="Model statements that gave way to their quotes.")

    def selection(self) -> Selection[Finding]:
        """An excluded source takes its findings with it."""
        excluded = {id_ for id_, mark in self.marks.items() if mark.excluded}
        gone = {f.id: Mark(excluded=True) for f in self.candidates if f.document_id in excluded}
        return select(self.candidates, self.controls, self.marks | gone)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def findings(self) -> list[Finding]:
        return self.selection().kept

    @computed_field  # type: ignore[prop-decorator]
    @property
    def answers(self) -> list[Answer]:
        """One for each question in the request, from the findings now shown."""
        return [candidate.answer for candidate in self._standing(self.findings)]

    def is_not_found(self, question: str) -> bool:
        """Whether the sources do not answer it, whichever findings are shown."""
        return any(
            c.answer.question == question and not c.answer.found for c in self.answer_candidates
        )

    def cited(self, findings: Sequence[Finding]) -> list[tuple[BriefSentence, list[int]]]:
        """The brief's lines, answers first, each with the numbers of its findings, from 1."""
        numbers = {finding.id: number for number, finding in enumerate(findings, 1)}
        answers = [
            one.sentence().model_copy(
                update={"is_answer": True, "heading": one.answer.question if self.questions else ""}
            )
            for one in self._standing(findings)
        ]
        said = [term_set(answer.text) for answer in answers]
        rest = {s.text: s for s in self._still_cited(findings) if not _repeats(s, said)}
        lines = [*answers, *rest.values()]
        cited = {id_ for line in lines for id_ in line.finding_ids}
        pinned = {id_ for id_, mark in self.marks.items() if mark.pinned and self.takes_pins}
        pinned -= cited
        lines += [finding.as_sentence() for finding in findings if finding.id in pinned]
        return [(line, sorted({numbers[id_] for id_ in line.finding_ids})) for line in lines]

    def sources_of(self, sentence: BriefSentence) -> str:
        """The names of a line's sources where the run has several, and whether OCR read them."""
        cited = [one for one in self.candidates if one.id in sentence.finding_ids]
        names = dict.fromkeys(_source_name(one.title) for one in cited if len(self.documents) > 1)
        return joined([*names, *[say("read by OCR")] * any(map(self.is_ocr, cited))], "; ")

    def line(self, sentence: BriefSentence, numbers: Sequence[int]) -> str:
        sources, citations = self.sources_of(sentence), "".join(f"[{n}]" for n in numbers)
        working = sentence.working and say("({working})", working=sentence.working)
        sources = sources and joined(["—", sources])
        return joined(filter(None, [sentence.text, citations, working, sources]))

    def prose(self) -> list[str]:
        """With several questions, each answer follows its own."""
        return [
            joined([one.heading, self.line(one, numbers)], " → ")
            if one.is_answer and one.heading
            else self.line(one, numbers)
            for one, numbers in self.cited(self.findings)
        ]

    def _standing(self, findings: Sequence[Finding]) -> list[AnswerCandidate]:
        shown = {finding.id for finding in findings}
        hidden = say("No finding that is shown answers this.")
        best = {
            one.answer.question: AnswerCandidate(
                answer=Answer(question=one.answer.question, text=hidden)
            )
            for one in self.answer_candidates
        }
        for one in reversed(self.answer_candidates):
            if shown.issuperset(one.finding_ids):
                best[one.answer.question] = one
        return list(best.values())

    def _still_cited(self, findings: Sequence[Finding]) -> Iterator[BriefSentence]:
        """A sentence may rest on a finding that it lost, so the others speak for themselves."""
        shown = {finding.id: finding for finding in findings}
        for sentence in self.sentences:
            left = [shown[id_] for id_ in sentence.finding_ids if id_ in shown]
            if len(left) == len(sentence.finding_ids):
                yield sentence
            else:
                yield from (finding.as_sentence() for finding in left)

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


def _repeats(sentence: BriefSentence, answers: Sequence[frozenset[str]]) -> bool:
    """Whether it says what an answer has said. Another figure, or a working, is always news."""
    own = term_set(sentence.text)
    figures = {term for term in own if term[0].isdigit()}
    return not sentence.working and any(
        figures <= said and len(own & said) >= ALREADY_SAID * len(own) for said in answers
    )


def _source_name(title: str) -> str:
    name = shortened(title, LONGEST_SOURCE_NAME)
    return name.replace("[", "(").replace("]", ")")  # or it could pass for a citation
