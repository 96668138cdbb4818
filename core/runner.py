"""Runs jobs on one background loop, so that they outlive the page that started them."""

import asyncio
import gc
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from core.errors import SiftdeskError
from core.runs.kinds import KINDS
from core.settings import layers
from core.summary.result import Finding
from core.types import Event, OnEvent, Problem, Run, Scored, new_id
from core.workbench import Workbench

T = TypeVar("T")
Work = Callable[[Workbench, OnEvent], Awaitable[Any]]

KEPT_JOBS = 10  # finished ones
WARM_AFTER_SECONDS = 1.5  # the browser is still fetching the page's scripts from this process

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    """What a job has reported so far. The loop writes it and pages read it."""

    label: str
    page: str
    id: str = field(default_factory=new_id)
    run_id: str = ""  # empty until a run exists, and for work that is kept in no history
    run: Run | None = None  # as it grows, until the job ends
    stages: dict[str, Event] = field(default_factory=dict)
    findings: dict[str, Scored] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    result: Any = None
    error: Exception | None = None
    # Set at the first event, by when the job's link is final, or at the end.
    reported: threading.Event = field(default_factory=threading.Event)
    # Set once the work has really stopped and is saved; a cancelled future is done before that.
    ended: threading.Event = field(default_factory=threading.Event)
    cancel: Callable[[], Any] = lambda: None

    @property
    def link(self) -> str:
        return self.run_id or self.id

    def note(self, event: Event) -> None:
        if isinstance(event.run, Run) and event.run.kind in KINDS:
            self.run_id, self.run = event.run_id, event.run
        if event.kind == "status" and event.stage:
            self.stages[event.stage] = event
        elif event.finding:
            self._add(event.finding)
        elif event.problem:
            self.problems.append(event.problem)
        self.reported.set()

    def _add(self, new: Scored) -> None:
        """A model's finding takes the place of the extracts from the same document."""
        if isinstance(new, Finding) and new.extract_method != "extractive":
            self.findings = {
                id_: old
                for id_, old in self.findings.items()
                if not isinstance(old, Finding)
                or (old.document_id, old.extract_method) != (new.document_id, "extractive")
            }
        self.findings[new.id] = new


class Runner:
    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self._loop = asyncio.new_event_loop()
        self._lock = threading.RLock()
        self._desk: tuple[layers.Loaded, Workbench] | None = None
        self._tasks: dict[asyncio.Task[Any], Workbench] = {}
        self._warming: Future[None] | None = None
        threading.Thread(target=self._loop.run_forever, name="jobs", daemon=True).start()

    def desk(self) -> Workbench:
        """The Workbench for the current settings. Running jobs finish on the one they had."""
        with self._lock:
            loaded, old = layers.loaded_settings(), self._desk
            if old and old[0] is loaded:
                return old[1]
            self._desk = loaded, Workbench()
            if old:
                asyncio.run_coroutine_threadsafe(self._retire(old[1]), self._loop)
            return self._desk[1]

    def submit(self, work: Callable[[Workbench], Awaitable[T]]) -> Future[T]:
        async def tracked(desk: Workbench) -> T:
            task = asyncio.ensure_future(work(desk))
            self._tasks[task] = desk
            task.add_done_callback(self._tasks.pop)
            return await task

        with self._lock:  # so that the desk is not retired between these two steps
            return asyncio.run_coroutine_threadsafe(tracked(self.desk()), self._loop)

    def start(self, work: Work, label: str, page: str) -> Job:
        job, begun = Job(label, page), threading.Event()

        async def follow(desk: Workbench) -> None:
            begun.set()
            try:
                job.result = await work(desk, job.note)
            except SiftdeskError as error:
                job.error = error
            except Exception as error:  # a bug: the page says so, and the console has the trace
                log.exception("A job failed")
                job.error = error
            finally:
                job.findings, job.run = {}, None
                job.ended.set()
                job.reported.set()

        future = self.submit(follow)
        # Work cancelled before its first step would never set `ended`.
        job.cancel = lambda: begun.wait() and future.cancel()
        with self._lock:
            old = self.jobs[:-KEPT_JOBS]
            self.jobs = [*(j for j in self.jobs if j not in old or not j.ended.is_set()), job]
        return job

    @property
    def running(self) -> int:
        return sum(not job.ended.is_set() for job in self.jobs)

    def find(self, link: str) -> Job | None:
        """The running or else the latest job with this id, or for the run with this id."""
        found = [job for job in reversed(self.jobs) if link in (job.id, job.link)]
        return min(found, key=lambda job: job.ended.is_set(), default=None)

    def warm(self) -> None:
        """Start loading the ranking models, if they are on disk, while the analyst types."""
        if self._warming is None:
            self._warming = self.submit(_load_models)

    async def _retire(self, desk: Workbench) -> None:
        if tasks := [task for task, owner in self._tasks.items() if owner is desk]:
            await asyncio.wait(tasks)
        await desk.aclose()


async def _load_models(desk: Workbench) -> None:
    await desk.services.models.warm(WARM_AFTER_SECONDS)
    gc.freeze()  # or a slider would wait whenever the collector walks through torch's objects
