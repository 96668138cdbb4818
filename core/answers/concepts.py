"""A question's words and terms, each with the other ways in which a text may have it."""

import re
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from core.answers.wording import about
from core.ranking.fusion import Table
from core.study.index import KeywordIndex, rarity
from core.study.vocabulary import SIGNIFICANT, Vocabulary
from core.text.tokens import is_chinese, terms

MINOR_WORD = 0.3  # the weight of a year, or of a word such as "amount" beside a measure
PART_OF_NAME = 0.6  # what some words of a term count for, against the whole of it
INPUT_OF_FORMULA = 0.9

YEAR = re.compile(r"(?:19|20)\d\d")


class Concept(NamedTuple):
    """A word of the question, or a term of the vocabulary with its other names."""

    written: tuple[str, ...]  # as index terms
    other_names: tuple[tuple[str, ...], ...] = ()
    inputs: tuple[tuple["Concept", ...], ...] = ()  # of its formula
    weight: float = 1
    is_measure: bool = False

    def match(self, presence: Callable[[str], Table]) -> Table:
        """How well each text has it, given how well each has a single index term."""
        own = np.array([presence(term) for term in self.written])
        ways = [own.min(axis=0), PART_OF_NAME * own.mean(axis=0)]
        ways += [np.min([presence(term) for term in name], axis=0) for name in self.other_names]
        if self.inputs:
            inputs = [np.min([c.match(presence) for c in own], axis=0) for own in self.inputs]
            ways.append(INPUT_OF_FORMULA * (np.mean(inputs, axis=0) + np.max(inputs, axis=0)) / 2)
        return np.asarray(np.max(ways, axis=0))

    def worth(self, corpus: Sequence[KeywordIndex]) -> float:
        return self.weight * sum(rarity(term, corpus) for term in self.written)

    def share_in(self, held: Callable[[str], bool]) -> float:
        """As `match`, for one text that has a term or has not."""
        if all(map(held, self.written)) or any(all(map(held, one)) for one in self.other_names):
            return 1
        share = PART_OF_NAME * fmean(map(held, self.written))
        if inputs := [min(one.share_in(held) for one in own) for own in self.inputs]:
            return max(share, INPUT_OF_FORMULA * (fmean(inputs) + max(inputs)) / 2)
        return share


def shares_of(concepts: Sequence[Concept], corpus: Sequence[KeywordIndex]) -> Table:
    """Each one's part of the whole question. A minor word stays minor, however rare it is."""
    worth = np.array([concept.worth(corpus) for concept in concepts])
    weights = np.array([concept.weight for concept in concepts])
    worth = np.minimum(worth, weights * (worth[weights == 1].max(initial=0) or np.inf))
    return np.asarray(worth / (worth.sum() or 1))


def concepts_of(text: str, vocabulary: Vocabulary) -> list[Concept]:
    text = about(text)
    known, rest, read = [], list(text), vocabulary.read(text)
    for term in read:
        names = vocabulary.names(term.key) if term.role in ("measures", "qualifiers") else []
        if names and (written := tuple(terms(text[term.start : term.end]))):
            formula = vocabulary.formulas.get(term.key)
            inputs = [concepts_of(name, vocabulary) for name in formula.inputs] if formula else []
            others = filter(None, (tuple(terms(name)) for name in names))
            is_measure = term.role == "measures"
            weight = MINOR_WORD if term.key == "main" else 1
            known.append(Concept(written, (*others,), (*map(tuple, inputs),), weight, is_measure))
            rest[term.start : term.end] = " " * (term.end - term.start)
    minor = set(YEAR.findall(text))
    for term in (one for one in read if one.role not in SIGNIFICANT):
        word = text[term.start : term.end]
        if term.role == "minor" or known or is_chinese(word):
            minor.update(terms(word))
        if is_chinese(word):  # or its characters would pair up with their neighbours
            rest[term.start : term.end] = " " * len(word)
    words = terms("".join(rest).replace("的", " "))
    plain = [Concept((t,), weight=MINOR_WORD if t in minor else 1) for t in words]
    return list(dict.fromkeys([*known, *plain]))
