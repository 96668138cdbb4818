"""Findings from a chat model, which reads passages within a budget. A failure costs one chunk."""

import asyncio
import time
from bisect import insort
from collections.abc import Iterable, Sequence

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.models.chat import Chat
from core.progress import Reporter
from core.ranking.encoders import Encoders
from core.services import Services
from core.study.passages import Passage, Passages
from core.summary.checking import check_statements
from core.summary.extractive_strategy import OnFindings
from core.summary.mapping import Pick, read_pack, room_for_sources
from core.summary.packing import Pack, choose, pack
from core.summary.quoting import finding_of
from core.summary.result import Finding, Summary
from core.summary.scoring import scorer_for
from core.types import Answer, Outcome, Quote, Scores

STAGE = "map"
QUICK_SHARE = 1 / 3
SMALLEST_QUICK = 600  # tokens; less than this is simply read whole
_ENDS_ALL_CALLS = (Cause.BAD_KEY, Cause.FORBIDDEN, Cause.NO_BALANCE, Cause.LOCAL_ONLY)


class ModelStrategy:
    def __init__(
        self,
        run: Summary,
        chat: Chat,
        services: Services,
        report: Reporter,
        on_findings: OnFindings,
    ) -> None:
        self._run, self._chat, self._on_findings = run, chat, on_findings
        self._services, self._settings, self._report = services, services.settings, report
        self._scorer = scorer_for(run.request, Encoders(services, report), self._settings, report)
        self._is_quick = (run.depth or self._settings.summary.depth) == "quick"
        self._room = room_for_sources(run.request, chat, self._settings)
        self._budget = self._settings.summary.budget_tokens
        # Chunks wait here and not in the HTTP layer, so that a bad key can stop them.
        self._calling = asyncio.Semaphore(self._settings.chat.concurrency)
        self._done = self._total = 0
        self.fatal: SiftdeskError | None = None
        self._documents: dict[str, Passages] = {}
        self._waiting: list[str] = []
        self._scores: dict[Pick, Scores] = {}
        self._passed: dict[Pick, bool] = {}
        self.computed: list[Answer] = []
        self.unread: list[Passage] = []  # the model failed on these

    def takes_at_once(self, passages: Passages) -> bool:
        """Half of the budget is held back, so that early pages cannot crowd out better ones."""
        self._documents[passages.document.id] = passages
        half = self._settings.summary.budget_tokens / 2
        if self._is_quick or self._budget - _tokens(passages) < half:
            self._waiting.append(passages.document.id)
            return False
        self._budget -= _tokens(passages)
        return True

    async def read_whole(self, passages: Passages) -> None:
        await self._read(list(passages))

    async def read_best_of_the_rest(self) -> None:
        """Choose across the documents that were not taken at once."""
        documents, self._waiting = [self._documents[id_] for id_ in sorted(self._waiting)], []
        if not (passages := [passage for own in documents for passage in own]):
            return
        allowed = float(self._budget)
        if self._is_quick:
            allowed = min(allowed, max(SMALLEST_QUICK, _tokens(passages) * QUICK_SHARE))
        chosen = choose(passages, await self._scorer.prescores(documents), allowed)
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
        await self._read(chosen)

    async def _read(self, passages: Sequence[Passage], room: int = 0) -> None:
        packs = list(pack(passages, room or self._room))
        self._total += len(packs)
        await self._show_progress()
        await gather_all(self._read_one(one, may_split=not room) for one in packs)

    def findings(self) -> list[Finding]:
        return sorted(map(self._finding, self._scores), key=lambda one: (one.id, one.text))

    async def check(self, shown: Sequence[Finding]) -> None:
        """Check the statements of these findings, unless that has been done.

        Checking is most of a run's work, so the findings that are not shown keep their quotes.
        """
        ids = {finding.id for finding in shown}
        unchecked = {
            pick: finding
            for pick in self._scores
            if pick.statement is not None and pick not in self._passed
            if (finding := finding_of(pick.passage, Scores())).id in ids
        }
        cited = [(pick.statement or "", [finding]) for pick, finding in unchecked.items()]
        workings = await check_statements(cited, self._services.models.entailers(self._report))
        for pick, working in zip(unchecked, workings, strict=True):
            # A finding has no place to show a working, so its figures must all be quoted.
            self._passed[pick] = working == ""
        await self._on_findings([self._finding(pick) for pick in unchecked])

    def proposals(self) -> list[Answer]:
        """What might answer a question: its calculations, and the statements that passed."""
        passed = [one for one in self.findings() if one.extract_method == "model"]
        return self.computed + [
            Answer(
                question="",
                found=True,
                text=one.text,
                document_id=one.document_id,
                quotes=[Quote(**dict(one))],
            )
            for one in passed
        ]

    def _finding(self, pick: Pick) -> Finding:
        """The quote stands in for an unchecked statement. One that fails loses its vote."""
        finding = finding_of(pick.passage, self._scores[pick])
        if self._passed.get(pick, True):
            finding.answerability = max(finding.answerability or 0, round(pick.answerability, 3))
        if pick.statement and self._passed.get(pick):
            finding.text, finding.extract_method = pick.statement, "model"
        elif pick in self._passed:
            finding.extract_method = "replaced"
        return finding

    async def _read_one(self, one: Pack, may_split: bool) -> None:
        started = time.monotonic()
        try:
            async with self._calling:
                if self.fatal:
                    raise self.fatal
                usage = self._run.usage
                picks, computed = await read_pack(
                    self._run.request, one, self._chat, self._settings, usage
                )
        except SiftdeskError as error:
            if error.kind is Cause.PROMPT_TOO_LONG and may_split and len(one.passages) > 1:
                await self._read(one.passages, _tokens(one.passages) // 2)
            else:
                await self._fall_back(one, error, time.monotonic() - started)
        else:
            self._record(one, bool(picks), time.monotonic() - started)
            if picks:
                await self._score(picks)
                if computed:
                    insort(self.computed, computed, key=lambda answer: answer.text)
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

    async def _score(self, picks: Sequence[Pick]) -> None:
        ids = sorted({pick.passage.document.id for pick in picks})
        spans, documents = [one.passage for one in picks], [self._documents[id_] for id_ in ids]
        self._scores.update(zip(picks, await self._scorer.score(spans, documents), strict=True))
        await self._on_findings([self._finding(pick) for pick in picks])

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


def _tokens(passages: Iterable[Passage]) -> int:
    return sum(passage.chunk.tokens for passage in passages)


def _between(passage: Passage, offset: int) -> str:
    return passage.document.text[offset : passage.chunk.start]
