"""The evidence page, against embedding every passage.

The held-out part of `filings/questions`, as in the benchmark of answers. The baseline embeds every
passage with the same model, and takes the five pages with the passages nearest to the question.
"""

from core import Workbench
from core.progress import Reporter
from core.study.study import study_of
from tools.benchmarks.bench_answers import evidence_hits, pages_of_findings
from tools.benchmarks.measure import figure


async def pages_by_embedding(desk, question, document):
    passages = study_of(document).passages(desk.settings)
    embedder = await desk.services.models.embedder(Reporter())
    vectors = await embedder.embed([question, *(passage.text for passage in passages)])
    rows = (-vectors[1:] @ vectors[0]).argsort().tolist()
    return [document.page_at(passages[row].chunk.start) for row in rows]


async def run(data):
    async with Workbench() as desk:
        ours = await evidence_hits(desk, data, True, pages_of_findings)
        embedded = await evidence_hits(desk, data, True, pages_by_embedding)
    cells = (f"{sum(hits)} of {len(hits)}" for hits in (ours, embedded))
    what = "An evidence page among the first five"
    return [figure(what, *cells, "more than the baseline", sum(ours) > sum(embedded))]
