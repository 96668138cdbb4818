"""The values that pass between the stages of every job."""

from core.types.edits import CitationStyle, Details, Mark, ReportEdits, SentenceEdit
from core.types.evidence import Answer, Quote, Scored, Scores
from core.types.fields import VIEW, Text, content_hash, digest, new_id
from core.types.runs import Cell, Event, Ledger, OnEvent, Outcome, Problem, Row, Run, Spec, Usage
from core.types.sources import Attachment, Document, Gap, KeptUpload, Link, Source, Unopened, Upload

__all__ = [
    "VIEW",
    "Answer",
    "Attachment",
    "Cell",
    "CitationStyle",
    "Details",
    "Document",
    "Event",
    "Gap",
    "KeptUpload",
    "Ledger",
    "Link",
    "Mark",
    "OnEvent",
    "Outcome",
    "Problem",
    "Quote",
    "ReportEdits",
    "Row",
    "Run",
    "Scored",
    "Scores",
    "SentenceEdit",
    "Source",
    "Spec",
    "Text",
    "Unopened",
    "Upload",
    "Usage",
    "content_hash",
    "digest",
    "new_id",
]
