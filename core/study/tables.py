"""The pipe tables in a document's text, with the span of every cell."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from core.text.sentences import split_sentences

_TABLE = re.compile(r"^\|.*\n\|[ :|-]*-[ :|-]*$(?:\n\|.*)*", re.MULTILINE)
_LINE = re.compile(r".+")
_CELL = re.compile(r"\| *((?:[^|\\]+|\\.)*+)(?=\|)")
_NEW_TITLE = re.compile(
    r"^(?!.*(?:continued|[续續]))(?:#.*|.*[表:：]|.*\b(?:ended|as of)\b.*)$",
    re.IGNORECASE | re.MULTILINE,
)
_TICK_BOXES = re.compile(r"(?:[□☐☑☒√✓✔][^□☐☑☒√✓✔]{1,16}){2,}$")
_A_FORMS_QUESTION = re.compile(r"^[^#].*(?:是否|[?？]$)")
_POINTS_AT_A_TABLE = re.compile(
    r"\b(?:tables?|follow(?:s|ing)|below)\b|[下本]表|[如以]下|下列", re.I
)
_LEAD_CHARACTERS = 700
_LEAD_LINES = 5
_TITLE_CHARACTERS = 160
_A_TITLE_OF_ITS_OWN = 40  # characters; a shorter line may be just the unit
_PAGE_FURNITURE = 120  # characters of running heads that may part a table from its next page


class Cell(NamedTuple):
    text: str
    start: int
    end: int


class Line(NamedTuple):
    start: int
    end: int
    cells: list[Cell]


@dataclass(frozen=True, eq=False)
class Table:
    number: int  # from 1
    start: int
    end: int
    page: int | None
    title: str  # the headings and short lines above it
    lead: str  # the sentence that introduces it
    header: Line
    rows: list[Line]

    @property
    def caption(self) -> str:
        return "\n".join(filter(None, (self.title, self.lead)))

    @property
    def description(self) -> str:
        """The caption, less a sentence that only happens to stand above the table."""
        return (
            self.caption
            if _POINTS_AT_A_TABLE.search(self.lead) or self.lead.endswith((":", "："))
            else self.title
        )


def find_tables(text: str, page_at: Callable[[int], int | None]) -> list[Table]:
    """A table that goes on after a page break, under the same header, keeps its caption."""
    tables: list[Table] = []
    for match in _TABLE.finditer(text):
        header, _, *rows = _lines(text, *match.span())
        last = tables[-1] if tables else None
        above = text[max(last.end if last else 0, match.start() - _LEAD_CHARACTERS) : match.start()]
        title, lead = _caption(above)
        page = page_at(match.start())
        if last and (
            not above.strip() or (page != page_at(last.end - 1) and _goes_on(last, above, header))
        ):
            title, lead = last.title, last.lead
        tables.append(Table(len(tables) + 1, *match.span(), page, title, lead, header, rows))
    return tables


def _goes_on(last: Table, between: str, header: Line) -> bool:
    is_same_header = [c.text for c in header.cells] == [c.text for c in last.header.cells]
    return is_same_header and len(between) < _PAGE_FURNITURE and not _NEW_TITLE.search(between)


def _lines(text: str, start: int, end: int) -> Iterator[Line]:
    for line in _LINE.finditer(text, start, end):
        cells = [
            Cell(printed.replace(r"\|", "|"), match.start(1), match.start(1) + len(printed))
            for match in _CELL.finditer(text, *line.span())
            for printed in [match[1].rstrip()]
        ]
        yield Line(*line.span(), cells)


def _caption(above: str) -> tuple[str, str]:
    """The short lines nearest the table, and the last sentence of a paragraph that leads to it."""
    titles: list[str] = []
    lead, is_under_a_heading = "", False
    lines = _without_tick_boxes([line.strip() for line in above.splitlines() if line.strip("#* ")])
    for line in reversed(lines[-_LEAD_LINES:]):
        words = line.strip("#* ")
        is_short = len(words) <= _TITLE_CHARACTERS and not words.endswith((".", "。"))
        if is_short or line.startswith("#"):
            titles.insert(0, words)
            is_under_a_heading |= line.startswith("#") or len(words) > _A_TITLE_OF_ITS_OWN
            if lead:
                break
        elif lead or is_under_a_heading or len(titles) > 1:
            break
        else:
            lead = "".join(words[sentence.start :] for sentence in split_sentences(words)[-1:])
    return "\n".join(titles), lead


def _without_tick_boxes(lines: list[str]) -> list[str]:
    """A form's boxes go, and so does the question that they answer. A name above them stays."""
    kept: list[str] = []
    for line in lines:
        boxes = _TICK_BOXES.search(line)
        if words := line[: boxes.start()].strip() if boxes else line:
            kept.append(words)
        if boxes and kept and _A_FORMS_QUESTION.search(kept[-1]):
            kept.pop()
    return kept
