"""Fit the local judge: python -m tools.fitting.judge DATA_FOLDER

Writes core/grounding/judge.json, from the sets in DATA_FOLDER/verify and our own news claims.
For the benchmark it also writes judge_folds.json: five more judges, each fitted without a fifth of
the public claims. The claims in cases.txt are left for the tests.

One regression is fitted for each choice of the signals that can be missing: the reranker's
relevance, and those that compare words, which mean nothing across languages.
"""

import asyncio
import json
import sys
import tempfile
from itertools import chain, combinations
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from core.factcheck.examining import signals_of
from core.factcheck.excerpts import pages_of
from core.factcheck.judging import Bench
from core.grounding import judge
from core.progress import Reporter
from core.services import Services
from core.settings import Settings
from core.text.tokens import simplify
from tools.benchmarks.measure import read_rows
from tools.fitting.claims import own_claims, public_claims

SETS = ("cfever", "scifact")
NEWS_WEIGHT = 3  # news is what analysts check, and the public sets have none
FOLDS = 5
FOLDS_FILE = Path(__file__).with_name("judge_folds.json")
CLASSES = ("supported", "insufficient", "refuted")
OPTIONAL = (["relevance"], ["new_words", "exchange_entailed", "exchange_contradicted", "chinese"])


async def examples_of(labelled, rationale, bench):
    """Signals and a class for each page. Without the rationale, a page is taken to be neutral."""
    claim, examples = simplify(labelled.claim), []
    relevant = await bench.relevant(claim, pages_of(labelled.documents, 1000))
    for rank, (excerpt, relevance) in enumerate(relevant):
        decides = any(sentence in excerpt.page.text for sentence in rationale)
        is_known = decides or rank > 0 or labelled.label == "insufficient"
        if excerpt.lines and is_known:
            signals = await signals_of(claim, excerpt, relevance, bench.entailer)
            examples.append((signals.inputs, CLASSES.index(labelled.label) if decides else 1))
    return examples


def fit(examples):
    every = max((signals for signals, _ in examples), key=len)
    for count in range(len(OPTIONAL) + 1):
        for missing in combinations(OPTIONAL, count):
            yield regression(examples, [name for name in every if name not in chain(*missing)])


def regression(examples, names):
    usable = [(signals, label) for signals, label in examples if signals.keys() >= set(names)]
    scaler = StandardScaler()
    table = scaler.fit_transform([[signals[name] for name in names] for signals, _ in usable])
    model = LogisticRegression(C=0.1)
    model.fit(table, [label for _, label in usable])
    weights = model.coef_ / scaler.scale_
    return {
        "intercept": np.round(model.intercept_ - weights @ scaler.mean_, 4).tolist(),
        "weights": dict(zip(names, np.round(weights.T, 4).tolist(), strict=True)),
    }


def write(path, value):
    text = json.dumps(value).replace('{"intercept', '\n{"intercept')
    path.write_text(text + "\n", encoding="utf-8")


async def main(data):
    claims = [(one, [""], None) for one in own_claims("news")]
    for name in SETS:
        rows = read_rows(data / "verify" / f"{name}.jsonl.gz")
        for index, (one, row) in enumerate(zip(public_claims(rows), rows, strict=True)):
            claims.append((one, row["rationale"], index % FOLDS))
    with tempfile.TemporaryDirectory() as home:
        services = Services(Settings(), Path(home))
        bench = await Bench.assemble(services, Reporter(), private=False)
        examples = [
            (example, fold)
            for claim, rationale, fold in claims
            for example in await examples_of(claim, rationale, bench)
            for _ in range(NEWS_WEIGHT if fold is None else 1)
        ]
        await services.aclose()

    def without(left_out):
        return list(fit([example for example, fold in examples if fold != left_out]))

    write(Path(judge.__file__).with_suffix(".json"), without(FOLDS))
    write(FOLDS_FILE, [without(fold) for fold in range(FOLDS)])
    print(f"Fitted on {len(claims)} claims.")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
