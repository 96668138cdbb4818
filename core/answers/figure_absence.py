"""Whether a document surely lacks the figure that was asked for, or may say it in other words."""

import re
from dataclasses import replace

from core.study.matching import Matcher
from core.study.phrases import Phrase
from core.study.prose import runs
from core.study.study import Study
from core.study.vocabulary import folded
from core.text.tokens import is_chinese

_A_SHEET = 0.9  # of its text is tables, so that no passage could say more
_WANTS_A_NUMBER = re.compile(r"\bhow (?:much|many)\b|\bwhat (?:was|were)\b|多少", re.IGNORECASE)
_OPENING_CHARACTERS = 5000


def is_absent(phrase: Phrase, words: str, study: Study, matcher: Matcher) -> bool:
    """Of a phrase with no exact match. `words` is the question that it was read from."""
    if _is_a_statements_line(phrase, matcher):
        return True
    near = [m for m in matcher.find(replace(phrase, is_change=False)) if not m.fit.missing]
    is_dated = any(match.measure_matches and match.period for match in near)
    if any(match.period_matches and (match.period or not is_dated) for match in near):
        return False  # a narrower figure, or an undated one
    if is_dated or matcher.index.blank_rows(phrase.terms):
        return True  # it is given for other periods only, or its row is empty
    text, terms = study.document.text, phrase.significant + phrase.whole
    is_a_sheet = sum(table.end - table.start for table in study.tables) > _A_SHEET * len(text)
    is_a_measure = any(term.role == "measures" for term in terms)
    if not (
        (is_a_sheet and phrase.period)
        or (is_a_measure and (is_a_sheet or matcher.calendar.is_fiscal))
    ):
        return False
    unknowns = runs([term for term in terms if term.role == "unknown"], words)
    for unknown in unknowns:
        if (
            len(unknowns) > 1
            or len(unknown) < 2
            or is_chinese(unknown) != is_chinese(text[:_OPENING_CHARACTERS])
        ):
            return False
        is_a_name = unknown[0].isupper() and not words.lstrip().startswith(unknown + " ")
        is_one_word = " " not in unknown and _WANTS_A_NUMBER.search(words)
        if (is_a_name or is_one_word) and _stem(unknown) not in folded(text):
            return True
        if not is_a_name:
            return False
    return not matcher.index.prose.mentions(terms)


def _is_a_statements_line(phrase: Phrase, matcher: Matcher) -> bool:
    """Accounts that have no line for revenue have none, whatever other income they mention."""
    keys = [term.key for term in phrase.significant]
    is_a_line = len(keys) == 1 and keys[0] in matcher.vocabulary.flows
    is_plain = not (phrase.whole or phrase.is_change)
    return is_a_line and is_plain and matcher.calendar.is_fiscal and matcher.index.has_statements


def _stem(word: str) -> str:
    """Short of its ending, so that "Peruvian" is found by "Peru" and the reverse."""
    return folded(word[: max(4, len(word) - 3)])
