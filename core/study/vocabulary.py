"""Reads a label or a phrase as terms, so that two wordings of one measure come out alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, cast

from core.text.tokens import CJK, fold, terms

Role = Literal[
    "measures", "qualifiers", "implied", "unknown", "minor", "filler",
    "rise", "fall", "change", "growth", "better", "worse", "degree", "versus", "sequential",
]  # fmt: skip
Name = tuple[str, ...]

SIGNIFICANT = ("measures", "qualifiers", "implied", "unknown")
MOVEMENTS = ("rise", "fall", "change", "growth", "better", "worse")

_FILES = [Path(__file__).with_name(name) for name in ("wording.txt", "vocabulary.txt")]
_TOKEN = re.compile(rf"[{CJK}]|\d+(?:\.\d+)?|[^\W\d_{CJK}]+(?:&[^\W\d_{CJK}]+)?")
_JOINING = frozenset("of and the for from by in on to 的 及 和 与 之".split())  # noqa: SIM905
_BRACKETS = re.compile(r"\([^()]*\)")
_INPUT = re.compile(r"\{([^}]+)\}")


class Token(NamedTuple):
    word: str
    start: int
    end: int


class Term(NamedTuple):
    """`key` is the same for every name of a term; `words` are those that were written."""

    key: str
    role: Role
    words: Name = ()
    start: int = 0
    end: int = 0
    negative: bool = False  # "net loss" is net income below zero


class Formula(NamedTuple):
    unit: str
    expression: str

    @property
    def inputs(self) -> list[str]:
        return _INPUT.findall(self.expression)


def folded(text: str) -> str:
    """As `fold`, but every character stays at its offset."""
    if text.isascii():
        return text.lower()
    whole = fold(text)
    return whole if len(whole) == len(text) else "".join(map(_fold_character, text))


def unified(text: str) -> str:
    """As `folded`, with the capitals left: "May" is a month, and "may" is not."""
    if text.isascii():
        return text
    return "".join(
        old if old.isascii() else new for old, new in zip(text, folded(text), strict=True)
    )


@lru_cache(maxsize=20_000)
def _fold_character(character: str) -> str:
    return fold(character)[:1] or " "


@lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith(("ss", "us", "is")):
        return word
    return re.sub(r"(?:(?<=ss)|(?<=x))es$|s$", "", re.sub("ies$", "y", word))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return next(iter(terms(word)), word)


def _tokens(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    found = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [Token(_singular(m[0]), *m.span()) for m in found if m[0] not in _JOINING]


def name_of(text: str) -> Name:
    """The words by which a name is looked up."""
    return tuple(token.word for token in _tokens(folded(text)))


class Vocabulary:
    """The shipped terms, joined with the analyst's groups of synonyms."""

    def __init__(self, synonyms: Sequence[str] = ()) -> None:
        self.formulas: dict[str, Formula] = {}
        self.signed: set[str] = set()  # measures whose sign matters, as a profit's does
        self.outflows: set[str] = set()  # measures that some reports print in brackets
        self.flows: set[str] = set()  # measures that are for a stretch of time
        self.multiples: dict[str, float] = {}  # by the key of a word such as "doubled"
        self._is_better_high: dict[str, bool] = {}
        self._meanings: dict[Name, tuple[Term, ...]] = {}
        self._names: dict[str, list[str]] = defaultdict(list)
        self._within: dict[str, list[str]] = defaultdict(list)
        self._longest: dict[str, int] = defaultdict(int)
        for section, line in _entries():
            self._add_entry(section, line)
        for group in synonyms:
            self._add_synonyms([name.strip() for name in re.split("[=＝,，、;；]", group)])

    def read(self, text: str) -> list[Term]:
        """The terms of a text, in order. What brackets add is minor, unless it names a part."""
        lower = folded(text)
        outside = _BRACKETS.sub(lambda match: " " * len(match[0]), lower)
        found = list(self._match(_tokens(outside)))
        for match in _BRACKETS.finditer(lower):
            inside = list(self._match(_tokens(lower, *match.span())))
            names_part = all(
                term.role in ("qualifiers", "implied")
                or (term.role == "unknown" and text[term.start : term.end].istitle())
                for term in inside
            )
            found += inside if names_part else [term._replace(role="minor") for term in inside]
        return sorted(found, key=lambda term: term.start)

    def expand(self, text: str) -> list[str]:
        """Other names, in both languages, for a text's terms and their formulas' inputs."""
        found = [term for term in self.read(text) if term.role in SIGNIFICANT]
        for formula in [self.formulas[term.key] for term in found if term.key in self.formulas]:
            found += [term for name in formula.inputs for term in self.read(name)]
        written = {term.words for term in self.read(text)}
        keys = dict.fromkeys(term.key for term in found if term.role in SIGNIFICANT)
        names = [name for key in keys for name in self._names.get(key, [])]
        names += [
            name
            for key in keys
            for name in self._within.get(key, [])
            if all(part.key in keys for part in self._meanings[name_of(name)])
        ]
        return [name for name in dict.fromkeys(names) if name_of(name) not in written]

    def names(self, key: str) -> list[str]:
        """Every way to write a term, also as part of a compound."""
        return self._names.get(key, []) + self._within.get(key, [])

    def directed(self, move: Term, terms: list[Term]) -> Term:
        """ "Improved" as a rise or a fall, where the terms name one measure that tells which."""
        measures = [term for term in terms if term.role == "measures"]
        is_high = self._is_better_high.get(measures[0].key) if len(measures) == 1 else None
        if move.role not in ("better", "worse") or is_high is None:
            return move
        rises = (move.role == "better") == (is_high != measures[0].negative)
        return move._replace(role="rise" if rises else "fall")

    def _match(self, tokens: list[Token]) -> Iterator[Term]:
        """From left to right, the longest name first."""
        words = tuple(token.word for token in tokens)
        at = 0
        while at < len(words):
            length = min(self._longest.get(words[at], 1), len(words) - at)
            while length > 1 and words[at : at + length] not in self._meanings:
                length -= 1
            name = words[at : at + length]
            start, end = tokens[at].start, tokens[at + length - 1].end
            for term in self._meanings.get(name) or (Term(_stem(name[0]), "unknown"),):
                yield Term(term.key, term.role, name, start, end, term.negative)
            at += length

    def _add_entry(self, section: str, line: str) -> None:
        head, *definition = (part.strip() for part in line.split(" : "))
        names = [name.strip() for name in head.split("=")]
        if section == "formulas":
            self.formulas[self.read(head)[0].key] = Formula(*definition)
        elif section in ("inflows", "outflows"):
            keys = {self.read(name)[0].key for name in head.split(";")}
            self.flows |= keys
            self.outflows |= keys if section == "outflows" else set()
        elif section.startswith("better "):
            keys = {self.read(name)[0].key for name in head.split(";")}
            self._is_better_high |= dict.fromkeys(keys, section == "better high")
        elif section == "multiples":
            self.multiples[names[0]] = factor = float(definition[0])
            self._add_entry("rise" if factor > 1 else "fall", head)
        elif section == "compounds":
            parts = tuple(self.read(part)[0] for part in definition[0].split("+"))
            for name in names:
                self._define(name, parts)
                for part in parts:
                    self._within[part.key].append(name)
        else:
            for name in names:
                term = Term(names[0], cast(Role, section), negative=name.startswith("-"))
                self._define(name.removeprefix("-"), (term,))
                if term.negative:
                    self.signed.add(term.key)

    def _add_synonyms(self, names: list[str]) -> None:
        """A group joins the first of its names that is already known."""
        names = [name for name in names if name_of(name)]
        known = (self._meanings.get(name_of(name)) for name in names)
        meaning = next((one for one in known if one and one[0].role in SIGNIFICANT), None)
        for name in names:
            self._define(name, meaning or (Term(names[0], "qualifiers"),))

    def _define(self, spelled: str, meaning: tuple[Term, ...]) -> None:
        name = name_of(spelled)
        self._meanings[name] = meaning
        self._longest[name[0]] = max(self._longest[name[0]], len(name))
        if len(meaning) == 1 and spelled not in self._names[meaning[0].key]:
            self._names[meaning[0].key].append(spelled)


def _entries() -> Iterator[tuple[str, str]]:
    section = ""
    for file in _FILES:
        for line in map(str.strip, file.read_text(encoding="utf-8").splitlines()):
            if line.startswith("["):
                section = line.strip("[]")
            elif line and not line.startswith("#"):
                yield section, line


def vocabulary(synonyms: Sequence[str] = ()) -> Vocabulary:
    """The vocabulary under this value of the synonyms setting."""
    return _vocabulary(tuple(synonyms))


_vocabulary = lru_cache(maxsize=4)(Vocabulary)
