"""Fits the fusion weights and the threshold to the analyst's ratings, and tests the fit.

The chance of a thumbs up is taken to be a logistic function of the final score. Fifty ratings
cannot pin four weights down, so the result is not the single best fit but the posterior mean over
a grid of weights, cut-offs and slopes, under a weak prior around the default weights.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.ranking.fusion import Table, final_scores, signal_table
from core.settings.scoring import SIGNALS, Controls, Thresholds, Weights
from core.types import Scores

Flags = NDArray[np.bool_]

LEAST_OF_EACH = 5  # thumbs up, and thumbs down
MOST_EXAMPLES = 1000  # the latest
FOLDS = 5
OPENED_WEIGHT = 0.25  # opening a source says less than a thumb does
PRIOR_STRENGTH = 4.0

_GRID = np.array([w for w in product(range(11), repeat=len(SIGNALS)) if sum(w) == 10]) / 10
_CUTS = np.linspace(0.025, 0.975, 39)
_SLOPES = (5, 10, 20, 40)


class Example(NamedTuple):
    signals: Scores
    useful: bool | None  # None: opened, but given no thumb


class Quality(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


class Lesson(NamedTuple):
    controls: Controls  # fitted to all the ratings
    before: Quality
    after: Quality  # each thumb judged by a fit that had not seen it
    thumbs: int
    is_better: bool


def learn(examples: Sequence[Example], current: Controls) -> Lesson:
    """Fit new controls, and compare them with the current ones by cross-validation."""
    examples = examples[-MOST_EXAMPLES:]
    rated = np.array([example.useful is not None for example in examples], bool)
    useful = np.array([example.useful is not False for example in examples], bool)
    ups, downs = np.flatnonzero(rated & useful), np.flatnonzero(~useful)
    if min(len(ups), len(downs)) < LEAST_OF_EACH:
        message = say(
            "Learning needs {least} thumbs up and {least} thumbs down. You have {up} and {down}.",
            least=LEAST_OF_EACH,
            up=len(ups),
            down=len(downs),
        )
        raise SiftdeskError(Cause.BAD_INPUT, message)
    signals = signal_table([example.signals for example in examples])
    fold = np.full(len(examples), -1)
    fold[np.concatenate([ups, downs])] = np.arange(rated.sum()) % FOLDS
    # A column for each fold's training examples, and a last one for all of them.
    counts = (fold[:, None] != np.arange(FOLDS + 1)) * np.where(rated, 1, OPENED_WEIGHT)[:, None]
    *trials, final = _fit(signals, useful, counts, current)

    kept_before = _kept(signals, current)[rated]
    kept_after = np.choose(fold[rated], [_kept(signals, trial)[rated] for trial in trials])
    truth = useful[rated]
    before, after = _quality(kept_before, truth), _quality(kept_after, truth)
    # A gain must stand out from chance: more than one standard deviation in a sign test.
    gain = (kept_after == truth).sum() - (kept_before == truth).sum()
    is_better = after.f1 > before.f1 and gain > np.sqrt((kept_after != kept_before).sum())
    return Lesson(final, before, after, len(truth), bool(is_better))


def _fit(signals: Table, useful: Flags, counts: Table, current: Controls) -> list[Controls]:
    """One fit for each column of `counts`, which says how much each example counts in it."""
    scores = np.array([_scores(signals, _weights(row)) for row in _GRID], np.float32)
    sign = np.where(useful, 1, -1).astype(np.float32)
    likelihood = np.array(
        [
            [-np.logaddexp(0, slope * sign * (cut - scores)) @ counts for cut in _CUTS.tolist()]
            for slope in _SLOPES
        ]
    )  # slope, cut, weights, fit
    defaults = np.array([getattr(Weights(), signal) for signal in SIGNALS])
    defaults /= defaults.sum()
    prior = -PRIOR_STRENGTH * ((_GRID - defaults) ** 2).sum(axis=1)
    seen = ~np.isnan(signals).all(axis=0)  # a signal that no example has keeps its default share
    fits = []
    for log_posterior in np.moveaxis(likelihood, -1, 0) + prior:
        posterior = np.exp(log_posterior - log_posterior.max()).sum(axis=0)
        posterior /= posterior.sum()
        mean, shares = (posterior.sum(axis=0) @ _GRID)[seen], defaults.copy()
        shares[seen] = mean / mean.sum() * defaults[seen].sum()
        weights = _weights(shares.round(2))
        thresholds = Thresholds(final_score=round(float(posterior.sum(axis=1) @ _CUTS), 2))
        fits.append(current.model_copy(update={"weights": weights, "thresholds": thresholds}))
    return fits


def _weights(row: Table) -> Weights:
    return Weights(**dict(zip(SIGNALS, row.tolist(), strict=True)))


def _scores(signals: Table, weights: Weights) -> Table:
    """Final scores as each example's own run would give them, whichever signals it lacked."""
    lacks = np.isnan(signals) @ 2 ** np.arange(len(SIGNALS))
    scores = np.zeros(len(signals))
    for pattern in np.unique(lacks):
        scores[lacks == pattern] = final_scores(signals[lacks == pattern], weights)
    return scores


def _kept(signals: Table, controls: Controls) -> Flags:
    least = controls.thresholds
    falls_short = (signals < [getattr(least, signal) for signal in SIGNALS]).any(axis=1)
    kept: Flags = (_scores(signals, controls.weights) >= least.final_score) & ~falls_short
    return kept


def _quality(kept: Flags, useful: Flags) -> Quality:
    right = int((kept & useful).sum())
    return Quality(right / max(1, int(kept.sum())), right / int(useful.sum()))
