"""Speed of a summary.

Ten real pages arrive after 0.3 to 1.65 s, and each chat call takes 2 s, so reading, one map step
and one reduce step cannot take less than the floor of 5.65 s. Models are loaded beforehand, and
every run starts with an empty cache. Each figure is the median of three runs. The stand-in chat
model rewords what it cites, so every statement goes through the entailment model. The baseline with
no chat model fetches the same pages, then embeds and reranks every passage with the same models in
float32, through Sentence Transformers.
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
from tools.benchmarks.measure import at_least, at_most, read_rows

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
    texts = [passage.text for d in documents for passage in study_of(d).passages(settings)]
    embedder.encode([request, *texts])
    reranker.predict([(request, text) for text in texts])
    return time.perf_counter() - started


async def run(data):
    await one_run(data, "full")  # loads the models
    full, quick, plain = [await typical(data, depth) for depth in ("full", "quick", None)]
    baseline = await float32_on_every_passage(data)
    plan, pages = workload(data)
    floor = f"The floor, {max(delay for _, delay in pages) + 2 * plan['chat_delay_s']:.2f} s"
    slowly = f"Float32 on every passage, {baseline:.1f} s"
    return [
        at_most("First finding", full["first"], 1, style="{:.2f} s"),
        at_most("Full, with all checks", full["seconds"], 9, floor, "{:.2f} s"),
        at_most("Its chat calls", full["calls"], 20, style="{}"),
        at_most("Its characters sent", full["characters"], 240_000, style="{:,}"),
        at_most("Quick", quick["seconds"], 6.2, floor, "{:.2f} s"),
        at_least("Its share of the text read", quick["read"], 0.24, style="{:.0%}"),
        at_most("No chat model", plain["seconds"], 5, slowly),
        at_least("Its speed against that", baseline / plain["seconds"], 4, style="{:.1f} times"),
    ]
