"""One job at a time may work on a run. The system releases the lock when its process dies."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.types import digest

PROBE_SECONDS = 0.5  # far longer than `is_live` holds a lock


class RunLock:
    def __init__(self, folder: Path, run_id: str) -> None:
        self._folder, self._path = folder, folder / "running" / digest(run_id)
        self._lock = FileLock(self._path, thread_local=False)

    def acquire(self) -> None:
        if self._lock.is_locked:
            return
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire(timeout=PROBE_SECONDS)
        except Timeout:
            message = say("This run is still going. Stop the run, or wait for it to end.")
            raise SiftdeskError(Cause.BAD_INPUT, message) from None

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):  # Windows keeps an open file
                self._path.unlink()
            self._lock.release()

    def is_live(self) -> bool:
        """Whether a job holds the lock, in any process."""
        try:
            if self._path.exists():
                self._lock.acquire(blocking=False)
        except Timeout:
            return True
        self.release()
        return False
