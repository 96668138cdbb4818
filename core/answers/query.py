"""What to look for in one document, to answer one question."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

import numpy as np

from core.ranking.fusion import Table
from core.ranking.request import names_a_subject, split_instructions, subject
from core.study.index import KeywordIndex, rarity
from core.study.passages import Passages
from core.study.study import Study
from core.study.vocabulary import MOVEMENTS, SIGNIFICANT, Term, Vocabulary, name_of
from core.text.tokens import HAN, fold, is_chinese, term_set, terms

LONG_DOCUMENT = 400  # passages; more than a paper has
SHORT_DOCUMENT = 150  # passages; a longer one is a report, which is never embedded whole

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
_NAME_TERMS = 5  # as in "sales of the Northern Europe segment"
_CLAUSE_MARKS = (",", ":", ". ", "。")

_FISCAL = re.compile(r"\b[FC]Y ?(?=\d)", re.IGNORECASE)
_PROPER_NAME = re.compile(rf"(?:(?<=[^.?!:]\s)|(?<=[{HAN}]))[A-Z][A-Za-z\d]+|\d{{4}}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PERIOD_WORD = re.compile(r"[\d.]+|[年月日]|first|second|third|fourth|last|prior")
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
_ASKS_FOR_KIND = re.compile(
    r"\bhow (?:high|tall|long|old|far|large|big|fast|often)\b|谁|什么时[候间]|何时|哪.?[年家个]"
)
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
        """As `match`, for one text that has a term or has not."""
        if all(map(held, self.written)) or any(all(map(held, one)) for one in self.other_names):
            return 1
        share = PART_OF_NAME * fmean(map(held, self.written))
        if inputs := [min(one.share_in(held) for one in own) for own in self.inputs]:
            return max(share, INPUT_OF_FORMULA * (fmean(inputs) + max(inputs)) / 2)
        return share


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
        self.is_of_report = is_report(passages)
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
        self._keys = {term.key for term in vocabulary.read(keywords)}
        self._measures = {t.key for t in vocabulary.read(keywords) if t.role == "measures"}
        self._parts = {part for key in self._measures for part in _parts_of(key, vocabulary)}
        self._names = [c for c in self._concepts if named.issuperset(c.written)]
        if self.is_foreign and not is_chinese(asked):  # Chinese spells a name its own way
            self._names = [c for c in self._names if c.other_names or c.written[0].isdigit()]
        elif not self.is_foreign:  # with no capitals, a name shows by its unheard-of characters
            pairs = filter(_is_pair, self._concepts)
            self._names += [
                c for c in pairs if not any(map(passages.index.__contains__, c.written[0]))
            ]

    @property
    def names_measure(self) -> bool:
        return any(concept.is_measure for concept in self._concepts)

    @property
    def names_only_measure(self) -> bool:
        """With no segment, product or place that narrows it."""
        return self.names_measure and all(c.is_measure or c.weight < 1 for c in self._concepts)

    @property
    def words_can_match(self) -> bool:
        """In the document's language, or through the vocabulary."""
        return not self.is_foreign or all(c.other_names or c.weight < 1 for c in self._concepts)

    @property
    def is_by_keywords(self) -> bool:
        """In a very long text, headings and row labels find the place better than the models do."""
        return len(self.passages) > LONG_DOCUMENT and self.words_can_match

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
        scores *= 1 + HINT_BONUS * self._hinted()
        return np.asarray(scores / max(1, scores.max(initial=0)))

    def text_scores(self, texts: Sequence[str], corpus: Sequence[KeywordIndex]) -> Table:
        """The keyword signal of texts that are not whole passages."""
        matches = self._matches(self._concepts, KeywordIndex(texts), corpus)
        return np.asarray(np.einsum("c,cp->p", self._worth(corpus), matches))

    def coverage(self, text: str) -> float:
        """The share of the question that the text holds, with rare words counting for more."""
        held = term_set(text)
        return sum(share * one.share_in(held.__contains__) for one, share in self._shares)

    @cached_property
    def reach(self) -> float:
        """The share of the question that the whole document holds."""
        held = self.passages.index.__contains__
        return sum(share * one.share_in(held) for one, share in self._shares)

    @cached_property
    def _shares(self) -> list[tuple[Concept, float]]:
        """A pair of characters that the document never has is taken to straddle two words."""
        index = self.passages.index
        own = [
            c for c in self._concepts if self.is_foreign or not _is_pair(c) or c.written[0] in index
        ]
        worth = [concept.worth([index]) for concept in own]
        return [(concept, one / sum(worth)) for concept, one in zip(own, worth, strict=True)]

    def mentions(self, name: str) -> bool:
        """Whether the question has this already, or it is the document's own name."""
        held = term_set(name)
        return bool(held) and held <= self._said

    def has_measure(self, text: str) -> bool:
        return any(term.key in self._measures for term in self._vocabulary.read(text))

    def has_other_measure(self, text: str, before: str) -> bool:
        """Whether the text brings up a measure that neither the question nor `before` has."""
        measures = (term for term in self._vocabulary.read(text) if term.role == "measures")
        return any(
            t.key not in self._measures and text[t.start : t.end] not in before for t in measures
        )

    def measure_in(self, text: str) -> Term | None:
        """The text's first measure, if it is one asked about, and no word makes it some part."""
        read = self._vocabulary.read(text)
        at = next((n for n, term in enumerate(read) if term.role == "measures"), None)
        # "Costs rose as a percent of sales" tells of the margin.
        wanted = self._measures | (self._parts if "percent" in text else set())
        if at is None or read[at].key not in wanted:
            return None
        opening = max(text.rfind(mark, 0, read[at].start) for mark in _CLAUSE_MARKS)
        narrowing = [one for one in read[:at] if one.start > opening and _narrows(one)]
        after = takewhile(lambda one: one.role not in MOVEMENTS, read[at + 1 : at + _NAME_TERMS])
        narrowing += [one for one in after if _narrows(one) and one.role != "unknown"]
        is_whole = all(
            term.key in self._keys or self.mentions(text[term.start : term.end])
            for term in narrowing
        )
        return read[at] if is_whole or not self.words_can_match else None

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

    def ends_with_term(self, text: str) -> bool:
        """Whether the text ends in one of the question's terms of several words."""
        last = self._vocabulary.read(text)[-1:]
        return any(len(one.words) > 1 and one.key in self._keys for one in last)

    def is_elsewhere(self, text: str) -> bool:
        """Whether the question names segments, products or places, and the text lacks them."""
        held = term_set(text).__contains__
        names = [one for one in self._names if one.written[0].isalpha()]
        return bool(names) and fmean(one.share_in(held) == 1 for one in names) <= 1 / 2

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


