"""Fit the local judge: python -m tools.fitting.judge DATA_FOLDER

Writes core/grounding/judge.json for the entailment model in the settings, from the sets in
DATA_FOLDER/verify and our own news claims. The held-out third of each set is left for the
benchmark, and cases.txt for the tests.

One regression is fitted for each choice of the inputs that can be missing: the reranker's
relevance, and those that compare words, which mean nothing across languages.
"""

import asyncio
import json
import sys
from itertools import chain, combinations
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from core import Workbench
from core.factcheck.claims import split_claim
from core.factcheck.judging import MOST_JUDGED, by_address
from core.grounding import calibration
from core.grounding.judge import Judge
from core.grounding.premises import premise_for
from core.grounding.signals import WORD_INPUTS, signals
from core.progress import Reporter
from core.study.vocabulary import vocabulary
from core.text.tokens import simplify
from tools.fitting.claims import PUBLIC_SETS, own_claims, public_claims

CLAIMS_A_SET = 120  # the first of each public set
NEWS_WEIGHT = 2  # news is what analysts check, and the public sets have little
REGULARIZATION = 0.05
SUPPORT, NEITHER, REFUTE = range(3)
CLASSES = {"supported": SUPPORT, "refuted": REFUTE}
OPTIONAL = (["relevance"], WORD_INPUTS)


async def examples_of(labelled, judge):
    """The inputs and the class of each source whose side can be told from the claim's label."""
    side = CLASSES.get(labelled.label, NEITHER)
    parts = split_claim(" ".join(labelled.claim.split()))
    if labelled.label == "conflicting" or (len(parts) > 1 and side != SUPPORT):
        return
    for part in map(simplify, parts):
        excerpts = await judge.excerpts(part, by_address(labelled.documents), most=MOST_JUDGED)
        for rank, excerpt in enumerate(one for one in excerpts if not one.is_settled):
            if (known := _class_of(excerpt, rank, side, labelled.rationale)) is not None:
                premise = premise_for(part, excerpt, vocabulary())
                yield await signals(part, premise, excerpt, judge.entailer), known


def _class_of(excerpt, rank, side, rationale):
    """The source with the rationale takes the claim's side, or else the most relevant one."""
    if side == NEITHER:
        return NEITHER
    if not rationale:
        return None if rank else side
    if any(sentence in one.text for sentence in rationale for one in excerpt.documents):
        return side
    return NEITHER if rank else None


def fit(examples):
    every = max((inputs for inputs, _, _ in examples), key=len)
    for count in range(len(OPTIONAL) + 1):
        for missing in combinations(OPTIONAL, count):
            yield regression(examples, [name for name in every if name not in chain(*missing)])


def regression(examples, names):
    usable = [example for example in examples if example[0].keys() >= set(names)]
    inputs, classes, importance = zip(*usable, strict=True)
    scaler = StandardScaler()
    table = scaler.fit_transform([[one[name] for name in names] for one in inputs])
    model = LogisticRegression(C=REGULARIZATION, max_iter=500)
    model.fit(table, classes, sample_weight=importance)
    weights = model.coef_ / scaler.scale_
    return {
        "intercept": np.round(model.intercept_ - weights @ scaler.mean_, 4).tolist(),
        "weights": dict(zip(names, np.round(weights.T, 4).tolist(), strict=True)),
    }


async def fit_judge(data, judge):
    claims = [(one, NEWS_WEIGHT) for one in own_claims("news")]
    for name in PUBLIC_SETS:
        claims += [(one, 1) for one in public_claims(data, name, held_out=False)[:CLAIMS_A_SET]]
    examples = [
        (*example, weight) for one, weight in claims async for example in examples_of(one, judge)
    ]
    probes = (await judge.entailer.logits(calibration.PROBES)).astype(float).round(3).tolist()
    text = json.dumps({"probes": probes, "regressions": list(fit(examples))})
    path = Path(calibration.__file__).with_name("judge.json")
    path.write_text(text.replace('{"intercept', '\n{"intercept') + "\n", encoding="utf-8")
    print(f"Fitted on {len(examples)} excerpts of {len(claims)} claims.")


async def main(data):
    async with Workbench() as desk:
        models, report = desk.services.models, Reporter()
        await fit_judge(
            data, Judge(desk.settings, await models.entailer(report), await models.reranker(report))
        )


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
