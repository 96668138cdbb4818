"""Fit the local judge: python -m tools.fitting.judge DATA_FOLDER

Writes core/grounding/judge.json for the entailment models in the settings, from the sets in
DATA_FOLDER/verify and our own news claims. The held-out third of each set is left for the
benchmark, and cases.txt for the tests.

One regression is fitted for each choice of the inputs that can be missing: the reranker's
relevance, and those that compare words, which mean nothing across languages.
"""

import asyncio
import json
import sys
from collections import defaultdict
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

# The Chinese claims come with five sentences each, so the multilingual model learns what whole
# pages and news are like from English claims too.
FOR_BOTH = ("wice", "news")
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
                yield part, excerpt, known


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
    sets = {name: public_claims(data, name, held_out=False) for name in PUBLIC_SETS}
    multilingual, examples = await judge.entailer_for(), defaultdict(list)
    for name, claims in {**sets, "news": own_claims("news")}.items():
        weight = NEWS_WEIGHT if name == "news" else 1
        for labelled in claims:
            async for part, excerpt, known in examples_of(labelled, judge):
                readers = {await judge.entailer_for(part, excerpt.sample)}
                premise = premise_for(part, excerpt, vocabulary())
                for entailer in readers | {multilingual} if name in FOR_BOTH else readers:
                    inputs = await signals(part, premise, excerpt, entailer)
                    examples[entailer].append((inputs, known, weight))
    fits = [
        {
            "model": entailer.name,
            "probes": (await entailer.logits(calibration.PROBES)).astype(float).round(3).tolist(),
            "regressions": list(fit(own)),
        }
        for entailer, own in sorted(examples.items(), key=lambda item: item[0].name)
    ]
    text = json.dumps(fits).replace('{"intercept', '\n{"intercept')
    path = Path(calibration.__file__).with_name("judge.json")
    path.write_text(text.replace(', {"model', ',\n{"model') + "\n", encoding="utf-8")
    for entailer, own in examples.items():
        print(f"{entailer.name}: fitted on {len(own)} excerpts.")


async def main(data):
    async with Workbench() as desk:
        models, report = desk.services.models, Reporter()
        judge = Judge(desk.settings, models.entailers(report), await models.reranker(report))
        await fit_judge(data, judge)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