def is_report(passages: Passages) -> bool:
    return len(passages) > SHORT_DOCUMENT


def _narrows(term: Term) -> bool:
    is_word = term.role in ("qualifiers", "unknown") and not _PERIOD_WORD.fullmatch(term.words[0])
    return is_word or term.key == "segment"


def _parts_of(ratio: str, vocabulary: Vocabulary) -> list[str]:
    """The measures that make up a ratio's numerator."""
    if not (formula := vocabulary.formulas.get(ratio)) or formula.unit != "%":
        return []
    above, *_, below = formula.inputs
    inner = vocabulary.formulas.get(above)
    return [name for name in (above, *(inner.inputs if inner else ())) if name != below]


def _is_pair(concept: Concept) -> bool:
    """Whether it is two neighbouring Chinese characters, which may or may not be a word."""
    return (
        not concept.other_names and len(concept.written[0]) == 2 and is_chinese(concept.written[0])
    )


def about(question: str) -> str:
    """The question without the words that only ask, if it has others."""
    rest = subject(_ASKS_FOR_KIND.sub(" ", _WANTS_REASON.sub(" ", fold(question))))
    return rest if names_a_subject(question) and terms(rest) else question


def wants_reason(question: str) -> bool:
    return bool(_WANTS_REASON.search(fold(question)))


@lru_cache(maxsize=4096)
def _is_statement(headings: str) -> bool:
    return bool(_STATEMENT.search(fold(headings)))


def _concepts(text: str, vocabulary: Vocabulary) -> list[Concept]:
    text = about(text)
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
    if any(concept.is_measure or is_chinese(text) for concept in known):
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
