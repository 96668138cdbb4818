import subprocess
import sys

from core.errors import Cause
from tests.support.interfaces import ROOT

# The build stands for PyTorch's native code, which must not be running when the interpreter ends.
EXITS_WHILE_LOADING = """
import threading, time
from core.models.shelf import _Loading
from core.settings import Settings

def build(name, folder):
    begun.set()
    time.sleep(0.5)
    print("built")

begun = threading.Event()
_Loading(build, ".", Settings())
begun.wait()
"""


def test_the_process_does_not_end_in_the_middle_of_building_a_model():
    command = [sys.executable, "-c", EXITS_WHILE_LOADING]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "built\n")


async def test_without_pytorch_nothing_is_downloaded_and_the_run_says_why(
    web, make_services, report, monkeypatch
):
    monkeypatch.setitem(sys.modules, "torch", None)
    services = make_services(rerank={"model": "desk/no-torch"}, downloads={"mirror": web.url})
    assert await services.models.reranker(report) is None
    [problem] = report.ledger.problems
    assert problem.kind is Cause.MODEL_UNAVAILABLE and "need PyTorch" in problem.message
    assert not web.requests
