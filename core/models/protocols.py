"""What the rest of the program may ask of a model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Embedder(Protocol):
    name: str  # vectors of different names must never be compared

    async def embed(self, texts: Sequence[str]) -> Floats:
        """One unit-length row for each text."""
        ...


class Reranker(Protocol):
    async def score(self, query: str, texts: Sequence[str]) -> Floats:
        """Each text's relevance from 0 to 1, on a scale that holds across queries."""
        ...


class Entailer(Protocol):
    name: str

    async def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (premise, hypothesis), the logits of entailment, neutral and contradiction."""
        ...


class EntailerFor(Protocol):
    async def __call__(self, *texts: str) -> Entailer | None:
        """The entailment model for the languages of these texts, if there is one."""
        ...


def unit_length(vectors: object) -> Floats:
    rows = np.asarray(vectors, dtype=np.float32)
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return scaled
