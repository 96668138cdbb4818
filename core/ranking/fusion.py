"""From raw signals and the analyst's controls to the rows shown. No model or network is used."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Generic, TypeVar
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from core.settings.scoring import SIGNALS, Controls, Weights
from core.types import Mark, Scored, Scores

T = TypeVar("T")
S = TypeVar("S", bound=Scored)
Table = NDArray[np.float64]

DECIMALS = 3  # scores are rounded as they are shown, so a threshold acts on what the analyst sees
_RERANK = SIGNALS.index("rerank_score")


def signal_table(items: Sequence[Scores]) -> Table:
    """A row for each item and a column for each of SIGNALS; NaN where a signal is missing."""
    rows = [[getattr(item, signal) for signal in SIGNALS] for item in items]
    return np.array(rows, dtype=float).reshape(len(items), len(SIGNALS))


def shares(signals: Table, weights: Weights) -> Table:
    """What each signal adds to each final score: a weighted mean, taken apart.

    A signal that the whole run lacks hands its weight to the others. An item that missed the
    reranker's short list is scaled down, if need be, to stay below all that were on it.
    """
    present = ~np.isnan(signals).all(axis=0)
    weight = np.array([getattr(weights, signal) for signal in SIGNALS]) * present
    if not weight.any():
        weight = present.astype(float)
    parts: Table = np.nan_to_num(signals) * weight / max(weight.sum(), 1e-12)
    missed = np.isnan(signals[:, _RERANK])
    if weight[_RERANK] and missed.any():
        totals = parts.sum(axis=1)
        ceiling = max(0, totals[~missed].min() - 10**-DECIMALS)
        if totals[missed].max() > ceiling:
            parts[missed] *= ceiling / totals[missed].max()
    return parts


def final_scores(signals: Table, weights: Weights) -> Table:
    totals: Table = shares(signals, weights).sum(axis=1).round(DECIMALS)
    return totals


def as_scores(rows: Sequence[Sequence[float | None]], weights: Weights) -> list[Scores]:
    """Rows in the order of SIGNALS, rounded and fused. None and NaN both mean missing."""
    signals = np.array(rows, dtype=float).reshape(len(rows), len(SIGNALS)).round(DECIMALS)
    return [
        Scores(
            final_score=final,
            **{name: v for name, v in zip(SIGNALS, row, strict=True) if not math.isnan(v)},
        )
        for row, final in zip(signals.tolist(), final_scores(signals, weights), strict=True)
    ]


@dataclass(frozen=True)
class Selection(Generic[S]):
    """Both lists are best first, and their items carry the current `final_score`."""

    kept: list[S]
    dropped: list[
        tuple[S, str]
    ]  # with "excluded", "top_n" or the name of the score that fell short


def select(items: Sequence[S], controls: Controls, marks: Mapping[str, Mark]) -> Selection[S]:
    """Apply weights, thresholds, top N and marks. A pinned item is always kept."""
    signals = signal_table(items)
    scores = final_scores(signals, controls.weights)
    shortfalls = _shortfalls(items, signals, scores, controls)
    order, unmarked = np.argsort(-scores, kind="stable").tolist(), Mark()
    passing = (i for i in order if not (shortfalls[i] or marks.get(items[i].id, unmarked).excluded))
    top = set(take_turns(passing, lambda index: items[index].group)[: controls.top_n])
    selection: Selection[S] = Selection([], [])
    for index in order:
        item = items[index].model_copy(update={"final_score": float(scores[index])})
        mark = marks.get(item.id, unmarked)
        reason = shortfalls[index] or ("" if index in top else "top_n")
        if mark.excluded:
            selection.dropped.append((item, "excluded"))
        elif reason and not mark.pinned:
            selection.dropped.append((item, reason))
        else:
            selection.kept.append(item)
    return selection


def take_turns(ranked: Iterable[T], group: Callable[[T], Hashable]) -> list[T]:
    """Every group's best, then every group's second, and so on."""
    places: defaultdict[Hashable, Iterator[int]] = defaultdict(count)
    return sorted(ranked, key=lambda item: next(places[group(item)]))


def _shortfalls(
    items: Sequence[Scored], signals: Table, scores: Table, controls: Controls
) -> list[str]:
    """For each item, the first score that is under its threshold, or an empty string."""
    names = ("final_score", *SIGNALS)
    values = np.column_stack([scores, signals])
    relaxed = {url: on_sites(url, controls.relaxed_domains) for url in {i.url for i in items}}
    scale = np.array([1 - controls.relaxation * relaxed[item.url] for item in items])
    least = np.outer(scale, [getattr(controls.thresholds, name) for name in names])
    short = (np.nan_to_num(values) < least.round(DECIMALS)) & ~np.isnan(values).all(axis=0)
    return [names[row.index(True)] if True in row else "" for row in short.tolist()]


def on_sites(url: str, sites: Sequence[str]) -> bool:
    """Whether the address lies on one of the sites or their subdomains."""
    return any(f".{_host(url)}".endswith("." + site.strip(" .*").lower()) for site in sites)


@lru_cache(maxsize=10_000)  # asked for every item on every move of a slider
def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
