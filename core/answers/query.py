"""What to look for in one document, to answer one question."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.ranking.fusion import Table
from core.ranking.request import names_a_subject, split_instructions, subject
from core.study.index import KeywordIndex, rarity
from core.study.passages import Passages
from core.study.study import Study
from core.study.vocabulary import SIGNIFICANT, Term, Vocabulary, name_of
from core.text.tokens import HAN, fold, is_chinese, term_set, terms

SHORT_DOCUMENT = 150  # passages; no more of one document are ever embedded for a question

# How a passage's keyword score is made up. An answer is often beside the words that announce it.
OWN_SHARE, NEIGHBOUR_SHARE, NEIGHBOURS = 0.8, 0.2, 2
LABEL_BONUS = 0.3  # for the question's words in a heading, a caption or a row's label
HINT_BONUS = 0.4  # at most, for a heading that the instructions name
STATEMENT_BONUS = 0.8  # for a measure among the rows of a financial statement
REASON_BONUS = 0.3  # for a passage that gives reasons, where one is asked for
MINOR_WORD = 0.3  # the weight of a year, or of a word such as "amount" beside a measure
PART_OF_NAME = 0.6  # what some words of a term count for, against the whole of it
INPUT_OF_FORMULA = 0.9
SHORTEST_NAME = 3  # characters of a Chinese company's name that stand for all of it
_SAMPLES = 10

_FISCAL = re.compile(r"\b[FC]Y ?(?=\d)", re.IGNORECASE)
_PROPER_NAME = re.compile(rf"(?:(?<=[^.?!:]\s)|(?<=[{HAN}]))[A-Z][A-Za-z\d]+|\d{{4}}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_QUARTER = re.compile(r"quarter|q[1-4]|季度", re.IGNORECASE)
_WORD = re.compile(r"[A-Za-z\d][A-Za-z\d&]*")
_STATEMENT = re.compile(
    r"\b(?:balance sheets?|statements? of (?:\w+ )?(?:income|operations|earnings|cash flows?|profit"
    r"|financial position)|(?:income|cash flow) statements?)\b"
    r"|(?:资产负债|利润|损益|现金流量|财务状况)表"
)
_WANTS_REASON = re.compile(
    r"\bwhy\b|\b(?:dr[io]ve[sn]?|drivers?|cause[sd]?|reasons?)\b|为什么|为何|原因"
)
_ASKS_FOR_KIND = re.compile(r"\bhow (?:high|tall|long|old|far|large|big|fast|often)\b|谁")
_MARK = "\0"  # where the document's own name stood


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
        return float(self.match(lambda term: np.array([float(held(term))]))[0])


_REASON = Concept(
    ("becaus",), tuple(tuple(terms(words)) for words in ("primarily due", "driven", "由于", "原因"))
)


class Query:
    """The question without its instructions, and without what is true of the whole document."""

    def __init__(
        self, question: str, study: Study, passages: Passages, vocabulary: Vocabulary
    ) -> None:
        asked, instructions = split_instructions(question)
        asked = _FISCAL.sub("", asked)
        self.passages, self.is_of_company = passages, bool(study.subject.entity)
        self.text, keywords = without_subject(asked, study)
        self._concepts = _concepts(keywords, vocabulary)
        self._hints = _concepts(instructions, vocabulary)
        if not any(concept.inputs for concept in self._concepts):
            self._concepts += [hint for hint in self._hints if hint.inputs]
        self.asked, self._wants_reason = asked, wants_reason(asked)
        self.is_foreign = is_chinese(asked) != is_chinese(_sample(passages))
        places = [
            t for t in vocabulary.read(keywords) if t.role == "qualifiers" and t.key.istitle()
        ]
        names = [*_PROPER_NAME.findall(keywords), *(keywords[t.start : t.end] for t in places)]
        named = term_set(" ".join(names))
        self._vocabulary, self._said = vocabulary, term_set(asked) | study.subject.names
        self._year = study.subject.period.year if study.subject.period else None
        self._measures = {t.key for t in vocabulary.read(keywords) if t.role == "measures"}
        self._names = [c for c in self._concepts if named.issuperset(c.written)]

    @property
    def names_measure(self) -> bool:
        return any(concept.is_measure for concept in self._concepts)

    @property
    def names_only_measure(self) -> bool:
        """With no segment, product or place that narrows it."""
        return self.names_measure and all(c.is_measure or c.weight < 1 for c in self._concepts)

    def passage_scores(self, corpus: Sequence[KeywordIndex]) -> Table:
        """The keyword signal of each of the document's passages."""
        index, labels = self.passages.index, self.passages.label_index
        own, worth = self._matches(self._concepts, index, corpus), self._worth(corpus)
        padded = np.pad(own, ((0, 0), (NEIGHBOURS, NEIGHBOURS)))
        near = np.max([padded[:, n : n + len(index)] for n in range(2 * NEIGHBOURS + 1)], axis=0)
        labelled = self._matches(self._concepts, labels, [labels])
        matches = OWN_SHARE * own + NEIGHBOUR_SHARE * near + LABEL_BONUS * labelled
        scores = np.einsum("c,cp->p", worth, matches)
        if self._wants_reason:
            scores *= 1 + REASON_BONUS * _REASON.match(
                lambda term: index.frequencies(term).clip(0, 1)
            )
        else:
            measures = worth * [concept.is_measure for concept in self._concepts]
            in_rows = np.einsum("c,cp->p", measures, labelled)
            scores += STATEMENT_BONUS * in_rows * self._under_statement()
        return np.asarray((scores * (1 + HINT_BONUS * self._hinted())).clip(0, 1))

    def text_scores(self, texts: Sequence[str], corpus: Sequence[KeywordIndex]) -> Table:
        """The keyword signal of texts that are not whole passages."""
        matches = self._matches(self._concepts, KeywordIndex(texts), corpus)
        return np.asarray(np.einsum("c,cp->p", self._worth(corpus), matches))

    def coverage(self, text: str) -> float:
        """The share of the question that the text holds, with rare words counting for more."""
        held, worth = term_set(text), self._worth([self.passages.index])
        return float(np.dot(worth, [c.share_in(held.__contains__) for c in self._concepts]))

    def mentions(self, name: str) -> bool:
        """Whether the question has this already, or it is the document's own name."""
        held = term_set(name)
        return bool(held) and held <= self._said

    def measure_in(self, text: str) -> Term | None:
        """The text's first measure, if it is one asked about and not only some part of it."""
        read = self._vocabulary.read(text)
        at = next((n for n, term in enumerate(read) if term.role == "measures"), None)
        if at is None or read[at].key not in self._measures:
            return None
        narrowing = [term for term in read[:at][-1:] if term.role in ("qualifiers", "unknown")]
        is_whole = all(
            self.mentions(text[term.start : term.end]) or text[term.end : read[at].start].strip()
            for term in narrowing
        )
        return read[at] if is_whole else None

    def is_of_period(self, text: str) -> bool:
        """Whether the text's latest year, if it has any, is the one asked about."""
        asked, said = _YEAR.findall(self.asked), _YEAR.findall(text)
        if asked and _QUARTER.search(text) and not _QUARTER.search(self.asked):
            return False
        if asked and said:
            return bool(max(said) in asked)
        # A fiscal year may begin in the calendar year before the one that it is named for.
        return not said or not self._year or int(max(said)) >= self._year - 1

    def is_about(self, word: str) -> bool:
        """Whether the word is one of the question's, or another name for it."""
        return any(c.share_in(term_set(word).__contains__) == 1 for c in self._concepts)

    def lacks_name(self, text: str = "") -> bool:
        """Whether a name or a year in the question is missing from the text, or the document."""
        held = term_set(text) if text else self.passages.index
        title = term_set(self.passages.document.title)
        return any(c.share_in(lambda t: t in held or t in title) < 1 for c in self._names)

    def _worth(self, corpus: Sequence[KeywordIndex]) -> Table:
        worth = np.array([concept.worth(corpus) for concept in self._concepts])
        return np.asarray(worth / (worth.sum() or 1))

    def _under_statement(self) -> Table:
        """1 for the passages of the financial statements, where a measure is at home."""
        return np.array([_is_statement(passage.context) for passage in self.passages], dtype=float)

    def _hinted(self) -> Table:
        headings = self.passages.heading_index
        worth = [c.worth([headings]) * (1 if c.other_names else MINOR_WORD) for c in self._hints]
        scores = np.einsum("c,cp->p", worth, self._matches(self._hints, headings, [headings]))
        return np.asarray(scores / (scores.max(initial=0) or 1))

    @staticmethod
    def _matches(
        concepts: Sequence[Concept], index: KeywordIndex, corpus: Sequence[KeywordIndex]
    ) -> Table:
        """A row for each concept and a column for each text."""
        saturation = index.saturation(corpus)

        def presence(term: str) -> Table:
            frequency = index.frequencies(term)
            return frequency / (frequency + saturation)

        return np.array([c.match(presence) for c in concepts]).reshape(len(concepts), len(index))


