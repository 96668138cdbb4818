"""What to look for in one document, to answer one question."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from statistics import fmean

import numpy as np

from core.answers.concepts import YEAR, Concept, concepts_of, shares_of
from core.answers.wording import wants_reason, without_subject
from core.ranking.fusion import Table
from core.ranking.request import split_instructions
from core.study.index import KeywordIndex
from core.study.passages import Passages
from core.study.study import Study
from core.study.vocabulary import MOVEMENTS, SIGNIFICANT, Term, Vocabulary
from core.text.tokens import HAN, fold, is_chinese, term_set

LONG_DOCUMENT = 400  # passages; more than a paper has
SHORT_DOCUMENT = 150  # passages; a longer one is a report, which is never embedded whole

# How a passage's keyword score is made up. An answer is often beside the words that announce it.
OWN_SHARE, NEIGHBOUR_SHARE, NEIGHBOURS = 0.8, 0.2, 2
LABEL_BONUS = 0.3  # for the question's words in a heading, a caption or a row's label
STATEMENT_BONUS = 0.8  # for a measure among the rows of a financial statement
_SAMPLES = 10
_NAMES_QUESTION = 0.9  # of its main words
_NAME_TERMS = 5  # as in "sales of the Northern Europe segment"
_CLAUSE_MARKS = (",", ":", ". ", "。")

_FISCAL = re.compile(r"\b[FC]Y ?(?=\d)", re.IGNORECASE)
_PROPER_NAME = re.compile(rf"(?:(?<=[^.?!:]\s)|(?<=[{HAN}]))[A-Z][A-Za-z\d]+|\d{{4}}")
_PERIOD_WORD = re.compile(r"[\d.]+|[年月日]|first|second|third|fourth|last|prior")
_QUARTER = re.compile(r"quarter|q[1-4]|季度", re.IGNORECASE)
_STATEMENT = re.compile(
    r"\b(?:balance sheets?|statements? of (?:\w+ )?(?:income|operations|earnings|cash flows?|profit"
    r"|financial position)|(?:income|cash flow) statements?)\b"
    r"|(?:资产负债|利润|损益|现金流量|财务状况)表"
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
        self._concepts = concepts_of(keywords, vocabulary)
        self.is_of_report = is_report(passages)
        if not any(concept.inputs for concept in self._concepts):
            self._concepts += [one for one in concepts_of(instructions, vocabulary) if one.inputs]
        self.asked, self._wants_reason = asked, wants_reason(asked)
        self.is_foreign = is_chinese(asked) != is_chinese(_sample(passages))
        places = [
            t for t in vocabulary.read(keywords) if t.role == "qualifiers" and t.key.istitle()
        ]
        names = [*_PROPER_NAME.findall(keywords), *(keywords[t.start : t.end] for t in places)]
        named = term_set(" ".join(names))
        self._vocabulary, self._said = vocabulary, term_set(asked) | study.subject.names
        # A fiscal year may begin in the calendar year before the one that it is named for.
        self._year = (study.subject.period and study.subject.period.year) or 0
        self._first_year = self._year - (study.subject.calendar.year_end != 12)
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
        own, worth = self._matches(self._concepts, index, corpus), shares_of(self._concepts, corpus)
        padded = np.pad(own, ((0, 0), (NEIGHBOURS, NEIGHBOURS)))
        near = np.max([padded[:, n : n + len(index)] for n in range(2 * NEIGHBOURS + 1)], axis=0)
        labelled = self._matches(self._concepts, labels, [labels])
        matches = OWN_SHARE * own + NEIGHBOUR_SHARE * near + LABEL_BONUS * labelled
        scores = np.einsum("c,cp->p", worth, matches)
        if not self._wants_reason:
            measures = worth * [concept.is_measure for concept in self._concepts]
            in_rows = np.einsum("c,cp->p", measures, labelled)
            scores += STATEMENT_BONUS * in_rows * self._under_statement()
        return np.asarray(scores / max(1, scores.max(initial=0)))

    def text_scores(self, texts: Sequence[str], corpus: Sequence[KeywordIndex]) -> Table:
        """The keyword signal of texts that are not whole passages."""
        matches = self._matches(self._concepts, KeywordIndex(texts), corpus)
        return np.asarray(np.einsum("c,cp->p", shares_of(self._concepts, corpus), matches))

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
        return list(zip(own, shares_of(own, [index]).tolist(), strict=True))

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
        asked = [
            t for t in narrowing if t.key in self._keys or self.mentions(text[t.start : t.end])
        ]
        # Where the question names a part, the report may know it by a longer name.
        names_part = any(term.role == "unknown" and term.key in self._keys for term in asked)
        return read[at] if asked == narrowing or names_part or not self.words_can_match else None

    def is_named_by(self, heading: str) -> bool:
        """Whether the heading is the question, and no narrower, as "Customers payable" would be."""
        held = term_set(heading).__contains__
        main = [one.share_in(held) for one, _ in self._shares if one.weight == 1]
        if not main or fmean(main) < _NAMES_QUESTION:
            return False
        named = (term.key for term in self._vocabulary.read(heading) if term.role in SIGNIFICANT)
        return self._keys.union(["main"]).issuperset(named)

    def is_of_period(self, text: str) -> bool:
        """Whether the text's latest year, if it has any, is the one asked about."""
        asked, said = YEAR.findall(self.asked), YEAR.findall(text)
        if asked and _QUARTER.search(text) and not _QUARTER.search(self.asked):
            return False
        if asked and said:
            return bool(max(said) in asked)
        return not said or int(max(said)) >= self._first_year

    def is_about(self, word: str) -> bool:
        """Whether the word is one of the question's, or another name for it."""
        return any(c.share_in(term_set(word).__contains__) == 1 for c in self._concepts)

    def ends_with_term(self, text: str) -> bool:
        """Whether the text ends in one of the question's terms of several words."""
        last = self._vocabulary.read(text)[-1:]
        return any(len(one.words) > 1 and one.key in self._keys for one in last)

    def ends_with_name(self, text: str) -> bool:
        """Whether the text ends in a measure and a word that goes with its name."""
        return [one.role for one in self._vocabulary.read(text)[-2:]] == ["measures", "implied"]

    @property
    def looks_ahead(self) -> bool:
        """Whether it names a year after the report's own."""
        return any(0 < self._year < int(year) for year in YEAR.findall(self.asked))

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

    def _under_statement(self) -> Table:
        """1 for the passages of the financial statements, where a measure is at home."""
        return np.array([_is_statement(passage.context) for passage in self.passages], dtype=float)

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


@lru_cache(maxsize=4096)
def _is_statement(headings: str) -> bool:
    return bool(_STATEMENT.search(fold(headings)))


def _sample(passages: Passages) -> str:
    rows = range(0, len(passages), 1 + len(passages) // _SAMPLES)
    return " ".join(passages[row].text for row in rows)
