"""What providers are asked, and the rewriting that each of them needs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from core.search.result import Filters, Language
from core.text.tokens import CJK, fold

_PERIODS = {"day": 1, "week": 7, "month": 28, "year": 365}
_MOST_SITE_OPERATORS = 5


@dataclass(frozen=True)
class Query:
    text: str
    language: Language = "en"
    count: int = 10
    filters: Filters = field(default_factory=Filters)
    recent: bool = False
    synonyms: tuple[str, ...] = ()
    context: str = ""
    private: bool = False
    cursor: str = ""  # from the page before; empty for the first

    @property
    def expanded(self) -> str:
        return " ".join((self.text, *self.synonyms))

    @property
    def site_operators(self) -> str:
        """The site filters in the syntax of web engines. A long list is only enforced on hits."""
        include, exclude = self.filters.include_sites, self.filters.exclude_sites
        if 0 < len(include) <= _MOST_SITE_OPERATORS:
            return " OR ".join(f"site:{site}" for site in include)
        return " ".join(f"-site:{site}" for site in exclude[:_MOST_SITE_OPERATORS])

    @property
    def dates(self) -> tuple[date, date] | None:
        """The date filter with both ends filled in."""
        since, until = self.filters.since, self.filters.until
        if not (since or until):
            return None
        first = since or min(date(1970, 1, 1), until or date.max)
        return first, until or max(first, date.today())

    @property
    def period(self) -> str:
        """The shortest of day, week, month and year that covers the date filter, if any does."""
        days = (date.today() - (self.filters.since or date.min)).days
        return next((name for name, length in _PERIODS.items() if days < length), "")


def synonyms_for(text: str, groups: Sequence[str]) -> tuple[str, ...]:
    """The other members of each group, such as "EV = electric vehicle", that the text mentions."""
    folded = fold(text)
    added: list[str] = []
    for group in groups:
        members = [member.strip() for member in re.split("[=＝,，、;；]", group) if member.strip()]
        absent = [member for member in members if not _mentions(folded, fold(member))]
        if len(absent) < len(members):
            added += absent
    return tuple(dict.fromkeys(added))


def _mentions(text: str, term: str) -> bool:
    letter = rf"[^\W{CJK}]"  # Chinese has no spaces, so only other scripts need a word's edge
    before = rf"(?<!{letter})" if re.match(letter, term) else ""
    after = rf"s?(?!{letter})" if re.match(letter, term[-1]) else ""
    return bool(re.search(before + re.escape(term) + after, text))


def shorten(text: str, characters: int, words: int | None = None) -> str:
    """Cut to the limits, between words where there are any."""
    text = " ".join(text.split()[:words])
    if len(text) <= characters:
        return text
    space = text.rfind(" ", characters // 2, characters + 1)
    return text[: space if space > 0 else characters]
