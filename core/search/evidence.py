"""From hits to the documents that a summary or a fact-check can quote."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing

from core.errors import Cause, SiftdeskError
from core.library.index import read_match
from core.messages import say
from core.progress import Reporter
from core.reading.reader import STAGE, read_each
from core.search.result import Hit
from core.search.screening import is_web_address
from core.services import Services
from core.types import Document, Outcome, Source


async def read_hits(
    hits: Sequence[Hit], services: Services, report: Reporter
) -> AsyncIterator[Document]:
    """Each hit's page or Library text as it arrives; then the snippets of unreadable pages."""
    for paper in filter(_is_retracted, hits):
        message = say("This paper was retracted. Do not rely on what it says.")
        await report.problem(paper.url or paper.label, SiftdeskError(Cause.RETRACTED, message))
    on_web = {hit.url: hit for hit in hits if _is_page(hit)}
    stored = [await _stored(hit, services, report) for hit in hits if not _is_page(hit)]
    sources: list[Source] = [*{document.id: document for document in stored}.values(), *on_web]
    run, first = report.ledger, len(report.ledger.outcomes)
    async with aclosing(read_each(sources, services, report)) as documents:  # type: ignore[type-var]
        async for document in documents:
            source = next(o.source for o in reversed(run.outcomes) if o.document_id == document.id)
            yield _as_listed(document, on_web.get(source), report)
    for outcome in run.outcomes[first:]:
        is_unread = outcome.stage == STAGE and outcome.state == "failed"
        if is_unread and (hit := on_web.pop(outcome.source, None)) and hit.snippet:
            yield use_snippet(hit, report)


def use_snippet(hit: Hit, report: Reporter) -> Document:
    """What the hit itself holds, recorded in place of a page that could not be read."""
    document = _snippet(hit)
    if document not in report.ledger.documents:
        report.ledger.documents.append(document)
    reason = say("Snippet only: the page could not be read.")
    report.outcome(
        Outcome(
            stage="snippet", source=hit.url, state="used", reason=reason, document_id=document.id
        )
    )
    return document


def _is_page(hit: Hit) -> bool:
    return hit.entry_id is None and is_web_address(hit.url)


async def _stored(hit: Hit, services: Services, report: Reporter) -> Document:
    """The whole text from the Library, or else what the hit itself holds."""
    if hit.entry_id is not None:
        key = f"library:{hit.entry_id}"
        try:
            document = report.already_read.get(key) or await read_match(hit.entry_id, services)
            report.ledger.read_from[key] = document.id
            return document.model_copy(update={"private": True})
        except SiftdeskError as error:
            await report.problem(hit.label, error)
    return _snippet(hit)


def _snippet(hit: Hit) -> Document:
    return Document(
        url=hit.url,
        title=hit.title,
        text=hit.snippet,
        published=hit.published,
        published_from="provider" if hit.published else "",
        author=hit.author,
        fidelity="snippet",
        private=hit.source_type != "web",
        retracted=_is_retracted(hit),
    )


def _is_retracted(hit: Hit) -> bool:
    return hit.metadata.get("status") == "retracted"


def _as_listed(document: Document, hit: Hit | None, report: Reporter) -> Document:
    """With what only its provider knows: a retraction, and a date if the page gives none."""
    known: dict[str, object] = {"retracted": True} if hit and _is_retracted(hit) else {}
    if hit and hit.published and not document.published:
        known |= {"published": hit.published, "published_from": "provider"}
    if not known:
        return document
    listed = document.model_copy(update=known)
    documents = report.ledger.documents
    documents[:] = [listed if one.id == listed.id else one for one in documents]
    return listed
