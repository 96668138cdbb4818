"""The types that jobs take and return, and the pure functions on them that pages may call."""

from core.factcheck.case import Case, CodeCheck, Evidence, Stance
from core.factcheck.plan import Plan
from core.factcheck.result import Audit, Check, Judged, tally
from core.factcheck.timing import timeline
from core.factcheck.verdict import Ruling, Verdict
from core.grid.cells import candidate_id, column_id
from core.grid.filling import STAGE
from core.grid.questions import check_size
from core.grid.result import Grid, Order
from core.grid.samples import sample_grid
from core.grid.table import BY_SOURCE, Column, GridTable, TableCell, TableRow
from core.grid.templates import Template
from core.library.collections import Collection, Collections
from core.library.ratings import Preset
from core.ranking.fusion import Selection
from core.ranking.learning import Lesson, Quality
from core.reading.reader import Texts
from core.reading.urls import find_urls
from core.report.content import Report, Section, Statement, has_report, report_of
from core.report.tables import quote_in_words
from core.runs.compare import Change, compare
from core.runs.history import Listing
from core.runs.kinds import KINDS
from core.runs.runfile import SUFFIX, run_file
from core.runs.specs import SearchSpec
from core.search.result import Filters, Found, Hit, ProviderAnswer
from core.search.searcher import Options
from core.study.study import study_of
from core.study.tables import Table
from core.summary.facts import facts_of, facts_table
from core.summary.result import BriefSentence, Finding, Summary
from core.summary.samples import example

__all__ = [
    "BY_SOURCE",
    "KINDS",
    "STAGE",
    "SUFFIX",
    "Audit",
    "BriefSentence",
    "Case",
    "Change",
    "Check",
    "CodeCheck",
    "Collection",
    "Collections",
    "Column",
    "Evidence",
    "Filters",
    "Finding",
    "Found",
    "Grid",
    "GridTable",
    "Hit",
    "Judged",
    "Lesson",
    "Listing",
    "Options",
    "Order",
    "Plan",
    "Preset",
    "ProviderAnswer",
    "Quality",
    "Report",
    "Ruling",
    "SearchSpec",
    "Section",
    "Selection",
    "Stance",
    "Statement",
    "Summary",
    "Table",
    "TableCell",
    "TableRow",
    "Template",
    "Texts",
    "Verdict",
    "candidate_id",
    "check_size",
    "column_id",
    "compare",
    "example",
    "facts_of",
    "facts_table",
    "find_urls",
    "has_report",
    "quote_in_words",
    "report_of",
    "run_file",
    "sample_grid",
    "study_of",
    "tally",
    "timeline",
]
