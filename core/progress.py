"""How a job tells its caller, and its own stored run, what is happening."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from core.errors import SiftdeskError
from core.types import Document, Event, Ledger, OnEvent, Outcome, Problem, Scored


@dataclass
class Reporter:
    """Records into a ledger, which is the job's run if it has one, and tells the caller."""

    ledger: Ledger = field(default_factory=Ledger)
    on_event: OnEvent | None = None
    longest_quote: int | None = None
    already_read: Mapping[str, Document] = field(default_factory=dict)  # by an earlier attempt
    _said: dict[str, tuple[str, int, int]] = field(default_factory=dict, init=False)

    async def status(self, stage: str, message: str, done: int = 0, total: int = 0) -> None:
        """A stage is finished once `done` reaches a `total` above zero."""
        if self._said.get(stage) != (message, done, total):  # many tasks may wait for one thing
            self._said[stage] = message, done, total
            await self._emit(kind="status", stage=stage, message=message, done=done, total=total)

    async def finding(self, item: Scored) -> None:
        await self._emit(kind="finding", message=item.label, finding=item)

    async def citation(self, url: str, title: str, quote: str) -> None:
        quote = quote[: self.longest_quote]
        await self._emit(kind="citation", message=title or url, url=url, title=title, quote=quote)

    async def problem(self, source: str, error: SiftdeskError) -> None:
        problem = Problem.of(source, error)
        if problem not in self.ledger.problems:
            self.ledger.problems.append(problem)
            await self.announce(problem)

    async def announce(self, problem: Problem) -> None:
        await self._emit(kind="problem", message=problem.message, problem=problem)

    def outcome(self, outcome: Outcome) -> None:
        self.ledger.outcomes.append(outcome)

    async def failed(
        self, stage: str, source: str, error: SiftdeskError, seconds: float | None = None
    ) -> None:
        """Record both how the source ended and the problem that ended it."""
        self.outcome(
            Outcome(
                stage=stage, source=source, state="failed", reason=error.message, seconds=seconds
            )
        )
        await self.problem(source, error)

    async def _emit(self, **fields: Any) -> None:
        if self.on_event is not None:
            result = self.on_event(Event(run_id=self.ledger.id, run=self.ledger, **fields))
            if inspect.isawaitable(result):
                await result
