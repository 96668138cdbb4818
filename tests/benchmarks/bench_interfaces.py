"""What the interfaces cost on top of the Workbench.

Help: the median wall time of 9 runs of `siftdesk --help`, against an interpreter that does nothing.
Batch: the peak resident memory of `siftdesk batch` on 200 and on 2,000 rows, each a loopback page
of its own with a request, with the models off so that they do not hide any growth. The keyword
cache is still filling at that size.
Charts: the median time of 9 to select from 2,000 findings and build and serialise all three charts.
"""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from core.export.charts import CHARTS
from core.settings import layers
from tests.benchmarks.measure import Figure
from tests.support.interfaces import COMMAND, REQUEST, TIDES, child_environment, serve_tides
from tests.support.reports import large_summary
from tests.support.web import Web


async def run(data):
    return [_help(), _batch(), _charts()]


def _median_ms(action):
    times = []
    for _ in range(9):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return f"{statistics.median(times) * 1000:.0f} ms"


def _help():
    def timed(*command):
        options = {"env": child_environment(), "capture_output": True}
        return _median_ms(lambda: subprocess.run(command, check=True, **options))

    bare = timed(COMMAND[0], "-c", "")
    return Figure("`siftdesk --help`", timed(*COMMAND, "--help"), f"bare Python: {bare}", "500 ms")


def _batch():
    with Web() as web, tempfile.TemporaryDirectory() as folder:
        serve_tides(web)
        layers.save({"network": {"per_host_per_second": 1000}})
        few, many = (_peak_memory(web, Path(folder), rows) for rows in (200, 2000))
    return Figure("Peak memory of a batch of 2,000 rows", many, f"200 rows: {few}", "flat")


def _peak_memory(web, folder, rows):
    urls = (web.serve(f"/{n}", TIDES.replace("16", str(n))) for n in range(rows))
    (folder / "in.txt").write_text("\n".join(urls), encoding="utf-8")
    command = [*COMMAND, "batch", "in.txt", "--request", REQUEST, "--output", "out.csv"]
    process, peak = psutil.Popen(command, cwd=folder, env=child_environment()), 0
    while process.poll() is None:  # sampled, since the system's own peak includes the parent's
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0
    return f"{peak / 1e6:.0f} MB"


def _charts():
    summary = large_summary(2000)

    def draw():
        selection = summary.selection()
        return [chart(selection, summary.controls).to_json() for chart in CHARTS]

    return Figure("Building the three charts for 2,000 findings", _median_ms(draw))
