"""What the words alone say about a statement and a quote."""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.grounding.quantities import Quantity, rewrite
from core.text.dates import find_dates
from core.text.figures import find_figures
from core.text.negation import is_negated
from core.text.sentences import split_sentences
from core.text.tokens import HAN, STOP_WORDS, count_tokens, fold, is_chinese, simplify, terms

_INTENTION = re.compile(
    r"\b(?:plan(?:s|ned|ning)? to|(?:expected|set|due|likely|projected|forecast|scheduled) to"
    r"|(?:aim|hope|intend|seek|want|expect|threaten)(?:s|d|ed|ing)? to|propos(?:es?|ed|al) to"
    r"|in talks|considering|will|would|could|might|if)\b"
    r"|计划(?![的中])|(?<![模虚])拟|预计|有望|或将|将于|将在|即将|考虑|打算|力争|提议|如果",
    re.IGNORECASE,
)
_FUTURE = re.compile(
    r"\b(?:may|can|plan\w*|expect\w*|propos\w+|forecast\w*)\b|将(?![军领近])|可能|目标"
)
_CLAUSE_END = re.compile(r"[，。；;]|[,.](?:\s|$)")
_CLAUSE_BREAK = re.compile(r"[，；]|[,;]\s")
_NAME = re.compile(r"(?<![\w.'’-])[A-Z][\wÀ-ɏ.&-]*(?: [A-Z][\wÀ-ɏ.&-]*)*", re.ASCII)
_CODE_NAME = re.compile(r"(?<![a-z\d])[a-z]{1,12}-?\d[a-z\d]*")
_CHINESE_NAME = re.compile(
    rf"\W{{0,12}}(((?![该这那本某一全我各多两此是在为])[{HAN}]{{2}})[{HAN}]{{0,2}}"
    r"(?:省|(?<![上城股都超楼])市|县|公司|集团|银行|大学|科技|电子|汽车|医院|机场|大桥))"
)
_ONE_WORD = re.compile(rf"(?<![{HAN}])[{HAN}]{{1,2}}(?![{HAN}])")
_PARTICLE = re.compile("[的了是在为于和与及有被由也都就而且则曾个其之]")
_CHARACTERS_A_WORD = 1.7
_CLOSE_WORDING = 0.85
_MOST_SWAPS = 3
_PREFIX = 4  # letters that China and Chinese, or Russia and Russian, have in common


def same_language(statement: str, quote: str) -> bool:
    return is_chinese(statement) == is_chinese(quote)


def coverage(statement: str, quote: str) -> float:
    """The share of the statement's terms that occur in the quote."""
    wanted = set(terms(statement))
    return len(wanted.intersection(terms(quote))) / max(1, len(wanted))


def new_words(statement: str, quote: str) -> float:
    """About how many of the statement's words the quote lacks."""
    if not is_chinese(statement):
        return len(set(terms(statement)).difference(terms(quote)))
    marked = _mark_new(re.sub(r"\W", "", fold(statement)), fold(quote))
    return sum(c != " " and c not in STOP_WORDS for c in marked) / _CHARACTERS_A_WORD


def _mark_new(text: str, quote: str) -> str:
    """The text with a space for each character that the quote has beside the same neighbour."""
    pairs = [False, *(one + other in quote for one, other in pairwise(text)), False]
    return "".join(" " if any(both) else c for c, both in zip(text, pairwise(pairs), strict=False))


def swapped_words(statement: str, quote: str) -> list[tuple[str, str]]:
    """Chinese words that stand where the quote has another, as (the quote's, the statement's)."""
    text, quote = (re.sub(r"\s", "", fold(one)) for one in (statement, quote))
    found = []
    for new in _ONE_WORD.finditer(_mark_new(text, quote)):
        start, end = new.span()
        for left, right in () if _PARTICLE.search(new[0]) else ((2, 2), (3, 0), (0, 3)):
            before, after = text[max(0, start - left) : start], text[end : end + right]
            place = f"{re.escape(before)}([{HAN}]{{{end - start}}}){re.escape(after)}"
            if len(before + after) == left + right and (old := re.search(place, quote)):
                # A single character is half a word, so it is read with its neighbours.
                around = (before[-1:], after[:1]) if end - start == 1 else ("", "")
                found.append((old[1].join(around), new[0].join(around)))
                break
    return [*dict.fromkeys([*found, *_moved_words(text, quote)])][:_MOST_SWAPS]


