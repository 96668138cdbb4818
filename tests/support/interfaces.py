"""A small web to work on, and the ways to reach Siftdesk from outside."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from core.settings import layers
from tests.support.isolation import NO_DEFAULT_PROVIDERS, NO_MODELS
from tests.support.web import article

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "core.interfaces.cli"]

REQUEST = "How high is the tide in the Bay of Fundy?"
FACT = "The tide in the Bay of Fundy reaches a height of 16 metres."
CHINESE_FACT = "钱塘江大潮的最大潮差可达8.93米，每年吸引大量游客前来观潮。"
TIDES = article(
    "Tides of Fundy",
    FACT,
    "Fishing boats rest on the mud twice a day, and their crews plan all their work around it.",
    'The shore is lined with red cliffs, which <a href="/cliffs">visitors</a> come far to see.',
)
BORE = article(
    "钱塘江大潮",
    CHINESE_FACT,
    "观潮的最佳时间是农历八月十八，沿江的海宁盐官镇是历史最悠久的观潮地点之一。",
)
POWER = article(
    "Tidal power",
    "A test site in the Bay of Fundy draws power from a tide that is 13 metres high there.",
    "Engineers moor their turbines in the passage and inspect them every month for damage.",
)


def serve_tides(web):
    """Three pages, and a SearXNG that finds them. Saves settings that use no model."""
    pages = {"/tides": TIDES, "/power": POWER, "/bore": BORE}
    urls = [web.serve(path, page) for path, page in pages.items()]
    snippets = [FACT, "Power from the tide in the Bay of Fundy.", CHINESE_FACT]
    titles = ["Tides of Fundy", "Tidal power", "钱塘江大潮"]
    hits = zip(urls, titles, snippets, strict=True)
    web.serve("/search", {"results": [{"url": u, "title": t, "content": c} for u, t, c in hits]})
    layers.save(
        {
            **NO_MODELS,
            "network": {"allowed_hosts": [f"127.0.0.1:{web.server_port}"], "retries": 0},
            "providers": {**NO_DEFAULT_PROVIDERS, "searxng": {"base_url": web.url}},
        }
    )
    return urls


def use_local_models():
    layers.save({name: {"enabled": True} for name in NO_MODELS})


def child_environment(**more):
    return {**os.environ, "PYTHONPATH": str(ROOT), **more}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def started(command, port=None, **options):
    """A child process, once it listens on the port. It is ended on leaving."""
    with subprocess.Popen(command, **{"env": child_environment(), **options}) as process:
        try:
            wait_until(lambda: port is None or process.poll() is not None or is_listening(port))
            yield process
        finally:
            process.kill()


def events_in(response):
    """The name and the data of each server-sent event."""
    lines = [line.partition(": ") for line in response.text.splitlines()]
    names = [value for field, _, value in lines if field == "event"]
    data = [json.loads(value) for field, _, value in lines if field == "data"]
    return list(zip(names, data, strict=True))