def wants_reason(question: str) -> bool:
    return bool(_WANTS_REASON.search(fold(question)))


@lru_cache(maxsize=4096)
def _is_statement(headings: str) -> bool:
    return bool(_STATEMENT.search(fold(headings)))


def _concepts(text: str, vocabulary: Vocabulary) -> list[Concept]:
    text = _ASKS_FOR_KIND.sub(" ", subject(text)) if names_a_subject(text) else text
    known, rest, read = [], list(text), vocabulary.read(text)
    for term in read:
        names = vocabulary.names(term.key) if term.role in ("measures", "qualifiers") else []
        if names and (written := tuple(terms(text[term.start : term.end]))):
            formula = vocabulary.formulas.get(term.key)
            inputs = [_concepts(name, vocabulary) for name in formula.inputs] if formula else []
            others = filter(None, (tuple(terms(name)) for name in names))
            is_measure = term.role == "measures"
            known.append(Concept(written, tuple(others), tuple(map(tuple, inputs)), 1, is_measure))
            rest[term.start : term.end] = " " * (term.end - term.start)
    minor = set(_YEAR.findall(text))
    if any(concept.is_measure for concept in known):
        for term in (one for one in read if one.role not in SIGNIFICANT):
            minor.update(terms(word := text[term.start : term.end]))
            if is_chinese(word):  # or its characters would pair up with their neighbours
                rest[term.start : term.end] = " " * len(word)
    plain = [Concept((t,), weight=MINOR_WORD if t in minor else 1) for t in terms("".join(rest))]
    return list(dict.fromkeys([*known, *plain]))


