"""The app as a real server process, and Chromium to look at it."""

import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from tests.support.isolation import isolated_environment

ROOT = Path(__file__).parents[2]
LOOPBACK = {"network": {"allowed_hosts": ["127.0.0.1"]}}
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class App:
    """`streamlit run app.py` on a free loopback port, with its own data folder."""

    def __init__(self, home, script=ROOT / "app.py", **variables):
        self.script = script
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home.with_suffix(".log")
        self.environment = {**isolated_environment(self.home), **variables}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        options = [f"--server.port={self.port}", "--server.headless=true"]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "streamlit", "run", self.script, *options],
                env=self.environment,
                cwd=self.home,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)
        self.process.kill()
        raise RuntimeError(self.log.read_text("utf-8"))

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def configure(self, **sections):
        """Replace the settings file. Pages on loopback may be read unless `network` says not."""
        draft = self.home / "settings.new"
        draft.write_text(json.dumps({**LOOPBACK, **sections}), "utf-8")
        draft.replace(self.home / "settings.json")

    @property
    def saved_settings(self):
        return json.loads((self.home / "settings.json").read_bytes())

    def client(self, **options):
        return httpx.Client(base_url=self.url, trust_env=False, timeout=60, **options)


@contextmanager
def chromium():
    """The system's Chromium, or else Playwright's own. It can resolve no host name."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM
        )
        yield browser
        browser.close()


def settle(page):
    """Wait until the script has run and nothing on the page is stale."""
    page.wait_for_timeout(200)
    page.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()
    page.locator("[data-stale=true]").first.wait_for(state="detached")


def ask(page, request, links="", text="", files=(), button="Summarize"):
    """Fill in the Summarize form, and send it unless `button` is None."""
    page.get_by_label("What do you want to know?").fill(request)
    page.get_by_label("Links", exact=True).fill(links)
    page.get_by_label("Text", exact=True).fill(text)
    if files:
        with page.expect_response(lambda response: "upload_file" in response.url):
            page.locator("input[type=file]").set_input_files(files)
        settle(page)
    if button:
        page.get_by_role("button", name=button, exact=True).click()


def download(page, format):
    """The bytes of one file from the Export menu."""
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=format, exact=True).click()
    page.keyboard.press("Escape")
    return Path(started.value.path()).read_bytes()
