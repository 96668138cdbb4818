"""What the judge knows about a statement and an excerpt: a model's views, and cues in the words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.grounding.excerpts import Excerpt
from core.grounding.opposites import opposite
from core.grounding.premises import Premise
from core.grounding.wording import (
    clauses,
    coverage,
    exchanges,
    missing_names,
    new_words,
    restates,
    same_language,
)
from core.models.protocols import Entailer, Floats
from core.text.negation import is_negated

HOPEFUL = -2  # log-odds of entailment, about 12%, below which a closer look cannot find support
FULLY_RELEVANT = 1.5  # log-odds; more only shows shared wording, which a false claim has too
UNLIKELY = -3  # log-odds, about 5%
MOST_CLAUSES = 2
MANY_SENTENCES = 40
# The inputs that compare words, and so mean nothing across languages.
WORD_INPUTS = (
    "new_words", "coverage", "least_clause_coverage", "restated", "exchange_entailed",
    "exchange_contradicted",
)  # fmt: skip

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
    whole, alone = await views([(text, statement), (best, statement)], entailer)
    entailed = max(whole.entailed, alone.entailed)
    least_covered = sorted(clauses(statement), key=lambda clause: coverage(clause, text))
    contrary = opposite(statement)
    groups = [
        [(text, clause) for clause in least_covered[:MOST_CLAUSES]] if entailed > HOPEFUL else [],
        [(best, contrary)] if contrary else [],
        exchanges(statement, text),
    ]
    found = iter(await views([pair for group in groups for pair in group], entailer))
    by_clause, opposed, exchanged = ([next(found) for _ in group] for group in groups)
    inputs = {
        **whole._asdict(),
        **{f"best_line_{name}": value for name, value in alone._asdict().items()},
        "weakest_clause": min([entailed, *(view.entailed for view in by_clause)]),
        "opposite_entailed": max([0, *(view.entailed - UNLIKELY for view in opposed)]),
        "opposite_contradicted": max([0, *(view.contradicted for view in opposed)]),
        "figure_missing": float(any(pairing.is_missing for pairing in premise.pairings)),
        "name_missing": float(bool(missing_names(statement, text))),
        "only_statement_negated": float(is_negated(statement) and not is_negated(best)),
        "only_source_negated": float(is_negated(best) and not is_negated(statement)),
        # Among more sentences, one is likelier to seem to contradict by chance.
        "sentences": math.log(min(MANY_SENTENCES, len(excerpt.pool))),
    }
    if (relevance := excerpt.relevance) is not None:
        inputs["relevance"] = min(FULLY_RELEVANT, math.log(relevance / (1 - relevance)))
    if same_language(statement, text):
        inputs |= {
            "new_words": math.log1p(new_words(statement, text)),
            "coverage": coverage(statement, text),
            "least_clause_coverage": coverage(next(iter(least_covered), statement), text),
            "restated": float(restates(statement, best)),
            "exchange_entailed": min([0, *(view.entailed for view in exchanged)]),
            "exchange_contradicted": max([0, *(view.contradicted for view in exchanged)]),
        }
    return inputs
