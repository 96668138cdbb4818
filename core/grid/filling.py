"""The job that fills a grid. Each source is read once, and cells that it has already are kept."""

import asyncio
from collections.abc import Mapping, Sequence

from core.answers.asking import ask_document
from core.concurrency import gather_all
from core.errors import SiftdeskError
from core.grid.cells import Cell, FilledCell, SourceRow, candidate_id, cell_id
from core.grid.questions import check_size
from core.grid.result import Grid
from core.messages import say
from core.progress import Reporter
from core.reading import reader
from core.search.evidence import read_hits
from core.search.result import Hit
from core.services import Services
from core.types import Document, Event, Ledger, Source, Upload

STAGE = "cells"
# Few at a time, so that the first row is ready long before the last.
FILES_AT_ONCE = 1
ROWS_AT_ONCE = 3
CELLS_AT_ONCE = 8  # of one row: those of figures need not wait while the models load


async def fill(
    run: Grid,
    questions: Sequence[str],
    sources: Mapping[str, Source | Hit],
    services: Services,
    report: Reporter,
) -> None:
    """`sources` are by row id."""
    check_size(len(questions), len(sources), services.settings.limits)
    known = {row.id: row for row in run.sources}
    run.questions = list(questions)
    run.sources = [
        known.get(id_) or SourceRow(id=id_, source=_name(source)) for id_, source in sources.items()
    ]
    filler = _Filler(run, services, report)
    await filler.tell()
    smallest_first = sorted(run.sources, key=lambda row: _size(sources[row.id]))
    await gather_all(filler.fill_row(row, sources[row.id]) for row in smallest_first)
    _settle_documents(run)


class _Filler:
    def __init__(self, run: Grid, services: Services, report: Reporter) -> None:
        self._run, self._services, self._report = run, services, report
        self._files, self._rows = asyncio.Semaphore(FILES_AT_ONCE), asyncio.Semaphore(ROWS_AT_ONCE)
        self._read = self._filled = 0

    async def tell(self) -> None:
        rows, questions = len(self._run.sources), len(self._run.questions)
        message = say("Read {done} of {total}", done=self._read, total=rows)
        await self._report.status(reader.STAGE, message, self._read, rows)
        message = say("Cells: {done} of {total}", done=self._filled, total=rows * questions)
        await self._report.status(STAGE, message, self._filled, rows * questions)

    async def fill_row(self, row: SourceRow, source: Source | Hit) -> None:
        if isinstance(source, Upload):
            async with self._files:
                document = await self._read_row(row, source)
        else:
            document = await self._read_row(row, source)
        cells = row.cells
        due = [one for one in self._run.questions if not (one in cells and cells[one].is_complete)]
        self._read += 1
        self._filled += len(self._run.questions) - (len(due) if document else 0)
        await self.tell()
        if document and due:
            questions = iter(due)

            async def take_questions() -> None:
                for question in questions:
                    await self._fill_cell(row, question, document)

            async with self._rows:
                await gather_all(take_questions() for _ in range(CELLS_AT_ONCE))

    async def _read_row(self, row: SourceRow, source: Source | Hit) -> Document | None:
        """Sources are read one by one, since a row must know which text is its own."""
        run, side = self._run, Ledger(usage=self._run.usage)
        report = Reporter(side, self._forward, already_read=self._report.already_read)
        reading = (
            read_hits([source], self._services, report)
            if isinstance(source, Hit)
            else reader.read_each([source], self._services, report)
        )
        documents = [document async for document in reading]
        run.outcomes = [*run.outcomes, *side.outcomes]
        run.read_from = {**run.read_from, **side.read_from}
        if not documents and row.document_id:  # the earlier attempt's text is still good
            return run.document(row.document_id)
        if not documents:
            row.problem = side.problems[0].message
            return None
        document = documents[0]
        if all(document.id != other.id for other in run.documents):
            run.documents.append(document)
        if document.id != row.document_id:  # more of it was read this time
            row.cells = {
                q: Cell(candidates=c.candidates, is_complete=False) for q, c in row.cells.items()
            }
        row.document_id, row.problem = document.id, ""
        return run.document(document.id)

    async def _fill_cell(self, row: SourceRow, question: str, document: Document) -> None:
        side = Ledger(usage=self._run.usage, controls=self._run.controls)
        report = Reporter(side, self._forward)
        try:
            answers = await ask_document(question, document, self._services, report)
        except SiftdeskError as error:  # the cell stays open, for Retry
            await report.problem(row.source, error)
            return
        # An earlier attempt's candidates stay, since the analyst may have picked one.
        new = set(map(candidate_id, answers))
        earlier = row.cells[question].candidates if question in row.cells else []
        answers = [
            *answers,
            *(one for one in earlier if one.found and candidate_id(one) not in new),
        ]
        # A new dict, since a checkpoint may be reading the old one.
        row.cells = {**row.cells, question: Cell(candidates=answers, is_complete=not side.problems)}
        self._filled += 1
        id_, best = cell_id(row.id, question), answers[0]
        await self._report.finding(
            FilledCell(id=id_, url=document.url, title=document.name, answer=best)
        )
        for quote in best.quotes[:1]:
            await self._report.citation(document.url, document.name, quote.quote)
        await self.tell()

    async def _forward(self, event: Event) -> None:
        """Problems, and news of anything but the count of sources, which is kept here."""
        if event.problem and event.problem not in self._run.problems:
            self._run.problems.append(event.problem)
            await self._report.announce(event.problem)
        elif event.kind == "status" and event.stage != reader.STAGE:
            await self._report.status(event.stage, event.message, event.done, event.total)


def _name(source: Source | Hit) -> str:
    return (source.url or source.label) if isinstance(source, Hit) else reader.source_name(source)


def _size(source: Source | Hit) -> int:
    return len(source.content) if isinstance(source, Upload) else 0


def _settle_documents(run: Grid) -> None:
    """In the order of the rows. An earlier text of a source stays only while it is quoted."""
    documents = {document.id: document for document in run.documents}
    used = [row.document_id for row in run.sources] + [q.document_id for q in run.quotes()]
    run.documents = [documents[id_] for id_ in dict.fromkeys(used) if id_]
