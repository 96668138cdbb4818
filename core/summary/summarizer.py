"""Runs a summary: each document moves on as it arrives, then the findings are ranked together."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import aclosing, asynccontextmanager

from core.concurrency import gather_all, running
from core.errors import SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.ranking.encoders import Encoders
from core.ranking.fusion import select
from core.ranking.request import MOST_PARTS, questions_of
from core.reading.reader import read_each
from core.search.evidence import read_hits
from core.search.result import Hit
from core.services import Services
from core.study.passages import Passages
from core.study.study import study_of
from core.summary.combining import answer_candidates, calculations, combine
from core.summary.extractive_strategy import Extraction, ExtractiveStrategy
from core.summary.extracts import extract_brief
from core.summary.model_strategy import ModelStrategy
from core.summary.points import describe
from core.summary.reducing import MOST_SENTENCES, Reducer
from core.summary.result import Finding, Summary
from core.summary.scoring import starting_threshold
from core.types import Answer, Document, Mark, Outcome, Source

FINDINGS_A_SECTION = 4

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
    async with running([services.models.prepare(report, run.request)]):
        summarizer = Summarizer(run, services, report, pinned)
        yield summarizer
        await summarizer.finish()


class Summarizer:
    """Hands each document to both strategies, and puts what they yield into the run."""

    def __init__(self, run: Summary, services: Services, report: Reporter, pinned: Pinned) -> None:
        self._run, self._services, self._report, self._pinned = run, services, report, pinned
        self._questions = questions_of(run.request)
        if len(self._questions) > MOST_PARTS:  # or an outline's later answers would not be shown
            run.controls.top_n = max(run.controls.top_n, FINDINGS_A_SECTION * len(self._questions))
        run.questions = self._questions if len(self._questions) > 1 else []
        self._extractive = ExtractiveStrategy(run.request, services, report, self._keep)
        chat = services.models.chat
        self._model = chat and ModelStrategy(run, chat, services, report, self._keep)
        self._documents: dict[str, Passages] = {}
        self._extraction = Extraction([], [], [])
        self._replayed: list[Finding] = []
        self._arrived = self._scored = 0

    async def take(self, documents: AsyncIterator[Document]) -> None:
        """Score and map these documents, and rank all findings so far."""
        async with (
            aclosing(documents),  # type: ignore[type-var]
            running(list[Awaitable[None]]()) as intakes,
            running(list[Awaitable[None]]()) as scoring,
            running(list[Awaitable[None]]()) as mapping,
        ):
            async for document in documents:
                if self._is_quotable(document):
                    self._arrived += 1
                    intakes.append(
                        asyncio.ensure_future(self._take_one(document, scoring, mapping))
                    )
            await asyncio.gather(*intakes)
            if self._model:
                mapping.append(asyncio.ensure_future(self._model.read_best_of_the_rest()))
            await asyncio.gather(*scoring)
            self._extraction = await self._extractive.extract(self._in_order())
            await asyncio.gather(*mapping)
        await self._replay_pins()
        await self._publish(self._extraction.answers)
        if not self._model:
            await self._report.status("map", say("Scored the passages"), 1, 1)

    async def finish(self) -> None:
        """The brief is written from quotes, so the checks of statements can run alongside."""
        run, model = self._run, self._model
        if not run.answer_candidates:  # no document was ever taken
            await self._publish([])
        encoders, is_down = self._extractive.encoders, bool(model and model.fatal)
        steps = [self._publish_checked()]
        if self._questions and all(map(run.is_not_found, self._questions)):
            await steps.pop()  # only a checked statement can give something to write about
        writing = write_brief(run, self._services, self._report, encoders=encoders, extract=is_down)
        await gather_all([writing, *steps])
        run.sentences[:0] = calculations(model.computed, run) if model else []
        run.replaced += sum(finding.extract_method == "replaced" for finding in run.candidates)
        for finding in run.findings:
            await self._report.finding(finding)
            await self._report.citation(finding.url, finding.title, finding.quote)

    def _is_quotable(self, document: Document) -> bool:
        if document.fidelity == "retelling":
            reason = say("A retelling cannot be quoted as the page.")
            outcome = Outcome(stage="chunk", source=document.name, state="skipped", reason=reason)
            self._report.outcome(outcome)
        return document.fidelity != "retelling" and document.id not in self._documents

    async def _take_one(
        self,
        document: Document,
        scoring: list[asyncio.Future[None]],
        mapping: list[asyncio.Future[None]],
    ) -> None:
        passages = await asyncio.to_thread(study_of(document).passages, self._services.settings)
        self._run.coverage.total += len(document.text)
        if not passages:
            return
        self._documents[document.id] = passages
        message = say("Passages: {count}", count=sum(map(len, self._documents.values())))
        await self._report.status("chunk", message, len(self._documents), self._arrived)
        scoring.append(asyncio.ensure_future(self._score(passages)))
        if self._model and self._model.takes_at_once(passages):
            mapping.append(asyncio.ensure_future(self._model.read_whole(passages)))

    async def _score(self, passages: Passages) -> None:
        """With no chat model, scoring is the map step. Ranking them together is its last part."""
        await self._extractive.add(passages)
        self._scored += 1
        if not self._model:
            message = say("Scoring the passages")
            await self._report.status("map", message, self._scored, self._arrived + 1)

    async def _keep(self, findings: Sequence[Finding]) -> None:
        """Store and show a strategy's findings as they come, so that a stopped run has them."""
        kept = {finding.id: finding for finding in self._run.candidates}
        for finding in findings:
            # Both strategies may quote one span, and the model's statement has been paid for.
            if finding.id not in kept or kept[finding.id].extract_method != "model":
                kept[finding.id] = finding
        self._run.candidates = list(kept.values())
        for finding in select(findings, self._run.controls, {}).kept:
            if finding.final_score >= self._services.settings.summary.off_topic_score:
                await self._report.finding(finding)

    def _in_order(self) -> list[Passages]:
        """By id, not by arrival, so that the same sources always give the same result."""
        return [self._documents[id_] for id_ in sorted(self._documents)]

    async def _replay_pins(self) -> None:
        self._replayed = []
        for finding, document in self._pinned:
            own = await asyncio.to_thread(study_of(document).passages, self._services.settings)
            among = {**self._documents, document.id: own}
            span = own.span(finding.start, finding.end)
            [scores] = await self._extractive.scorer.score([span], list(among.values()))
            self._replayed.append(finding.model_copy(update={**dict(scores), "also_in": []}))
            self._run.marks[finding.id] = Mark(pinned=True)
            if all(known.id != document.id for known in self._run.documents):
                self._run.documents.append(document)

    async def _publish_checked(self) -> None:
        """Where extraction found no answer, what the model proposes may give one."""
        if not (model := self._model):
            return
        await model.check(self._run.findings)
        answers, proposals = list(self._extraction.answers), model.proposals()
        for question in filter(self._run.is_not_found, self._questions):
            answers += await self._extractive.accepted(question, self._in_order(), proposals)
        await self._publish(answers)

    async def _publish(self, answers: Sequence[Answer]) -> None:
        run, model = self._run, self._model
        modelled, unread = (model.findings(), model.unread) if model else ([], [])

        def arrange() -> list[Finding]:
            findings = combine(
                self._replayed,
                modelled,
                self._extraction,
                unread,
                self._documents,
                run.controls.weights,
            )
            return [describe(finding, run.request, run.questions) for finding in findings]

        run.candidates = await asyncio.to_thread(arrange)
        pins = {finding.id for finding in self._replayed}
        best = max((f.final_score for f in run.candidates if f.id not in pins), default=0)
        run.controls.thresholds.final_score = starting_threshold(best, self._services.settings)
        run.answer_candidates = answer_candidates(self._questions, answers, run)


