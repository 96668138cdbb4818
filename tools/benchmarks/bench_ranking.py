"""Ranking.

`Workbench.rank` on each whole corpus, with one set of weights. The measure is nDCG@10 with linear
gains. The ablation sets one weight to 0 and fuses the same run's signals again, so its short list
is still the one that all signals chose. Answerability builds on the reranker, so it goes when that
does. The second table gives AUROC on squad2, where each passage is on the question's subject but
only some answer it: that is where answerability earns its place. The weights were chosen on these
sets, so none is held out.
"""

from collections import defaultdict
from statistics import fmean

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from core import Workbench
from core.ranking.fusion import final_scores
from core.settings.scoring import SIGNALS, Weights
from tools.benchmarks.measure import at_least, figure, marked, read_rows

GOALS = {"capretrieval": 0.86, "scifact": 0.74, "xquad_zh_en": 0.95, "xquad_en_zh": 0.95}
NAMES = {signal: field.title.lower() for signal, field in Weights.model_fields.items()}


def ndcg(scores, gains):
    discounts = 1 / np.log2(np.arange(2, 12))
    order = np.argsort(-np.nan_to_num(scores), kind="stable")
    return gains[order[:10]] @ discounts / (np.sort(gains)[::-1][:10] @ discounts)


async def ranking(desk, data, name):
    corpus = read_rows(data / "rank" / f"{name}.corpus.jsonl.gz")
    texts = [f"{row['title']}\n{row['text']}".strip() for row in corpus]
    measured = defaultdict(list)
    for query in read_rows(data / "rank" / f"{name}.queries.jsonl.gz"):
        if not query["relevant"]:
            continue
        table = await desk.rank(query["query"], texts)
        gains = np.array([query["relevant"].get(corpus[row]["id"], 0) for row in table.index])
        measured["fused"].append(ndcg(table.final_score.to_numpy(), gains))
        table, gains = table.sort_index(), gains[np.argsort(table.index)]
        signals = table[list(SIGNALS)].to_numpy()
        for signal in SIGNALS:
            measured[signal].append(ndcg(table[signal].to_numpy(), gains))
            left_out = [signal, *(["answerability"] if signal == "rerank_score" else [])]
            without = final_scores(signals, Weights(**dict.fromkeys(left_out, 0)))
            measured[f"without {signal}"].append(ndcg(without, gains))
    means = {label: fmean(values) for label, values in measured.items()}
    best = max(SIGNALS, key=means.get)
    return {
        "Set": name,
        "Siftdesk": marked(f"{means['fused']:.3f}", means["fused"] >= GOALS[name]),
        "Best single signal": f"{means[best]:.3f} ({NAMES[best]})",
        "Goal": f"{GOALS[name]:.2f}",
        **{f"No {NAMES[signal]}": f"{means[f'without {signal}']:.3f}" for signal in SIGNALS},
    }


async def answerability(desk, data):
    rows = read_rows(data / "answerable" / "squad2.jsonl.gz")
    table = pd.concat([await desk.rank(row["question"], [row["passage"]]) for row in rows])
    without = final_scores(table[list(SIGNALS)].to_numpy(), Weights(answerability=0))
    ours, reranker, fused, ablated = (
        roc_auc_score([row["answerable"] for row in rows], scores)
        for scores in (table.answerability, table.rerank_score, table.final_score, without)
    )
    return [
        at_least("Answerability with no chat model", ours, 0.7, f"The reranker, {reranker:.3f}"),
        figure("The final score", f"{fused:.3f}", f"Without answerability, {ablated:.3f}"),
    ]


async def run(data):
    async with Workbench() as desk:
        rows = [await ranking(desk, data, name) for name in GOALS]
        return rows + await answerability(desk, data)
