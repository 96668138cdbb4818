"""Search over 100,000 passages, and a history of 10,000 runs.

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
from statistics import median

import numpy as np
import psutil

from core import Document, Workbench
from core.library import vectors
from core.library.collections import Collections
from core.library.index import search_library
from core.library.indexing import add_sources
from core.models.protocols import unit_length
from core.progress import Reporter
from core.search.result import Found, Hit
from core.text.tokens import count_tokens
from core.types import Run
from tests.benchmarks.measure import Figure, read_rows
from tests.support.isolation import NO_MODELS
from tests.support.library import summary_of

DOCUMENTS, PASSAGES_EACH, RUNS = 1000, 100, 10_000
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
    what = f"Library search, {passages:,} passages"
    return [
        Figure(f"{what}, with rerank", spread(whole), goal="under 1 s"),
        Figure(f"{what}, before rerank", spread(first_stage)),
        Figure(f"{what}, memory beyond the models", f"{memory / 1e6:.0f} MB", goal="under 1 GB"),
        *await history_figures(queries),
    ]


def spread(seconds):
    return f"median {median(seconds) * 1000:.1f} ms, slowest {max(seconds) * 1000:.1f} ms"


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
    report = Reporter(Run(kind="index"))
    async with Workbench(limits={"sources": DOCUMENTS}, **NO_MODELS) as desk:
        collection = Collections(desk.services).create("Benchmark")
        await add_sources(collection, documents(data), desk.services, report)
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
            loaded, report = process.memory_info().rss, Reporter(Run(kind="search"))
            threading.Thread(target=sample, daemon=True).start()
            whole = [await timed(desk.search(query, types=["knowledge"])) for query in queries]
            assert not any(run.problems for run in desk.history.find())
            first_stage = [
                await timed(search_library(q, desk.services, report, types=["knowledge"], limit=20))
                for q in queries
            ]
            return whole, first_stage, max(samples) - loaded

    return asyncio.run(search())


async def history_figures(queries):
    hits = [Hit(id=str(n), snippet=" ".join(queries[:3]), keyword_score=0.5) for n in range(40)]
    titles = [Document(title=query * 3, text=query) for query in queries[::4]]
    async with Workbench() as desk:
        history = desk.history
        for number in range(RUNS):
            request = f"{queries[number % len(queries)]} {number}"
            history.save(Found(request=request, documents=titles, state="done"))

        async def record():
            async with history.recording(found := Found(request=queries[0])):
                found.candidates = hits

        history.save(large := summary_of(Document(text="One more finding is here. " * 2000)))
        words = [*queries, "no run has this", "没有这个"]
        finding = [await timed(asyncio.to_thread(history.find, f"{w} 9999")) for w in words]
        saving = [await timed(asyncio.to_thread(history.save_view, large)) for _ in range(20)]
        recording = [await timed(record()) for _ in range(20)]
    return [
        Figure(f"Finding one run among {RUNS:,}", spread(finding)),
        Figure("Saving a slider move, 2,000 findings", spread(saving)),
        Figure("Recording a search of 40 hits", spread(recording)),
    ]
