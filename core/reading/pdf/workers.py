"""Worker processes, so that a file that crashes or hangs a native library costs that file alone.

They are started as modules. `multiprocessing` would run the caller's script again in each, and one
crash would break its whole pool. Tasks are short and served in order, so files take turns.
"""

import asyncio
import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, Any, cast

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.pdf.results import IDLE_SECONDS

_ROOT = Path(__file__).parents[3]
_CORES = os.cpu_count() or 1


class File:
    """Bytes, and the key by which a worker knows that it has them already."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.key = sha256(content).hexdigest()


class _Worker:
    def __init__(self) -> None:
        paths = os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "core.reading.pdf.tasks"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._replies = cast(IO[bytes], self.process.stdout)
        self.file_key = ""
        self._last_used = time.monotonic()

    def is_ready(self) -> bool:
        return self.process.poll() is None and time.monotonic() - self._last_used < IDLE_SECONDS / 2

    def call(self, file: File, task: str, arguments: tuple[object, ...], seconds: float) -> Any:
        content = None if file.key == self.file_key else file.content
        self.file_key = file.key
        pickle.dump((content, task, arguments, seconds), self._requests)
        self._requests.flush()
        reply = pickle.load(self._replies)
        self._last_used = time.monotonic()
        return reply

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # which closes the pipes and waits
            pass


class Workers:
    """Up to `size` processes, started when needed. A task may take `seconds`."""

    def __init__(self, size: int, seconds: float) -> None:
        self.size, self.seconds = size, seconds
        self._turns = ThreadPoolExecutor(size, thread_name_prefix="pdf")
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        atexit.register(self.close)

    async def run(self, file: File, task: str, *arguments: object) -> Any:
        """The result of that method of `tasks.Tasks`. Cancelling ends the worker that has it."""
        busy: list[_Worker] = []
        turn = self._turns.submit(self._call, file, task, arguments, busy)
        try:
            reply = await asyncio.wrap_future(turn)
        except asyncio.CancelledError:
            with self._lock:
                for worker in busy:
                    worker.process.kill()
            raise
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        """End the idle workers. Later tasks start new ones."""
        with self._lock:
            workers, self._idle = self._idle, []
        for worker in workers:
            worker.close()

    def _call(
        self, file: File, task: str, arguments: tuple[object, ...], busy: list[_Worker]
    ) -> Any:
        with self._lock:
            busy.append(worker := self._take(file))
        started = time.monotonic()
        try:
            reply = worker.call(file, task, arguments, self.seconds)
        except (OSError, EOFError, pickle.UnpicklingError):
            worker.close()
            return _hung(self.seconds) if time.monotonic() - started >= self.seconds else _crashed()
        with self._lock:
            busy.clear()
            self._idle.append(worker)
        return reply

    def _take(self, file: File) -> _Worker:
        self._idle.sort(key=lambda worker: worker.file_key == file.key)
        while self._idle:
            if (worker := self._idle.pop()).is_ready():
                return worker
            worker.close()
        return _Worker()


def _hung(seconds: float) -> SiftdeskError:
    message = say(
        "A page took over {seconds} seconds to read. Print the file to a new PDF and try that.",
        seconds=round(seconds),
    )
    return SiftdeskError(Cause.DAMAGED, message)


def _crashed() -> SiftdeskError:
    message = say("The reader crashed on this file. Print it to a new PDF and try that.")
    return SiftdeskError(Cause.DAMAGED, message)


TEXT_WORKERS = Workers(max(2, min(4, _CORES)), seconds=60)
OCR_WORKERS = Workers(1, seconds=300)  # it uses several cores itself
