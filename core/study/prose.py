"""The figures in a document's sentences. A sentence is parsed when a lookup first needs it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from core.study.clauses import is_compared
from core.study.figure import Figure, Measure
from core.study.implied_scale import ImpliedScale, implied_scales
from core.study.periods import Period
from core.study.phrases import Phrase, PhraseReader
from core.study.vocabulary import Term, folded, name_of, unified
from core.text.sentences import split_sentences

_LINE = re.compile(r"^[^|\n].*", re.MULTILINE)
_DIGITS = re.compile(r"\d(?<![\d,.]\d)(?!(?:(?<=1)9|(?<=2)0)\d\d\b|\d?, \d{4})")  # not a date's
_NUMBER_WORDS = re.compile(
    r" (?:three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|fif)t(?:een|y)|twenty"
    r"|forty"
    r"|hundred|dozen)|[两三四五六七八九十][十百千万亿成倍]"
)
_LEAVES_OUT = re.compile(
    r"\b(?:excluding|without|if|basis)\b|剔除|扣除|不含|若|如果", re.IGNORECASE
)
_SECTION_NUMBER = re.compile(r"#+ [(（]?\d\d?(?:\.\d\d?)*")
_LONGEST_SENTENCE = 1200
_PARAGRAPH = 500  # characters that are looked back over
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
        """Those that may hold an amount, each as its span and its folded text."""
        found = []
        for line in _LINE.finditer(self.text):
            for start, end, *_ in split_sentences(line[0]) if _may_hold_an_amount(line[0]) else ():
                if end - start <= _LONGEST_SENTENCE and _may_hold_an_amount(line[0][start:end]):
                    found.append(
                        (line.start() + start, line.start() + end, folded(line[0][start:end]))
                    )
        return found

    @cached_property
    def _implied_scales(self) -> list[ImpliedScale]:
        return implied_scales(self.text)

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

    def _period_before(self, start: int) -> Period | None:
        """The one period that the paragraph has been about so far."""
        before = unified(self.text[max(0, start - _PARAGRAPH) : start].rpartition("\n")[2])
        stated = self.reader.subject.calendar.find(before)
        periods = {
            one.period for one in stated if not one.looks_back and not is_compared(before, one)
        }
        return (
            replace(periods.pop(), assumed=not before.endswith("；")) if len(periods) == 1 else None
        )

    def _read(self, start: int, end: int) -> Iterator[Figure]:
        sentence = self.text[start:end]
        for phrase in self.reader.sentence(sentence, self._period_before(start)):
            assert phrase.amount
            amount = phrase.amount.as_written
            if not amount.unit and _SECTION_NUMBER.fullmatch(sentence, 0, amount.end):
                continue
            is_fall = phrase.is_change and phrase.movement == "fall"
            measure = _measure(phrase, sentence)._replace(repeat=start)
            is_bare = bool(self.reader.subject.entity) and amount.unit == "USD" and amount.step == 1
            implied = self._implied_scales if is_bare else ()
            scale = next((one.scale for one in implied if one.covers(start, measure.label)), 1)
            yield Figure(
                scale * (-abs(amount.low) if is_fall else amount.low),
                amount.unit,
                measure,
                self.reader.subject.entity,
                phrase.period,
                start + amount.start,
                start + amount.end,
                (start, end),
                scale * amount.step,
                scale,
                is_scale_stated=not is_bare,
                base=phrase.base if phrase.is_change else None,
                amount=amount if scale == 1 else None,
            )


def _may_hold_an_amount(text: str) -> bool:
    return bool(_DIGITS.search(text) or _NUMBER_WORDS.search(text))


def _telling_part(name: str) -> str:
    words = name_of(name)
    return max(words, key=len).removesuffix("y") if name.isascii() else "".join(words[-2:])


def _measure(phrase: Phrase, sentence: str) -> Measure:
    """An opening remark stands to the measure as a section does, unless it narrows it."""
    remark: list[Term] = []
    for cut in (cut for cut in phrase.cuts if sentence[cut - 1] in ",，"):
        before = [term for term in phrase.terms if term.start < cut]
        has_a_measure_left = any(term.role == "measures" for term in phrase.terms[len(before) :])
        narrows = _LEAVES_OUT.search(sentence, 0, cut) or any(
            term.role in ("measures", "qualifiers")
            or (term.start and sentence[term.start].isupper())
            for term in before
        )
        remark = before if has_a_measure_left and not narrows else remark
    asides = [range(*match.span()) for match in re.finditer(r"[(（][^()（）]*[)）]", sentence)]
    named = [
        term
        for term in phrase.terms[len(remark) :]
        if term.role != "minor" or not any(term.start in aside for aside in asides)
    ]
    label = written(named, sentence)
    if phrase.whole:
        label = f"{label} · % of {written(phrase.whole, sentence)}"
    return Measure(label, written(remark, sentence), is_change=phrase.is_change)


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
