"""Whether a quote bears out a statement that a model wrote from it."""

import asyncio
import re
from collections.abc import Sequence

import numpy as np

from core.grounding.denials import frame, is_about_rumour
from core.grounding.measures import other_measure
from core.grounding.quantities import pair_quantities, respell
from core.grounding.wording import (
    clauses,
    coverage,
    is_negated,
    missing_names,
    only_intended,
    same_language,
)
from core.models.protocols import Entailer, Floats
from core.text.sentences import split_sentences
from core.text.tokens import count_tokens, fold, simplify, terms

_SHORT_QUOTE = 60  # tokens; a longer quote is cut down to the sentences that matter
_CLOSE_WORDING = 0.85  # the share of a statement's terms that must be quoted when no model judges
_NEW_CLAUSE = 0.6  # a clause with less of its terms in the quote may be an added fact


def figures_agree(statement: str, quote: str) -> bool:
    """Whether each figure and date of the statement is in the quote, for the same period."""
    return not any(pairing.is_missing for pairing in pair_quantities(statement, quote))


def probabilities(logits: Floats) -> Floats:
    """Rows of entailment, neutral and contradiction that sum to 1."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


async def borne_out(pairs: Sequence[tuple[str, str]], entailer: Entailer | None) -> list[bool]:
    """For each (statement, quote). With no model, only close wording passes."""
    cases = await asyncio.to_thread(lambda: [_settle(*pair, bool(entailer)) for pair in pairs])
    asked = list({pair: None for case in cases if isinstance(case, list) for pair in case})
    entailed = {}
    if entailer and asked:
        entailed = dict(zip(asked, probabilities(await entailer.logits(asked))[:, 0], strict=True))
    return [
        case if isinstance(case, bool) else all(entailed[pair] >= 0.5 for pair in case)
        for case in cases
    ]


def _settle(statement: str, quote: str, has_model: bool) -> bool | list[tuple[str, str]]:
    """The answer if code can give it, else the (premise, hypothesis) pairs that must all hold."""
    if _bare(statement) == _bare(quote):
        return True
    sentences = [quote[one.start : one.end] for one in split_sentences(quote)]
    if not is_about_rumour(statement):
        voices = zip(sentences, frame(sentences), strict=True)
        sentences = [sentence for sentence, framing in voices if framing.voice == "asserted"]
    if _bare(statement) in map(_bare, sentences):
        return True
    statement, asserted = simplify(statement), simplify("\n".join(sentences))
    pairings = pair_quantities(statement, asserted)
    if not sentences or any(p.is_missing for p in pairings) or missing_names(statement, quote):
        return False
    premise = respell(asserted, statement, pairings)
    if count_tokens(premise) > _SHORT_QUOTE or not has_model:
        premise = _what_matters(statement, premise)
    if only_intended(statement, premise) or other_measure(statement, quote):
        return False
    if not has_model:
        same_sign = is_negated(statement) == is_negated(premise)
        return same_sign and coverage(statement, premise) >= _CLOSE_WORDING
    added = [clause for clause in clauses(statement) if coverage(clause, premise) < _NEW_CLAUSE]
    return [(premise, hypothesis) for hypothesis in (statement, *added)]


def _bare(text: str) -> str:
    return re.sub(r"[\s*_]+", "", fold(text)).rstrip(".。;")


def _what_matters(statement: str, quote: str) -> str:
    """The fewest sentences that hold all that the quote shares with the statement."""
    sentences = quote.split("\n")
    if "|" in quote or not same_language(statement, quote):
        return " ".join(sentences)
    held = [set(terms(sentence)) for sentence in sentences]
    wanted, kept = set(terms(statement)), set()
    while any(gains := [len(wanted & some) for some in held]):
        kept.add(best := gains.index(max(gains)))
        wanted -= held[best]
    return " ".join(sentences[index] for index in sorted(kept) or range(len(sentences)))
