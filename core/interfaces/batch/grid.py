"""A grid as a batch: the same spec for each source alone, and the rows joined into one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from core.grid.cells import Line, SourceRow
from core.grid.result import Grid
from core.grid.table import GridTable, tabulate
from core.interfaces.batch.journal import Journal
from core.interfaces.batch.tasks import Task
from core.reading.reader import source_name
from core.runs.specs import CompareSpec, given
from core.settings.general import Limits
from core.types import Document, Source, Upload, content_hash, digest


@dataclass(frozen=True)
class GridBatch:
    """Iterating gives a task for each source. A file is read only when its turn comes."""

    questions: Sequence[str]
    sources: dict[str, Source]  # by `source_key`
    limits: Limits

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[Task]:
        return (Task(key, partial(self._spec, source)) for key, source in self.sources.items())

    def lines(self, journal: Journal) -> list[Line]:
        return [self._line(key, journal) for key in self.sources]

    def table(self, journal: Journal) -> GridTable:
        return tabulate(self.questions, self.lines(journal), str, "", date.today())

    def _spec(self, source: Source) -> CompareSpec:
        return CompareSpec.of(self.questions, given([source], self.limits))

    def _line(self, key: str, journal: Journal) -> Line:
        result = journal.get(key)
        if result and result.line:
            line = result.line
        else:
            problem = result.problems[0].message if result and result.problems else ""
            row = SourceRow(id=key, source=source_name(self.sources[key]), problem=problem)
            (line,) = Grid(questions=list(self.questions), sources=[row]).lines()
        # Two files may hold the same bytes, and so have come back under the same ids.
        entries = [one.model_copy(update={"id": digest(key, one.id)}) for one in line.entries]
        return line.model_copy(update={"id": key, "entries": entries})


def source_key(source: Source) -> str:
    """A file that changed while the batch was stopped is done again."""
    if isinstance(source, Path) and source.is_file():
        return digest(source.resolve(), (status := source.stat()).st_size, status.st_mtime_ns)
    if isinstance(source, Upload):
        return content_hash(source.content)
    return source.id if isinstance(source, Document) else digest(source)
