"""Summaries.

Through `Workbench.summarize`. ROUGE-2 is the F1 of the first 200 words of the findings shown,
against the experts' extract; a run that shows nothing scores 0. Gold evidence is counted in
four-token shingles, inside the text that reached a loopback chat model. Related requests are each
set's own. Unrelated ones are taken from a set on other subjects. Nothing is held out: weights and
thresholds were chosen on these sets.
"""

import re
from collections import Counter
from itertools import pairwise
from statistics import fmean

from core import Document, Workbench
from core.text.duplicates import shingles
from tests.support.web import Web, completion
from tools.benchmarks.bench_workload import workload_documents
from tools.benchmarks.measure import at_least, read_rows

RUNS_A_SET = 24


def documents_of(row):
    return [Document(**document) for document in row["documents"]]


def rouge_2(text, gold):
    def bigrams(words):
        tokens = re.findall(r"[a-z0-9]+", " ".join(words).lower())
        return Counter(pairwise(tokens))

    found, wanted = bigrams(text.split()[:200]), bigrams(gold.split())
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


async def extracts(desk, rows):
    ours, lead = [], []
    for row in rows:
        summary = await desk.summarize(row["request"], documents_of(row))
        gold = " ".join(row["evidence"])
        ours.append(rouge_2(" ".join(finding.quote for finding in summary.findings), gold))
        lead.append(rouge_2(" ".join(document["text"] for document in row["documents"]), gold))
    what = "Extractive findings on mediqa_mas, ROUGE-2"
    return at_least(what, fmean(ours), 0.46, f"Lead sentences, {fmean(lead):.3f}")


async def quick(name, rows):
    ours, lead = [], []
    with Web() as web:
        web.serve("/chat/completions", completion({"findings": []}))
        async with Workbench(
            chat={"base_url": web.url, "model": "any"},
            rerank={"enabled": False},  # it has no part in the choice
        ) as desk:
            for row in rows:
                [document] = documents_of(row)
                summary = await desk.summarize(row["request"], [document], depth="quick")
                spans = summary.coverage.spans[document.id]
                gold = frozenset().union(*map(shingles, row["evidence"]))
                read = frozenset().union(*(shingles(document.text[a:b]) for a, b in spans))
                ours.append(len(gold & read) / len(gold))
                first_third = shingles(document.text[: len(document.text) // 3])
                lead.append(len(gold & first_third) / len(gold))
    what = f"Gold evidence inside the third that Quick reads, {name}"
    return at_least(what, fmean(ours), 0.78, f"The first third, {fmean(lead):.3f}")


def relevance_cases(data):
    """For each set, pairs of a request and the documents that answer it."""
    sets = {
        name: [
            (row["request"], documents_of(row))
            for row in read_rows(data / "summary" / f"{name}.jsonl.gz")
        ]
        for name in ("mediqa_mas", "vcsum")
    }
    for name, asked, written in (
        ("english", "en_zh", "zh_en"),
        ("chinese", "zh_en", "en_zh"),
        ("across languages", "zh_en", "zh_en"),
    ):
        corpus = read_rows(data / "rank" / f"xquad_{written}.corpus.jsonl.gz")
        sets[name] = []
        for query in read_rows(data / "rank" / f"xquad_{asked}.queries.jsonl.gz"):
            article = next(iter(query["relevant"])).partition("-")[0] + "-"
            text = "\n\n".join(row["text"] for row in corpus if row["id"].startswith(article))
            sets[name].append((query["query"], [Document(text=text)]))
    sets = {name: cases[:: len(cases) // RUNS_A_SET][:RUNS_A_SET] for name, cases in sets.items()}
    related = [case for cases in sets.values() for case in cases]
    pages = workload_documents(data)
    unrelated = [
        (request, documents)
        for asked, written in (
            ("mediqa_mas", "english"),
            ("chinese", "vcsum"),
            ("vcsum", "english"),
        )
        for (request, _), (_, documents) in zip(sets[asked], sets[written], strict=True)
    ]
    unrelated += [(request, pages) for request, _ in sets["english"] + sets["mediqa_mas"]]
    return related, unrelated


async def relevance(desk, data):
    related, unrelated = relevance_cases(data)
    shown = [
        fmean([bool((await desk.summarize(*case)).findings) for case in cases])
        for cases in (related, unrelated)
    ]
    shares = {
        f"Related requests with findings, {len(related)} runs": shown[0],
        f"Unrelated requests with none, {len(unrelated)} runs": 1 - shown[1],
    }
    return [at_least(what, share, 0.95, style="{:.1%}") for what, share in shares.items()]


async def run(data):
    rows = {
        name: read_rows(data / "summary" / f"{name}.jsonl.gz")
        for name in ("mediqa_mas", "qmsum", "vcsum")
    }
    async with Workbench() as desk:
        figures = [await extracts(desk, rows["mediqa_mas"]), *await relevance(desk, data)]
    return figures + [await quick(name, rows[name]) for name in ("qmsum", "vcsum")]
