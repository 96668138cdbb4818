"""A sheet as a batch: the spec that each row asks for, and the results beside the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from core.errors import Cause, SiftdeskError
from core.export.columns import RULING
from core.interfaces.batch.journal import Journal
from core.interfaces.batch.tasks import Task
from core.messages import say
from core.ranking.request import check_request
from core.reading.sheets import Sheet, SheetRow
from core.reading.urls import find_urls
from core.runs.specs import CheckSpec, ResearchSpec, SummarizeSpec
from core.settings.general import Limits
from core.types import Cell, Document, Spec, digest


@dataclass(frozen=True)
class SheetBatch:
    """The sheet's columns decide the job for all of its rows. Iterating gives a task for each."""

    sheet: Sheet
    limits: Limits
    request: str = ""
    evidence: Sequence[Document] = ()

    def __post_init__(self) -> None:
        if set(self.sheet.columns) == {"url"} and not self.request:
            message = say("The sheet has addresses but no request column. Give --request.")
            raise SiftdeskError(Cause.BAD_INPUT, message)

    def __len__(self) -> int:
        return len(self.sheet)

    def __iter__(self) -> Iterator[Task]:
        return (Task(self._key(row), partial(self._spec, row)) for row in self.sheet)

    def joined(self, journal: Journal) -> Iterator[list[Cell]]:
        """The header, then each input row with its results beside it."""
        own_names = RULING if "claim" in self.sheet.columns else ("brief",)
        header, names = self.sheet.header, [*own_names, "quotes", "sources", "outcome", "problems"]
        taken = {name.casefold() for name in header}
        prefix = ""
        while taken & {prefix + name for name in names}:
            prefix += "siftdesk_"
        yield [*header, *(prefix + name for name in names)]
        for row in self.sheet:
            cells = result.row() if (result := journal.get(self._key(row))) else {}
            own, last = row.cells[: len(header) - 1], row.cells[len(header) - 1 :]
            # Cells past the header share the last column, so that none is lost.
            own.append(last[0] if len(last) == 1 else ",".join(str(cell or "") for cell in last))
            yield [*own, *map(cells.get, names)]

    def _key(self, row: SheetRow) -> str:
        """A row is done again if it, or the evidence, changed while the batch was stopped."""
        return digest(row.number, *row.cells, *(document.id for document in self.evidence))

    def _spec(self, row: SheetRow) -> Spec:
        value, roles = partial(self.sheet.value, row), self.sheet.columns
        address, has_claims = value("url"), "claim" in roles
        text = value("claim") if has_claims else value("request") or value("question")
        text = text or ("" if has_claims else self.request)
        if not (address if "url" in roles and not has_claims else text):
            raise SiftdeskError(Cause.EMPTY, say("A cell that this row needs is empty."))
        if not (urls := tuple(find_urls(address))) and address:
            message = say("{name} holds no web address.", name=f"“{address[:100]}”")
            raise SiftdeskError(Cause.BAD_INPUT, message)
        if has_claims:
            return CheckSpec(request=text.strip(), sources=urls, searches=not urls)
        request = check_request(text, self.limits, may_be_empty=bool(urls))
        if urls:
            return SummarizeSpec(request=request, sources=urls)
        return ResearchSpec(request=request)