def _moved_words(text: str, quote: str) -> Iterator[tuple[str, str]]:
    """Words that the quote has, but elsewhere: 在北京奥运会 from 北京时间…在雅典奥运会."""
    for place in re.finditer(f"(?=(.)([{HAN}]{{2}})(...))", text):
        before, word, after = place.groups()
        if word in quote and word + after[0] not in quote and not _PARTICLE.search(word):
            old = re.search(f"{re.escape(before)}([{HAN}]{{2}}){re.escape(after)}", quote)
            if old and not set(old[1]) & set(word):
                yield old[1], word


def is_close_wording(statement: str, quote: str) -> bool:
    """Whether one sentence of the quote has nearly all of the words, under the same sign."""
    sentences = [quote[one.start : one.end] for one in split_sentences(quote)]
    nearest = max(sentences, key=lambda sentence: coverage(statement, sentence))
    is_alike = is_negated(statement) == is_negated(nearest) and not only_intended(
        statement, nearest
    )
    return is_alike and coverage(statement, quote) >= _CLOSE_WORDING


def clauses(statement: str) -> list[str]:
    """Its clauses, with the short ones joined to their neighbours."""
    found: list[str] = []
    for piece in _CLAUSE_BREAK.split(statement):
        if found and (count_tokens(found[-1]) < 6 or count_tokens(piece) < 4):
            found[-1] += (", " if piece.isascii() else "，") + piece
        else:
            found.append(piece)
    return found


def clause_spans(statement: str) -> list[tuple[int, int]]:
    """Where each clause lies, however short it is."""
    edges = [0, *(edge for m in _CLAUSE_BREAK.finditer(statement) for edge in m.span())]
    return list(zip(edges[::2], [*edges[1::2], len(statement)], strict=True))


def clause_end(text: str, offset: int) -> int:
    end = _CLAUSE_END.search(text, offset)
    return end.start() if end else len(text)


def looks_ahead(statement: str) -> bool:
    statement = simplify(statement)
    return bool(_INTENTION.search(statement) or _FUTURE.search(statement))


def only_intended(statement: str, quote: str) -> bool:
    """Whether the statement gives as done what the quote gives as a plan, a forecast or an "if"."""
    statement, quote = simplify(statement), simplify(quote)
    if looks_ahead(statement):
        return False
    scopes, rest, position = [], [], 0
    while cue := _INTENTION.search(quote, position):
        rest.append(quote[position : cue.start()])
        position = clause_end(quote, cue.end())
        scopes.append(quote[cue.end() : position])
    elsewhere = " ".join([*rest, quote[position:]])
    if not same_language(statement, quote):
        return sum(map(len, scopes)) > len(quote) / 3
    wanted = set(terms(statement))
    only_there = wanted.intersection(terms(" ".join(scopes))).difference(terms(elsewhere))
    return len(only_there) > len(wanted) / 5


def missing_names(statement: str, source: str) -> list[str]:
    """Names that the source has in no form, and codes such as H5N1 where it has H7N9.

    Abbreviations, and names in the other language, take too many forms and are left to the judge.
    """
    quantities: list[Quantity] = [*find_dates(statement), *find_figures(statement)]
    statement = rewrite(statement, ((quantity, " ") for quantity in quantities))
    folded = fold(source)
    codes = set(_CODE_NAME.findall(folded))
    shapes = {re.sub(r"\d+", "0", code) for code in codes}
    missing = [
        code
        for code in _CODE_NAME.findall(fold(statement))
        if code not in codes and re.sub(r"\d+", "0", code) in shapes
    ]
    if is_chinese(source):
        subject = _CHINESE_NAME.match(simplify(statement))
        return [*missing, subject[1]] if subject and subject[2] not in folded else missing
    words = {word[:_PREFIX] for word in re.findall(r"\w+", folded.replace(".", ""))}
    for match in _NAME.finditer(statement):
        parts = re.findall(r"\w+", match[0].lower().replace(".", ""))
        is_owner = statement.startswith(("'s", "’s"), match.end())
        if match.start() == 0 and ((len(parts) == 1 and not is_owner) or not terms(parts[0])):
            parts = parts[1:]  # any first word has a capital
        forms = [part[:_PREFIX] for part in parts] + ["".join(part[0] for part in parts)]
        is_plain = all(re.fullmatch(r"[A-Z][a-z]+\.?", word) for word in match[0].split())
        if terms(" ".join(parts)) and is_plain and not words.intersection(forms):
            missing.append(match[0].rstrip("."))
    return missing
