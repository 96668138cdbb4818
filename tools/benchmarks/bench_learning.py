"""Learning from 50 ratings.

A simulated analyst has a taste that the defaults do not share: all the weight on keywords, or all
on similarity. Of the 16 texts in a query's pool, the four best by that taste are useful. In each of
20 draws the analyst rates the first five results of ten queries, under the defaults, and gives one
thumb in ten the wrong way. The other 26 queries are the test. Where the fit is not offered, the
defaults stay. Cells give nDCG@10 against the analyst's taste. "Recovered" is the share of the way
from the defaults to a perfect order, so returning the defaults would score 0%.
"""

import random
from statistics import mean

import numpy as np

from core import SiftdeskError, Workbench
from core.ranking.fusion import select
from core.ranking.keywords import keyword_scores
from core.search.result import Found, Hit
from core.settings.scoring import SIGNALS, Controls
from tools.benchmarks.measure import read_rows

SETS = ("capretrieval", "scifact")
TASTES = {"Keywords": "keyword_score", "Similarity": "rag_similarity"}
USEFUL, RATED, SLIPS = 4, 5, 0.1
QUERIES, POOL, RATED_QUERIES, DRAWS = 36, 16, 10, 20


async def run(data):
    async with Workbench() as desk:
        searches = {name: await rank(desk, data, name) for name in SETS}
        return [measure(desk, name, taste, searches[name]) for name in SETS for taste in TASTES]


async def rank(desk, data, name):
    """For each query, a search whose hits carry real signals."""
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
        cases.append(Found(request=query["query"], candidates=hits, state="done"))
    return cases


def measure(desk, name, taste, searches):
    own = Controls(weights={signal: float(signal == TASTES[taste]) for signal in SIGNALS})
    cases = [(found, {hit.id for hit in in_order(found, own)[:USEFUL]}) for found in searches]
    for found in searches:
        desk.history.save(found)
    results, offers = [], 0
    for draw in range(DRAWS):
        chance = random.Random(draw)
        shuffled = chance.sample(cases, len(cases))
        learned = learn(desk, shuffled[:RATED_QUERIES], chance)
        offers += learned is not None
        tested = shuffled[RATED_QUERIES:]
        results.append(
            [quality(tested, controls) for controls in (Controls(), learned or Controls())]
        )
    before, after = np.mean(results, axis=0)
    return {
        "Set": name,
        "Taste": taste,
        "Defaults": f"{before:.3f}",
        "Learned": f"{after:.3f}",
        "Recovered": f"{(after - before) / (1 - before):.0%}",
        "Fit offered": f"{offers} of {DRAWS} draws",
    }


def learn(desk, cases, chance):
    desk.ratings.clear()
    for found, useful in cases:
        for hit in in_order(found, Controls())[:RATED]:
            desk.ratings.rate(found, hit, (hit.id in useful) != (chance.random() < SLIPS))
    try:
        lesson = desk.ratings.learn(Controls())
    except SiftdeskError:  # too few of one thumb
        return None
    return lesson.controls if lesson.is_better else None


def in_order(found, controls):
    without_threshold = Controls(weights=controls.weights, thresholds={"final_score": 0})
    return select(found.candidates, without_threshold, {}).kept


def quality(cases, controls):
    """Mean nDCG@10."""
    discount = 1 / np.log2(np.arange(10) + 2)
    orders = (
        [hit.id in useful for hit in in_order(found, controls)[:10]] for found, useful in cases
    )
    return mean(discount @ order / discount[:USEFUL].sum() for order in orders)
