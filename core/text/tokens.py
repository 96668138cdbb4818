"""Keyword terms and size estimates for Chinese, English and mixed text."""

import re
import threading
import unicodedata
from functools import cache, lru_cache

import opencc
import Stemmer

from core.messages import storable

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
CJK = HAN + "\u3040-\u30ff\uac00-\ud7af"  # with kana and hangul

_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(rf"([{CJK}]+)|(\d+(?:\.\d+)+|[^\W_{CJK}]+)")
_LATIN_WORD = re.compile(r"[A-Za-z]+")
# Subword tokenizers spend about one token on six letters, three digits or one mark.
_PIECE = re.compile(rf"[{CJK}]{{1,3}}|[^\W\d_{CJK}]{{1,6}}|\d{{1,3}}|[-=_*#.]{{1,4}}|\S")
_CJK_PAIR = re.compile(rf"[{CJK}]{{2,3}}")

STOP_WORDS = frozenset(
    """a about an and are as at be been being but by can could did do does for from had has have he
    her him his how i if in into is it its may me my of on or our s she should so such t than that
    the their them then there these they this those to us was we were what when where which who
    whom whose why will with would you your 的 了 吗 呢 吧 啊 是 和 与 及""".split()  # noqa: SIM905
)

_MOST_ACCENTED = 0.03  # of the words in English text, names aside
_LEAST_STOP_WORDS, _WORDS_TO_TELL = 0.1, 25

_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()  # PyStemmer objects are not thread-safe


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    """Traditional Chinese as Simplified."""
    if not _HAN.search(text):
        return text
    return str(_simplifier().convert(storable(text).replace("\0", " ")))


def fold(text: str) -> str:
    """One spelling for letter case, full-width forms and both Chinese scripts."""
    return simplify(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def terms(text: str) -> list[str]:
    """Stemmed words without stop words; Chinese as characters plus bigrams."""
    found: list[str] = []
    for characters, word in _WORD.findall(fold(text)):
        if characters:
            found.extend(c for c in characters if c not in STOP_WORDS)
            found.extend(characters[i : i + 2] for i in range(len(characters) - 1))
        elif word not in STOP_WORDS:
            found.append(_stem(word))
    return found


def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def count_tokens(text: str) -> int:
    """Estimate a model's token count, with no tokenizer to download."""
    return len(_PIECE.findall(text)) + len(_CJK_PAIR.findall(text))


def is_chinese(text: str) -> bool:
    """Whether the text is written in Chinese, even with Latin names in it."""
    characters = len(_HAN.findall(text))
    return characters > 0 and characters >= len(_LATIN_WORD.findall(text))


def is_english(text: str) -> bool:
    """Whether the words are unaccented and, if they are enough to tell, joined by English ones."""
    words = [one for pair in _WORD.findall(text) for one in pair if one.isalpha()]
    common = [word for word in words if not word[0].isupper()]
    if not words or sum(not word.isascii() for word in common) > _MOST_ACCENTED * len(words):
        return False
    joining = sum(word in STOP_WORDS for word in common)
    return len(common) < _WORDS_TO_TELL or joining >= _LEAST_STOP_WORDS * len(common)
