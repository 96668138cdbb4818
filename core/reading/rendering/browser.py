"""Starts the installed Chrome, Edge or Chromium with a fresh profile and no network of its own."""

import asyncio
import os
import shutil
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from playwright.async_api import Browser, Error, Playwright, async_playwright

from core.errors import Cause, SiftdeskError
from core.messages import say

MOST_BROWSERS = 2  # at once, for all jobs; each takes a few hundred MB
_PLACES = threading.BoundedSemaphore(MOST_BROWSERS)  # jobs may run on different event loops
_COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "chromium",
    "chromium-browser",
)
_CHANNELS = ("chrome", "msedge")  # Playwright knows where Windows and macOS keep these
# No name or numeric address resolves, so the browser can open no connection for a page or for
# itself. What a page asks for is handed to it by the relay.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_MEMORY_LIMIT = "--js-flags=--max-old-space-size=512"
_START_MILLISECONDS = 30_000


@asynccontextmanager
async def open_browser() -> AsyncIterator[Browser]:
    """Waits its turn. Leaving, cancelled or not, ends the browser and deletes its profile."""
    while not _PLACES.acquire(blocking=False):
        await asyncio.sleep(0.1)
    async with AsyncExitStack() as stack:
        stack.callback(_PLACES.release)
        # Shielded, since a driver that is cancelled halfway through its start would run on.
        starting = asyncio.ensure_future(async_playwright().start())
        stack.push_async_callback(lambda: asyncio.shield(_stop(starting)))
        try:
            playwright = await asyncio.shield(starting)
        except (Error, OSError, NotImplementedError) as error:
            raise _not_started(error) from error
        yield await _launch(playwright)


async def _stop(starting: asyncio.Future[Playwright]) -> None:
    """The driver closes its browsers as it stops."""
    await asyncio.wait([starting])
    if not starting.exception():
        await starting.result().stop()


async def _launch(playwright: Playwright) -> Browser:
    is_root = sys.platform != "win32" and os.geteuid() == 0  # the sandbox refuses to run as root
    paths = dict.fromkeys(filter(None, map(shutil.which, _COMMANDS)))
    failures = []
    for path, channel in [*((p, None) for p in paths), *((None, c) for c in _CHANNELS)]:
        try:
            return await playwright.chromium.launch(
                executable_path=path,
                channel=channel,
                chromium_sandbox=not is_root,
                args=[*_NO_NETWORK, _MEMORY_LIMIT],
                timeout=_START_MILLISECONDS,
            )
        except Error as error:
            if "is not found" not in error.message:
                failures.append(error)
    if failures:
        raise _not_started(failures[0])
    message = say("No Chrome, Edge or Chromium is installed to run them.")
    raise SiftdeskError(Cause.SCRIPT_ONLY, message)


def _not_started(error: Exception) -> SiftdeskError:
    reason = str(error).partition("\n")[0][:200] or type(error).__name__
    if "sandboxing failed" in str(error):
        reason = say("this system does not allow its sandbox")
    message = say("The browser could not be started: {reason}", reason=reason)
    return SiftdeskError(Cause.SCRIPT_ONLY, message)
