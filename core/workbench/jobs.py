"""The Workbench's jobs. Each makes a spec and runs it, or goes on with a run."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from core.errors import Cause, SiftdeskError
from core.factcheck.checker import chosen_mode
from core.factcheck.plan import Plan
from core.factcheck.planning import addressed, plan_draft, plan_sheet, plan_word_draft
from core.factcheck.result import Audit, Check
from core.grid.members import members
from core.grid.result import Grid
from core.library.collections import Collection
from core.library.indexing import Indexing, index
from core.messages import say, storable
from core.progress import Reporter
from core.ranking.ranker import Ranker
from core.ranking.request import as_outline, check_request
from core.reading.reader import Texts
from core.runs import recording, specs
from core.runs.grids import start_grid
from core.search.result import Found, Hit
from core.search.searcher import parse_options
from core.settings.factcheck import Mode
from core.store.cache import looking_again
from core.summary.facts import find_relations
from core.summary.result import Summary
from core.summary.summarizer import Pinned, write_brief
from core.types import Ledger, OnEvent, Run, Scores, Source, Spec, Upload

if TYPE_CHECKING:
    import pandas as pd

from core.workbench.parts import Parts

R = TypeVar("R", bound=Run)


class Jobs(Parts):
    async def read(
        self, sources: Sequence[Source], *, links: bool = False, on_event: OnEvent | None = None
    ) -> Texts:
        """The main text of each source. `links` adds its links and images to the rows."""
        spec = specs.ReadSpec(sources=await self._given(sources), links=links)
        return cast(Texts, await self.run(spec, on_event=on_event))

    async def search(
        self,
        query: str,
        *,
        ask_model: bool = False,
        local_fallback: bool = True,
        on_event: OnEvent | None = None,
        **options: Any,
    ) -> Found:
        """One ranked list. Takes top_k, types, providers, filters, mode, timeout and context."""
        spec = specs.SearchSpec(
            request=check_request(query, self.settings.limits),
            options=parse_options(options),
            ask_model=ask_model,
            local_fallback=local_fallback,
        )
        return cast(Found, await self.run(spec, on_event=on_event))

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
        follows: str = "",
        on_event: OnEvent | None = None,
    ) -> Summary:
        """Answers, quoted findings and a cited brief; with an empty request, an overview.

        `pinned` replays findings of earlier runs.
        """
        if depth not in (None, "full", "quick"):
            raise SiftdeskError(Cause.BAD_INPUT, say("Depth is “full” or “quick”."))
        spec = specs.SummarizeSpec(
            request=check_request(request, self.settings.limits, may_be_empty=True),
            sources=await self._given(sources, may_be_empty=bool(pinned)),
            depth=depth,
            pinned=tuple(pinned),
            follows=follows,
        )
        return cast(Summary, await self.run(spec, on_event=on_event))

    async def outline(
        self,
        questions: Sequence[str],
        sources: Sequence[Source | Hit | Collection],
        *,
        on_event: OnEvent | None = None,
    ) -> Summary:
        """A summary whose report has a section for each question."""
        request, opened = as_outline(_listed(questions, may_be_empty=True)), list[Source | Hit]()
        for source in _listed(sources):
            if isinstance(source, Collection):
                opened += await asyncio.to_thread(members, source, self.services.database)
            else:
                opened.append(source)
        return await self.summarize(request, opened, on_event=on_event)

    async def compare(
        self,
        questions: Sequence[str],
        sources: Sequence[Source | Hit | Collection],
        *,
        extends: Grid | None = None,
        on_event: OnEvent | None = None,
    ) -> Grid:
        """A grid of each source's answer to each question.

        `extends` adds them to an earlier grid, whose cells and edits the new one starts with.
        """
        listed = _listed(sources, may_be_empty=bool(extends))
        return await start_grid(questions, listed, extends, self.history, self.services, on_event)

    async def research(
        self, question: str, *, on_event: OnEvent | None = None, **options: Any
    ) -> Summary:
        """Search, then summarize the best hits. Takes the options of `search`."""
        request = check_request(question, self.settings.limits)
        spec = specs.ResearchSpec(request=request, options=parse_options(options))
        return cast(Summary, await self.run(spec, on_event=on_event))

    async def check(
        self,
        claim: str,
        *,
        evidence: Sequence[Source] | None = None,
        mode: Mode | None = None,
        on_event: OnEvent | None = None,
    ) -> Check:
        """A verdict on one claim, from the evidence given or else from a search."""
        spec = specs.CheckSpec(request=claim.strip(), **await self._evidence(evidence, mode))
        return cast(Check, await self.run(spec, on_event=on_event))

    async def audit(
        self,
        plan: Plan,
        *,
        evidence: Sequence[Source] | None = None,
        mode: Mode | None = None,
        on_event: OnEvent | None = None,
    ) -> Audit:
        """Check each selected claim of a draft or a sheet."""
        spec = specs.AuditSpec(request=plan.name, plan=plan, **await self._evidence(evidence, mode))
        return cast(Audit, await self.run(spec, on_event=on_event))

    def plan(self, claims: str | Upload | Plan) -> Plan:
        """The claims of a draft or a sheet, with who would get each query. Nothing is sent."""
        if isinstance(claims, Plan):
            return addressed(claims, self.settings)
        if isinstance(claims, Upload) and claims.name.lower().endswith(".docx"):
            return plan_word_draft(claims, self.settings)
        if isinstance(claims, Upload):
            return plan_sheet(claims, self.settings)
        return plan_draft(claims, self.settings)

    async def index(
        self,
        collection: str | Collection,
        sources: Sequence[Source] = (),
        *,
        replace: bool = True,
        on_event: OnEvent | None = None,
    ) -> Indexing:
        """Add sources to a knowledge collection. With none, update a collection or a project."""
        run = Indexing(
            request=collection.title if isinstance(collection, Collection) else collection
        )
        sources = _listed(sources, may_be_empty=True)
        await index(collection, sources, self.services, Reporter(run, on_event), replace=replace)
        run.state = "done"
        return run

    async def follow_up(
        self, run: Run, question: str, *, on_event: OnEvent | None = None
    ) -> Summary:
        """Answer from a finished run's stored documents, with no new fetch."""
        return await self.summarize(question, run.documents, follows=run.id, on_event=on_event)

    async def run(self, spec: Spec, *, on_event: OnEvent | None = None) -> Run:
        """Store the spec, then do its job."""
        return await recording.start(spec, self.history, self.services, on_event)

    async def retry(self, run: R, *, on_event: OnEvent | None = None) -> R:
        """Go on with the same run, reading only what failed or was not reached."""
        await asyncio.to_thread(self.history.save_view, run)
        return cast(R, await recording.resume(run.id, self.history, self.services, on_event))

    async def run_again(self, run: R, *, on_event: OnEvent | None = None) -> R:
        """Resume an unfinished run. For a finished one, look at its sources anew in a new run."""
        if run.state != "done":
            return await self.retry(run, on_event=on_event)
        token = looking_again.set(True)
        try:
            again = await recording.start(run.spec, self.history, self.services, on_event, run)
        finally:
            looking_again.reset(token)
        return cast(R, again)

    async def rewrite_brief(self, run: Summary, *, on_event: OnEvent | None = None) -> Summary:
        """Write the brief again, in place, from the findings now shown."""
        async with recording.amending(run, self.history, self.services, on_event) as report:
            await write_brief(run, self.services, report, fresh=True)
        return run

    async def find_relations(self, run: Summary, *, on_event: OnEvent | None = None) -> Summary:
        """Have the chat model add entities and their relations to the facts table, in place."""
        async with recording.amending(run, self.history, self.services, on_event) as report:
            await find_relations(run, self.services, report)
        return run

    async def _given(self, sources: Any, may_be_empty: bool = False) -> tuple[specs.Given, ...]:
        listed = _listed(sources, may_be_empty)
        return await asyncio.to_thread(specs.given, listed, self.settings.limits)

    async def _evidence(
        self, evidence: Sequence[Source] | None, mode: Mode | None
    ) -> dict[str, Any]:
        return {
            "sources": await self._given(evidence, may_be_empty=True),
            "searches": evidence is None,
            "mode": mode and chosen_mode(mode, self.settings),
        }


def _listed(sources: Any, may_be_empty: bool = False) -> list[Any]:
    """A single source, such as one URL, stands for a list of one."""
    is_many = isinstance(sources, Iterable) and not isinstance(
        sources, Source | Hit | Collection | bytes
    )
    listed = list(sources) if is_many else [sources] * (sources is not None)
    if not listed and not may_be_empty:
        raise SiftdeskError(Cause.BAD_INPUT, say("Give at least one address, file or text."))
    return listed
