"""A document is studied once: each part of its study is derived on first use, and kept."""

import threading

from cachetools import LRUCache, cached

from core.types import Document

KEPT_CHARACTERS = 30_000_000


class Study:
    def __init__(self, document: Document) -> None:
        self.document = document


@cached(
    LRUCache(KEPT_CHARACTERS, getsizeof=lambda study: len(study.document.text)),
    key=lambda document: document.id,
    lock=threading.Lock(),
)
def study_of(document: Document) -> Study:
    return Study(document)
