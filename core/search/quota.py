"""Daily limits on requests, shared by every process that uses the data folder."""

from datetime import UTC, datetime

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.store.database import Database


def spend(database: Database, provider: str, per_day: int) -> None:
    """Count one request, or refuse it."""
    with database.transaction() as connection:
        counted = connection.execute(
            "INSERT INTO quotas VALUES (:provider, :day, 1) ON CONFLICT (provider) DO UPDATE"
            " SET used = iif(day = :day, used + 1, 1), day = :day"
            " WHERE day != :day OR used < :per_day",
            {"provider": provider, "day": str(datetime.now(UTC).date()), "per_day": per_day},
        ).rowcount
    if not counted:
        message = say(
            "{service} has had its {limit} requests for today. Wait for midnight UTC, or raise "
            "the limit in Settings.",
            service=provider,
            limit=per_day,
        )
        raise SiftdeskError(Cause.OVER_BUDGET, message)
