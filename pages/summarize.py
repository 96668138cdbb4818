"""Summarize: a request and its sources in, quoted findings and a cited brief out."""

import streamlit as st

from core.reading.reader import Reading
from core.summary.result import Summary
from pages.widgets import jobs
from pages.widgets.summary import summary_view
from pages.widgets.translate import t

run = jobs.current(Summary, Reading)
if isinstance(run, Summary):
    summary_view(run, new=t("New summary"))
