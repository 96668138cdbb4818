"""What every benchmark shares."""

import asyncio
import gzip
import importlib
import json
import os
import tempfile
from statistics import median
from unittest import mock

from tests.support.isolation import isolated_environment

MS = "{:,.0f} ms"


def ms(seconds):
    return 1000 * median(seconds)


def figure(what, siftdesk, baseline="", goal="", met=True):
    """A row of the usual table. Any dict of texts is a row, and its keys head the columns."""
    return {"What": what, "Siftdesk": marked(siftdesk, met), "Baseline": baseline, "Goal": goal}


def at_least(what, value, goal, baseline="", style="{:.3f}"):
    return figure(what, style.format(value), baseline, style.format(goal), value >= goal)


def at_most(what, value, goal, baseline="", style="{:.1f} s"):
    return figure(what, style.format(value), baseline, style.format(goal), value <= goal)


def against(what, seconds, units, unit_name, most):
    """Each run's time as a multiple of its unit: the median, the range, and the median seconds."""
    ratios = [took / unit for took, unit in zip(seconds, units, strict=True)]
    low, middle, high = (f"{pick(ratios):.3g}" for pick in (min, median, max))
    cell = f"{middle} times ({low} to {high}), {median(seconds):.2f} s"
    return figure(
        what, cell, f"{unit_name}, {median(units):.2f} s", f"{most:g} times", median(ratios) <= most
    )


def marked(text, met):
    return text if met else f"**{text}**"


def measure(name, data):
    """One benchmark's description and rows, run with a new data folder."""
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, isolated_environment(home), clear=True),
    ):
        module = importlib.import_module(f"tools.benchmarks.bench_{name}")
        return module.__doc__, asyncio.run(module.run(data))


def read_rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
