"""Answers "Who is the auditor?" or "Where is the head office?" by what stands beside those words.

A long report gives such facts on its cover, in a signature or in passing, where the models see no
answer. It also names other firms' officers and offices, so being near is not enough: a name must be
the one that keeps coming back, and a place must be the document's own.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from core.answers.kinds import names_in, places_in, proper_words, wanted_kind
from core.answers.topics import topic_vocabulary
from core.answers.wording import without_subject
from core.study.passages import quote_of
from core.study.study import Study
from core.study.vocabulary import unified
from core.text.sentences import one_line, split_sentences
from core.text.tokens import fold, is_chinese
from core.types import Answer

LEAST_MENTIONS = 2  # of a name beside the label
LEAST_LEAD = 1.5  # of its votes over the next name's
_MENTIONS_READ = 200
_REACH = 160  # characters on each side of a label
_MOST_WORDS_BETWEEN = 10
_SUFFIX_LETTERS = 3  # as in LLP or Inc
_LONGEST_QUOTE = 400  # characters

_FRAME = re.compile(
    r"^(?:who (?:are|were)|wh(?:o|ere)(?: is| was|['’]s)|where are(?=.*(?:headq|office))|谁是)"
    r"|(?:是谁|是哪家|位?[在于]哪[里儿]?)\W*$"
    r"|\b(?:the|its|their|of|company|located|current|independent)\b|['’]s\b|^(?:公司)?的?|\?"
)
_OPENS_FIELD = re.compile(r"(?:^|\n|\| )[#* ]*(?:[\w']+ ?){0,2}$")
_FIELD_VALUE = re.compile(r"\** ?[:：|]\s*([^|\n]+)")
_SHORT_SECTION = re.compile(r".*\n\n((?:.+\n)*.+)\n\n#")
_OPENS_CAPTION = re.compile(r"\([^()]{0,60}$")
_LINE = re.compile(r"\w[^\n|#()]*")
_LINK = re.compile(r"(?:,? (?:which|is|are|was|were|located|situated|based))* (?=in |at )")
_OWNER = r"\b(?:we|our|company|{names})\b(?:['’]s)?(?: [a-z]+){{0,3}} $"
_LEADS_TO_NAME = re.compile(r"(?:[ ,:|*]|is|was)*")
_SENTENCE_END = re.compile(r"(?:^|[a-z]{3})\.\s")
_MARKUP = re.compile(r"[#|*]|/s/")


class Mention(NamedTuple):
    """A name beside the label, with the span of both."""

    surname: str  # by which the ways to write one name are told to be the same
    start: int
    end: int
    distance: int  # in words


def label_answers(question: str, study: Study, synonyms: Sequence[str]) -> list[Answer]:
    """Only for a company's report, and a question that names a role or a site and nothing else."""
    kind, document = wanted_kind(question), study.document
    if kind not in ("name", "place") or not study.subject.entity:
        return []
    asked = one_line(_FRAME.sub(" ", fold(without_subject(question, study)[1]).strip()))
    if not asked:
        return []
    words = topic_vocabulary(synonyms)
    keys = [term.key for term in words.read(asked) if term.end - term.start == len(asked)]
    wordings = sorted({asked, *(name for key in keys for name in words.names(key))}, key=len)
    patterns = [_pattern(wording) for wording in reversed(wordings)]
    found = re.finditer("|".join(patterns), unified(document.text), re.IGNORECASE)
    labels = list(islice(found, _MENTIONS_READ))
    if kind == "name":
        span = _usual_name(labels, study)
    else:
        span = next(filter(None, (_own_place(label, study) for label in labels)), None)
    if not span:
        return []
    quote = quote_of(document, *span)
    text = one_line(_MARKUP.sub(" ", quote.quote))
    return [
        Answer(question=question, found=True, text=text, document_id=document.id, quotes=[quote])
    ]