async def write_brief(
    run: Summary,
    services: Services,
    report: Reporter,
    *,
    encoders: Encoders | None = None,
    extract: bool = False,
    fresh: bool = False,
) -> None:
    """Write what follows the answers, from the findings now shown.

    A chat model's sentences come first. Quotes follow from the findings that it left out.
    """
    await report.status("reduce", say("Writing the brief"), 0, 1)
    questions, chat = questions_of(run.request), services.models.chat
    is_unanswered = questions and all(map(run.is_not_found, questions))
    has_material = any(f.extract_method == "model" or not is_unanswered for f in run.findings)
    extracting = extract_brief(
        run, encoders or Encoders(services, report), services.settings, report
    )
    written = []
    async with running([extracting]) as (extracted,):
        if has_material and chat and not extract:
            try:
                written = await Reducer(run, chat, services, report).write(fresh)
            except SiftdeskError as error:
                await report.failed("reduce", say("Brief"), error)
        quoted = await extracted
    cited = {id_ for sentence in written for id_ in sentence.finding_ids}
    headline = [one for one in quoted if not one.quoted]
    more = [one for one in quoted if one.quoted and cited.isdisjoint(one.finding_ids)]
    room = max(0, MOST_SENTENCES - len(written))
    run.sentences = [*headline, *written, *more[:room]] if written else quoted
    run.takes_pins = True
    message = say("Wrote the brief") if run.findings else say("Nothing relevant found")
    await report.status("reduce", message if run.documents else say("Nothing was read"), 1, 1)
