"""A process that acts on shared runs at random, and prints each step before and after it."""

import asyncio
import json
import random
import sys
from contextlib import suppress

from core import Document, SiftdeskError, Upload, Workbench
from tests.support.isolation import NO_MODELS

SLIDERS = {"first": "keyword_score", "second": "rag_similarity"}  # one for each analyst
MOST_STEPS = 2000


def tell(**step):
    print(json.dumps(step), flush=True)


def sources_of(request, url):
    """What a run with this request is given. Each text names the request."""
    upload = Upload(name="memo.txt", content=f"The upload on {request} is here.".encode())
    return [upload, Document(text=f"The pasted text on {request} is here."), f"{url}?{request}"]


async def perhaps_cancelled(job, chance):
    task = asyncio.ensure_future(job)
    await asyncio.wait([task], timeout=chance.choice([None, chance.uniform(0, 0.06)]))
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


async def act(desk, name, step, chance, url):
    runs = desk.history.find()
    action = chance.choice(["mark", "slider", "retry", "resume"] * 3 + ["start"] * 2 + ["delete"])
    if action == "start" or not runs:
        request = f"topic{step}"

        def acknowledge(event):
            if event.message == "Started":
                tell(done="start", run=event.run_id, value=request)

        job = desk.summarize(request, sources_of(request, url), on_event=acknowledge)
        await perhaps_cancelled(job, chance)
        return
    run_id, value = chance.choice(runs).id, round(chance.uniform(0.1, 1), 6)
    tell(begun=action, run=run_id, value=value)
    if action == "mark":
        await desk.mark(run_id, f"{step}-{value}", note=str(value))
    elif action == "slider":
        await desk.tune(run_id, controls={"weights": {SLIDERS[name]: value}})
    elif action == "delete":
        await desk.history.delete(run_id)
    elif (run := desk.history.load(run_id)).state != "done":
        await perhaps_cancelled(desk.run_again(run), chance)
    elif action == "retry":
        await perhaps_cancelled(desk.retry(run), chance)
    tell(done=action, run=run_id, value=value)


async def main(name, seed, url):
    chance = random.Random(f"{name}{seed}")
    async with Workbench(network={"allowed_hosts": ["127.0.0.1"]}, **NO_MODELS) as desk:
        for number in range(MOST_STEPS):
            try:
                await act(desk, name, f"{name}{seed}x{number}", chance, url)
            except SiftdeskError as error:
                tell(refused=error.kind)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
