"""The figures in a document's sentences. A sentence is parsed when a lookup first needs it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from core.study.figure import Figure, Measure
from core.study.phrases import Phrase, PhraseReader
from core.study.vocabulary import Term, folded, name_of
from core.text.sentences import split_sentences

_LINE = re.compile(r"^[^|\n].*", re.MULTILINE)
_MAY_HOLD_AN_AMOUNT = re.compile(
    r"(?<![\d,.])(?!(?:19|20)\d\d\b|\d\d?, \d{4})\d|[两三四五六七八九十][十百千万亿成倍]"
    r"|\b(?:three|four|five|six|seven|eight|nine|ten|\w+teen|\w+[nrfxh]ty|hundred|dozen)\b"
)
_LONGEST_SENTENCE = 1200
_MOST_SENTENCES = 150  # that one lookup reads
_MOST_PARTIAL = 12  # of those, the ones that have only some of its terms
_JOINING_WORDS = 6  # characters


class Prose:
    def __init__(self, text: str, reader: PhraseReader) -> None:
        self.text, self.reader = text, reader
        self._parsed: dict[int, list[Figure]] = {}
        self._holding: dict[str, list[int]] = {}

    @cached_property
    def _sentences(self) -> list[tuple[int, int, str]]:
        spans = (
            (line.start() + sentence.start, line.start() + sentence.end)
            for line in _LINE.finditer(self.text)
            if _MAY_HOLD_AN_AMOUNT.search(line[0])
            for sentence in split_sentences(line[0])
        )
        return [
            (start, end, folded(self.text[start:end]))
            for start, end in spans
            if end - start <= _LONGEST_SENTENCE
            and _MAY_HOLD_AN_AMOUNT.search(self.text, start, end)
        ]

    def figures(self, within: tuple[int, int] | None = None) -> list[Figure]:
        first, last = within or (0, len(self.text))
        rows = [
            row
            for row, (start, end, _) in enumerate(self._sentences)
            if start < last and first < end
        ]
        return [figure for row in rows for figure in self._figures_of(row)]

    def near(self, terms: Iterable[Term]) -> list[Figure]:
        """The figures of the sentences that have these terms, or most of them."""
        wanted = {term.key: term for term in terms}
        counts = Counter(row for term in wanted.values() for row in self._rows_with(term))
        whole = [row for row, count in counts.items() if count == len(wanted)]
        whole.sort(key=lambda row: len(self._sentences[row][2]))
        partial = [
            row for row, count in counts.most_common() if len(wanted) > count >= len(wanted) / 2
        ]
        rows = whole[:_MOST_SENTENCES] + partial[:_MOST_PARTIAL]
        return [figure for row in rows for figure in self._figures_of(row)]

    def mentions(self, terms: list[Term]) -> bool:
        """Whether one sentence with an amount in it has all of these terms."""
        rows = [set(self._rows_with(term)) for term in terms]
        keys = {term.key for term in terms}
        sentences = (self._sentences[row][2] for row in set.intersection(*rows or [set()]))
        return any(keys <= {term.key for term in self.reader.terms(one)} for one in sentences)

    def _rows_with(self, term: Term) -> list[int]:
        """A quick look for any of the term's names, which may find too much."""
        if term.key not in self._holding:
            names = self.reader.vocabulary.names(term.key)
            spellings = {_telling_part(name) for name in names} or {term.key.removesuffix("i")}
            pattern = re.compile("|".join(map(re.escape, spellings)))
            self._holding[term.key] = [
                row for row, (_, _, lower) in enumerate(self._sentences) if pattern.search(lower)
            ]
        return self._holding[term.key]

    def _figures_of(self, row: int) -> list[Figure]:
        if row not in self._parsed:
            self._parsed[row] = list(self._read(*self._sentences[row][:2]))
        return self._parsed[row]

    def _read(self, start: int, end: int) -> Iterator[Figure]:
        sentence = self.text[start:end]
        for phrase in self.reader.sentence(sentence):
            assert phrase.amount
            amount = phrase.amount.as_written
            is_fall = phrase.is_change and phrase.movement == "fall"
            yield Figure(
                -abs(amount.low) if is_fall else amount.low,
                amount.unit,
                Measure(_label(phrase, sentence), is_change=phrase.is_change, repeat=start),
                self.reader.subject.entity,
                phrase.period,
                start + amount.start,
                start + amount.end,
                (start, end),
                amount.step,
                base=phrase.base if phrase.is_change else None,
                amount=amount,
            )


def _telling_part(name: str) -> str:
    words = name_of(name)
    return max(words, key=len).removesuffix("y") if name.isascii() else "".join(words[-2:])


def _label(phrase: Phrase, sentence: str) -> str:
    label = written(phrase.terms, sentence)
    return f"{label} · % of {written(phrase.whole, sentence)}" if phrase.whole else label


def written(terms: Iterable[Term], text: str) -> str:
    """The terms as the text has them, with the short words that join them."""
    words, reached = "", None
    for start, end in sorted({(term.start, term.end) for term in terms}):
        gap = "" if reached is None else text[reached:start]
        is_kept = len(gap) <= _JOINING_WORDS and re.fullmatch(r"[\sa-z,&'’的及和与、-]*", gap)
        words += (gap if is_kept else " ") + text[start:end]
        reached = end
    return words


def runs(terms: Iterable[Term], text: str) -> list[str]:
    """The stretches of the text that these terms cover."""
    found: list[list[Term]] = []
    for term in terms:
        if not found or term.start - found[-1][-1].end > 1:
            found.append([])
        found[-1].append(term)
    return [written(run, text) for run in found]
