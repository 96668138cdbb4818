"""Has the chat model read a run's passages, within the budget. A failure costs one chunk."""

import asyncio
import time
from collections.abc import Sequence

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.models.chat import Chat
from core.progress import Reporter
from core.services import Services
from core.study.passages import Passage
from core.summary.checking import check_statements
from core.summary.mapping import Lead, read_pack, room_for_sources
from core.summary.packing import Pack, choose, pack
from core.summary.quoting import finding_of
from core.summary.result import Finding, Summary
from core.summary.scoring import Scorer
from core.types import Outcome, Scores

STAGE = "map"
QUICK_SHARE = 1 / 3
SMALLEST_QUICK = 600  # tokens; less than this is simply read whole
_ENDS_ALL_CALLS = (Cause.BAD_KEY, Cause.FORBIDDEN, Cause.NO_BALANCE, Cause.LOCAL_ONLY)


class ModelReading:
    def __init__(
        self,
        run: Summary,
        chat: Chat,
        scorer: Scorer,
        services: Services,
        report: Reporter,
        tasks: list[asyncio.Future[None]],
    ) -> None:
        self._run, self._chat, self._scorer = run, chat, scorer
        self._services, self._settings, self._report = services, services.settings, report
        self._checks = tasks
        self._is_quick = (run.depth or self._settings.summary.depth) == "quick"
        self._room = room_for_sources(run.request, chat, self._settings)
        self._budget = self._settings.summary.budget_tokens
        # Chunks wait here and not in the HTTP layer, so that a bad key can stop them.
        self._calling = asyncio.Semaphore(self._settings.chat.concurrency)
        # Replies that arrive together are all scored before any is judged, so the brief can start.
        self._computing = asyncio.Lock()
        self._done = self._total = 0
        self.fatal: SiftdeskError | None = None
        self.leads: list[Lead] = []
        self.passed: dict[Lead, bool] = {}
        self.unread: list[Passage] = []  # the model failed on these

    def takes_at_once(self, passages: Sequence[Passage]) -> bool:
        """Half of the budget is held back, so that early pages cannot crowd out better ones."""
        half = self._settings.summary.budget_tokens / 2
        if self._is_quick or self._budget - _tokens(passages) < half:
            return False
        self._budget -= _tokens(passages)
        return True

    async def read_best(self, passages: Sequence[Passage]) -> None:
        allowed = float(self._budget)
        if self._is_quick:
            allowed = min(allowed, max(SMALLEST_QUICK, _tokens(passages) * QUICK_SHARE))
        chosen = choose(passages, await self._scorer.prescore(passages), allowed)
        self._budget -= _tokens(chosen)
        if left := len(passages) - len(chosen):
            source = say("Passages: {count}", count=left)
            reason = say("Quick depth reads only the best passages.")
            if not self._is_quick:
                reason = say("The reading budget was used up, so the best passages were read.")
                await self._report.problem(source, SiftdeskError(Cause.OVER_BUDGET, reason))
            self._report.outcome(
                Outcome(stage=STAGE, source=source, state="skipped", reason=reason)
            )
        await self.read(chosen)

    async def read(self, passages: Sequence[Passage], room: int = 0) -> None:
        packs = list(pack(passages, room or self._room))
        self._total += len(packs)
        await self._show_progress()
        await gather_all(self._read_one(one, may_split=not room) for one in packs)

    def finding(self, lead: Lead, scores: Scores) -> Finding:
        """The quote stands in for the statement until that has passed its check."""
        finding = finding_of(lead.passage, scores)
        finding.answerability = round(lead.answerability, 3)
        if self.passed.get(lead):
            finding.text, finding.extract_method = lead.statement, "model"
        elif lead in self.passed:
            finding.extract_method = "replaced"
        return finding

    async def _read_one(self, one: Pack, may_split: bool) -> None:
        started = time.monotonic()
        try:
            async with self._calling:
                if self.fatal:
                    raise self.fatal
                usage = self._run.usage
                leads = await read_pack(self._run.request, one, self._chat, self._settings, usage)
        except SiftdeskError as error:
            if error.kind is Cause.PROMPT_TOO_LONG and may_split and len(one.passages) > 1:
                await self.read(one.passages, _tokens(one.passages) // 2)
            else:
                await self._fall_back(one, error, time.monotonic() - started)
        else:
            self._record(one, bool(leads), time.monotonic() - started)
            self.leads.extend(leads)
            if leads:
                async with self._computing:
                    scores = await self._scorer.quotes([x.passage for x in leads], one.passages)
                self._checks.append(asyncio.ensure_future(self._check(leads, scores)))
        self._done += 1
        await self._show_progress()

    async def _fall_back(self, one: Pack, error: SiftdeskError, seconds: float) -> None:
        self.unread.extend(one.passages)
        if self.fatal:  # it was reported once, and that is enough
            self._report.outcome(
                Outcome(stage=STAGE, source=one.name, state="skipped", reason=error.message)
            )
            return
        self.fatal = error if error.kind in _ENDS_ALL_CALLS else None
        await self._report.failed(STAGE, one.name, error, seconds)

    async def _check(self, leads: Sequence[Lead], scores: Sequence[Scores]) -> None:
        entailer = await self._services.models.entailer(self._report)
        async with self._computing:
            cited = [(lead.statement, [finding_of(lead.passage, Scores())]) for lead in leads]
            workings = await check_statements(cited, entailer)
        for lead, score, working in zip(leads, scores, workings, strict=True):
            # A finding has no place to show a working, so its figures must all be quoted.
            self.passed[lead] = working == ""
            await self._report.finding(self.finding(lead, score))

    def _record(self, one: Pack, found: bool, seconds: float) -> None:
        coverage = self._run.coverage
        for passage in one.passages:
            spans = coverage.spans.setdefault(passage.document.id, [])
            start, end = passage.chunk.start, passage.chunk.end
            if spans and spans[-1][0] <= start and not _between(passage, spans[-1][1]).strip():
                coverage.read_by_model -= spans[-1][1] - spans[-1][0]
                start = spans.pop()[0]
            spans.append((start, end))
            coverage.read_by_model += end - start
        self._report.outcome(
            Outcome(
                stage=STAGE,
                source=one.name,
                state="used" if found else "skipped",
                reason="" if found else say("The model found nothing relevant here."),
                seconds=seconds,
            )
        )

    async def _show_progress(self) -> None:
        message = say("The model has read {done} of {total}", done=self._done, total=self._total)
        await self._report.status(STAGE, message, self._done, self._total)


def _tokens(passages: Sequence[Passage]) -> int:
    return sum(passage.chunk.tokens for passage in passages)


def _between(passage: Passage, offset: int) -> str:
    return passage.document.text[offset : passage.chunk.start]