def _pattern(wording: str) -> str:
    words = r"\s+".join(map(re.escape, wording.split()))
    return words if is_chinese(wording) else rf"\b{words.removesuffix('s')}s?\b"


def _own_place(label: re.Match[str], study: Study) -> tuple[int, int] | None:
    """A field's value, a heading's address, the line above a caption, or "our ... is in" it."""
    text = label.string
    start, end = max(0, label.start() - _REACH), label.end() + _REACH
    before = text[start : label.start()]

    def is_place(words: str) -> bool:
        return any(places_in(words, text))

    value = _FIELD_VALUE.match(text, label.end(), end)
    if value and _OPENS_FIELD.search(before) and is_place(value[1]):
        return label.start(), value.start(1) + len(value[1].rstrip())
    section = _SHORT_SECTION.match(text, label.end(), end)
    if section and before.rpartition("\n")[2].startswith("#") and is_place(section[1]):
        return label.start(), section.end(1)
    caption = _OPENS_CAPTION.search(before)
    if caption and text.startswith(")", label.end()):
        lines = _LINE.finditer(text, start, start + caption.start())
        above = [line.start() for line in lines if is_place(line[0])]
        return (above[-1], label.end() + 1) if above else None
    owner = _OWNER.format(names="|".join(map(re.escape, study.subject.names)) or "it")
    link = _LINK.match(text, label.end())
    if link and re.search(owner, before, re.IGNORECASE):
        place = next(places_in(text[link.end() : end], text), None)
        if place and place.start() == 0:
            return _sentence_around(text, label.start(), link.end() + place.end())
    return None


def _usual_name(labels: Sequence[re.Match[str]], study: Study) -> tuple[int, int] | None:
    """Each mention votes for its name, the more the nearer. Only a clear winner answers."""
    mentions = [one for label in labels for one in _names_beside(label, study)]
    votes: Counter[str] = Counter()
    for one in mentions:
        votes[one.surname] += 2 * _MOST_WORDS_BETWEEN - one.distance
    (winner, most), (_, second), *_ = [*votes.most_common(2), ("", 0), ("", 0)]
    own = [one for one in mentions if one.surname == winner]
    if len(own) < LEAST_MENTIONS or most < LEAST_LEAD * second:
        return None
    best = min(own, key=lambda one: one.distance)
    return _sentence_around(study.document.text, best.start, best.end)


def _names_beside(label: re.Match[str], study: Study) -> Iterator[Mention]:
    """The name of two words or more that leads up to the label, or that the label leads to."""
    text = label.string
    start = max(0, label.start() - _REACH)
    before, after = text[start : label.start()], text[label.end() : label.end() + _REACH]
    sides = [
        (start, [(name, before[name.end() :]) for name in names_in(before, text)][::-1]),
        (label.end(), [(name, after[: name.start()]) for name in names_in(after, text)]),
    ]
    for offset, names in sides:
        for name, between in names:
            words = [w for w in proper_words(name[0], text) if w not in study.subject.names]
            distance = len(between.split())
            is_linked = offset == start or _LEADS_TO_NAME.fullmatch(between)
            is_near = distance <= _MOST_WORDS_BETWEEN and not _SENTENCE_END.search(between)
            if words and " " in name[0] and is_linked and is_near:
                ends = offset + name.start(), offset + name.end(), *label.span()
                surname = next((w for w in reversed(words) if len(w) > _SUFFIX_LETTERS), words[0])
                yield Mention(surname, min(ends), max(ends), distance)
                break


def _sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The span widened to its sentence, if it lies in one that is short enough to quote."""
    offset = text.rfind("\n", 0, start) + 1
    for one in split_sentences(text[offset : end + _LONGEST_QUOTE]):
        is_short = one.end - one.start <= _LONGEST_QUOTE
        if is_short and offset + one.start <= start and end <= offset + one.end:
            return offset + one.start, offset + one.end
    return start, end
