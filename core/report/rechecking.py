"""Holds a sentence that the analyst rewrote against the quotes that the original cited."""

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.report.content import report_of
from core.report.tables import table_at
from core.services import Services
from core.summary.checking import check_statement
from core.summary.result import Finding
from core.types import Quote, Run


async def is_borne_out(text: str, sentence_id: str, run: Run, services: Services) -> bool:
    if not (statement := report_of(run).statement(sentence_id)):
        raise SiftdeskError(Cause.NOT_FOUND, say("This sentence is no longer in the report."))
    findings = [_in_context(quote, run) for quote in statement.quotes]
    return await check_statement(text, findings, services.models.entailers(Reporter())) is not None


def _in_context(quote: Quote, run: Run) -> Finding:
    """A row means nothing without the caption and the header that give its unit and period."""
    document, header = run.document(quote.document_id), ""
    if table := table_at(document, quote):
        header = f"{table.caption}\n\n{document.text[table.start : table.rows[0].start].strip()}"
    span = quote.model_dump(include=set(Quote.model_fields))
    return Finding(id="", text=quote.quote, title=document.name, header=header, **span)
