"""Verdicts through `Workbench.check`, with the local models, default settings and given evidence.

The claims are every third of each public set, none of which the judge was fitted on. "Conflicting"
counts as "insufficient". The baseline is the same entailment model on each whole document, where
the strongest entailment or contradiction wins if it is above one half. Time excludes loading.
"""

import time

from sklearn.metrics import f1_score

from core import Workbench
from core.grounding.statements import probabilities
from core.progress import Reporter
from core.types import Run
from tests.benchmarks.fit_judge import SETS, split
from tests.benchmarks.measure import Figure
from tests.support.claims import public_claims


async def naive_verdict(labelled, entailer):
    pairs = [(document.text, labelled.claim) for document in labelled.documents]
    support, _, refute = probabilities(await entailer.logits(pairs)).max(axis=0)
    if max(support, refute) < 0.5:
        return "insufficient"
    return "supported" if support > refute else "refuted"


def scores(claims, verdicts):
    labels = [one.label for one in claims]
    verdicts = ["insufficient" if verdict == "conflicting" else verdict for verdict in verdicts]
    on_refuted = [v for v, label in zip(verdicts, labels, strict=True) if label == "refuted"]
    wrong = on_refuted.count("supported")
    return (
        f"{f1_score(labels, verdicts, average='macro'):.3f}",
        f"{wrong / len(on_refuted):.1%} ({wrong} of {len(on_refuted)})",
    )


async def run(data):
    figures = []
    async with Workbench(privacy={"keep_history": False}) as desk:
        entailer = await desk.services.models.entailer(Reporter(Run(kind="benchmark")))
        await desk.check("The models are loaded.", evidence=[])
        for name in SETS:
            claims = public_claims(split(data, name)[1])
            started = time.perf_counter()
            ours = [(await desk.check(one.claim, evidence=one.documents)).verdict for one in claims]
            seconds = (time.perf_counter() - started) / len(claims)
            naive = [await naive_verdict(one, entailer) for one in claims]
            (f1, wrong), (naive_f1, naive_wrong) = scores(claims, ours), scores(claims, naive)
            figures += [
                Figure(f"Verdicts, {name}: macro-F1", f1, f"{naive_f1} (model alone)", "0.70"),
                Figure(
                    f"Verdicts, {name}: refuted claims called supported",
                    wrong,
                    f"{naive_wrong} (model alone)",
                    "5%",
                ),
                Figure(f"Verdicts, {name}: time for a claim", f"{seconds:.2f} s", "", "1.5 s"),
            ]
    return figures
