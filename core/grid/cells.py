"""A grid's cells and rows: what the job found, what the analyst changed, and the two together."""

from typing import Literal

from pydantic import BaseModel, Field

from core.messages import say
from core.types import Answer, Document, Mark, Scored, Text, digest

State = Literal["found", "not found", "unread", "pending"]
Edited = Literal["", "picked", "typed"]

NONE_OF_THESE = "none"  # the choice of an analyst who rejects every candidate


def column_id(question: str) -> str:
    return digest(question)


def cell_id(row_id: str, question: str) -> str:
    return f"{row_id}-{column_id(question)}"


def candidate_id(answer: Answer) -> str:
    """The same for the same answer, wherever it is ranked."""
    return digest(answer.found, answer.text, *(quote.quote for quote in answer.quotes))


class Cell(BaseModel):
    candidates: list[Answer] = Field(min_length=1, description="Best first.")
    is_complete: bool = Field(True, description="False if a model failed, so Retry asks again.")


class SourceRow(BaseModel):
    """One source, with the cells that have been computed from it."""

    id: str
    source: Text = Field(description="Its address or file name, as given.")
    document_id: str | None = None
    problem: Text = Field("", description="Why it was not read.")
    cells: dict[str, Cell] = Field({}, description="By question.")


class Typed(BaseModel, extra="forbid"):
    """The analyst's own answer, and the figure that it was read as."""

    text: Text
    value: float | None = Field(None, allow_inf_nan=False)
    unit: str = ""


class Edit(BaseModel, extra="forbid"):
    choice: str = Field("", description="A candidate's id, or “none”.")
    typed: Typed | None = None


class FilledCell(Scored):
    """Announces a cell while the job runs."""

    answer: Answer

    @property
    def label(self) -> str:
        return self.answer.text


class Entry(BaseModel):
    """A cell as the analyst has left it."""

    id: str
    state: State
    answer: Answer
    edited: Edited = ""
    note: Text = ""
    is_ocr: bool = False


class Line(BaseModel):
    """A row as the analyst has left it. It holds no source text, so a batch can keep many."""

    id: str
    name: Text
    detail: Text = ""
    source: Text = Field("", description="Its address or file name, unless that is its title.")
    url: Text = ""
    document_id: str | None = None
    problem: Text = ""
    caveat: Text = Field("", description="Why it may not be relied on in full.")
    entries: list[Entry]


def entry_of(
    row: SourceRow,
    document: Document | None,
    question: str,
    edits: dict[str, Edit],
    marks: dict[str, Mark],
) -> Entry:
    id_, cell = cell_id(row.id, question), row.cells.get(question)
    edit, candidates = edits.get(id_, Edit()), cell.candidates if cell else []
    blank = Answer(question=question, document_id=row.document_id)
    edited: Edited = ""
    state: State | None = None
    if edit.typed:
        answer, edited = blank.model_copy(update={"found": True, **dict(edit.typed)}), "typed"
    elif edit.choice == NONE_OF_THESE:
        answer, edited = blank.model_copy(update={"text": say("Not found")}), "picked"
    elif picked := [one for one in candidates if edit.choice and candidate_id(one) == edit.choice]:
        answer, edited = picked[0], "picked"
    elif candidates:
        answer = candidates[0]
    elif row.problem:
        answer, state = blank.model_copy(update={"text": say("Could not be read")}), "unread"
    else:
        answer, state = blank.model_copy(update={"text": say("Not asked yet")}), "pending"
    state = state or ("found" if answer.found else "not found")
    note = marks[id_].note if id_ in marks else ""
    is_ocr = document is not None and any(document.is_ocr(one.start) for one in answer.quotes)
    return Entry(id=id_, state=state, answer=answer, edited=edited, note=note, is_ocr=is_ocr)
