"""Every kind of job: its spec, its result, its work and its names. All else looks them up here."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from core.factcheck.audit import audit
from core.factcheck.checker import check
from core.factcheck.result import Audit, Check
from core.grid.filling import fill
from core.grid.result import Grid
from core.messages import say
from core.progress import Reporter
from core.reading.reader import Texts, read_each
from core.research.researcher import research
from core.runs.specs import (
    AuditSpec,
    CheckSpec,
    CompareSpec,
    ReadSpec,
    ResearchSpec,
    SearchSpec,
    SummarizeSpec,
    row_id,
)
from core.search.result import Found
from core.search.searcher import search
from core.services import Services
from core.summary.result import Summary
from core.summary.summarizer import summarize
from core.types import Run, Spec


class Work(NamedTuple):
    """What a job is handed, beside its spec and the result to fill."""

    sources: list[Any]  # the spec's, with the files opened
    services: Services
    report: Reporter


class Kind(NamedTuple):
    spec: type[Spec]
    result: type[Run]
    job: Callable[[Any, Any, Work], Awaitable[None]]
    page: str  # of the app, where its runs are shown
    title: str
    conclusion: str  # in a report, the heading of the run's prose
    results: str  # and that of its rows


async def _read(spec: ReadSpec, run: Texts, work: Work) -> None:
    run.links = spec.links
    async for document in read_each(*work):
        await work.report.citation(document.url, document.name, document.text)


async def _search(spec: SearchSpec, run: Found, work: Work) -> None:
    choices = {"ask_model": spec.ask_model, "local_fallback": spec.local_fallback}
    await search(run, work.services, work.report, **choices, **dict(spec.options))


async def _summarize(spec: SummarizeSpec, run: Summary, work: Work) -> None:
    run.depth = spec.depth
    await summarize(run, work.sources, spec.pinned, work.services, work.report)


async def _research(spec: ResearchSpec, run: Summary, work: Work) -> None:
    await research(run, work.services, work.report, dict(spec.options))


async def _compare(spec: CompareSpec, run: Grid, work: Work) -> None:
    rows = dict(zip(map(row_id, spec.sources), work.sources, strict=True))
    await fill(run, spec.questions, rows, work.services, work.report)


async def _check(spec: CheckSpec, run: Check, work: Work) -> None:
    evidence = None if spec.searches else work.sources
    await check(run, evidence, work.services, work.report, mode=spec.mode)


async def _audit(spec: AuditSpec, run: Audit, work: Work) -> None:
    run.plan = spec.plan
    evidence = None if spec.searches else work.sources
    await audit(run, evidence, work.services, work.report, mode=spec.mode)


_BRIEF = say("Brief"), say("Findings")

KINDS = {
    "summarize": Kind(SummarizeSpec, Summary, _summarize, "summarize", say("Summary"), *_BRIEF),
    "research": Kind(ResearchSpec, Summary, _research, "summarize", say("Research"), *_BRIEF),
    "search": Kind(
        SearchSpec, Found, _search, "search", say("Search"), say("Answers"), say("Results")
    ),
    "check": Kind(
        CheckSpec, Check, _check, "fact_check", say("Fact-check"), say("Verdict"), say("Evidence")
    ),
    "audit": Kind(
        AuditSpec, Audit, _audit, "fact_check", say("Audit"), say("Verdict"), say("Claims")
    ),
    "compare": Kind(
        CompareSpec, Grid, _compare, "compare", say("Comparison"), say("Answers"), say("Grid")
    ),
    "read": Kind(
        ReadSpec, Texts, _read, "summarize", say("Raw text"), say("Brief"), say("Results")
    ),
}
