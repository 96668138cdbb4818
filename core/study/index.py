"""An inverted index of some texts, and BM25 (Robertson and Zaragoza, 2009) over it."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from core.text.tokens import terms

K1 = 0.7  # low: in a short passage, holding every term counts for more than repeating one
B = 0.6
# Rarity is judged as if this many unrelated texts were there too. Otherwise the subject of a few
# pages, being in all of them, would count for nothing.
IMAGINED_TEXTS = 10


class KeywordIndex:
    """Which texts hold each term, and how often. A text is known by its row, from 0."""

    def __init__(self, texts: Iterable[str]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        occurrences, lengths = array("q"), []
        for text in texts:
            found = terms(text)
            occurrences.extend(map(numbers.__getitem__, found))
            lengths.append(len(found))
        self.lengths = np.array(lengths, dtype=np.int32)
        self._numbers = dict(numbers)
        size = max(1, len(lengths))
        rows = np.repeat(np.arange(len(lengths)), self.lengths)
        postings, counts = np.unique(np.asarray(occurrences) * size + rows, return_counts=True)
        self._rows, self._counts = (postings % size).astype(np.int32), counts.astype(np.int32)
        self._starts = np.searchsorted(postings // size, np.arange(len(numbers) + 1))

    def __len__(self) -> int:
        return len(self.lengths)

    def __contains__(self, term: str) -> bool:
        return term in self._numbers

    def rows_with(self, term: str) -> NDArray[np.int32]:
        return np.asarray(self._rows[self._postings(term)])

    def frequencies(self, term: str) -> NDArray[np.float64]:
        """How often each text holds the term."""
        frequencies, postings = np.zeros(len(self)), self._postings(term)
        frequencies[self._rows[postings]] = self._counts[postings]
        return frequencies

    def scores(
        self, weights: Mapping[str, float], corpus: Sequence["KeywordIndex"] = ()
    ) -> NDArray[np.float64]:
        """BM25 of each text for the weighted terms, over its upper bound, so from 0 to 1.

        Rarity and the usual length are judged in `corpus`, if given. A term that no text holds
        still counts towards the bound, so texts on another subject all score near 0.
        """
        corpus = corpus or [self]
        saturation = self.saturation(corpus)
        scores, bound = np.zeros(len(self)), 0.0
        for term, weight in weights.items():
            frequency, worth = self.frequencies(term), weight * rarity(term, corpus)
            scores += worth * frequency / (frequency + saturation)
            bound += worth
        return scores / (bound or 1)

    def saturation(self, corpus: Sequence["KeywordIndex"]) -> NDArray[np.float64]:
        """For each text, the frequency at which a term earns half of its worth."""
        usual = sum(int(index.lengths.sum()) for index in corpus) / max(1, sum(map(len, corpus)))
        return np.asarray(K1 * (1 - B + B * self.lengths / (usual or 1)))

    def _postings(self, term: str) -> slice:
        if (number := self._numbers.get(term)) is None:
            return slice(0)
        return slice(self._starts[number], self._starts[number + 1])


def rarity(term: str, corpus: Sequence[KeywordIndex]) -> float:
    """The term's inverse document frequency."""
    holders = sum(len(index.rows_with(term)) for index in corpus)
    others = IMAGINED_TEXTS + sum(map(len, corpus)) - holders
    return float(np.log(1 + others / (holders + 0.5)))
