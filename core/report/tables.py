"""The tables of the sources that a report's statements cite."""

from collections.abc import Iterable
from typing import NamedTuple

from core.answers.statements import row_in_words
from core.report.wording import plain_words
from core.study.study import study_of
from core.study.tables import Line, Table
from core.types import Document, Quote, Run

WHOLE_ROWS = 30  # of a longer table, only the cited rows are shown
WHOLE_TITLE = 40  # characters; fewer may be just the unit, under a heading on the page before


class CitedTable(NamedTuple):
    document: Document
    start: int  # in the document's text
    page: int | None
    caption: str
    rows: list[list[str]]  # the header first
    cited: frozenset[int]  # positions in `rows`
    is_excerpt: bool


def table_at(document: Document, quote: Quote) -> Table | None:
    """The table that the quote lies in."""
    if not document.text.startswith("|", document.text.rfind("\n", 0, quote.start) + 1):
        return None  # and the document need not be studied
    tables = study_of(document).tables
    return next((one for one in tables if one.start <= quote.start < one.end), None)


def quote_in_words(document: Document, quote: Quote) -> str:
    """A row's cells each follow their column's name, since they mean nothing without it."""
    if not (table := table_at(document, quote)):
        return plain_words(quote.quote)
    header = document.text[table.header.start : table.header.end]
    rows = (row for row in table.rows if quote.start < row.end and row.start < quote.end)
    said = (row_in_words(header, document.text[row.start : row.end]) for row in rows)
    return plain_words(" / ".join(said) or quote.quote)


def cited_tables(run: Run, quotes: Iterable[Quote]) -> list[CitedTable]:
    """Each table once, in the order in which it is first cited."""
    found: dict[tuple[str, Table], list[Quote]] = {}
    for quote in quotes:
        if table := table_at(run.document(quote.document_id), quote):
            found.setdefault((quote.document_id, table), []).append(quote)
    return [_cited(run.document(id_), table, own) for (id_, table), own in found.items()]


def _cited(document: Document, table: Table, quotes: list[Quote]) -> CitedTable:
    def is_cited(row: Line) -> bool:
        return any(quote.start < row.end and row.start < quote.end for quote in quotes)

    is_excerpt = len(table.rows) > WHOLE_ROWS
    lines = [row for row in table.rows if is_cited(row) or not is_excerpt]
    width = len(table.header.cells)
    rows = [
        [*(cell.text.replace("**", "") for cell in line.cells), *[""] * width][:width]
        for line in (table.header, *lines)
    ]
    cited = frozenset(position for position, row in enumerate(lines, 1) if is_cited(row))
    caption = plain_words(" · ".join(_title(document, table)) or table.lead).rstrip(":：")
    return CitedTable(
        document, table.start, quotes[0].page or table.page, caption, rows, cited, is_excerpt
    )


def _title(document: Document, table: Table) -> list[str]:
    """Where its own page has a title, the last lines of the page before are no part of it."""
    lines = table.title.splitlines()
    pages = (document.page_at(document.text.rfind(line, 0, table.start)) for line in lines)
    own = [line for line, page in zip(lines, pages, strict=True) if page == table.page]
    return own if len("".join(own)) > WHOLE_TITLE else lines
