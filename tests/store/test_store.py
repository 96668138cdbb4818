import sqlite3
from contextlib import closing

import pytest

from core.errors import SiftdeskError
from core.store import cache as cache_module
from core.store.cache import Cache, current_run
from core.store.calls import Call
from core.store.database import Database


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "siftdesk.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (tmp_path / "siftdesk.db").read_bytes()
    with pytest.raises(SiftdeskError, match="newer"), Database(tmp_path, "siftdesk").transaction():
        pass
    assert (tmp_path / "siftdesk.db").read_bytes() == before


async def test_an_entry_outlives_the_process_until_it_is_too_old(make_services):
    await make_services().cache.put("key", b"value")
    later = make_services().cache
    assert (await later.get("key")).value == b"value"
    assert await later.get("key", max_age=0) is None


async def test_a_damaged_cache_is_reported_and_left_as_it_is(tmp_path):
    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    cache = Cache(Database(tmp_path, "cache"))
    await cache.put("key", b"value")
    assert (await cache.get("key")).value == b"value"
    assert "damaged" in cache.fault.message
    assert (tmp_path / "cache.db").read_bytes() == b"not a database" * 100


async def test_the_disk_cache_drops_its_oldest_entries_to_stay_in_bounds(
    make_services, monkeypatch
):
    monkeypatch.setattr(cache_module, "DISK_BYTES", 300_000)
    cache = make_services().cache
    for batch in range(10):
        await cache.put_many({f"{batch}-{n}": bytes(1000) for n in range(100)})
    assert list(await make_services().cache.get_many(["0-0", "9-99"])) == ["9-99"]


async def test_forgetting_a_run_leaves_no_trace_of_its_entries(make_services, home):
    cache = make_services().cache
    await cache.put("other", b"kept")
    current_run.set("run")
    await cache.put("own", b"confidential reply")
    await cache.forget("run")
    assert list(await cache.get_many(["own", "other"])) == ["other"]
    assert not any(b"confidential" in path.read_bytes() for path in home.glob("cache*"))


def test_health_sums_up_each_service(make_services):
    calls = make_services().calls
    for seconds, error in ((1, None), (2, None), (9, "timeout")):
        calls.record(Call("Example", "chat", seconds, error))
    calls.record(Call("Example", "chat", cache_hits=1, tokens=40))
    [row] = calls.health().to_dict("records")
    figures = [row[name] for name in ("calls", "median_seconds", "errors", "cache_hits", "tokens")]
    assert figures == [3, 2, 1, 1, 40]


def test_a_read_only_database_is_not_taken_for_a_damaged_one(home):
    database = Database(home, "siftdesk")
    with pytest.raises(SiftdeskError, match="is read-only"), database.transaction() as connection:
        connection.execute("PRAGMA query_only = ON")
        connection.execute("DELETE FROM calls")
    database.close()
