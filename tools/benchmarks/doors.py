"""The four ways in. Each starts anew, and gives `seconds(job, arguments)` for a whole job."""

import json
import re
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import httpx
import psutil

from core.interfaces.api.access import ensure_token
from core.settings import layers
from tests.support.app import App, ask, settle
from tests.support.interfaces import COMMAND, child_environment, free_port, started, wait_until

PATIENCE = 600  # seconds
OPTIONS = {"evidence": "--evidence", "questions": "--question"}
_SHOWS = """text => [...document.querySelectorAll("button, .sd-row a")]
  .some(element => element.textContent.includes(text))"""


def timed(work, *arguments):
    begun = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - begun


@contextmanager
def python():
    command = [sys.executable, "-m", "tools.benchmarks.python_door"]
    with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def perform(*job):
            print(json.dumps(job), file=process.stdin, flush=True)
            assert process.stdout.readline() == "True\n"

        yield partial(timed, perform)


@contextmanager
def http():
    port, headers = free_port(), {"Authorization": f"Bearer {ensure_token()}"}
    unheard = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        started([*COMMAND, "serve", "--port", str(port)], port, **unheard),
        httpx.Client(base_url=f"http://127.0.0.1:{port}/v1", headers=headers) as api,
    ):

        def perform(job, arguments):
            if job != "audit":
                api.post(job, json=arguments, timeout=PATIENCE).raise_for_status()
            for claim in arguments.get("sentences", ()):
                perform("check", {"claim": claim, "evidence": arguments["evidence"]})

        yield partial(timed, perform)


@contextmanager
def command():
    def perform(job, arguments):
        words = []
        for name, value in arguments.items():
            if name == "sentences":
                (sheet := layers.home() / "memo.txt").write_text("\n".join(value), "utf-8")
                job, value = "batch", str(sheet)
            for one in value if isinstance(value, list) else [value]:
                words += [OPTIONS[name], one] if name in OPTIONS else [one]
        done = subprocess.run([*COMMAND, job, *words], env=child_environment(), capture_output=True)
        assert done.returncode == 3 or (done.returncode == 0 and done.stdout), done.stderr

    yield partial(timed, perform)


@contextmanager
def browser(chromium):
    with ExitStack() as stack:
        app = stack.enter_context(App(layers.home()))
        page = stack.enter_context(closing(chromium.new_page()))
        page.set_default_timeout(PATIENCE * 1000)
        server = psutil.Process(app.process.pid)

        def seconds(job, arguments):
            took = timed(prepared(page, app.url, job, **arguments))
            wait_until(lambda: server.cpu_percent(0.3) < 20)  # it loads the models unasked
            return took

        yield seconds


def prepared(page, url, job, **given):
    """Fills in the job's form. The result makes the last click and waits for the answer."""
    paths = {"check": "fact_check", "audit": "fact_check", "compare": "compare"}
    page.goto(f"{url}/{paths.get(job, '')}")
    links = " ".join(given.get("sources") or given["evidence"])
    if job in ("read", "summarize"):
        ask(page, given.get("request", ""), links, button=None)
        return _pressing(page, "Summarize" if job == "summarize" else "Just get the text")
    if job == "compare":
        page.get_by_label("Links").fill(links)
        page.get_by_label("Questions, one on each line").fill("\n".join(given["questions"]))
        return _pressing(page, "Build the grid")
    if job == "audit":
        page.get_by_text("A draft").click()
        page.get_by_role("textbox", name="Draft").fill(" ".join(given["sentences"]))
    else:
        page.get_by_role("textbox", name="Claim").fill(given["claim"])
    page.get_by_text("Use my own sources").click()
    page.get_by_label("Links", exact=True).fill(links)
    if job == "check":
        return _pressing(page, "Check")
    page.get_by_role("button", name="List the claims").click()
    return _pressing(page, re.compile("Confirm and check"))


def _pressing(page, name):
    settle(page)
    button = page.get_by_role("button", name=name, exact=True)
    return lambda: (button.click(), wait_to_show(page, "Export"))


def wait_to_show(page, text):
    # A locator would poll only twice a second.
    page.wait_for_function(_SHOWS, arg=text, polling=25)
