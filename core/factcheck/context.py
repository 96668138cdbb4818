"""Whom and when a draft is about, for its sentences that do not say."""

import re
from itertools import takewhile
from typing import NamedTuple, Self

from core.grounding.quantities import spelled
from core.study.vocabulary import vocabulary
from core.text.dates import find_dates
from core.text.figures import find_figures
from core.text.tokens import HAN, is_chinese, simplify, terms

_CAPITALISED = re.compile(r"(?:The )?(\d*[A-Z][\w&.-]*(?: (?:& )?[A-Z][\w&.-]*)*)")
_PERSONAL = re.compile(r"(?:he|she|his|her)\b|[他她]", re.IGNORECASE)
_BEFORE_PREDICATE = re.compile(rf"[{HAN}]{{2,8}}?(?=[\d于在是已将的：，]|公司|宣布|发布|$)")


class Context(NamedTuple):
    """The subject and the period are the first that the section, or else the draft, names."""

    subject: str = ""
    period: str = ""
    latest_name: str = ""  # that opened a sentence, for "he" and "she"
    has_begun: bool = False

    def after(self, text: str, *, is_heading: bool) -> Self:
        name, period = leading_name(text), _period(text)
        if is_heading:
            # Any heading has capitals, so its words are a name only beside a period.
            name = name if period else ""
            return self._replace(subject=name or self.subject, period=period or self.period)
        # Any first word has a capital, so one word alone is a name only where the draft opens.
        is_sure = not (self.has_begun and re.match(r"[A-Z][a-z]+ [a-z]", text))
        return self._replace(
            subject=self.subject or (name if is_sure else ""),
            period=self.period or period,
            latest_name=name or self.latest_name,
            has_begun=True,
        )

    def of(self, sentence: str) -> str:
        """What the sentence leaves unsaid."""
        subject = self.latest_name if _PERSONAL.match(sentence) else self.subject
        is_named = leading_name(sentence) or subject in simplify(sentence)
        is_dated = _period(sentence) or not find_figures(sentence)
        return f"{'' if is_named else subject} {'' if is_dated else self.period}".strip()


def leading_name(text: str) -> str:
    """The name that opens a sentence, after any date. A word of the accounts is no name."""
    text = simplify(text)
    for day in find_dates(text)[:1]:
        if not terms(text[: day.start]):
            text = text[day.end :].lstrip(" ,，")
    match = _BEFORE_PREDICATE.match(text) if is_chinese(text) else _CAPITALISED.match(text)
    name = match[match.lastindex or 0] if match else ""
    if not terms(name) or re.match("[他她它其该这本]", name):
        return ""
    unknown = list(takewhile(lambda term: term.role == "unknown", vocabulary().read(name)))
    name = name[: unknown[-1].end] if unknown else ""
    return name if len(name) > 1 else ""


def _period(text: str) -> str:
    """The first year, quarter or month. A day dates an event, and says nothing of the rest."""
    periods = (one for one in find_dates(text) if one.years and not one.day and not one.bound)
    return next((spelled(one, text) for one in periods), "")
