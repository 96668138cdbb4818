"""Whole jobs on an unreliable web. `--fault-runs 1000` runs more of them."""

import asyncio

from core.export import FORMATS, export
from tests.support.faults import KEY, faulty_world
from tests.support.web import Web

AT_ONCE = 12
HANG_SECONDS = 120  # far past every deadline, so that only a real hang reaches it
REQUEST = "What did the tidal pilot cost?"
CLAIM = "The tidal pilot in district 2 cost $2.5 million."
JOBS = [
    lambda desk, urls, on_event: desk.summarize(REQUEST, urls, on_event=on_event),
    lambda desk, urls, on_event: desk.summarize(REQUEST, urls, depth="quick", on_event=on_event),
    lambda desk, urls, on_event: desk.check(CLAIM, evidence=urls, on_event=on_event),
    lambda desk, _, on_event: desk.check(CLAIM, on_event=on_event),
    lambda desk, _, on_event: desk.research(REQUEST, on_event=on_event),
    lambda desk, _, on_event: desk.search(REQUEST, on_event=on_event),
]


def assert_accounted_for(run):
    ended = {outcome.source: outcome for outcome in run.outcomes}
    assert run.state == "done"
    assert ended.keys() >= set(getattr(run.spec, "sources", ()) or ["searxng"])
    failed = {outcome.source for outcome in run.outcomes if outcome.state == "failed"}
    assert failed <= {problem.source for problem in run.problems}
    for quote in run.quotes():
        assert run.document(quote.document_id).text[quote.start : quote.end] == quote.quote


async def test_no_crash_no_hang_no_lost_source_no_wrong_quote_and_no_leaked_key(
    make_desk, home, pytestconfig
):
    places, runs = asyncio.Semaphore(AT_ONCE), []

    async def one(seed):
        events = []
        async with places, asyncio.timeout(HANG_SECONDS):
            with Web() as web:
                urls, settings = faulty_world(web, seed)
                async with make_desk(**settings) as desk:
                    run = await JOBS[seed % len(JOBS)](desk, urls, events.append)
        assert_accounted_for(run)
        assert not any(KEY in event.model_dump_json() for event in events)
        runs.append(run)

    await asyncio.gather(*map(one, range(pytestconfig.getoption("fault_runs"))))
    assert any(run.quotes() for run in runs)
    assert any("[key]" in problem.message for run in runs for problem in run.problems)
    exports = [export(run, format_) for run in runs[: len(JOBS)] for format_ in FORMATS]
    stored = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in content for content in exports + stored)
