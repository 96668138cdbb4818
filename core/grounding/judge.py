"""The local judge: a logistic regression over the entailment model's views of a passage.

Taken at its word, the entailment model calls many refuted claims supported. The coefficients in
judge.json come from `python -m tests.benchmarks.fit_judge`.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from core.grounding.statements import probabilities
from core.grounding.wording import clauses, coverage, restates, same_language
from core.models.protocols import Entailer

Signals = dict[str, float]

RESTATED = "restated"  # the one signal that is a rule, and not an input of the regression
_RESTATED_SUPPORT = 0.9


class Odds(NamedTuple):
    support: float = 0
    refute: float = 0


async def signals(
    claim: str, premise: str, sentences: Sequence[str], relevance: float | None, entailer: Entailer
) -> Signals:
    """`sentences` are the premise's own, best first. `relevance` is the local reranker's."""
    views = [(premise, claim), *((premise, clause) for clause in clauses(claim))]
    alone = [(sentence, claim) for sentence in sentences[:2]]
    entailed, contradicted = await log_odds([*views, *alone], entailer)
    together = len(views)
    found = {
        "entailed": entailed[0],
        "contradicted": contradicted[0],
        "weakest_clause_entailed": min(entailed[:together]),
        "any_clause_contradicted": max(contradicted[:together]),
        "best_sentence_entailed": entailed[together],
        "best_sentence_contradicted": contradicted[together],
        "any_sentence_entailed": max(entailed[together:]),
        "any_sentence_contradicted": max(contradicted[together:]),
    }
    if relevance is not None:
        found["relevance"] = math.log(relevance / (1 - relevance))
    said = zip(sentences, entailed[together:], strict=False)
    found[RESTATED] = any(entails > 0 and restates(claim, sentence) for sentence, entails in said)
    if same_language(claim, premise):
        found["coverage"] = coverage(claim, premise)
    return found


async def log_odds(
    pairs: Sequence[tuple[str, str]], entailer: Entailer
) -> tuple[list[float], list[float]]:
    """Of entailment and of contradiction, for each (premise, hypothesis)."""
    shares = probabilities(await entailer.logits(pairs)).clip(1e-4, 1 - 1e-4)
    entailed, _, contradicted = np.log(shares / (1 - shares)).T.tolist()
    return entailed, contradicted


def odds(found: Mapping[str, float]) -> Odds:
    """By the regression that was fitted on just the signals at hand."""
    found = dict(found)
    is_restated = found.pop(RESTATED)
    model = next(model for model in regressions() if model["weights"].keys() == found.keys())
    scores = model["intercept"] + sum(np.multiply(model["weights"][n], v) for n, v in found.items())
    support, _, refute = probabilities(np.array(scores)).tolist()
    if is_restated and support < _RESTATED_SUPPORT:  # the model is oddly unsure of its own input
        return Odds(_RESTATED_SUPPORT, 0)
    return Odds(round(support, 3), round(refute, 3))


@cache
def regressions() -> list[dict[str, Any]]:
    return list(json.loads(files(__package__).joinpath("judge.json").read_bytes()))
