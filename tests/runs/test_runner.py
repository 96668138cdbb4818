import asyncio
import threading

from core.errors import Cause
from core.runner import KEPT_JOBS, Runner
from core.settings import layers
from tests.support.web import Reply, article

PATIENCE = 60
PAGE = article("Tides", "The spring tide at the harbour mouth reached 4.2 metres in March. " * 5)


def reading(*urls):
    return lambda desk, on_event: desk.read(list(urls), on_event=on_event)


def ended(job):
    assert job.ended.wait(PATIENCE)
    return job


def test_a_job_is_found_by_its_own_id_and_by_its_runs(web):
    layers.save({"network": {"allowed_hosts": ["127.0.0.1"]}})
    runner = Runner()
    job = ended(runner.start(reading(web.serve("/tides", PAGE)), "Tides", "summarize"))
    assert job.result.documents[0].title == "Tides"
    assert job.stages["read"].done == 1
    assert runner.find(job.id) is runner.find(job.result.id) is job


def test_new_settings_give_a_new_desk_and_leave_a_running_job_alone(web):
    layers.save({"network": {"allowed_hosts": ["127.0.0.1"]}})
    runner, asked, changed = Runner(), threading.Event(), threading.Event()
    url = web.serve("/tides", lambda _: (asked.set(), changed.wait(PATIENCE), PAGE)[-1])
    old, job = runner.desk(), runner.start(reading(url), "Tides", "summarize")
    assert asked.wait(PATIENCE) and runner.desk() is old
    layers.save({"network": {"allowed_hosts": []}})
    assert runner.desk() is not old
    refused = ended(runner.start(reading(url), "Tides", "summarize"))
    changed.set()
    assert refused.result.problems[0].kind is Cause.PRIVATE_ADDRESS
    assert ended(job).result.documents


def test_a_cancelled_job_has_saved_its_run_by_the_time_it_ends(web):
    layers.save({"network": {"allowed_hosts": ["127.0.0.1"]}})
    runner, asked = Runner(), threading.Event()
    url = web.serve("/slow", lambda _: asked.set() or Reply(fault="stall"))
    job = runner.start(reading(url), "Slow", "summarize")
    assert asked.wait(PATIENCE)
    job.cancel()
    assert runner.desk().history.load(ended(job).link).state == "cancelled"


def test_a_job_cancelled_at_once_still_ends():
    job = Runner().start(lambda *_: asyncio.sleep(600), "Idle", "summarize")
    job.cancel()
    assert ended(job).result is None


def test_old_jobs_are_forgotten_but_never_a_running_one():
    runner = Runner()
    running = runner.start(lambda *_: asyncio.sleep(600), "Idle", "summarize")
    done = [ended(runner.start(lambda *_: asyncio.sleep(0), "", "")) for _ in range(2 * KEPT_JOBS)]
    assert runner.find(running.id) and runner.find(done[-1].id)
    assert runner.find(done[0].id) is None
    running.cancel()
