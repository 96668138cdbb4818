"""Turns the judge's inputs into odds, by a logistic regression.

Taken at its word, the entailment model calls many refuted claims supported. The coefficients in
judge.json come from `python -m tools.fitting.judge`, and hold for the model they were fitted with.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from core.grounding.judgement import Odds
from core.grounding.signals import probabilities
from core.models.protocols import Entailer

# A model may be loaded under any name or from a folder, so it is known by its answers to these.
PROBES = [("It rained.", "The road is wet."), ("工厂已停产。", "The plant is busy.")]
PROBE_TOLERANCE = 0.3  # in logits; bfloat16 moves them by less
UNFITTED_REFUTATION = 0.5  # what is left of a contradiction that no regression has weighed

_is_fitted: WeakKeyDictionary[Entailer, bool] = WeakKeyDictionary()


@cache
def fitted() -> dict[str, Any]:
    return dict(json.loads(files("core.grounding").joinpath("judge.json").read_bytes()))


async def is_fitted_for(entailer: Entailer) -> bool:
    if entailer not in _is_fitted:
        logits = await entailer.logits(PROBES)
        _is_fitted[entailer] = np.allclose(logits, fitted()["probes"], atol=PROBE_TOLERANCE)
    return _is_fitted[entailer]


def fitted_odds(inputs: Mapping[str, float]) -> Odds:
    """By the regression that was fitted on just the inputs at hand."""
    model = next(one for one in fitted()["regressions"] if one["weights"].keys() == inputs.keys())
    weights = np.array([model["weights"][name] for name in inputs])
    scores = np.array(list(inputs.values())) @ weights + model["intercept"]
    support, _, refute = probabilities(scores).round(3).tolist()
    return Odds(support, refute)


def plain_odds(inputs: Mapping[str, float]) -> Odds:
    """Another model's own probabilities, taken from its most doubtful view."""
    entailed = inputs["weakest_clause"]
    contradicted = min(inputs["contradicted"], inputs["best_line_contradicted"])
    support, refute = (1 / (1 + math.exp(-log_odds)) for log_odds in (entailed, contradicted))
    return Odds(round(support, 3), round(refute * UNFITTED_REFUTATION, 3))
