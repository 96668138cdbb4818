"""A record of recent calls, for the health table. It holds no text and no address."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from core.store.database import Database

if TYPE_CHECKING:
    import pandas as pd

KEPT_CALLS = 20_000


class Call(NamedTuple):
    service: str
    stage: str
    seconds: float | None = None  # None where only cache hits or tokens are being counted
    error: str | None = None
    cache_hits: int = 0
    tokens: int = 0


class CallLog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._pending: deque[Call] = deque(maxlen=KEPT_CALLS)

    def record(self, call: Call) -> None:
        self._pending.append(call)

    def flush(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "DELETE FROM calls WHERE rowid <= (SELECT max(rowid) FROM calls) - ?", [KEPT_CALLS]
            )
            while self._pending:  # the write lock is held now, so no other thread takes from it
                connection.execute(
                    "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?)", self._pending.popleft()
                )

    def health(self) -> "pd.DataFrame":
        """One row for each service and stage."""
        import pandas as pd

        self.flush()
        with self._database.transaction() as connection:
            rows = [tuple(row) for row in connection.execute("SELECT * FROM calls")]
        calls = pd.DataFrame(rows, columns=Call._fields).astype({"seconds": float})
        return calls.groupby(["stage", "service"], as_index=False).agg(
            calls=("seconds", "count"),
            median_seconds=("seconds", "median"),
            p95_seconds=("seconds", lambda seconds: seconds.quantile(0.95)),
            errors=("error", "count"),
            cache_hits=("cache_hits", "sum"),
            tokens=("tokens", "sum"),
        )
