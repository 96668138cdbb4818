"""Rewrites a question or a claim as what to search for."""

import math
import re
from collections.abc import Iterable

from core.text.dates import find_dates
from core.text.figures import find_figures
from core.text.tokens import HAN, STOP_WORDS, is_chinese, terms

FEWEST_WORDS = 2  # fewer would find pages on anything
MOST_LOOSE_WORDS = 4

# 17,604, 4.5, C++, C#, AT&T and GPT-4 are each one word.
_WORD = re.compile(r"\w+(?:(?:[.&-]|(?<=\d),(?=\d{3}(?!\d)))\w+)*(?:(?:\+\+?|#)(?![a-zA-Z]))?")
_CHINESE_FILLER = re.compile(
    r"请问|請問|[为為]什[么麼]|是?什[么麼]是?|怎[么麼][样樣]?|如何|有哪些|是否|是多少|[吗嗎呢](?!\w)"
)
_CHINESE_JOINTS = re.compile("[的了是在]")
# Words that say what to do or where to look. A database would require them of every hit.
_FILLER = STOP_WORDS | set(
    """latest recent paper papers preprint preprints research studies arxiv please tell explain
    describe summarize summarise find show give know want many much any some there d ll re ve
    not""".split()  # noqa: SIM905
)
_OPERATORS = ("AND", "OR", "NOT")
_DIGITS_IN_A_NAME = 4
_NAME_BEFORE = re.compile(r"\b[A-Za-z]*[A-Z][\w&]* ?$")  # Boeing 737, S&P 500, iPhone 15


def keywords(text: str, most: int | None = None) -> list[str]:
    """The words that carry the meaning, in their order. Past `most`, the least telling go."""
    words = _WORD.findall(_CHINESE_FILLER.sub(" ", text))
    has_case = not text.isupper()
    # US, WHO and IT are names, though us, who and it are not.
    names = {word for word in words if has_case and word[1:] != word[1:].lower()} - {*_OPERATORS}
    kept = [word for word in words if word in names or word.lower() not in _FILLER] or words
    best = sorted(dict.fromkeys(kept), key=_weight, reverse=True)[:most]
    return list(dict.fromkeys(word.lower() for word in kept if word in best))


def _weight(word: str) -> tuple[int, int]:
    """Names tell most and bare numbers least. Among the rest, the longer word is the rarer."""
    if is_chinese(word):
        return 2, 0  # a sentence's subject comes first, so their order stands
    if not any(map(str.isalpha, word)):
        return 0, len(word)
    return (1 if word.isalpha() and word.islower() else 2), len(word)


def loosened(text: str) -> str:
    """The more telling half of the keywords, for a second try where every word is required."""
    most = min(max(FEWEST_WORDS, math.ceil(len(keywords(text)) / 2)), MOST_LOOSE_WORDS)
    bare = without_figures(text)
    if is_chinese(bare):  # it has no spaces, so cut it at dates and particles
        bare = _without(bare, ((date.start, date.end) for date in find_dates(bare)))
        bare = _CHINESE_JOINTS.sub(" ", _CHINESE_FILLER.sub(" ", bare))
    return " ".join(keywords(bare, most))


def without_figures(claim: str) -> str:
    """The claim less its figures. A search for a wrong figure finds only those who repeat it."""
    spans = (
        (figure.start, figure.end)
        for figure in find_figures(claim)
        if not figure.casual
        and figure.unit != "rank"
        and (figure.unit or figure.bound or not _is_in_name(claim, figure.start, figure.end))
    )
    rest = _without(claim, spans)
    return rest if len(terms(rest)) >= FEWEST_WORDS else claim


def _is_in_name(text: str, start: int, end: int) -> bool:
    if not (text[start:end].isdigit() and end - start <= _DIGITS_IN_A_NAME):
        return False
    if is_chinese(text) and re.match(f"[{HAN}]", text[start - 1 : start]):
        return text.startswith(("指数", "指數", "强", "強", "号", "號", "型"), end)
    name = _NAME_BEFORE.search(text[:start])
    return name is not None and name[0].strip().lower() not in _FILLER


def _without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return re.sub(r" (?=[.,;。，；](?:\s|$))", "", " ".join(text.split()))


def as_phrase(word: str) -> str:
    """In quotes if it holds a sign, such as +, that Lucene would take for an operator."""
    return f'"{word}"' if re.search("[+#&,]", word) else word
