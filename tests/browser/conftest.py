from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.app import App, chromium

PATIENCE_MS = 90_000  # the first run on a busy machine loads the models

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all tests, so that the models load once. Its history is shared too."""
    with App(tmp_path_factory.mktemp("app") / "home") as running:
        yield running


@pytest.fixture
def app(server):
    """The shared server, back at its default settings. A fault in any page fails the test."""
    server.configure()
    logged = server.log.stat().st_size
    yield server
    output = server.log.read_bytes()[logged:].decode(errors="replace")
    assert "Traceback" not in output, output


@pytest.fixture
def start_app(tmp_path):
    """start_app(VARIABLE="...") gives a server of its own, with an empty data folder."""
    with ExitStack() as stack:
        yield lambda **variables: stack.enter_context(App(tmp_path / "app", **variables))


@pytest.fixture(scope="module")
def browser():
    # Not for the session: Playwright holds an event loop that async tests would trip over.
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """visit(url, locale="zh-CN", width=820) opens a page in a fresh browser profile.

    `page.foreign_requests` lists what it asked of any other server, and `page.received` holds
    every WebSocket frame that it got.
    """
    with ExitStack() as stack:

        def open_page(url, locale="en-US", width=1280, height=900, **options):
            size = {"width": width, "height": height}
            context = browser.new_context(locale=locale, viewport=size, **options)
            stack.callback(context.close)
            context.set_default_timeout(PATIENCE_MS)
            page = context.new_page()
            page.foreign_requests, page.received = [], []

            def note(request):
                asked = urlsplit(request.url)
                if asked.scheme.startswith("http") and asked.netloc != urlsplit(url).netloc:
                    page.foreign_requests.append(request.url)

            context.on("request", note)
            page.on(
                "websocket",
                lambda socket: socket.on("framereceived", lambda data: page.received.append(data)),
            )
            page.goto(url)
            return page

        yield open_page
