"""What every benchmark shares."""

import asyncio
import gzip
import importlib
import json
import os
import tempfile
from typing import NamedTuple
from unittest import mock

from tests.support.isolation import isolated_environment


class Figure(NamedTuple):
    """One row of the table in docs/benchmarks.md. Values are formatted text."""

    what: str
    siftdesk: str
    baseline: str = ""  # measured in the same run, with its name
    goal: str = ""


def measure(name, data):
    """The figures of one benchmark, run with a new data folder."""
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, isolated_environment(home), clear=True),
    ):
        return asyncio.run(importlib.import_module(f"tests.benchmarks.bench_{name}").run(data))


def read_rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
