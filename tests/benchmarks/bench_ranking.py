"""Ranking and answerability, through `Workbench.rank` with default settings.

nDCG@10 is over each whole corpus, with linear gains. The baseline is the best single signal of the
same run. The ablation sets one weight to 0 and fuses the same run's signals again, so its short
list is still the one that all signals chose. Answerability builds on the reranker, so it goes too
when that does.
"""

from collections import defaultdict
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from core import Workbench
from core.ranking.fusion import final_scores
from core.settings.scoring import SIGNALS, Weights
from tests.benchmarks.measure import Figure, read_rows

GOALS = {"capretrieval": "0.86", "scifact": "0.74", "xquad_zh_en": "0.95", "xquad_en_zh": "0.95"}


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
    ablation = " / ".join(f"{means[f'without {signal}']:.3f}" for signal in SIGNALS)
    return [
        Figure(
            f"nDCG@10, {name}", f"{means['fused']:.3f}", f"{best} {means[best]:.3f}", GOALS[name]
        ),
        Figure("The same without keywords / similarity / rerank / answerability", ablation),
    ]


async def answerability(desk, data):
    rows = read_rows(data / "answerable" / "squad2.jsonl.gz")
    scores = [(await desk.rank(row["question"], [row["passage"]])).iloc[0] for row in rows]
    ours, reranker = (
        roc_auc_score([row["answerable"] for row in rows], [score[signal] for score in scores])
        for signal in ("answerability", "rerank_score")
    )
    what = "Answerability with no chat model on squad2, AUROC"
    return Figure(what, f"{ours:.3f}", f"the reranker {reranker:.3f}", "0.70")


async def run(data):
    async with Workbench() as desk:
        figures = [figure for name in GOALS for figure in await ranking(desk, data, name)]
        return [*figures, await answerability(desk, data)]
