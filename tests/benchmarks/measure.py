"""What every benchmark returns."""

import gzip
import json
from typing import NamedTuple


class Figure(NamedTuple):
    """One row of the table in docs/benchmarks.md. Values are formatted text."""

    what: str
    siftdesk: str
    baseline: str = ""  # measured in the same run, with its name
    goal: str = ""


def read_rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
