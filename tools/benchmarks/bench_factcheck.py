"""Verdicts.

`Workbench.check` with the local models and given evidence, on 400 claims of each set. Each claim is
checked by a judge that was fitted without its fifth of the claims. The judge's signals and
thresholds were chosen on these same sets, so the figures are a little optimistic. "Conflicting"
counts as "insufficient". The baseline is the entailment model on each whole document, where the
strongest entailment or contradiction wins if it is above one half. Time excludes loading the
models. The rate on real news claims is not measured.
"""

import json
import time
from statistics import fmean
from unittest import mock

from sklearn.metrics import f1_score

from core import Workbench
from core.grounding import judge
from core.grounding.statements import probabilities
from core.progress import Reporter
from tools.benchmarks.measure import at_least, at_most, read_rows
from tools.fitting.claims import public_claims
from tools.fitting.judge import FOLDS, FOLDS_FILE, SETS


async def naive_verdict(labelled, entailer):
    pairs = [(document.text, labelled.claim) for document in labelled.documents]
    support, _, refute = probabilities(await entailer.logits(pairs)).max(axis=0)
    if max(support, refute) < 0.5:
        return "insufficient"
    return "supported" if support > refute else "refuted"


async def cross_validated(claims, desk):
    judges = json.loads(FOLDS_FILE.read_bytes())
    for index, one in enumerate(claims):
        with mock.patch.object(judge, "regressions", return_value=judges[index % FOLDS]):
            check = await desk.check(one.claim, evidence=one.documents)
        yield check


def scores(claims, verdicts):
    labels = [one.label for one in claims]
    verdicts = ["insufficient" if verdict == "conflicting" else verdict for verdict in verdicts]
    on_refuted = [v for v, label in zip(verdicts, labels, strict=True) if label == "refuted"]
    return f1_score(labels, verdicts, average="macro"), fmean(v == "supported" for v in on_refuted)


async def run(data):
    figures = []
    async with Workbench(privacy={"keep_history": False}) as desk:
        entailer = await desk.services.models.entailer(Reporter())
        await desk.check("The models are loaded.", evidence=[])
        for name in SETS:
            claims = public_claims(read_rows(data / "verify" / f"{name}.jsonl.gz"))
            started = time.perf_counter()
            ours = [check.verdict async for check in cross_validated(claims, desk)]
            seconds = (time.perf_counter() - started) / len(claims)
            naive = [await naive_verdict(one, entailer) for one in claims]
            (f1, wrong), (naive_f1, naive_wrong) = scores(claims, ours), scores(claims, naive)
            refuted = sum(one.label == "refuted" for one in claims)
            misjudged = f"Of {refuted} refuted claims, those called supported, {name}"
            figures += [
                at_least(f"Macro-F1, {name}", f1, 0.7, f"{naive_f1:.3f}"),
                at_most(misjudged, wrong, 0.05, f"{naive_wrong:.1%}", "{:.1%}"),
                at_most(f"Time for a claim, {name}", seconds, 1.5, style="{:.2f} s"),
            ]
    return figures
