"""The local judge: a logistic regression over the entailment model's views of a passage.

Taken at its word, the entailment model calls many refuted claims supported. The coefficients in
judge.json come from `python -m tools.fitting.judge`.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from core.grounding.opposites import opposite
from core.grounding.statements import figures_agree, probabilities
from core.grounding.wording import (
    clauses,
    coverage,
    exchanges,
    new_words,
    restates,
    same_language,
    swapped_words,
)
from core.models.protocols import Entailer
from core.text.tokens import is_chinese

_RESTATED_SUPPORT = 0.9
_VETOED_SUPPORT = 0.4
_BASELESS = -2  # log-odds of entailment, which is about 12%
_FULLY_RELEVANT = 1.5  # log-odds; more only shows shared wording, which a false claim has too
_OTHER_WORD = -0.3  # log-odds that one word entails another; synonyms score well above
_CLEAR_LEAD = 1.0  # log-odds by which a claim must beat its own opposite
_NEARLY_ALL = 0.85


class Odds(NamedTuple):
    support: float = 0
    refute: float = 0


class View(NamedTuple):
    """The model's log-odds for one premise and hypothesis."""

    entailed: float
    neutral: float
    contradicted: float


class Signals(NamedTuple):
    inputs: dict[str, float]  # of the regression
    is_restated: bool  # a sentence says the claim in the claim's own words
    is_vetoed: bool  # whatever the regression says, this is not support


async def views(pairs: Sequence[tuple[str, str]], entailer: Entailer) -> list[View]:
    shares = probabilities(await entailer.logits(pairs)).clip(1e-4, 1 - 1e-4)
    return [View(*row) for row in np.log(shares / (1 - shares)).tolist()]


async def signals(
    claim: str, premise: str, sentences: Sequence[str], relevance: float | None, entailer: Entailer
) -> Signals:
    """`sentences` are the premise's best one or two. `relevance` is the local reranker's."""
    contrary = opposite(claim)
    groups = [
        [(premise, claim), (claim, sentences[0])],
        [(premise, clause) for clause in clauses(claim)],
        [(sentence, claim) for sentence in sentences],
        [(premise, contrary), (sentences[0], contrary)] if contrary else [],
        exchanges(claim, premise),
        swapped_words(claim, premise),
    ]
    found = iter(await views([pair for group in groups for pair in group], entailer))
    (whole, backwards), by_clause, alone, opposed, exchanged, swapped = (
        [next(found) for _ in g] for g in groups
    )
    inputs = {
        **whole._asdict(),
        "entailed_backwards": backwards.entailed,
        "contradicted_backwards": backwards.contradicted,
        "weakest_clause_entailed": min(view.entailed for view in (whole, *by_clause)),
        "any_sentence_entailed": max(view.entailed for view in alone),
        "any_sentence_contradicted": max(view.contradicted for view in alone),
        "has_opposite": float(bool(opposed)),
        "opposite_entailed": max([0, *(view.entailed for view in opposed)]),
        "figure_missing": float(not figures_agree(claim, premise)),
    }
    if relevance is not None:
        inputs["relevance"] = min(_FULLY_RELEVANT, math.log(relevance / (1 - relevance)))
    if same_language(claim, premise):
        inputs["new_words"] = math.log1p(new_words(claim, premise))
        inputs["exchange_entailed"] = min([0, *(view.entailed for view in exchanged)])
        inputs["exchange_contradicted"] = max([0, *(view.contradicted for view in exchanged)])
        inputs["chinese"] = float(is_chinese(claim))

    # The model is oddly unsure when the two texts are alike, so there its word is not needed.
    is_restated = any(
        restates(claim, text) and (view.entailed > 0 or coverage(text, claim) >= _NEARLY_ALL)
        for text, view in zip(sentences, alone, strict=True)
    )
    prefers_opposite = bool(opposed) and (
        sum(view.entailed for view in opposed) + _CLEAR_LEAD > whole.entailed + alone[0].entailed
    )
    is_gainsaid = inputs["any_sentence_entailed"] < 0 < inputs["any_sentence_contradicted"]
    is_baseless = max(whole.entailed, inputs["any_sentence_entailed"]) < _BASELESS
    is_altered = any(view.entailed < _OTHER_WORD for view in swapped)
    is_vetoed = prefers_opposite or is_gainsaid or is_baseless or is_altered
    return Signals(inputs, is_restated, is_vetoed)


def odds(found: Signals) -> Odds:
    """By the regression that was fitted on just the inputs at hand."""
    model = next(one for one in regressions() if one["weights"].keys() == found.inputs.keys())
    weights = np.array([model["weights"][name] for name in found.inputs])
    scores = np.array(list(found.inputs.values())) @ weights + model["intercept"]
    support, _, refute = probabilities(scores).round(3).tolist()
    if found.is_restated and support < _RESTATED_SUPPORT:
        return Odds(_RESTATED_SUPPORT, 0)
    if found.is_vetoed and not found.is_restated:
        return Odds(min(support, _VETOED_SUPPORT), refute)
    return Odds(support, refute)


@cache
def regressions() -> list[dict[str, Any]]:
    return list(json.loads(files("core.grounding").joinpath("judge.json").read_bytes()))
