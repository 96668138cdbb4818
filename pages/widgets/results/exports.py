"""The Export menu. A file is built when asked for, from the run as it then stands."""

import io
import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from core.export import FORMATS, Format, export, table_of, write_csv
from core.results import SUFFIX, run_file
from core.types import Row, Run
from pages.widgets.text import plain
from pages.widgets.translate import t, translator

REPORTS = ("docx", "html", "md")
REFERENCES = ("bib", "ris")  # offered on the Report page


def export_menu(run: Run) -> None:
    menu = st.popover(t("Export"), icon=":material/download:")
    groups = {
        t("Report to send"): REPORTS,
        t("Data"): [name for name in FORMATS if name not in (*REPORTS, *REFERENCES)],
    }
    with menu.container(gap=None, key="export-formats"):
        for title, names in groups.items():
            plain(title, "caption")
            for name in names:
                _download(run, FORMATS[name], partial(export, run, name, translator()))
        plain(t("To open in another Siftdesk"), "caption")
        _download(run, Format(t("Run file"), SUFFIX, "application/json"), partial(run_file, run))


def _download(run: Run, format: Format, build: Callable[[], bytes]) -> None:
    st.download_button(
        format.title,
        build,
        file_stem(run) + format.suffix,
        format.mime,
        on_click="ignore",
        type="tertiary",
        width="stretch",
    )


def csv_file(rows: list[Row]) -> bytes:
    write_csv(table_of(rows), file := io.BytesIO())
    return file.getvalue()


def file_stem(run: Run) -> str:
    return (
        "-".join(re.findall(r"\w+", run.report.title or run.title or run.request))[:60]
        or "siftdesk"
    )
