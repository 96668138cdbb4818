"""The Export menu. A file is built when asked for, from the run as it then stands."""

import io
import re
from functools import partial

import streamlit as st

from core.export import FORMATS, Format, export, table_of, write_csv
from core.library.runfile import SUFFIX, run_file
from core.types import Row, Run
from pages.widgets.translate import t, translator


def export_menu(run: Run) -> None:
    files = [(format, partial(export, run, name, translator())) for name, format in FORMATS.items()]
    files.append((Format(t("Run file"), SUFFIX, "application/json"), partial(run_file, run)))
    menu = st.popover(t("Export"), icon=":material/download:")
    with menu.container(gap=None, key="export-formats"):
        for format, build in files:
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
    return "-".join(re.findall(r"\w+", run.title or run.request))[:60] or "siftdesk"
