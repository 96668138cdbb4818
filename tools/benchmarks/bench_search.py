"""What a search adds to its providers' time.

Three providers on loopback answer 10 hits each after 100, 400 and 800 ms. The local models rank,
and history is kept. Each figure is the median of 20 queries, after one that loads the models.
"First success" is timed from calling `Workbench.search` to the event that ranking begins, less what
a bare httpx client needs for the fastest provider. A repeated query is timed whole, from memory and
then from disk in a new Workbench.
"""

import statistics
import time

import httpx

from core import Workbench
from tests.support.providers import CONTRACTS, Item, Providers
from tests.support.web import Reply, Web
from tools.benchmarks.measure import MS, at_most, ms

DELAYS = {"searxng": 0.1, "tavily": 0.4, "serper": 0.8}
QUERIES = 20


def slow(name, delay):
    def answer(request):
        query = (
            request.json.get("query") or request.json["q"] if request.body else request.query["q"]
        )
        items = [
            Item(
                f"https://{name}.example/{number}",
                f"Report {number} on {query}",
                f"Survey {number} by {name} covers {query}: the station's output, its cost, the "
                "silt in the basin, and what the turbines have meant for fish and wading birds.",
            )
            for number in range(10)
        ]
        return Reply(CONTRACTS[name].found(items), delay=delay)

    return answer


async def timed(work):
    started = time.perf_counter()
    result = await work
    assert not getattr(result, "problems", None), result.problems
    return time.perf_counter() - started


async def until_ranking(desk, query):
    started, stages = time.perf_counter(), {}
    found = await desk.search(
        query,
        mode="first",
        on_event=lambda event: stages.setdefault(event.stage, time.perf_counter()),
    )
    assert len(found.hits) == 10
    return stages["rank"] - started


async def run(data):
    with Web() as web:
        providers = Providers(web)
        for name, delay in DELAYS.items():
            providers.serve(name, slow(name, delay))
        queries = [f"tidal power in region {number}" for number in range(QUERIES)]
        async with (
            Workbench(providers=providers.settings) as desk,
            httpx.AsyncClient(base_url=web.url, trust_env=False) as client,
        ):
            await desk.search("load the models")
            bare = [await timed(client.get("/searxng/search", params={"q": q})) for q in queries]
            raced = [await until_ranking(desk, f"cost of {query}") for query in queries]
            first = [await timed(desk.search(query)) for query in queries]
            memory = [await timed(desk.search(query)) for query in queries]
        async with Workbench(providers=providers.settings) as desk:
            disk = [await timed(desk.search(query)) for query in queries]
    added = [seconds - statistics.median(bare) for seconds in raced]
    alone, uncached = f"The provider alone, {ms(bare):.0f} ms", f"At first, {ms(first):.0f} ms"
    return [
        at_most('Added by "first success"', ms(added), 50, alone, MS),
        at_most("A repeated query, from memory", ms(memory), 50, uncached, MS),
        at_most("A repeated query, from disk", ms(disk), 50, uncached, MS),
    ]
