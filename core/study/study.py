"""A document is studied once: each part of its study is derived on first use, and kept."""

import threading

from cachetools import LRUCache, cached

from core.settings import Settings
from core.study.passages import Passages, Sizes
from core.types import Document

KEPT_CHARACTERS = 30_000_000


class Study:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._passages: dict[Sizes, Passages] = {}
        self._splitting = threading.Lock()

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
