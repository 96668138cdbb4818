"""The facade: wires the parts, with one short method for each job."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic_core import to_jsonable_python

from core.errors import Cause, SiftdeskError
from core.factcheck.audit import audit
from core.factcheck.checker import check
from core.factcheck.plan import Plan
from core.factcheck.result import Audit, Check
from core.library.collections import Collection
from core.library.history import History
from core.library.indexing import Indexing, index
from core.messages import say
from core.progress import Reporter
from core.ranking.ranker import Ranker
from core.ranking.request import check_request
from core.reading.reader import Reading, read_each
from core.research.researcher import research
from core.search.result import Found, Hit
from core.search.screening import is_web_address
from core.search.searcher import search
from core.services import Services
from core.settings import layers
from core.store.cache import current_run
from core.summary.facts import find_relations
from core.summary.result import Summary
from core.summary.summarizer import Pinned, summarize, write_brief
from core.types import Ledger, OnEvent, Run, Scores, Source, storable

if TYPE_CHECKING:
    import pandas as pd

KINDS: dict[str, type[Run]] = {
    "read": Reading,
    "search": Found,
    "summarize": Summary,
    "research": Summary,
    "check": Check,
    "audit": Audit,
}


class Workbench:
    """Keyword arguments override the settings by section, as in `Workbench(chat={...})`."""

    def __init__(self, **overrides: Any) -> None:
        self.settings = layers.load(overrides).settings
        self.services = Services(self.settings, layers.home())
        self.history = History(self.services, KINDS)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.services.aclose()

    async def read(
        self, sources: Sequence[Source], *, links: bool = False, on_event: OnEvent | None = None
    ) -> Reading:
        """The main text of each source. `links` adds its links and images to the rows."""
        run, sources = Reading(), _listed(sources)
        async with self._job(run, on_event, sources, links=links) as report:
            async for document in read_each(sources, self.services, report):
                await report.citation(document.url, document.name, document.text)
        return run

    async def search(self, query: str, *, on_event: OnEvent | None = None, **options: Any) -> Found:
        """One ranked list. Takes top_k, types, providers, filters, mode, timeout and context."""
        run = Found(request=check_request(query, self.settings.limits))
        async with self._job(run, on_event, **options) as report:
            await search(run, self.services, report, **options)
        return run

    async def rank(
        self, query: str, texts: Sequence[str], *, on_event: OnEvent | None = None
    ) -> "pd.DataFrame":
        """Best first, indexed by position in `texts`. `attrs["problems"]` lists what failed."""
        import pandas as pd

        run = Ledger(controls=self.settings.scoring)
        query, texts = check_request(query, self.settings.limits), _listed(texts, may_be_empty=True)
        # An empty cell of a DataFrame arrives as None or NaN.
        texts = [storable(text) if isinstance(text, str) else "" for text in texts]
        scores = await Ranker(query, self.services, Reporter(run, on_event)).score(texts)
        table = pd.DataFrame(map(dict, scores), columns=list(Scores.model_fields), dtype=float)
        table.insert(0, "text", texts)
        table.attrs["problems"] = run.problems
        return table.sort_values("final_score", ascending=False, kind="stable")

    async def summarize(
        self,
        request: str,
        sources: Sequence[Source | Hit],
        *,
        depth: Literal["full", "quick"] | None = None,
        pinned: Pinned = (),
        on_event: OnEvent | None = None,
    ) -> Summary:
        """Quoted findings and a cited brief. `pinned` replays findings of earlier runs."""
        run = Summary(request=check_request(request, self.settings.limits))
        sources = _listed(sources, may_be_empty=bool(pinned))
        async with self._job(run, on_event, sources, depth=depth) as report:
            await summarize(run, sources, pinned, self.services, report)
        return run

    async def research(
        self, question: str, *, on_event: OnEvent | None = None, **options: Any
    ) -> Summary:
        """Search, then summarize the best hits. Takes the options of `search`."""
        run = Summary(kind="research", request=check_request(question, self.settings.limits))
        async with self._job(run, on_event, **options) as report:
            await research(run, self.services, report, options)
        return run

    async def check(
        self,
        claim: str,
        *,
        evidence: Sequence[Source] | None = None,
        mode: Literal["thorough", "fast"] | None = None,
        on_event: OnEvent | None = None,
    ) -> Check:
        """A verdict on one claim, from the evidence given or else from a search."""
        run, given = Check(request=claim.strip()), evidence is not None
        evidence = None if evidence is None else _listed(evidence, may_be_empty=True)
        async with self._job(run, on_event, evidence or (), mode=mode, given=given) as report:
            await check(run, evidence, self.services, report, mode=mode)
        return run

    async def audit(
        self,
        plan: Plan,
        *,
        evidence: Sequence[Source] | None = None,
        mode: Literal["thorough", "fast"] | None = None,
        on_event: OnEvent | None = None,
    ) -> Audit:
        """Check each selected claim of a draft or a sheet."""
        run, given = Audit(request=plan.name, plan=plan), evidence is not None
        evidence = None if evidence is None else _listed(evidence, may_be_empty=True)
        async with self._job(run, on_event, evidence or (), mode=mode, given=given) as report:
            await audit(run, evidence, self.services, report, mode=mode)
        return run

    async def index(
        self,
        collection: str | Collection,
        sources: Sequence[Source] = (),
        *,
        on_event: OnEvent | None = None,
    ) -> Indexing:
        """Add sources to a knowledge collection. With none, update a collection or a project."""
        run = Indexing(
            request=collection.name if isinstance(collection, Collection) else collection
        )
        sources = _listed(sources, may_be_empty=True)
        await index(collection, sources, self.services, Reporter(run, on_event))
        run.state = "done"
        return run

    async def follow_up(
        self, run: Run, question: str, *, on_event: OnEvent | None = None
    ) -> Summary:
        """Answer from a finished run's stored documents, with no new fetch."""
        return await self.summarize(question, run.documents, on_event=on_event)

    async def retry(self, run: Summary, *, on_event: OnEvent | None = None) -> Summary:
        """Summarize again, fetching only the pages that failed."""
        read = {outcome.source for outcome in run.outcomes if outcome.stage == "read"}
        failed = [problem.source for problem in run.problems if problem.source in read]
        whole = [document for document in run.documents if document.fidelity != "snippet"]
        urls = [source for source in failed if source in run.urls or "://" in source]
        depth: Any = run.options.get("depth")
        return await self.summarize(run.request, [*whole, *urls], depth=depth, on_event=on_event)

    async def run_again(self, run: Run, *, on_event: OnEvent | None = None) -> Run:
        """Repeat or resume a run. Pages are fetched anew; replies come from the cache."""
        fetched = {outcome.document_id for outcome in run.outcomes if outcome.source in run.urls}
        sources: list[Source] = [*run.urls, *(d for d in run.documents if d.id not in fetched)]
        options: dict[str, Any] = {**run.options, "on_event": on_event}
        evidence = sources if options.pop("given", False) else None
        if isinstance(run, Audit):
            return await self.audit(run.plan, evidence=evidence, **options)
        if isinstance(run, Check):
            return await self.check(run.request, evidence=evidence, **options)
        if isinstance(run, Found):
            return await self.search(run.request, **options)
        if isinstance(run, Reading):
            return await self.read(sources, **options)
        if run.kind == "research":
            return await self.research(run.request, **options)
        return await self.summarize(run.request, sources, **options)

    async def rewrite_brief(self, run: Summary, *, on_event: OnEvent | None = None) -> Summary:
        """Write the brief again, in place, from the findings now shown."""
        async with self._amending(run, on_event) as report:
            ranker = Ranker(run.request, self.services, report)
            await write_brief(run, ranker, self.services, report, fresh=True)
        return run

    async def find_relations(self, run: Summary, *, on_event: OnEvent | None = None) -> Summary:
        """Have the chat model add entities and their relations to the facts table, in place."""
        async with self._amending(run, on_event) as report:
            await find_relations(run, self.services, report)
        return run

    @asynccontextmanager
    async def _job(
        self, run: Run, on_event: OnEvent | None, sources: Sequence[object] = (), **options: Any
    ) -> AsyncIterator[Reporter]:
        run.controls = self.settings.scoring.model_copy(deep=True)
        run.urls = [source for source in sources if isinstance(source, str)]
        run.urls += [hit.url for hit in sources if isinstance(hit, Hit) and is_web_address(hit.url)]
        run.options = to_jsonable_python(options)
        async with self.history.recording(run, on_event) as report:
            report.longest_quote = self.settings.limits.citation_characters
            await report.status("", say("Started"))
            yield report

    @asynccontextmanager
    async def _amending(self, run: Run, on_event: OnEvent | None) -> AsyncIterator[Reporter]:
        token = current_run.set(run.id)
        try:
            yield Reporter(run, on_event)
        finally:
            current_run.reset(token)
        await asyncio.to_thread(self.history.save, run)


def _listed(sources: Any, may_be_empty: bool = False) -> list[Any]:
    """A single source, such as one URL, stands for a list of one."""
    is_many = isinstance(sources, Iterable) and not isinstance(sources, Source | Hit | bytes)
    listed = list(sources) if is_many else [sources] * (sources is not None)
    if not listed and not may_be_empty:
        raise SiftdeskError(Cause.BAD_INPUT, say("Give at least one address, file or text."))
    return listed
