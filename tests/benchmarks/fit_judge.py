"""Fit the local judge: python -m tests.benchmarks.fit_judge DATA_FOLDER

Writes core/grounding/judge.json. The claims are two thirds of each set in DATA_FOLDER/verify and
our own news claims; every third public claim is left for the benchmark, and cases.txt for the
tests. One regression is fitted for each choice of the signals that can be missing: the reranker's
relevance, and the share of words in common, which means nothing across languages.
"""

import asyncio
import json
import sys
import tempfile
from itertools import combinations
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
from core.types import Run
from tests.benchmarks.measure import read_rows
from tests.support.claims import own_claims, public_claims

SETS = ("cfever", "scifact")
CLASSES = ("supported", "insufficient", "refuted")
OPTIONAL = ("relevance", "coverage")
# A refuted claim that is called supported costs more than any other mistake.
CLASS_WEIGHTS = {0: 1, 1: 1, 2: 1.5}


def split(data, name):
    """The rows to fit on, and those to measure on."""
    rows = read_rows(data / "verify" / f"{name}.jsonl.gz")
    return [row for index, row in enumerate(rows) if index % 3], rows[::3]


async def examples_of(labelled, rationale, bench):
    """Signals and a class for each page. Without the rationale, a page is taken to be neutral."""
    claim, examples = simplify(labelled.claim), []
    relevant = await bench.relevant(claim, pages_of(labelled.documents, 1000))
    for rank, (excerpt, relevance) in enumerate(relevant):
        decides = any(sentence in excerpt.page.text for sentence in rationale)
        is_known = decides or rank > 0 or labelled.label == "insufficient"
        if excerpt.lines and is_known:
            signals = await signals_of(claim, excerpt, relevance, bench.entailer)
            del signals[judge.RESTATED]
            examples.append((signals, CLASSES.index(labelled.label) if decides else 1))
    return examples


def fit(examples):
    every = max((signals for signals, _ in examples), key=len)
    for count in range(len(OPTIONAL) + 1):
        for missing in combinations(OPTIONAL, count):
            yield regression(examples, [name for name in every if name not in missing])


def regression(examples, names):
    usable = [(signals, label) for signals, label in examples if signals.keys() >= set(names)]
    scaler = StandardScaler()
    table = scaler.fit_transform([[signals[name] for name in names] for signals, _ in usable])
    model = LogisticRegression(C=0.3, class_weight=CLASS_WEIGHTS)
    model.fit(table, [label for _, label in usable])
    weights = model.coef_ / scaler.scale_
    return {
        "intercept": np.round(model.intercept_ - weights @ scaler.mean_, 4).tolist(),
        "weights": dict(zip(names, np.round(weights.T, 4).tolist(), strict=True)),
    }


async def main(data):
    rows = [row for name in SETS for row in split(data, name)[0]]
    claims = [(one, [""]) for one in own_claims("news")]
    claims += zip(public_claims(rows), (row["rationale"] for row in rows), strict=True)
    with tempfile.TemporaryDirectory() as home:
        services = Services(Settings(), Path(home))
        bench = await Bench.assemble(services, Reporter(Run(kind="fit")), private=False)
        examples = [one for claim in claims for one in await examples_of(*claim, bench)]
        await services.aclose()
    text = ",\n".join(map(json.dumps, fit(examples))).replace('], "', '],\n  "')
    Path(judge.__file__).with_suffix(".json").write_text(f"[{text}]\n", encoding="utf-8")
    print(f"Fitted on {len(examples)} pages of {len(claims)} claims.")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
