"""Turns the judge's inputs into odds, by a logistic regression.

Taken at its word, the entailment model calls many refuted claims supported. The coefficients in
judge.json come from `python -m tools.fitting.judge`, and hold for the models they were fitted with.
"""

import json
import math
from collections.abc import Mapping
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

Fit = list[dict[str, Any]]  # one regression for each choice of inputs

_fits: WeakKeyDictionary[Entailer, Fit | None] = WeakKeyDictionary()


async def fit_for(entailer: Entailer) -> Fit | None:
    """The regressions that were fitted with this model, if any were."""
    if entailer not in _fits:
        logits = await entailer.logits(PROBES)
        known = json.loads(files("core.grounding").joinpath("judge.json").read_bytes())
        own = (one for one in known if np.allclose(logits, one["probes"], atol=PROBE_TOLERANCE))
        _fits[entailer] = next((one["regressions"] for one in own), None)
    return _fits[entailer]


def fitted_odds(inputs: Mapping[str, float], fit: Fit) -> Odds:
    """By the regression that was fitted on just the inputs at hand."""
    model = next(one for one in fit if one["weights"].keys() == inputs.keys())
    weights = np.array([model["weights"][name] for name in inputs])
    scores = np.array(list(inputs.values())) @ weights + model["intercept"]
    support, _, refute = probabilities(scores).round(3).tolist()
    return Odds(support, refute)


def plain_odds(inputs: Mapping[str, float]) -> Odds:
    """Another model's own probabilities. A contradiction must show in both of its views."""
    entailed = inputs["entailed"]
    contradicted = min(inputs["contradicted"], inputs["best_line_contradicted"])
    support, refute = (1 / (1 + math.exp(-log_odds)) for log_odds in (entailed, contradicted))
    return Odds(round(support, 3), round(refute * UNFITTED_REFUTATION, 3))
