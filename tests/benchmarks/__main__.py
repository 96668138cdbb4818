"""Run the benchmarks and print their table: python -m tests.benchmarks DATA_FOLDER [NAME...]"""

import argparse
import asyncio
import importlib
import os
import tempfile
from pathlib import Path
from unittest import mock

from tests.support.isolation import isolated_environment

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; default all")
    arguments = parser.parse_args()
    print("| What | Siftdesk | Baseline | Goal |\n|---|---|---|---|")
    for name in arguments.names or NAMES:
        with (
            tempfile.TemporaryDirectory() as home,
            mock.patch.dict(os.environ, isolated_environment(home), clear=True),
        ):
            benchmark = importlib.import_module(f"tests.benchmarks.bench_{name}")
            for figure in asyncio.run(benchmark.run(arguments.data)):
                print(f"| {' | '.join(figure)} |", flush=True)


if __name__ == "__main__":
    main()
