"""What Retry and Resume keep of a run's earlier attempt."""

from collections.abc import Mapping
from copy import deepcopy

from core.grid.result import Grid
from core.runs.view import view_fields
from core.search.result import Found
from core.summary.result import Summary
from core.types import Document, Mark, Run


def take_over(previous: Run, run: Run) -> None:
    """Make a blank run the next attempt at an earlier one."""
    for name in ("id", "created", "title", "revision", "usage", *view_fields(type(run))):
        setattr(run, name, deepcopy(getattr(previous, name)))
    carry_cells(previous, run)


def carry_cells(previous: Run, run: Run) -> None:
    """A grid starts with the cells that the earlier one has, and the texts that they quote."""
    if isinstance(previous, Grid) and isinstance(run, Grid):
        run.questions, run.documents = list(previous.questions), list(previous.documents)
        run.sources = [row.model_copy() for row in previous.sources]
        run.read_from = dict(previous.read_from)


def documents_read(run: Run | None) -> dict[str, Document]:
    """The run's documents, by the address or the hash that each was read from."""
    if run is None:
        return {}
    documents = {document.id: document for document in run.documents}
    return {key: documents[id_] for key, id_ in run.read_from.items() if id_ in documents}


def read_whole(documents: Mapping[str, Document]) -> dict[str, Document]:
    """Those that a second reading would not add to."""
    return {
        key: document
        for key, document in documents.items()
        if not any(gap.retryable for gap in document.gaps)
    }


def worth_keeping(previous: Run, run: Run) -> Run:
    """The attempt to store. An unfinished one never replaces one that had got further."""
    has_caught_up = (
        previous.state != "done"
        and set(run.read_from) >= set(previous.read_from)
        and not previous.quotes()
    )
    if run.state == "done" or has_caught_up or isinstance(run, Grid):  # which starts with it all
        return run
    state = "done" if previous.state == "done" and run.state != "running" else run.state
    return previous.model_copy(update={"state": state})


def carry_marked(previous: Run, run: Run) -> None:
    """Keep the findings and hits that an analyst marked, though this attempt passed them over."""
    if not (isinstance(previous, Summary | Found) and isinstance(run, Summary | Found)):
        return
    found, marked = {item.id for item in run.candidates}, previous.marks
    for item in previous.candidates:
        if item.id not in found and marked.get(item.id, Mark()) != Mark():
            run.candidates.append(item)  # type: ignore[arg-type]
    needed = {quote.document_id for quote in run.quotes()} - {one.id for one in run.documents}
    run.documents += [document for document in previous.documents if document.id in needed]
