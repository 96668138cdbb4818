"""Run the benchmarks and print their table: python -m tests.benchmarks DATA_FOLDER [NAME...]"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from tests.benchmarks.measure import measure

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
        # A process each, so that one's models and caches do not count in the next one's figures.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            for figure in process.submit(measure, name, arguments.data).result():
                print(f"| {' | '.join(figure)} |", flush=True)


if __name__ == "__main__":
    main()
