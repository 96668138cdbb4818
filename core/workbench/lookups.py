"""What the Workbench tells about stored sources, and about the services that it would use."""

import asyncio
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from core.errors import Cause, SiftdeskError
from core.grid.members import members
from core.library.collections import Collection
from core.library.index import read_match
from core.messages import say
from core.models.probe import probe as probe_model
from core.reading.remote import probe as probe_reader
from core.search.catalog import catalog
from core.search.probe import probe as probe_provider
from core.search.provider import Provider
from core.search.result import Hit
from core.settings.layers import FieldPath
from core.store.blobs import held
from core.types import Document
from core.workbench.destinations import Destination, destinations

if TYPE_CHECKING:
    import pandas as pd

from core.workbench.parts import Parts

_MODELS = ("chat", "embedding", "rerank", "entailment")


class Lookups(Parts):
    def original(self, document: Document) -> bytes | None:
        """The PDF or picture that the document was read from, if it is still stored."""
        if not (key := document.file_hash):
            return None
        return held(key) or self.history.files([key]).get(key)

    async def printed_page(
        self, document: Document, start: int = 0, end: int = 0, *, page: int | None = None
    ) -> bytes:
        """A PNG of the page where `text[start:end]` begins, or of `page`, with that text boxed."""
        from core.reading.pdf.document import print_page

        document, start, end = document.printed_part(start, end)
        content = await asyncio.to_thread(self.original, document)
        if content is None:
            message = say("The original file is not stored here. Read it again to see its pages.")
            raise SiftdeskError(Cause.NOT_FOUND, message)
        return await print_page(content, document, start, end, page, self.services.cache)

    def members(self, collection: Collection) -> list[Hit]:
        """A collection's files and pages, as sources."""
        return members(collection, self.services.database)

    async def library_text(self, hit: Hit) -> Document:
        """The whole stored text behind a hit from the Library."""
        return await read_match(hit.entry_id or 0, self.services)

    def destinations(self) -> list[Destination]:
        """Which host each stage sends what to, under these settings."""
        return list(destinations(self.settings))

    def providers(self) -> Mapping[str, Provider[Any]]:
        """Every search provider by name, ready or not."""
        return catalog(self.settings)

    def health(self) -> "pd.DataFrame":
        """Each service's calls, speed and errors. `resting` says why one is left alone."""
        calls, breakers = self.services.calls.health(), self.services.http.breakers
        resting = {key: one.last_failure for key, one in breakers.items() if one.is_open}
        keys = zip(calls["stage"], calls["service"], strict=True) if len(calls) else ()
        return calls.assign(resting=np.array([resting.get(key, "") for key in keys], dtype=object))

    def can_test(self, section: FieldPath) -> bool:
        """Whether this section of the settings describes a service or a model."""
        return section[0] in (*_MODELS, "providers") or (section[0], len(section)) == ("readers", 2)

    async def test_connection(self, section: FieldPath) -> str:
        """Make one real call with the section's settings. Returns what answered, or raises."""
        if section[0] in _MODELS:
            return await probe_model(section[-1], self.services.models)
        probe = probe_reader if section[0] == "readers" else probe_provider
        return await probe(section[-1], self.services)
