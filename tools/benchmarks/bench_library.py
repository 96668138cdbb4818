"""Search in a large library.

The passages are random sentences of SciFact and CapRetrieval, half English and half Chinese, in
1,000 documents that are indexed in the ordinary way. Embedding them would take half an hour, so
the newest 256 get real vectors and the rest random ones; a scan costs the same either way. A new
process loads the models and then times `Workbench.search` on 20 unseen queries of the two sets,
reranking included, while its resident memory is sampled every 5 ms.
"""

import asyncio
import multiprocessing
import random
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import psutil

from core import Document, Workbench
from core.library import vectors
from core.library.collections import Collections
from core.library.index import search_library
from core.models.protocols import unit_length
from core.progress import Reporter
from core.text.tokens import count_tokens
from tests.support.isolation import NO_MODELS
from tools.benchmarks.measure import MS, at_most, ms, read_rows

DOCUMENTS, PASSAGES_EACH = 1000, 100
SETS = ("scifact", "capretrieval")


async def run(data):
    passages = await fill_index(data)
    queries = [
        row["query"]
        for name in SETS
        for row in read_rows(data / "rank" / f"{name}.queries.jsonl.gz")[:10]
    ]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        whole, first_stage, memory = pool.submit(search_in_new_process, queries).result()
    finding = f"Before ranking, {ms(first_stage):.0f} ms"
    return [
        at_most(f"The median query over {passages:,} passages", ms(whole), 1000, finding, MS),
        at_most("The slowest", 1000 * max(whole), 1000, style=MS),
        at_most("Memory beyond the models", memory / 1e6, 1000, style="{:,.0f} MB"),
    ]


async def timed(work):
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


def documents(data):
    chooser, pools = random.Random(0), []
    for name in SETS:
        rows = read_rows(data / "rank" / f"{name}.corpus.jsonl.gz")
        sized = ((s, count_tokens(s)) for row in rows for s in row["text"].split(". "))
        pools.append([(sentence, size) for sentence, size in sized if size <= 45])

    def paragraph(pool):
        chosen = []
        while sum(size for _, size in chosen) < 65:
            chosen.append(chooser.choice(pool))
        return ". ".join(sentence for sentence, _ in chosen)

    return [
        Document(
            title=f"Volume {n}",
            text="\n\n".join(paragraph(pools[n % 2]) for _ in range(PASSAGES_EACH)),
        )
        for n in range(DOCUMENTS)
    ]


async def fill_index(data):
    report = Reporter()
    async with Workbench(limits={"sources": DOCUMENTS}, **NO_MODELS) as desk:
        await desk.index("Benchmark", documents(data))
        collection = Collections(desk.services).named("Benchmark")
    async with Workbench() as desk:
        database, embedder = desk.services.database, await desk.services.models.embedder(report)
        for _ in range(256 // vectors.BATCH):
            await vectors.embed_batch(database, embedder.uncached, collection.id)
        width, noise = len((await embedder.embed(["width"]))[0]), np.random.default_rng(0)
        with database.transaction() as connection:
            ids = [row["id"] for row in connection.execute("SELECT id FROM passages")]
            made_up = map(vectors.encode, unit_length(noise.normal(size=(len(ids), width))))
            connection.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?, ?)",
                (
                    (id_, collection.id, vectors.tag(embedder.name), vector)
                    for id_, vector in zip(ids, made_up, strict=True)
                ),
            )
    return len(ids)


def search_in_new_process(queries):
    process, samples = psutil.Process(), []

    def sample():
        while True:
            samples.append(process.memory_info().rss)
            time.sleep(0.005)

    async def search():
        async with Workbench() as desk:
            await desk.rank("warm up", ["The models are in memory now."])
            loaded, report = process.memory_info().rss, Reporter()
            threading.Thread(target=sample, daemon=True).start()
            whole = [await timed(desk.search(query, types=["knowledge"])) for query in queries]
            assert not any(run.problems for run in desk.history.find())
            first_stage = [
                await timed(search_library(q, desk.services, report, types=["knowledge"], limit=20))
                for q in queries
            ]
            return whole, first_stage, max(samples) - loaded

    return asyncio.run(search())
