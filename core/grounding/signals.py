"""What the judge knows about a statement and an excerpt: a model's views, and cues in the words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.grounding.excerpts import Excerpt
from core.grounding.opposites import opposite
from core.grounding.premises import Premise
from core.grounding.wording import clauses, coverage, same_language
from core.models.protocols import Entailer, Floats
from core.text.negation import is_negated

FULLY_RELEVANT = 1.5  # log-odds; more only shows shared wording, which a false claim has too
LIKELY, UNLIKELY = 0, -3  # log-odds: 50% and 5%
FEW_SENTENCES, MANY_SENTENCES = 7, 40
# The inputs that compare words, and so mean nothing across languages.
WORD_INPUTS = ("coverage", "least_clause_coverage")

Pair = tuple[str, str]  # premise and hypothesis


class View(NamedTuple):
    """The model's log-odds for one premise and hypothesis."""

    entailed: float
    neutral: float
    contradicted: float


def probabilities(logits: Floats) -> Floats:
    """Rows of entailment, neutral and contradiction that sum to 1."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


async def views(pairs: Sequence[Pair], entailer: Entailer) -> list[View]:
    if not pairs:
        return []
    distinct = list(dict.fromkeys(pairs))
    shares = probabilities(await entailer.logits(distinct)).clip(1e-4, 1 - 1e-4)
    found = dict(zip(distinct, np.log(shares / (1 - shares)).tolist(), strict=True))
    return [View(*found[pair]) for pair in pairs]


async def signals(
    statement: str, premise: Premise, excerpt: Excerpt, entailer: Entailer
) -> dict[str, float]:
    """The regression's inputs."""
    text, best = premise.whole, premise.best
    pairs = [(text, statement), (best, statement)]
    if contrary := opposite(statement):
        pairs.append((best, contrary))
    whole, alone, *opposed = await views(pairs, entailer)
    sentences = min(MANY_SENTENCES, len(excerpt.pool))
    inputs = {
        **whole._asdict(),
        **{f"best_line_{name}": value for name, value in alone._asdict().items()},
        "opposite_entailed": max([0, *(view.entailed - UNLIKELY for view in opposed)]),
        "opposite_contradicted": max([0, *(view.contradicted for view in opposed)]),
        "figure_missing": float(any(pairing.is_missing for pairing in premise.pairings)),
        "only_statement_negated": float(is_negated(statement) and not is_negated(best)),
        "only_source_negated": float(is_negated(best) and not is_negated(statement)),
        "only_source_denies": float(excerpt.may_deny(statement, text)),
        # Among more sentences, one is likelier to seem to contradict by chance.
        "sentences": math.log(max(1, sentences / FEW_SENTENCES)),
    }
    if (relevance := excerpt.relevance) is not None:
        inputs["relevance"] = min(FULLY_RELEVANT, math.log(relevance / (1 - relevance)))
    if same_language(statement, text):
        inputs["coverage"] = coverage(statement, text)
        inputs["least_clause_coverage"] = min(coverage(one, text) for one in clauses(statement))
    return inputs
