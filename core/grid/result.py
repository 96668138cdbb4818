"""A grid: each source's answer to each question, and the analyst's view of them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

from pydantic import BaseModel, Field, computed_field

from core.errors import Cause
from core.grid.cells import Edit, Line, SourceRow, cell_id, column_id, entry_of
from core.grid.naming import Name, name_of
from core.grid.table import GridTable, tabulate
from core.messages import say
from core.types import VIEW, Answer, Document, Quote, Row, Run, Text


class Order(BaseModel, extra="forbid"):
    by: str = Field("", description="A column's id, or “source”. Empty keeps the order given.")
    descending: bool = False


class Grid(Run):
    """A row or a column is hidden by marking its id as excluded."""

    kind: str = "compare"
    questions: list[Text] = []
    sources: list[SourceRow] = []
    edits: Annotated[dict[str, Edit], VIEW] = Field({}, description="By cell id.")
    order: Annotated[Order, VIEW] = Field(default_factory=Order)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def answers(self) -> list[Answer]:
        """One for each source and question, source by source, with the analyst's edits."""
        return [entry.answer for line in self.lines() for entry in line.entries]

    def is_hidden(self, id_: str) -> bool:
        return id_ in self.marks and self.marks[id_].excluded

    def bring_back(self, questions: Iterable[str], row_ids: Iterable[str]) -> None:
        """Show these columns and rows again, in this copy of the grid."""
        for id_ in filter(self.is_hidden, [*map(column_id, questions), *row_ids]):
            self.marks[id_].excluded = False

    def candidates_of(self, id_: str) -> list[Answer]:
        """The answers that were found for this cell, best first."""
        rows = (row for row in self.sources if id_.startswith(row.id))
        cells = (c for row in rows for q, c in row.cells.items() if cell_id(row.id, q) == id_)
        return [answer for cell in cells for answer in cell.candidates if answer.found]

    def lines(self, questions: Sequence[str] | None = None) -> list[Line]:
        """Every row, in the order given."""
        documents = {document.id: document for document in self.documents}
        asked = self.questions if questions is None else questions
        rows = [(row, documents.get(row.document_id or "")) for row in self.sources]
        return [self._line(row, document, asked) for row, document in rows]

    def table(self, translate: Callable[[str], str] = str) -> GridTable:
        """The grid as pages and exports show it, in the language of `translate`."""
        questions = self._shown_questions()
        lines = self._shown(self.lines(questions))
        table = tabulate(questions, lines, translate, self.title, self.created.astimezone().date())
        return table.sorted_by(self.order.by, self.order.descending)

    def rows(self) -> list[Row]:
        lines = self._shown(self.lines(self._shown_questions()))
        return [
            {
                "title": str(Name(line.name, line.detail)),
                "url": line.url,
                "question": (answer := entry.answer).question,
                "found": answer.found,
                "text": answer.text,
                "value": answer.value,
                "unit": answer.unit,
                "period": answer.period,
                "working": answer.working,
                "quote": answer.quotes[0].quote if answer.quotes else "",
                "page": answer.quotes[0].page if answer.quotes else None,
                "ocr": entry.is_ocr,
                "edited": entry.edited,
                "note": entry.note,
            }
            for line in lines
            for entry in line.entries
        ]

    def quotes(self) -> list[Quote]:
        cells = (cell for row in self.sources for cell in row.cells.values())
        return [quote for cell in cells for answer in cell.candidates for quote in answer.quotes]

    def _shown_questions(self) -> list[str]:
        return [one for one in self.questions if not self.is_hidden(column_id(one))]

    def _shown(self, lines: Iterable[Line]) -> list[Line]:
        return [line for line in lines if not self.is_hidden(line.id)]

    def _line(self, row: SourceRow, document: Document | None, questions: Sequence[str]) -> Line:
        name = name_of(document) if document else Name(row.source)
        return Line(
            id=row.id,
            name=name.main,
            detail=name.detail,
            source="" if document and row.source == document.name else row.source,
            url=document.url if document else "",
            document_id=row.document_id,
            problem=row.problem,
            caveat=_caveat(document) if document else "",
            entries=[entry_of(row, document, one, self.edits, self.marks) for one in questions],
        )


def _caveat(document: Document) -> str:
    if document.retracted:
        return say("This paper was retracted. Do not rely on what it says.")
    if document.fidelity == "snippet":
        return say("only a search snippet was read")
    if document.fidelity == "retelling":
        return say("a retelling, not the source's own words")
    if document.fidelity == "full" and [gap.kind for gap in document.gaps] == [Cause.PARTIAL]:
        return document.gaps[0].message  # in most reports, just a chart
    is_partial = document.fidelity == "truncated" or document.gaps
    return say("only part of the text was read") if is_partial else ""
