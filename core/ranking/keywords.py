"""BM25 (Robertson and Zaragoza, 2009), scaled from 0 to 1 so that it holds across queries."""

import sys
import threading
from collections import Counter
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from core.ranking.request import subject_terms
from core.text.tokens import terms

K1 = 0.7  # low: in a short passage, holding every term counts for more than repeating one
B = 0.6
# Rarity is judged as if this many unrelated texts were there too. Otherwise the subject of a few
# pages, being in all of them, would count for nothing.
IMAGINED_TEXTS = 10
CACHED_TERMS = 750_000


@cached(LRUCache(CACHED_TERMS, getsizeof=lambda counts: len(counts) + 10), lock=threading.Lock())
def term_counts(text: str) -> Counter[str]:
    """Kept, so that a second question on the same texts is cheap."""
    return Counter(map(sys.intern, terms(text)))


def keyword_scores(
    queries: Sequence[str], texts: Sequence[str], corpus: Sequence[str] = ()
) -> NDArray[np.float64]:
    """A row for each text and a column for each query. Rarity is judged in `corpus`, if given.

    The score is BM25 over its upper bound. A term that no text holds still counts towards that
    bound, so texts on another subject, or in another language, all score near 0.
    """
    counts = [term_counts(text) for text in texts]
    background = [term_counts(text) for text in corpus] or counts
    lengths = np.array([count.total() for count in counts])
    usual = sum(count.total() for count in background) if corpus else lengths.sum()
    saturation = K1 * (1 - B + B * lengths * len(background) / max(1, usual))
    scores = np.zeros((len(texts), len(queries)))
    for column, query in enumerate(queries):
        bound = 0.0
        for term in dict.fromkeys(subject_terms(query)):
            frequency = np.array([count.get(term, 0) for count in counts])
            holders = sum(term in c for c in background) if corpus else np.count_nonzero(frequency)
            rarity = np.log(1 + (IMAGINED_TEXTS + len(background) - holders) / (holders + 0.5))
            scores[:, column] += rarity * frequency / (frequency + saturation)
            bound += rarity
        scores[:, column] /= bound or 1
    return scores
