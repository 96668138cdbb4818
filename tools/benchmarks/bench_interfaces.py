"""The command's own costs.

Help and loading are medians of wall times. Loading is a `summarize` of one sentence, which needs
the two ranking models, against a script that only loads them with Sentence Transformers. The batch
has a loopback page of its own in each row, with the models off so that they do not hide any growth.
Its keyword cache, which is bounded, is still filling at that size.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

from core.settings import Settings, layers
from tests.support.interfaces import COMMAND, FACT, REQUEST, TIDES, child_environment, serve_tides
from tests.support.web import Web
from tools.benchmarks.doors import timed
from tools.benchmarks.measure import MS, at_most, figure

LOAD_PLAINLY = """
from sentence_transformers import CrossEncoder, SentenceTransformer
SentenceTransformer({0.embedding.model!r}, local_files_only=True)
CrossEncoder({0.rerank.model!r}, local_files_only=True)
"""


async def run(data):
    bare, plainly = (
        _median_seconds(sys.executable, "-c", code)
        for code in ("", LOAD_PLAINLY.format(Settings()))
    )
    helping = _median_seconds(*COMMAND, "--help")
    loading = _median_seconds(*COMMAND, "summarize", REQUEST, "-")
    return [
        at_most("`siftdesk --help`", 1000 * helping, 500, f"Bare Python, {1000 * bare:.0f} ms", MS),
        figure("Loading the models", f"{loading:.1f} s", f"Sentence Transformers, {plainly:.1f} s"),
        _batch(),
    ]


def _median_seconds(*command):
    options = {"env": child_environment(), "input": FACT.encode(), "capture_output": True}
    run_once = partial(subprocess.run, command, check=True, **options)
    return statistics.median(timed(run_once) for _ in range(5))


def _batch():
    with Web() as web, tempfile.TemporaryDirectory() as folder:
        serve_tides(web)
        layers.save({"network": {"per_host_per_second": 1000}})
        few, many = (_peak_memory(web, Path(folder), rows) for rows in (200, 2000))
    return figure("Peak memory of a batch of 2,000 rows", many, f"200 rows, {few}")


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
