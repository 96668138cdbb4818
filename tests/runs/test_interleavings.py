"""Two processes mark, tune, retry, cancel, resume and delete at random, and are killed."""

import json
import random
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from tests.support.analyst import SLIDERS
from tests.support.interfaces import child_environment
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply, article

LIVES = 2  # of each analyst's process


def steps_until_killed(name, url):
    steps, chance = [], random.Random(name)
    for seed in range(LIVES):
        command = [sys.executable, "-m", "tests.support.analyst", name, str(seed), url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=child_environment()) as child:
            lines = list(islice(child.stdout, chance.randrange(80, 160)))
            assert child.poll() is None
            child.kill()
            steps += [json.loads(line) for line in lines + child.stdout.readlines()]
    return steps


async def test_no_acknowledged_change_or_source_is_ever_lost(web, make_desk):
    def page(request):
        text = f"The page on {request.target.partition('?')[2]} is here, with more to say. " * 4
        return Reply(article("Page", text), delay=0.02)

    url = web.serve("/page", page)
    with ThreadPoolExecutor(2) as pool:
        logs = dict(zip(SLIDERS, pool.map(steps_until_killed, SLIDERS, [url] * 2), strict=True))
    done = defaultdict(list)
    for step in (step for log in logs.values() for step in log):
        assert step.get("refused") in (None, "not_found", "bad_input")  # deleted, or still going
        done[step.get("done"), step.get("run")].append(step.get("value"))
        done["asked to " + step.get("begun", ""), step.get("run")].append(step)
    assert {action for action, _ in done} >= {
        "start",
        "mark",
        "slider",
        "retry",
        "resume",
        "delete",
    }

    desk = make_desk(**NO_MODELS)
    left = {listing.id for listing in desk.history.find(limit=-1)}
    for action, run_id in list(done):
        if action == "delete":
            assert run_id not in left
        elif action == "start" and not done["asked to delete", run_id]:
            assert run_id in left
    assert left
    for run_id in left:
        run = desk.history.load(run_id)
        assert run.state != "running"
        run = run if run.state == "done" else await desk.run_again(run)
        assert (run.id, run.problems) == (run_id, [])
        assert [run.request in document.text for document in run.documents] == [True] * 3
        assert {mark.note for mark in run.marks.values()} >= set(map(str, done["mark", run_id]))
        for name, log in logs.items():
            moves = [s for s in log if s.get("run") == run_id and "slider" in s.values()]
            if acknowledged := [n for n, move in enumerate(moves) if "done" in move]:
                possible = {move["value"] for move in moves[acknowledged[-1] :]}
                assert getattr(run.controls.weights, SLIDERS[name]) in possible
