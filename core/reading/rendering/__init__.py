"""Runs a page's scripts in the browser that is installed, and returns what they drew."""

import asyncio
import time
from importlib.resources import files
from typing import NamedTuple

import httpx
from playwright.async_api import Browser, Error, Page

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.rendering.browser import open_browser
from core.reading.rendering.relay import Relay
from core.services import Services

_LOOK_EVERY = 0.2  # seconds
_SETTLED_SECONDS = 0.6  # without a change or a request
_PATIENCE_SECONDS = 3  # for a timer to draw the text, or for requests that never stop
_OPENING_SECONDS = 30  # for a tab to open, which the page has no part in
_GRACE_SECONDS = 3  # past the deadline, to copy the page
_FEW_CHARACTERS = 200
_TEXT_LENGTH = """
[document, ...[...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument)]
  .reduce((sum, one) => sum + (one?.body?.innerText.length ?? 0), 0)
"""
_NO_SOCKETS = """
for (const name of ["WebSocket", "WebSocketStream", "WebTransport", "RTCPeerConnection",
                    "webkitRTCPeerConnection", "SharedWorker"]) delete globalThis[name];
"""


class Rendered(NamedTuple):
    html: str
    url: str
    failure: SiftdeskError | None  # why it may be incomplete


async def render(response: httpx.Response, services: Services) -> Rendered:
    """`response` is the page as it was fetched. Raises if no browser can draw it in time."""
    seconds = services.settings.readers.script_seconds
    relay = Relay(response, services)
    async with open_browser() as browser:
        try:
            async with asyncio.timeout(_OPENING_SECONDS) as deadline:
                page = await _load(browser, relay)
                deadline.reschedule(asyncio.get_running_loop().time() + seconds + _GRACE_SECONDS)
                is_settled = await _settle(page, relay, seconds)
                most = int(services.settings.limits.download_mb * 1e6)
                html = await page.evaluate(files(__name__).joinpath("copy.js").read_text(), most)
        except TimeoutError:
            raise _too_slow(seconds) from None
        except Error as error:
            raise relay.failure or _crashed() from error
        finally:
            await relay.aclose()
    if relay.moved:
        raise relay.moved
    if not isinstance(html, str) or len(html) > most:
        message = say("The page that the scripts drew is over the download limit.")
        raise SiftdeskError(Cause.TOO_LARGE, message)
    return Rendered(
        html, relay.address, relay.failure or (None if is_settled else _too_slow(seconds))
    )


async def _load(browser: Browser, relay: Relay) -> Page:
    context = await browser.new_context(accept_downloads=False, service_workers="block")
    context.set_default_timeout(0)  # the one deadline is the caller's
    await context.add_init_script(_NO_SOCKETS)
    page = await context.new_page()
    # Only this page is routed, so a window that it opens reaches nothing.
    await page.route("**/*", relay.answer)
    await page.goto(relay.address, wait_until="commit")
    return page


async def _settle(page: Page, relay: Relay, seconds: float) -> bool:
    """Wait until the text stops changing. False if requests were still open at the deadline."""
    length, changed = -1, time.monotonic()
    deadline = changed + seconds
    while (now := time.monotonic()) < deadline:
        try:
            current = await page.evaluate(_TEXT_LENGTH)
        except Error:  # between two addresses
            current = -1
        if current != length or not isinstance(current, int):
            length, changed = current if isinstance(current, int) else -1, now
        unchanged = now - changed
        quiet = 0 if relay.waiting else min(unchanged, now - relay.last_answer)
        has_text = length > _FEW_CHARACTERS
        if quiet > (_SETTLED_SECONDS if has_text else _PATIENCE_SECONDS):
            return True
        if relay.moved or (has_text and unchanged > _PATIENCE_SECONDS and not relay.waiting):
            return True  # a tracker's requests come and go without end
        await asyncio.sleep(_LOOK_EVERY)
    return not relay.waiting


def _too_slow(seconds: float) -> SiftdeskError:
    message = say("Its scripts did not finish within {seconds} seconds.", seconds=f"{seconds:g}")
    return SiftdeskError(Cause.TIMEOUT, message, retryable=True)


def _crashed() -> SiftdeskError:
    return SiftdeskError(Cause.SCRIPT_ONLY, say("The browser could not show the page."))
