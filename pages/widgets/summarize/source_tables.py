"""Any table of a run's sources, to look at and to download."""

import streamlit as st

from core.export import FORMATS
from core.export.source_tables import table_name, tables_workbook
from core.messages import shortened
from core.results import Table, study_of
from core.types import Document, Run
from pages.widgets.results.exports import file_stem
from pages.widgets.results.source import ocr_badge
from pages.widgets.table import text_table
from pages.widgets.text import html, plain
from pages.widgets.translate import t, translated, translator

_SHOWN_ROWS = 60
_NAME_CHARACTERS = 110


def source_tables(run: Run) -> None:
    documents = {one.id: one for one in run.documents if study_of(one).tables}
    if documents:
        with st.expander(t("Tables in the sources"), key=f"tables-{run.id}"):
            _choose_a_table(run, documents)


def _choose_a_table(run: Run, documents: dict[str, Document]) -> None:
    chosen = next(iter(documents))
    if len(documents) > 1:
        chosen = st.selectbox(
            t("Source"),
            documents,
            format_func=lambda id_: shortened(documents[id_].name, _NAME_CHARACTERS),
            key=f"tables-of-{run.id}",
        )
    document = documents[chosen]
    tables = study_of(document).tables
    names = [shortened(translated(table_name(table)), _NAME_CHARACTERS) for table in tables]
    place = st.selectbox(
        t("Table"),
        range(len(tables)),
        index=_first_quoted(run, document, tables),
        format_func=names.__getitem__,
        key=f"table-{run.id}-{chosen}",
    )
    table = tables[place]
    with st.container(horizontal=True):
        _download(
            t("Download this table as XLSX"),
            document,
            [table],
            f"{file_stem(run)}-table-{table.number}",
        )
        if len(tables) > 1:
            _download(
                t("Download all {count} tables", count=len(tables)),
                document,
                tables,
                f"{file_stem(run)}-tables",
            )
    if document.is_ocr(table.start):
        html(ocr_badge())
    rows = ([cell.text for cell in row.cells] for row in table.rows[:_SHOWN_ROWS])
    text_table([cell.text for cell in table.header.cells], rows)
    if len(table.rows) > _SHOWN_ROWS:
        plain(
            t("The first {shown} of {count} rows.", shown=_SHOWN_ROWS, count=len(table.rows)),
            "caption",
        )


def _first_quoted(run: Run, document: Document, tables: list[Table]) -> int:
    """The place of the first table that the result cites."""
    starts = (quote.start for quote in run.quotes() if quote.document_id == document.id)
    cited = (
        n for start in starts for n, table in enumerate(tables) if table.start <= start < table.end
    )
    return next(cited, 0)


def _download(label: str, document: Document, tables: list[Table], stem: str) -> None:
    translate, xlsx = translator(), FORMATS["xlsx"]
    st.download_button(
        label,
        lambda: tables_workbook(document, tables, translate),
        stem + xlsx.suffix,
        xlsx.mime,
        on_click="ignore",
    )
