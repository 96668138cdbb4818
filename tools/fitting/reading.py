"""Fit the weights that repair trafilatura's choice: python -m tools.fitting.reading DATA

Run it after changing the evidence. A quarter of the sites are left out, for bench_reading.
"""

import json
import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.reading import html
from core.reading.html.blocks import lay_out
from core.reading.html.evidence import gather
from core.reading.html.metadata import Metadata
from core.reading.html.page import extract
from core.reading.html.regions import Regions
from core.reading.html.tree import clear, parse_html
from tools.benchmarks.shingles import load_pages, runs, units

KIND_SCALE = 0.7  # holds a kind's own weights closer to zero than the shared ones


class Example(NamedTuple):
    columns: dict
    kinds: dict
    wanted: np.ndarray
    stakes: np.ndarray


def study(page):
    root = parse_html(page["html"])
    metadata = Metadata(root, page["url"] or "")
    clear(root)
    layout = lay_out(root)
    if not layout.blocks:
        return None
    columns, kinds = gather(layout.blocks, Regions(layout), metadata, extract(root))
    return Example(columns, kinds, *label(layout.blocks, page["text"]))


def label(blocks, gold_text):
    """Whether each block is in the gold text, and what a mistake on it costs the page's F1."""
    words = [units(block.text) for block in blocks]
    sequence = runs([word for own in words for word in own])
    gold, on_page = Counter(runs(units(gold_text))), Counter(sequence)
    covered = np.zeros(len(sequence) + 3)
    for start, run in enumerate(sequence):
        if run in gold:
            span = covered[start : start + 4]
            np.maximum(span, gold[run] / on_page[run], out=span)
    marks = iter(np.minimum(covered, 1))
    wanted = np.array([sum(islice(marks, len(own))) >= max(1, len(own)) / 2 for own in words])
    stakes = np.array([len(own) + 1 for own in words]) / max(gold.total(), 100)
    return wanted, np.minimum(stakes, 0.15) / max(1, stakes.sum() / 4)


def fit(examples, strength=0.04):
    names, kinds = list(examples[0].columns), list(examples[0].kinds)
    scales = np.array([1] + [KIND_SCALE] * (len(kinds) - 1))
    rows = [
        np.kron(np.column_stack(list(e.columns.values())), scales * list(e.kinds.values()))
        for e in examples
    ]
    stakes = np.concatenate([example.stakes for example in examples])
    model = LogisticRegression(C=strength, fit_intercept=False, solver="newton-cholesky").fit(
        np.vstack(rows, dtype=np.float32),
        np.concatenate([example.wanted for example in examples]),
        sample_weight=stakes * 45_000 / stakes.sum(),
    )
    table = (model.coef_.reshape(len(names), len(kinds)) * scales).round(2).tolist()
    return {
        name: dict(zip(kinds, row, strict=True)) for name, row in zip(names, table, strict=True)
    }


def main(data):
    examples = (study(page) for page in load_pages(data) if not page["held_out"])
    weights = fit([example for example in examples if example])
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in weights.items())
    Path(html.__file__).with_name("weights.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
