"""Saves a run while its job works, and tells a live run from one whose process has died."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic_core import PydanticSerializationError

from core.concurrency import running
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.progress import Reporter
from core.services import Services
from core.store.cache import current_run
from core.types import Problem, Run, digest

CHECKPOINT_SECONDS = 1.0
CHECKPOINT_SHARE = 0.05  # of the job's time, so a very large run is saved less often


def _life_sign(folder: Path, run_id: str) -> FileLock:
    """Held while the run's job works. The system lets go of it when the process dies."""
    return FileLock(folder / "running" / digest(run_id), blocking=False, thread_local=False)


def _drop(sign: FileLock) -> None:
    if sign.is_locked:
        sign.release()
        Path(sign.lock_file).unlink(missing_ok=True)


def is_live(folder: Path, run_id: str) -> bool:
    sign = _life_sign(folder, run_id)
    try:
        if Path(sign.lock_file).exists():
            sign.acquire()
    except Timeout:
        return True
    _drop(sign)
    return False


class Recorder:
    """A fault in storage never stops the job: it becomes a problem on the run."""

    def __init__(
        self, run: Run, report: Reporter, services: Services, save: Callable[[Run], None]
    ) -> None:
        self._report, self._run, self._services, self._save = report, run, services, save
        self._sign = _life_sign(services.folder, report.ledger.id)
        self._turn = threading.Lock()  # a late checkpoint must not overtake the last save

    @asynccontextmanager
    async def recording(self) -> AsyncIterator[None]:
        run, started = self._run, time.monotonic()
        run.state = "running"
        token = current_run.set(run.id)
        try:
            await asyncio.to_thread(self._write)
            async with running([self._checkpoints(started)]):
                yield
            run.state = "done"
        except Exception as error:
            run.state = "failed"
            if isinstance(error, SiftdeskError):
                run.problems.append(Problem.of(run.kind, error))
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
            self._run.seconds = (now := time.monotonic()) - started
            await asyncio.to_thread(self._write)  # only the last save's fault costs anything
            took = time.monotonic() - now

    async def _finish(self) -> None:
        if fault := self._services.cache.fault:
            self._run.problems.append(Problem.of(say("Cache"), fault))
        # Handed to a thread at once and shielded, so that a second cancel cannot skip it.
        last_save = asyncio.get_running_loop().run_in_executor(None, self._write)
        if fault := await asyncio.shield(last_save):
            message = say("This run was not saved. {reason}", reason=fault.message)
            await self._report.problem(say("History"), SiftdeskError(Cause.STORAGE, message))

    def _write(self) -> SiftdeskError | None:
        if not self._services.settings.privacy.keep_history:
            return None
        with self._turn:
            is_over = self._run.state != "running"
            try:
                if not is_over and not self._sign.is_locked:
                    self._services.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                    self._sign.acquire()
                self._save(self._run)
                if is_over:
                    self._services.calls.flush()
            except SiftdeskError as error:
                return error
            except (OSError, UnicodeError, PydanticSerializationError) as error:
                return SiftdeskError(Cause.STORAGE, str(error))
            finally:
                if is_over:
                    _drop(self._sign)
        return None
