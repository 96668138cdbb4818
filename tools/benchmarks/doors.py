"""The four ways in. Each starts anew, and gives `seconds(job, arguments)` for a whole job."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import httpx
import psutil

from core.export import FORMATS
from core.interfaces.api.access import ensure_token
from core.settings import layers
from tests.support.app import App, ask, settle
from tests.support.interfaces import COMMAND, child_environment, free_port, started, wait_until

PATIENCE = 600  # seconds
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
            if job in ("history", "export"):
                path = f"runs/{arguments['run']}" if job == "export" else "runs"
                reply = api.get(path, params=arguments, timeout=PATIENCE)
            else:
                reply = api.post(job, json=arguments, timeout=PATIENCE)
            assert len(reply.raise_for_status().content) > 100

        yield partial(timed, perform)


@contextmanager
def command():
    def perform(job, arguments):
        words = []
        for name, value in arguments.items():
            for one in value if isinstance(value, list) else [value]:
                words += [f"--{name}", one] if name in ("evidence", "format") else [one]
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
    paths = {"search": "search", "check": "fact_check", "index": "library", "history": "library"}
    query = f"?run={given['run']}" if job == "export" else ""
    page.goto(f"{url}/{paths.get(job, '')}{query}")
    links = " ".join(given.get("sources") or given.get("evidence") or [])
    match job:
        case "read" | "summarize":
            ask(page, given.get("request", ""), links, button=None)
            return _pressing(page, "Summarize" if job == "summarize" else "Just get the text")
        case "search":
            page.get_by_role("textbox", name="Question or keywords").fill(given["query"])
            return _pressing(page, "Search")
        case "check":
            page.get_by_role("textbox", name="Claim").fill(given["claim"])
            page.get_by_text("Use my own sources").click()
            page.get_by_label("Links", exact=True).fill(links)
            return _pressing(page, "Check")
        case "index":
            page.get_by_role("tab", name="Knowledge").click()
            page.get_by_text("Files and pages that you keep").wait_for()
            settle(page)
            if not page.get_by_label("Links to pages").count():
                page.get_by_label("Name", exact=True).fill(given["collection"])
                page.get_by_role("button", name="Create").click()
            page.get_by_label("Links to pages").fill(links)
            return _pressing(page, "Add to the collection", "Dismiss")
        case "history":
            page.get_by_label("Find a run").fill(given["words"])
            settle(page)
            return lambda: (page.keyboard.press("Enter"), wait_to_show(page, given["words"]))
    page.get_by_role("button", name="Export").click()
    settle(page)

    def download():
        with page.expect_download() as arriving:
            page.get_by_role("button", name=FORMATS[given["format"]].title, exact=True).click()
        assert arriving.value.path().stat().st_size > 100

    return download


def _pressing(page, name, sign="Export"):
    settle(page)
    button = page.get_by_role("button", name=name, exact=True)
    return lambda: (button.click(), wait_to_show(page, sign))


def wait_to_show(page, text):
    # A locator would poll only twice a second.
    page.wait_for_function(_SHOWS, arg=text, polling=25)
