"""A document is studied once: each part of its study is derived on first use, and kept."""

import threading
from collections.abc import Sequence
from functools import cached_property

from cachetools import LRUCache, cached

from core.settings import Settings
from core.study.cells import table_figures
from core.study.figure import Figure
from core.study.measures import MeasureIndex
from core.study.passages import Passages, Sizes
from core.study.phrases import PhraseReader
from core.study.prose import Prose
from core.study.subject import Subject, find_subject
from core.study.tables import Table, find_tables
from core.study.vocabulary import vocabulary
from core.types import Document

KEPT_CHARACTERS = 30_000_000


class Study:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._passages: dict[Sizes, Passages] = {}
        self._splitting = threading.Lock()
        self._measures: dict[tuple[str, ...], MeasureIndex] = {}
        self._indexing = threading.Lock()

    @cached_property
    def tables(self) -> list[Table]:
        return find_tables(self.document.text, self.document.page_at)

    @cached_property
    def subject(self) -> Subject:
        return find_subject(self.document, self.tables)

    @cached_property
    def table_figures(self) -> list[Figure]:
        """In document order."""
        return table_figures(self.document, self.tables, self.subject)

    @property
    def figures(self) -> list[Figure]:
        """Every figure in a cell or a sentence. Lookups need only some, and are quicker."""
        return self.figures_in(0, len(self.document.text))

    def figures_in(self, start: int, end: int) -> list[Figure]:
        found = self.table_figures + self.measures().prose.figures((start, end))
        return sorted((f for f in found if start <= f.start < end), key=lambda f: f.start)

    def measures(self, synonyms: Sequence[str] = ()) -> MeasureIndex:
        """The figures by the terms of their measures, for a `Matcher`. The first use is slow."""
        key = tuple(synonyms)
        with self._indexing:
            if key not in self._measures:
                prose = Prose(self.document.text, PhraseReader(self.subject, vocabulary(key)))
                self._measures[key] = MeasureIndex(self.table_figures, prose, self.document.title)
            return self._measures[key]

    def passages(self, settings: Settings) -> Passages:
        """The passages and, as their `index`, the keyword index. The first use is slow."""
        sizes = Sizes.of(settings)
        with self._splitting:
            if sizes not in self._passages:
                self._passages = {sizes: Passages(self.document, sizes)}
            return self._passages[sizes]


@cached(
    LRUCache(KEPT_CHARACTERS, getsizeof=lambda study: len(study.document.text)),
    key=lambda document: document,  # not its id: one text can be private here and public there
    lock=threading.Lock(),
)
def study_of(document: Document) -> Study:
    return Study(document)