def without_subject(asked: str, study: Study) -> tuple[str, str]:
    """The question as the models read it, and as keywords, less the document's entity and year."""
    about = study.subject
    bare = asked
    for name in filter(is_chinese, map("".join, about.aliases)):
        openings = (name[:length] for length in range(len(name), SHORTEST_NAME - 1, -1))
        bare = bare.replace(next((one for one in openings if one in bare), _MARK), _MARK)
    bare = _WORD.sub(lambda word: _MARK if _is_entity(word[0], study) else word[0], bare)
    bare = re.sub(rf"{_MARK}(?:[\s&]*{_MARK})*", _MARK, bare)
    keywords = bare.replace(_MARK, " ")
    if about.period and about.calendar.is_fiscal:
        keywords = re.sub(rf"(?:fiscal (?:year )?)?{about.period.year}(?:年度?)?", " ", keywords)
    if not names_a_subject(keywords):
        return asked, asked
    bare = re.sub(rf"{_MARK}['’](?!s)", f"{_MARK}'s", bare)
    return bare.replace(_MARK, "公司" if is_chinese(asked) else "the company"), keywords


def _is_entity(word: str, study: Study) -> bool:
    """The entity's name, or a short form such as JnJ, which keeps some of its letters in order."""
    lower, entity, name = word.lower(), study.subject.entity.lower(), name_of(word)
    if word.islower() or not name:
        return False
    if study.subject.names.issuperset(name):
        return True
    letters = iter(entity)
    is_short_form = lower[0] == entity[:1] and all(letter in letters for letter in lower)
    return is_short_form and len(word) > 1 and word not in study.document.text and " " in entity


def _sample(passages: Passages) -> str:
    rows = range(0, len(passages), 1 + len(passages) // _SAMPLES)
    return " ".join(passages[row].text for row in rows)
