"""A report's sources in APA 7 or GB/T 7714-2015, and as BibTeX or RIS."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple
from urllib.parse import urlsplit

from core.text.sentences import one_line
from core.types import CitationStyle, Document, Quote, Run

_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


class Reference(NamedTuple):
    document: Document
    pages: Sequence[int]  # that the report cites
    read: date

    @property
    def url(self) -> str:
        url = self.document.url
        return url if url.lower().startswith(("http://", "https://")) else ""

    @property
    def author(self) -> str:
        """The author or the publisher; for a page that names neither, its site."""
        site = (urlsplit(self.url).hostname or "").removeprefix("www.")
        return one_line(self.document.author) or site

    @property
    def title(self) -> str:
        return one_line(self.document.name)

    @property
    def file(self) -> str:
        """The file's name, where the title and the address do not give it."""
        name = self.document.file_name
        return "" if self.url or name == self.document.name else one_line(name)

    @property
    def page_list(self) -> str:
        return ", ".join(map(str, self.pages))


def references(run: Run, quotes: Iterable[Quote]) -> list[Reference]:
    """The sources of these quotes, in the order in which they are first cited; with none, all."""
    pages: dict[str, set[int]] = {}
    for quote in quotes:
        pages.setdefault(quote.document_id, set()).update(filter(None, [quote.page]))
    pages = pages or {document.id: set() for document in run.documents}
    read = run.created.astimezone().date()
    return [Reference(run.document(id_), sorted(own), read) for id_, own in pages.items()]


def in_style(listed: Sequence[Reference], style: CitationStyle) -> list[tuple[str, str]]:
    """Each reference's words and its address. APA sorts by author; GB/T 7714 numbers them."""
    if style == "apa":
        return sorted(((_apa(one), one.url) for one in listed), key=lambda pair: pair[0].casefold())
    return [(f"[{number}] {_gbt(one)}", one.url) for number, one in enumerate(listed, 1)]


def _apa(one: Reference) -> str:
    day = one.document.published
    when = f"({day.year}, {_MONTHS[day.month - 1]} {day.day})." if day else "(n.d.)."
    pages = one.pages and f" ({'pp.' if len(one.pages) > 1 else 'p.'} {one.page_list})"
    title = _closed(f"{one.title}{pages or ''}{one.file and f' [{one.file}]'}")
    read = f"Retrieved {_MONTHS[one.read.month - 1]} {one.read.day}, {one.read.year}"
    opening = [_closed(one.author), when, title] if one.author else [title, when]
    return " ".join([*opening, read + (", from " if one.url else ".")])


def _gbt(one: Reference) -> str:
    day = one.document.published
    medium = ("EB" if one.document.format == "html" else "R") + "/OL" * bool(one.url)
    medium = medium if one.url else "R"
    dates = f"({day})" * bool(day) + f"[{one.read}]" + f": {one.page_list}" * bool(one.pages)
    parts = [one.author, f"{one.title}[{medium}]", dates, one.file]
    return " ".join(map(_closed, filter(None, parts))) + " " * bool(one.url)


def bibtex(listed: Sequence[Reference]) -> str:
    entries = []
    for number, one in enumerate(listed, 1):
        day = one.document.published
        words = {"author": one.author, "title": one.title, "note": one.file}
        # Twice braced: a publisher is no person to be abbreviated, and a title keeps its capitals.
        fields = {name: f"{{{_tex(text)}}}" for name, text in words.items() if text}
        fields |= {"year": str(day.year), "date": str(day)} if day else {}
        fields |= {"pages": one.page_list, "urldate": str(one.read)}
        fields["url"] = re.sub(r"[{}\\\s]", lambda mark: f"%{ord(mark[0]):02X}", one.url)
        name = "".join(re.findall("[a-z]+", one.author.lower())[:1]) or "source"
        lines = "".join(f"  {field} = {{{value}}},\n" for field, value in fields.items() if value)
        entries.append(f"@misc{{{name}{day.year if day else ''}-{number},\n{lines}}}\n")
    return "\n".join(entries)


def ris(listed: Sequence[Reference]) -> str:
    lines = []
    for one in listed:
        day = one.document.published
        fields = {
            "TY": "ELEC" if one.document.format == "html" else "RPRT",
            "AU": one.author,
            "TI": one.title,
            "PY": day and day.year,
            "DA": day and f"{day:%Y/%m/%d}",
            "SP": one.page_list,
            "UR": one_line(one.url),
            "N1": one.file,
            "Y2": f"{one.read:%Y/%m/%d}",
        }
        lines += [*(f"{tag}  - {value}" for tag, value in fields.items() if value), "ER  - ", ""]
    return "\r\n".join(lines)


def _tex(text: str) -> str:
    return re.sub(r"[\\~^{}#$%&_]", lambda mark: _TEX.get(mark[0], "\\" + mark[0]), text)


def _closed(text: str) -> str:
    return text if text.endswith(tuple(".?!。？！")) else text + "."
