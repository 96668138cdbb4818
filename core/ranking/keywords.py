"""The keyword signal: BM25 of texts against the words that name a request's subject."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.ranking.request import subject_terms
from core.study.index import KeywordIndex


def keyword_scores(queries: Sequence[str], texts: Sequence[str]) -> NDArray[np.float64]:
    """A row for each text and a column for each query."""
    index = KeywordIndex(texts)
    return np.column_stack([index.scores(dict.fromkeys(subject_terms(q), 1)) for q in queries])
