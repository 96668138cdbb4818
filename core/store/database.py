"""A versioned SQLite file that threads and processes can share."""

import errno
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from core.errors import Cause, SiftdeskError
from core.messages import say

SCHEMAS = Path(__file__).with_name("schema")


class Database:
    """Opens on first use. `schema/<name>/<version>-*.sql` bring the file up to that version."""

    def __init__(self, folder: Path, name: str) -> None:
        self.path = folder / f"{name}.db"
        self._scripts = SCHEMAS / name
        self._opening = threading.Lock()
        self._keeper: sqlite3.Connection | None = None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A connection that commits on leaving. It blocks, so call it from a worker thread."""
        try:
            with self._opening:
                # One connection stays open, or each close would write back the whole log.
                self._keeper = self._keeper or self._open()
            with closing(self._connect()) as connection, connection:
                yield connection
        except (sqlite3.DatabaseError, OSError) as error:
            if isinstance(error, sqlite3.ProgrammingError | sqlite3.IntegrityError):
                raise
            raise SiftdeskError(Cause.STORAGE, self._explain(error)) from error

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds deleted rows."""
        with self.transaction() as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        if self._keeper:
            self._keeper.close()
            self._keeper = None

    def _explain(self, error: sqlite3.DatabaseError | OSError) -> str:
        is_forbidden = isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EROFS)
        if is_forbidden or getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY"):
            return say(
                "{path} is read-only. Allow writing there, or set SIFTDESK_HOME to another folder.",
                path=self.path,
            )
        return say(
            "{path} cannot be used ({reason}). Free some disk space or, if the file is "
            "damaged, move it away.",
            path=self.path,
            reason=error,
        )

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=30, isolation_level="IMMEDIATE", check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = NORMAL"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def _open(self) -> sqlite3.Connection:
        steps: dict[int, str] = {}
        for script in sorted(self._scripts.glob("*.sql")):
            number = int(script.name.partition("-")[0])
            steps[number] = steps.get(number, "") + script.read_text(encoding="utf-8")
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            if not self.path.exists():
                self.path.touch(mode=0o600)
            connection = self._connect()
            try:
                self._migrate(connection, steps)
            except BaseException:
                connection.close()
                raise
        return connection

    def _migrate(self, connection: sqlite3.Connection, steps: dict[int, str]) -> None:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > max(steps):
            message = say(
                "{path} was written by a newer Siftdesk. Upgrade to open it.", path=self.path
            )
            raise SiftdeskError(Cause.STORAGE, message)
        if not connection.execute("PRAGMA auto_vacuum").fetchone()[0]:
            with suppress(sqlite3.OperationalError):  # no room for the copy; try at the next start
                connection.executescript(
                    "PRAGMA auto_vacuum = FULL; VACUUM"
                )  # deleting frees space
        connection.execute("PRAGMA journal_mode = WAL")
        for number in range(version + 1, max(steps) + 1):
            script = f"BEGIN; {steps[number]} PRAGMA user_version = {number}; COMMIT;"
            connection.executescript(script)
