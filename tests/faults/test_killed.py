"""A process is killed at seeded moments, and another opens the same data folder."""

import random
import subprocess
import sys
import time

import pytest

from core.settings import layers
from tests.support.interfaces import child_environment

SAVING = """
import itertools
from core.settings import layers
for number in itertools.count(1):
    layers.save({"chat": {"model": str(number)}, "limits": {"sources": number}})
    print(number, flush=True)
"""
SUMMARIZING = """
import asyncio
from core import Workbench
from core.summary.samples import samples
from tests.support.isolation import NO_MODELS
async def main():
    async with Workbench(**NO_MODELS) as desk:
        while True:
            print((await desk.summarize(*samples(False))).id, flush=True)
asyncio.run(main())
"""


def finished_before_the_kill(script, seed):
    command = [sys.executable, "-c", script]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=child_environment()
    ) as child:
        first = child.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, 0.2))
        child.kill()
        return (first + child.stdout.read()).split()


@pytest.mark.parametrize("seed", range(4))
def test_settings_are_whole_after_a_kill(seed):
    saved = int(finished_before_the_kill(SAVING, seed)[-1])
    settings = layers.load().settings
    assert int(settings.chat.model) == settings.limits.sources >= saved


async def test_every_finished_run_survives_kills_and_none_is_left_running(make_desk):
    finished = [id_ for seed in range(4) for id_ in finished_before_the_kill(SUMMARIZING, seed)]
    history = make_desk().history
    assert finished
    assert all("$48 million" in history.load(run_id).brief for run_id in finished)
    assert {listing.state for listing in history.find(limit=1000)} <= {"done", "interrupted"}
