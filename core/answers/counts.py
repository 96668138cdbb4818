"""Answers "How many employees?" from a sentence in which a number counts that very noun."""

import re
from collections.abc import Sequence
from itertools import islice

from core.study.passages import quote_of
from core.study.study import Study
from core.study.vocabulary import vocabulary
from core.text.sentences import one_line
from core.types import Answer

MOST_CANDIDATES = 4
_MENTIONS_READ = 12
_LONGEST_HEDGE = 20  # characters; a figure begins with its "approximately"
_PLAIN_COUNT = re.compile(
    r"(?:what (?:is|was) the )?(?:how many|(?:total )?number of) (?P<noun>[a-z]+)"
    r"(?: (?:does|did|do) (?:it|they|the (?:company|group|firm)) (?:have|employ)| are there)?\W*",
    re.IGNORECASE,
)
# Words that may stand before the noun and still leave the number a count of them all.
_OF_ALL = (
    r"(?:(?:million|thousand|total|(?:full|part)(?:[- ]time|-)|equivalent|permanent|and) ){0,5}"
)
_AFTER_A_COUNT = re.compile(r"\d(?: [\w-]+){0,3} and (?:\w+ )?$")  # "60 full-time and 20 ..."


def count_answers(question: str, study: Study, synonyms: Sequence[str]) -> list[Answer]:
    """In the document's order, since a report gives the whole before its parts.

    Only for a question that narrows the count in no way, and a noun that the vocabulary knows.
    """
    if not (asked := _PLAIN_COUNT.fullmatch(question.strip())):
        return []
    words, document = vocabulary(synonyms), study.document
    keys = [term.key for term in words.read(asked["noun"]) if term.role == "measures"]
    if not keys:
        return []
    nouns = "|".join(map(re.escape, words.names(keys[0])))
    mentions = re.finditer(rf"\d[\d,.]* {_OF_ALL}(?:{nouns})\b", document.text)
    answers: dict[float, Answer] = {}
    for mention in islice(mentions, _MENTIONS_READ):
        near = study.figures_in(max(0, mention.start() - _LONGEST_HEDGE), mention.end())
        for figure in (one for one in near if one.end > mention.start()):
            is_limit = figure.amount and figure.amount.bound in ("under", "at most")
            if not (figure.unit or figure.measure.is_change or is_limit):
                quote = quote_of(document, *figure.around)
                is_a_part = _AFTER_A_COUNT.search(document.text, quote.start, mention.start())
                answer = Answer(
                    question=question,
                    found=True,
                    text=one_line(quote.quote),
                    document_id=document.id,
                    quotes=[quote],
                    value=None if is_a_part else figure.value,
                    period=study.subject.calendar.name(figure.period),
                )
                answers.setdefault(figure.value, answer)
    return list(answers.values())[:MOST_CANDIDATES]
