"""Whether a passage holds the kind of answer asked for, judged with no chat model.

A passage can be on the subject and still not answer: it lacks the figure or the name that the
question needs, or its words come together only across unrelated sentences. Each such doubt
takes a share off the passage's relevance.
"""

import re

from core.ranking.request import is_question, subject_terms
from core.text.negation import is_negated
from core.text.sentences import split_sentences
from core.text.tokens import fold, is_chinese, term_set, terms

# What is left of the score after each doubt: a logistic regression on SQuAD 2.0, rounded.
_NO_FIGURE = 0.4
_NEGATED = 0.3
_MISSING_NAME = 0.55
_SWAPPED_WORD = 0.7
_SCATTERED = 0.2  # if every word of the question were in another sentence
_NOT_PROSE = 0.6

_WANTS_FIGURE = re.compile(
    r"\bhow (?:many|much|long|old|far|large|big|tall|high|often)\b|^\W*when\b"
    r"|\b(?:what|which) (?:year|date|day|percent|proportion|century|decade)"
    r"|多少|多[久大长高远]|几[个年月天次岁]|哪一?[年天]|什么时[候间]|何时"
)
_FIGURE = re.compile(
    r"\d+|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|dozen|half"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|twice)s?\b"
    r"|\b(?:january|february|april|june|july|august|(?:sept|nov|dec)ember|october|\w{3,6}day)\b"
    r"|[两二三四五六七八九十百千万亿半]+|一[个年月天次倍]"
)
_NAME = re.compile(r"(?<=\s)[A-Z]\w+|\d+")


class Question:
    def __init__(self, text: str) -> None:
        folded = fold(text)
        self._terms = subject_terms(text)
        self._wanted = set(self._terms)
        self._is_chinese = is_chinese(text)
        self._is_question = is_question(text)
        self._names = set(terms(" ".join(_NAME.findall(text)))) & self._wanted
        self._figures = set(_FIGURE.findall(folded))
        self._wants_figure = bool(_WANTS_FIGURE.search(folded))
        self._is_negated = is_negated(folded)

    def share_in(self, text: str) -> float:
        """The share of the question's terms that the text holds."""
        return len(term_set(text) & self._wanted) / max(1, len(self._wanted))

    def lacks_figure(self, text: str) -> bool:
        """Whether a number or a date is asked for, and the text has none but the question's."""
        return self._wants_figure and not set(_FIGURE.findall(fold(text))) - self._figures

    def answerability(self, text: str, relevance: float | None) -> float:
        """With no model's `relevance`, the share of the question's terms stands in for it."""
        score = self.share_in(text) if relevance is None else relevance
        spans = [one for one in split_sentences(text) if one.kind != "heading"]
        sentences = [text[one.start : one.end] for one in spans]
        if not any(len(s) > 20 and s[-1] not in "?？:：" for s in sentences):
            score *= _NOT_PROSE
        if not self._is_question or not sentences:
            return score
        comparable = is_chinese(text) == self._is_chinese
        best = max(sentences, key=self.share_in) if comparable else text
        if self.lacks_figure(best):
            score *= _NO_FIGURE
        if self._is_negated and not is_negated(best):
            score *= _NEGATED
        return score * self._wording(text, best) if comparable else score

    def _wording(self, text: str, best: str) -> float:
        left = float(_SCATTERED ** (self.share_in(text) - self.share_in(best)))
        if self._names - term_set(text):
            left *= _MISSING_NAME
        held = term_set(best)
        found = "".join("+" if term in held else "-" for term in self._terms)
        if "+-+" in found and not self._is_chinese:
            left *= _SWAPPED_WORD
        return left
