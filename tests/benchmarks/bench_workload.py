"""Ten real pages and a chat model, served on loopback with the delays in workload.json.

Models are loaded beforehand, and every run starts with an empty cache and data folder. Each
figure is the median of three runs. The stand-in chat model rewords what it cites, so every
statement goes through the entailment model. The baseline with no chat model fetches the same
pages, then embeds and reranks every passage with the same models in float32.
"""

import json
import os
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from statistics import median

from core import Workbench
from core.ranking.keywords import term_counts
from core.reading.parse import parse_document
from core.settings import Settings
from core.summary.passages import split_passages
from tests.benchmarks.measure import Figure, read_rows
from tests.support.chat import CHAT_PATH, careful_model, chat_settings
from tests.support.web import Reply, Web

LOOPBACK = {"allowed_hosts": ["127.0.0.1"]}


@cache
def workload(data):
    plan = json.loads((data / "workload.json").read_bytes())
    pages = {row["id"]: row["html"] for row in read_rows(data / "extract" / "wcxb.jsonl.gz")}
    return plan, [(pages[page["id"]], page["delay_s"]) for page in plan["pages"]]


def workload_documents(data):
    limits = Settings().limits
    return [parse_document(html.encode(), name="", limits=limits) for html, _ in workload(data)[1]]


@contextmanager
def served(data):
    plan, pages = workload(data)
    model = careful_model(lambda text: "In short, " + text.partition(". ")[0])
    with Web() as web, tempfile.TemporaryDirectory() as home:
        os.environ["SIFTDESK_HOME"] = home
        term_counts.cache_clear()
        urls = [web.serve(f"/{n}", Reply(html, delay=s)) for n, (html, s) in enumerate(pages)]
        chat = chat_settings(web, lambda request: Reply(model(request), delay=plan["chat_delay_s"]))
        yield web, plan["request"], urls, chat


async def one_run(data, depth):
    firsts = []
    with served(data) as (web, request, urls, chat):
        async with Workbench(network=LOOPBACK, chat=chat if depth else {}) as desk:
            started = time.perf_counter()
            summary = await desk.summarize(
                request,
                urls,
                depth=depth,
                on_event=lambda e: e.kind == "finding" and firsts.append(time.perf_counter()),
            )
            seconds = time.perf_counter() - started
        assert summary.brief and not summary.problems, summary.problems
        calls = web.received(CHAT_PATH)
    return {
        "seconds": seconds,
        "first": firsts[0] - started,
        "calls": len(calls),
        "characters": sum(len(m["content"]) for call in calls for m in call.json["messages"]),
        "read": summary.coverage.read_by_model / summary.coverage.total,
    }


async def typical(data, depth):
    runs = [await one_run(data, depth) for _ in range(3)]
    return {name: median(run[name] for run in runs) for name in runs[0]}


async def float32_on_every_passage(data):
    import torch
    from sentence_transformers import CrossEncoder, SentenceTransformer

    settings = Settings()
    torch.set_num_threads(os.cpu_count())
    options = {"local_files_only": True, "model_kwargs": {"dtype": torch.float32}}
    embedder = SentenceTransformer(settings.embedding.model, **options)
    reranker = CrossEncoder(settings.rerank.model, **options)
    with served(data) as (_, request, urls, _):
        async with Workbench(network=LOOPBACK) as desk:
            started = time.perf_counter()
            documents = (await desk.read(urls)).documents
    texts = [passage.text for d in documents for passage in split_passages(d, settings)]
    embedder.encode([request, *texts])
    reranker.predict([(request, text) for text in texts])
    return time.perf_counter() - started


async def run(data):
    await one_run(data, "full")  # loads the models
    full, quick, plain = [await typical(data, depth) for depth in ("full", "quick", None)]
    baseline = await float32_on_every_passage(data)
    return [
        Figure("Workload, first finding", f"{full['first']:.2f} s", "", "1 s"),
        Figure(
            "Workload, Full, all checks on",
            "{seconds:.1f} s, {calls} calls, {characters:,} characters".format(**full),
            "the network's floor 5.65 s",
            "9 s, 20 calls, 240,000 characters",
        ),
        Figure(
            "Workload, Quick",
            "{seconds:.1f} s, reading {read:.0%} of the text".format(**quick),
            "the network's floor 5.65 s",
            "6.2 s, 24%",
        ),
        Figure(
            "Workload, no chat model",
            f"{plain['seconds']:.1f} s, {baseline / plain['seconds']:.1f} times as fast",
            f"float32 on every passage {baseline:.1f} s",
            "5 s, 4 times",
        ),
    ]
