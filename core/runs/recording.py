"""Does the job that a spec asks for, and saves its result as it grows."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from copy import copy, deepcopy

from pydantic_core import PydanticSerializationError

from core.concurrency import running, to_the_end
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.runs import continuing
from core.runs.history import History
from core.runs.kinds import KINDS, Work
from core.runs.locks import RunLock
from core.runs.specs import SourcesSpec, opened
from core.runs.view import view_fields
from core.services import Services
from core.store.cache import current_run
from core.types import Document, OnEvent, Problem, Run, Spec

CHECKPOINT_SECONDS = 1.0
CHECKPOINT_SHARE = 0.05  # of the job's time, so a very large run is saved less often


async def start(
    spec: Spec,
    history: History,
    services: Services,
    on_event: OnEvent | None = None,
    earlier: Run | None = None,
) -> Run:
    """A new run. `earlier` is one with the same spec, which may hold texts of lost files."""
    recorder = Recorder(_blank(spec, services), history, services, on_event)
    return await _perform(recorder, services, continuing.documents_read(earlier), reuse=False)


async def follow(
    spec: Spec, earlier: Run, history: History, services: Services, on_event: OnEvent | None = None
) -> Run:
    """A new run that starts with the texts, the cells and the view of an earlier one."""
    run = _blank(spec, services)
    for name in ("title", *view_fields(type(run))):
        setattr(run, name, deepcopy(getattr(earlier, name)))
    continuing.carry_cells(earlier, run)
    recorder = Recorder(run, history, services, on_event)
    return await _perform(recorder, services, continuing.documents_read(earlier), reuse=True)


async def resume(
    run_id: str, history: History, services: Services, on_event: OnEvent | None = None
) -> Run:
    """Go on with the same run. What it read whole is not read again, and its view stays."""
    async with locked(run_id, services) as lock:
        previous = await asyncio.to_thread(history.load_result, run_id)
        run = _blank(previous.spec, services)
        continuing.take_over(previous, run)
        recorder = Recorder(run, history, services, on_event, lock, previous)
        # The view corrects how sources are cited. It goes on a copy, so `previous` stays as read.
        read = {name: getattr(previous, name) for name in ("id", "documents", "read_from")}
        corrected = _blank(previous.spec, services).model_copy(update=read)
        await asyncio.to_thread(history.refresh, corrected)
        return await _perform(recorder, services, continuing.documents_read(corrected), reuse=True)


@asynccontextmanager
async def amending(
    run: Run, history: History, services: Services, on_event: OnEvent | None = None
) -> AsyncIterator[Reporter]:
    """Let a follow-on job add to a finished run in place, and store only what it changed."""
    async with locked(run.id, services):
        await asyncio.to_thread(history.save_view, run)
        stored = await asyncio.to_thread(history.load_result, run.id)
        results = type(run).model_fields.keys() - view_fields(type(run)) - {"saved_view"}
        if stored.revision != run.revision:
            _copy(results, stored, run)
        await asyncio.to_thread(history.refresh, run)
        before = {name: copy(getattr(run, name)) for name in results}
        token = current_run.set(run.id)
        try:
            yield Reporter(run, on_event)
        finally:
            current_run.reset(token)
        _copy({name for name in results if getattr(run, name) != before[name]}, run, stored)
        keep = history.save if history.is_stored(run.id) else history.hold
        await to_the_end(lambda: keep(stored))
        run.revision = stored.revision


def _copy(names: set[str], source: Run, target: Run) -> None:
    for name in names:
        setattr(target, name, copy(getattr(source, name)))


@asynccontextmanager
async def locked(run_id: str, services: Services) -> AsyncIterator[RunLock]:
    """Keep other jobs, and deletion, away from a run that exists already."""
    lock = RunLock(services.folder, run_id)
    try:
        await to_the_end(lambda: _acquire(lock, services))
        yield lock
    finally:
        lock.release()


def _acquire(lock: RunLock, services: Services) -> None:
    if services.settings.privacy.keep_history:
        with suppress(OSError):  # saving will say what is wrong with the folder
            lock.acquire()


def _blank(spec: Spec, services: Services) -> Run:
    controls = services.settings.scoring.model_copy(deep=True)
    result = KINDS[spec.kind].result
    return result(kind=spec.kind, request=spec.request, spec=spec, controls=controls)


async def _perform(
    recorder: "Recorder", services: Services, earlier: dict[str, Document], *, reuse: bool
) -> Run:
    run, report = recorder.run, recorder.report
    report.longest_quote = services.settings.limits.citation_characters
    if reuse:
        report.already_read = continuing.read_whole(earlier)
    async with recorder.recording():
        await report.status("", say("Started"))
        sources = []
        if isinstance(run.spec, SourcesSpec):
            stored = [file.hash for file in run.spec.files() if file.content is None]
            contents = await asyncio.to_thread(recorder.history.files, stored) if stored else {}
            sources = opened(run.spec.sources, contents, earlier)
        await KINDS[run.kind].job(run.spec, run, Work(sources, services, report))
    return run


class Recorder:
    """A fault in storage never stops the job: it becomes a problem on the run."""

    def __init__(
        self,
        run: Run,
        history: History,
        services: Services,
        on_event: OnEvent | None = None,
        lock: RunLock | None = None,
        previous: Run | None = None,
    ) -> None:
        self.run, self.history, self.report = run, history, Reporter(run, on_event)
        self._services, self._previous = services, previous
        self._lock = lock or RunLock(services.folder, run.id)
        self._turn = threading.Lock()  # a late checkpoint must not overtake the last save
        self._is_finished = False

    @asynccontextmanager
    async def recording(self) -> AsyncIterator[None]:
        """Save the run now, as it grows, and when the block ends, however it ends."""
        run, started = self.run, time.monotonic()
        run.state = "running"
        token = current_run.set(run.id)
        try:
            await asyncio.to_thread(self._checkpoint)
            async with running([self._checkpoints(started)]):
                yield
            run.state = "done"
        except Exception as error:
            run.state = "failed"
            if isinstance(error, SiftdeskError):
                run.problems.append(Problem.of(KINDS[run.kind].title, error))
            raise
        except BaseException:
            run.state = "cancelled"
            raise
        finally:
            run.seconds = time.monotonic() - started
            current_run.reset(token)
            await self._finish()

    async def _checkpoints(self, started: float) -> None:
        took = 0.0
        while True:
            await asyncio.sleep(max(CHECKPOINT_SECONDS, took / CHECKPOINT_SHARE))
            self.run.seconds = (now := time.monotonic()) - started
            await asyncio.to_thread(self._checkpoint)
            took = time.monotonic() - now

    async def _finish(self) -> None:
        if fault := self._services.cache.fault:
            self.run.problems.append(Problem.of(say("Cache"), fault))
        if problem := await to_the_end(self._save_last):
            await self.report.announce(problem)

    def _checkpoint(self) -> None:
        with self._turn:
            if not self._is_finished:
                self._write(self._worth_keeping())  # only the last save's fault costs anything

    def _save_last(self) -> Problem | None:
        with self._turn:
            self._is_finished, problem = True, None
            try:
                if self._previous and self.run.state == "done":
                    with suppress(SiftdeskError):  # the save below names a fault in storage
                        continuing.carry_marked(self.history.load(self.run.id), self.run)
                kept = self._worth_keeping()
                if fault := self._write(kept):
                    message = say("This run was not saved. {reason}", reason=fault.message)
                    problem = Problem(source=say("History"), kind=Cause.STORAGE, message=message)
                    kept.problems.append(problem)
                if fault or not self._services.settings.privacy.keep_history:
                    self.history.hold(kept)
                if kept is self.run:
                    self.history.refresh(self.run)
            finally:
                self._lock.release()
        return problem

    def _worth_keeping(self) -> Run:
        return continuing.worth_keeping(self._previous, self.run) if self._previous else self.run

    def _write(self, run: Run) -> SiftdeskError | None:
        if not self._services.settings.privacy.keep_history:
            return None
        try:
            self._lock.acquire()
            self.history.save(run)
            if self._is_finished:
                self._services.calls.flush()
        except SiftdeskError as error:
            return error
        except (OSError, UnicodeError, PydanticSerializationError) as error:
            return SiftdeskError(Cause.STORAGE, str(error))
        return None
