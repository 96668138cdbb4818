"""The keyword signal: BM25 of texts against the words that name a request's subject."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.ranking.request import subject_terms
from core.study.index import KeywordIndex


def keyword_scores(
    queries: Sequence[str],
    texts: Sequence[str] | KeywordIndex,
    corpus: Sequence[KeywordIndex] = (),
) -> NDArray[np.float64]:
    """A row for each text and a column for each query. Rarity is judged in `corpus`, if given."""
    index = texts if isinstance(texts, KeywordIndex) else KeywordIndex(texts)
    weights = (dict.fromkeys(subject_terms(query), 1.0) for query in queries)
    return np.column_stack([index.scores(own, corpus) for own in weights])
