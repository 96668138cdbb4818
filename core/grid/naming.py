"""A row is named by what its source is: "Acme, Annual Report 2024"."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from core.text.tokens import is_chinese
from core.types import Document

LONGEST_AUTHOR = 40
_LOOSE_ENDS = " ,，:：-–—|·"
_FORM = re.compile(r"\(Form [\w-]+\)$")  # an amended one keeps its mark


class Name(NamedTuple):
    main: str
    detail: str = ""

    def __str__(self) -> str:
        return with_commas(*self)


def with_commas(*parts: str) -> str:
    """The parts that are not empty, with the comma of their script."""
    return ("，" if is_chinese("".join(parts)) else ", ").join(filter(None, parts))


def name_of(document: Document) -> Name:
    """A report goes by its publisher, and an article or a paper by its title."""
    title, author = " ".join(document.name.split()), " ".join(document.author.split())
    period = "" if _names_period(title, document.period) else document.period
    if author and title.casefold().startswith(author.casefold()):
        kind = _FORM.sub("", title[len(author) :]).strip(_LOOSE_ENDS)
        return Name(author, " ".join(filter(None, [kind, period])))
    if len(author) > LONGEST_AUTHOR:
        author = re.split("[;；,，、]", author[:LONGEST_AUTHOR])[0] + "…"
    year = str(document.published.year) if document.published and not document.period else ""
    return Name(title, with_commas(author or _site(document), period or year))


def _names_period(title: str, period: str) -> bool:
    """The year is enough, since a title has its own words for a quarter."""
    return any(word in title for word in period.split() if word.isdigit())


def _site(document: Document) -> str:
    try:
        return (urlsplit(document.url).hostname or "").removeprefix("www.") * bool(document.title)
    except ValueError:
        return ""
