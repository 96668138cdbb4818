"""Learning from 50 ratings.

Public relevance labels stand in for the analyst. Each of 48 queries of a set is ranked over a pool
of 16 texts: up to four relevant ones and the best others by keywords. The poor preset puts all its
weight on the signal, keywords or similarity, that does worse on that set. In each of 20 draws the
analyst rates five results of each of ten queries: the first four under the poor preset, and the
next useful one (or else the fifth). The other 38 queries are the test. Where the fit is not
offered, the poor preset stays. Cells give nDCG@10, then F1 of what is shown. "Recovered" is the
share of the gap in nDCG@10 between the poor preset and the defaults, and its goal is over half.
The fit's weak prior is centred on those defaults, as it is in the product.
"""

import random
from statistics import mean

import numpy as np

from core import SiftdeskError, Workbench
from core.library.ratings import Ratings
from core.ranking.fusion import select
from core.ranking.keywords import keyword_scores
from core.search.result import Found, Hit
from core.settings.scoring import SIGNALS, Controls
from tools.benchmarks.measure import marked, read_rows

SETS = ("capretrieval", "scifact", "xquad_zh_en")
QUERIES, POOL, RATED_QUERIES, DRAWS = 48, 16, 10, 20


async def run(data):
    async with Workbench() as desk:
        return [measure(desk, name, await rank(desk, data, name)) for name in SETS]


async def rank(desk, data, name):
    """For each query, a search whose hits carry real signals, and the ids of the relevant ones."""
    rows = read_rows(data / "rank" / f"{name}.corpus.jsonl.gz")
    corpus = {row["id"]: f"{row['title']} {row['text']}".strip() for row in rows}
    queries = [q for q in read_rows(data / "rank" / f"{name}.queries.jsonl.gz") if q["relevant"]]
    queries, ids, cases = queries[:QUERIES], list(corpus), []
    matching = keyword_scores([query["query"] for query in queries], list(corpus.values()))
    for query, column in zip(queries, matching.T, strict=True):
        relevant = list(query["relevant"])[:4]
        others = (ids[i] for i in np.argsort(-column) if ids[i] not in query["relevant"])
        pool = [next(others) for _ in range(POOL - len(relevant))] + relevant
        random.Random(query["id"]).shuffle(pool)  # so that ties favour nothing
        table = (await desk.rank(query["query"], [corpus[id_] for id_ in pool])).sort_index()
        signals = table[list(SIGNALS)].to_dict("records")
        hits = [Hit(id=id_, **row) for id_, row in zip(pool, signals, strict=True)]
        cases.append((Found(request=query["query"], candidates=hits, state="done"), set(relevant)))
    return cases


def measure(desk, name, cases):
    single = [
        Controls(weights={signal: float(signal == only) for signal in SIGNALS})
        for only in ("keyword_score", "rag_similarity")
    ]
    poor = min(single, key=lambda controls: quality(cases, controls)[0])
    for found, _ in cases:
        desk.history.save(found)
    results, offers = [], 0
    for draw in range(DRAWS):
        shuffled = random.Random(draw).sample(cases, len(cases))
        learned = learn(desk, shuffled[:RATED_QUERIES], poor)
        offers += learned is not poor
        tested = shuffled[RATED_QUERIES:]
        results.append([quality(tested, controls) for controls in (poor, learned, Controls())])
    ndcg, f1 = np.mean(results, axis=0).T
    recovered = (ndcg[1] - ndcg[0]) / (ndcg[2] - ndcg[0])
    presets = zip(("Poor preset", "Learned", "Defaults"), ndcg, f1, strict=True)
    return {
        "Set": name,
        **{preset: f"{order:.3f}, {shown:.3f}" for preset, order, shown in presets},
        "Recovered": marked(f"{recovered:.0%}", recovered > 0.5),
        "Fit offered": f"{offers} of {DRAWS} draws",
    }


def learn(desk, cases, poor):
    ratings = Ratings(desk.services)
    ratings.clear()
    for found, relevant in cases:
        hits = in_order(found, poor)
        fifth = next((hit for hit in hits[4:] if hit.id in relevant), hits[4])
        for hit in [*hits[:4], fifth]:
            ratings.rate(found, hit, hit.id in relevant)
    try:
        lesson = ratings.learn(poor)
    except SiftdeskError:  # too few of one thumb
        return poor
    return lesson.controls if lesson.is_better else poor


def in_order(found, controls):
    without_threshold = Controls(weights=controls.weights, thresholds={"final_score": 0})
    return select(found.candidates, without_threshold, {}).kept


def quality(cases, controls):
    """Mean nDCG@10, and F1 over all the results shown."""
    discount = 1 / np.log2(np.arange(10) + 2)
    gains, right, total = [], 0, 0
    for found, relevant in cases:
        is_relevant = [hit.id in relevant for hit in in_order(found, controls)[:10]]
        gains.append(discount @ is_relevant / discount[: len(relevant)].sum())
        shown = {hit.id for hit in select(found.candidates, controls, {}).kept}
        right, total = right + len(shown & relevant), total + len(shown) + len(relevant)
    return mean(gains), 2 * right / total
