"""Runs a summary: each document moves on as it arrives, then the findings are ranked together."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import aclosing, asynccontextmanager

from core.concurrency import gather_all, running
from core.errors import SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.ranking.fusion import final_scores, select, signal_table
from core.ranking.ranker import Ranker
from core.reading.reader import read_each
from core.search.evidence import read_hits
from core.search.result import Hit
from core.services import Services
from core.study.passages import Passage
from core.study.study import study_of
from core.summary.extracts import extract_brief
from core.summary.model_reading import ModelReading
from core.summary.points import describe
from core.summary.quoting import quoted_passage
from core.summary.reducing import Reducer
from core.summary.result import Finding, Summary
from core.summary.scoring import scorer_for, starting_threshold
from core.summary.variety import merge_copies, quote_once
from core.types import Document, Mark, Outcome, Scores, Source

PATIENCE_SECONDS = 0.5

Pinned = Sequence[tuple[Finding, Document]]


async def summarize(
    run: Summary,
    sources: Sequence[Source | Hit],
    pinned: Pinned,
    services: Services,
    report: Reporter,
) -> None:
    hits = [source for source in sources if isinstance(source, Hit)]
    others = [source for source in sources if not isinstance(source, Hit)]
    async with summarizing(run, services, report, pinned) as summarizer:
        if hits:
            await summarizer.take(read_hits(hits, services, report))
        if others or not hits:
            await summarizer.take(read_each(others, services, report))


@asynccontextmanager
async def summarizing(
    run: Summary, services: Services, report: Reporter, pinned: Pinned = ()
) -> AsyncIterator["Summarizer"]:
    """Give the summarizer documents inside the block. Leaving it writes the brief."""
    async with (
        running([services.models.prepare(report)]),
        running(list[Awaitable[None]]()) as checks,
    ):
        summarizer = Summarizer(run, services, report, pinned, checks)
        yield summarizer
        await summarizer.finish()


class Summarizer:
    def __init__(
        self,
        run: Summary,
        services: Services,
        report: Reporter,
        pinned: Pinned,
        checks: list[asyncio.Future[None]],
    ) -> None:
        self._run, self._services, self._report, self._checks = run, services, report, checks
        self.ranker = Ranker(run.request, services, report)
        run.questions = self.ranker.parts if len(self.ranker.parts) > 1 else []
        self._scorer = scorer_for(self.ranker, services, report)
        without_models = Ranker(run.request, services, report, use_models=False)
        self._by_keywords = scorer_for(without_models, services, report)
        chat = services.models.chat
        self._model = chat and ModelReading(run, chat, self._scorer, services, report, checks)
        self._passages: dict[str, list[Passage]] = {}
        self._pinned = pinned
        self._lead_scores: list[Scores] = []
        self._others: list[Finding] = []
        self._replayed: list[Finding] = []
        self._arrived = self._studied = 0

    async def take(self, documents: AsyncIterator[Document]) -> None:
        """Chunk, score and map these documents, and rank all findings so far."""
        waiting: list[str] = []
        async with (
            aclosing(documents),  # type: ignore[type-var]
            running(list[Awaitable[None]]()) as tasks,
            running(list[Awaitable[None]]()) as intakes,
        ):
            async for document in documents:
                if self._is_quotable(document):
                    self._arrived += 1
                    intakes.append(asyncio.ensure_future(self._take_one(document, waiting, tasks)))
            await asyncio.gather(*intakes)
            if self._model and (passages := self._in_order(waiting)):
                await self._model.read_best(passages)
            await asyncio.gather(*tasks)
        await self._rank()

    async def finish(self) -> None:
        # The brief is written from quotes, so the statements' checks run alongside.
        fatal = self._model and self._model.fatal
        await write_brief(self._run, self.ranker, self._services, self._report, extract=bool(fatal))
        if self._checks:
            await asyncio.gather(*self._checks)
            await self._publish()
        self._run.replaced += sum(f.extract_method == "replaced" for f in self._run.candidates)
        for finding in self._run.findings:
            await self._report.finding(finding)
            await self._report.citation(finding.url, finding.title, finding.quote)

    def _is_quotable(self, document: Document) -> bool:
        if document.fidelity == "retelling":
            reason = say("A retelling cannot be quoted as the page.")
            outcome = Outcome(stage="chunk", source=document.name, state="skipped", reason=reason)
            self._report.outcome(outcome)
        return document.fidelity != "retelling" and document.id not in self._passages

    async def _take_one(
        self, document: Document, waiting: list[str], tasks: list[asyncio.Future[None]]
    ) -> None:
        """Ends once the chat model could be given the document. Slower work joins `tasks`."""
        passages = list(
            await asyncio.to_thread(study_of(document).passages, self._services.settings)
        )
        self._passages[document.id] = passages
        self._run.coverage.total += len(document.text)
        message = say("Passages: {count}", count=sum(map(len, self._passages.values())))
        await self._report.status("chunk", message, len(self._passages), self._arrived)
        if not passages:
            return
        tasks.append(looking := asyncio.ensure_future(self._extract_early(passages)))
        if self._model and self._model.takes_at_once(passages):
            tasks.append(asyncio.ensure_future(self._model.read(passages)))
        elif self._model:
            waiting.append(document.id)
            if await self._scorer.needs_first_look(passages):
                await looking

    async def _extract_early(self, passages: Sequence[Passage]) -> None:
        async with running([self._scorer.first_look(passages)]) as looking:
            done, _ = await asyncio.wait(looking, timeout=PATIENCE_SECONDS)
            if not done:  # the models are loading or busy, so keywords go first
                await self._show(quote_once(await self._by_keywords.first_look(passages)))
            findings = quote_once(await looking[0])
        self._run.candidates.extend(findings)
        await self._show(findings)
        if not self._model:
            await self._show_scoring()
            await self._scorer.study(passages)
            self._studied += 1

    async def _show_scoring(self) -> None:
        """With no chat model, scoring is the map step. Ranking them together is its last part."""
        if not self._model:
            message = say("Scoring the passages")
            await self._report.status("map", message, self._studied, self._arrived + 1)

    async def _show(self, findings: Sequence[Finding]) -> None:
        for finding in select(findings, self._run.controls, {}).kept:
            if finding.final_score >= self._services.settings.summary.off_topic_score:
                await self._report.finding(finding)

    def _in_order(self, document_ids: Sequence[str]) -> list[Passage]:
        """By id, not by arrival, so that the same sources always give the same result."""
        return [passage for id_ in sorted(document_ids) for passage in self._passages[id_]]

    async def _rank(self) -> None:
        model, passages = self._model, self._in_order(list(self._passages))
        await self._show_scoring()
        unread = set(model.unread if model else ())
        # Where the model found nothing at all, extraction supplies the near misses.
        open_to_extraction = [p for p in passages if not (model and model.leads) or p in unread]
        if model:
            stumped = dict.fromkeys(passage.document.id for passage in model.unread)
            await gather_all(self._scorer.study(self._passages[id_]) for id_ in stumped)
        scored = await self._scorer.shortlist(open_to_extraction, passages)
        self._others = quote_once(scored)
        fallen_back = unread & scored.keys()
        for finding in self._others:
            if any(passage.holds(finding) for passage in fallen_back):
                finding.extract_method = "fallback"
        if model:
            self._lead_scores = await self._scorer.quotes(
                [x.passage for x in model.leads], passages
            )
        await self._replay_pins(passages)
        await self._publish()
        if not model:
            await self._report.status("map", say("Scored the passages"), 1, 1)

    async def _replay_pins(self, passages: Sequence[Passage]) -> None:
        quotes = [quoted_passage(finding, document) for finding, document in self._pinned]
        scores = await self._scorer.quotes(quotes, passages)
        self._replayed = []
        for (finding, document), score in zip(self._pinned, scores, strict=True):
            self._replayed.append(finding.model_copy(update={**dict(score), "also_in": []}))
            self._run.marks[finding.id] = Mark(pinned=True)
            if all(known.id != document.id for known in self._run.documents):
                self._run.documents.append(document)

    async def _publish(self) -> None:
        findings = list(self._others)
        if model := self._model:
            findings += map(model.finding, model.leads, self._lead_scores)
        finals = final_scores(signal_table(findings), self._run.controls.weights)
        for finding, final in zip(findings, finals.tolist(), strict=True):
            finding.final_score = final
        least = starting_threshold(finals.max(initial=0), self._services.settings)
        self._run.controls.thresholds.final_score = least
        findings.sort(key=lambda finding: (-finding.final_score, finding.id))

        def arrange() -> list[Finding]:
            merged = merge_copies([*self._replayed, *findings])
            return [describe(finding, self._run.request, self.ranker.parts) for finding in merged]

        self._run.candidates = await asyncio.to_thread(arrange)


async def write_brief(
    run: Summary,
    ranker: Ranker,
    services: Services,
    report: Reporter,
    *,
    extract: bool = False,
    fresh: bool = False,
) -> None:
    """Write the brief from the findings now shown. With none, nothing is written."""
    await report.status("reduce", say("Writing the brief"), 0, 1)
    findings, sentences = run.findings, None
    if findings and services.models.chat and not extract:
        try:
            sentences = await Reducer(run, services.models.chat, services, report).write(fresh)
        except SiftdeskError as error:
            await report.failed("reduce", say("Brief"), error)
    run.sentences = sentences or await extract_brief(findings, ranker)
    message = say("Wrote the brief") if findings else say("Nothing relevant found")
    await report.status("reduce", message if run.documents else say("Nothing was read"), 1, 1)
