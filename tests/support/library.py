"""Small finished runs, built without a model."""

from core.runs.recording import Recorder
from core.runs.specs import SummarizeSpec
from core.summary.result import BriefSentence, Finding, Summary
from core.text.sentences import split_sentences
from core.types import Document, Outcome, digest

BATTERY = Document(
    url="https://example.org/battery",
    title="Battery prices",
    text="Pack prices fell to $115 a kilowatt-hour. 电池产能在一年内翻了一番。",
    private=False,
)


def summary_of(*documents, request="battery prices", **fields):
    """A finished summary in which every sentence is a finding, the first scoring highest."""
    documents = documents or (BATTERY,)
    spans = [(d, s.start, s.end) for d in documents for s in split_sentences(d.text)]
    findings = [
        Finding(
            id=digest(document.id, start),
            document_id=document.id,
            start=start,
            end=end,
            quote=document.text[start:end],
            text=document.text[start:end],
            url=document.url,
            title=document.title,
            keyword_score=0.9 - 0.3 * rank / len(spans),
            rerank_score=0.8,
        )
        for rank, (document, start, end) in enumerate(spans)
    ]
    return Summary(
        request=request,
        spec=SummarizeSpec(request=request, sources=documents),
        documents=list(documents),
        candidates=findings,
        sentences=[BriefSentence(text=findings[0].text, finding_ids=[findings[0].id])],
        outcomes=[
            Outcome(stage="read", source=d.url, state="used", document_id=d.id) for d in documents
        ],
        **{"state": "done", **fields},
    )


def recording(history, run, on_event=None):
    """Records the run as its job would be, for as long as the block lasts."""
    return Recorder(run, history, history._services, on_event).recording()


def stored_bytes(home):
    """Everything in the data folder, write-ahead logs included."""
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
