"""Speed of a summary.

Ten real pages arrive after 0.3 to 1.65 s. The chat model is a stand-in that takes 2 s a call, and
rewords four sentences from each, so that its statements must be checked. The floor is the
slowest page, one map call and one reduce call. Models are loaded, and each of five runs starts with
an empty cache. The last baseline embeds and reranks every passage with the same models in float32,
through Sentence Transformers.
"""

import json
import os
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from statistics import median

from core import Workbench
from core.reading.parse import parse_document
from core.settings import Settings
from core.study.study import study_of
from tests.support.chat import CHAT_PATH, careful_model, chat_settings
from tests.support.web import Reply, Web
from tools.benchmarks.measure import against, at_least, at_most, figure, read_rows

LOOPBACK = {"allowed_hosts": ["127.0.0.1"]}
RUNS, DEPTHS = 5, ("full", "quick", None)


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
    model = careful_model(lambda text: "In short, " + text.partition(". ")[0], findings=4)
    with Web() as web, tempfile.TemporaryDirectory() as home:
        os.environ["SIFTDESK_HOME"] = home
        study_of.cache_clear()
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
        assert summary.brief and len(summary.documents) == len(urls), summary.problems
        calls = web.received(CHAT_PATH)
    return {
        "seconds": seconds,
        "first": firsts[0] - started,
        "calls": len(calls),
        "characters": sum(len(m["content"]) for call in calls for m in call.json["messages"]),
    }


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
    texts = [passage.text for d in documents for passage in study_of(d).passages(settings)]
    embedder.encode([request, *texts])
    reranker.predict([(request, text) for text in texts])
    return time.perf_counter() - started


async def run(data):
    await one_run(data, "full")  # loads the models
    runs = {depth: [await one_run(data, depth) for _ in range(RUNS)] for depth in DEPTHS}
    seconds = {depth: [one["seconds"] for one in own] for depth, own in runs.items()}
    baseline = await float32_on_every_passage(data)
    plan, pages = workload(data)
    slowest = max(delay for _, delay in pages)
    floors = [slowest + 2 * plan["chat_delay_s"]] * RUNS
    full, plain = runs["full"][0], median(seconds[None])
    return [
        against("With a chat model, Full", seconds["full"], floors, "The floor", 1.25),
        against("With a chat model, Quick", seconds["quick"], floors, "The floor", 1.25),
        against("No chat model", seconds[None], [slowest] * RUNS, "The slowest page", 2.1),
        at_least(
            "Its speed", baseline / plain, 4, f"Every passage, {baseline:.1f} s", "{:.1f} times"
        ),
        at_most("First finding", median(one["first"] for one in runs["full"]), 1, style="{:.2f} s"),
        figure("Sent in Full", f"{full['calls']} calls, {full['characters']:,} characters"),
    ]
