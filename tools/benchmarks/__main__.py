"""Run the benchmarks and print them as docs/benchmarks.md holds them."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from tools.benchmarks.measure import measure
from tools.benchmarks.report import hardware, section, with_section

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "benchmarks.md"
NAMES = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
QUICK = ["figures", "field", "pdf", "reports", "workload", "grid"]


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; default all")
    parser.add_argument("--quick", action="store_true", help=f"only {', '.join(QUICK)}")
    parser.add_argument("--write", action="store_true", help="also update that page's sections")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    if not (arguments.data / "workload.json").exists():
        parser.error(f"{arguments.data} does not hold the evaluation sets")
    for name in arguments.names or (QUICK if arguments.quick else NAMES):
        # A process each, so that one's models and caches do not count in the next one's figures.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            text = section(name, *process.submit(measure, name, arguments.data.resolve()).result())
        print(text, flush=True)
        if arguments.write:
            PAGE.write_text(with_section(PAGE.read_text("utf-8"), text), "utf-8")
    print(hardware())


if __name__ == "__main__":
    main()
