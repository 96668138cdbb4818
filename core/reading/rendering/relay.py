"""Answers the browser's requests through Siftdesk's own guard, proxy and size limits."""

import asyncio
import time
from contextlib import suppress
from html import escape

import httpx
from playwright.async_api import Error, Request, Route

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.guard import page_url
from core.net.suffixes import is_same_site
from core.reading.html.onward import Moved
from core.reading.walls import refusal
from core.services import Services

MOST_REQUESTS = 300  # for one page
_AT_ONCE = 6  # as in a browser
_CARRIES_TEXT = ("document", "script", "stylesheet", "xhr", "fetch")
_OWN_HEADERS = ("host", "connection", "content-length", "transfer-encoding")


class Relay:
    def __init__(self, response: httpx.Response, services: Services) -> None:
        self._services = services
        self._page = response.url
        self._fetched: httpx.Response | None = response  # a page that is not to be asked for again
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._requests = self._bytes = 0
        self.waiting: set[asyncio.Task[httpx.Response]] = set()
        self.address = _address(response)  # of the page now shown
        self.last_answer = time.monotonic()
        self.moved: Moved | None = None
        self.failure: SiftdeskError | None = None  # the first that may have cost some text

    async def answer(self, route: Route) -> None:
        request = route.request
        with suppress(Error):  # the page is gone
            try:
                if _is_the_page(request):
                    await self._navigate(route)
                elif request.resource_type in _CARRIES_TEXT:
                    await _fulfil(route, await self._response(request))
                else:
                    await route.abort("aborted")
            except SiftdeskError as error:
                if isinstance(error, Moved):
                    self.moved = error
                elif self._is_the_sites_own(request) or error.kind is Cause.TOO_LARGE:
                    self.failure = self.failure or error
                await route.abort("aborted")

    async def aclose(self) -> None:
        self._requests = MOST_REQUESTS
        for task in self.waiting:
            task.cancel()
        await asyncio.gather(*self.waiting, return_exceptions=True)

    async def _navigate(self, route: Route) -> None:
        response = self._fetched or await self._response(route.request)
        if not response.is_success:
            raise refusal(response.status_code, response.url.host, response.content[:200_000])
        if not self._fetched and "html" not in response.headers.get("content-type", "html"):
            raise Moved(_address(response))  # to a file, which needs no browser
        if self._fetched or response.url == page_url(route.request.url):
            self._fetched, self.address = None, _address(response)
            await _fulfil(route, response)
        else:  # it was redirected, and the browser must take the new address for relative links
            self._fetched = response
            forward = f'<meta http-equiv="refresh" content="0; url={escape(_address(response))}">'
            await route.fulfill(content_type="text/html", body=forward)

    async def _response(self, request: Request) -> httpx.Response:
        task = asyncio.create_task(self._send(request))
        self.waiting.add(task)
        try:
            response = await task
        finally:
            self.waiting.discard(task)
            self.last_answer = time.monotonic()
        if response.is_server_error and self._is_the_sites_own(request):
            self.failure = self.failure or refusal(response.status_code, response.url.host)
        return response

    async def _send(self, request: Request) -> httpx.Response:
        headers = {
            name.encode(): value.encode()
            for name, value in (await request.all_headers()).items()
            if name not in _OWN_HEADERS and not name.startswith(":")
        }
        body = request.post_data_buffer or b""
        async with self._turns:
            self._spend(len(body), requests=1)
            outgoing = httpx.Request(
                request.method, page_url(request.url), headers=headers, content=body
            )
            response = await self._services.http.relay(outgoing, self._page)
        self._spend(len(response.content))
        return response

    def _spend(self, size: int, requests: int = 0) -> None:
        """All that a page loads counts as one download."""
        self._requests += requests
        self._bytes += size
        megabytes = self._services.settings.limits.download_mb
        if self._bytes > megabytes * 1e6 or (requests and self._requests > MOST_REQUESTS):
            message = say(
                "Its scripts ask for more than {requests} files or {limit} MB.",
                requests=MOST_REQUESTS,
                limit=f"{megabytes:g}",
            )
            raise SiftdeskError(Cause.TOO_LARGE, message)

    def _is_the_sites_own(self, request: Request) -> bool:
        """A tracker or an advertisement that fails costs no text."""
        return _is_the_page(request) or is_same_site(request.url, self.address)


def _is_the_page(request: Request) -> bool:
    return request.is_navigation_request() and request.frame.parent_frame is None


def _address(response: httpx.Response) -> str:
    return str(response.url.copy_with(userinfo=b""))


async def _fulfil(route: Route, response: httpx.Response) -> None:
    url = response.url
    headers = {name: value for name, value in response.headers.items() if name not in _OWN_HEADERS}
    if cookies := response.headers.get_list("set-cookie"):
        headers["set-cookie"] = "\n".join(cookies)
    # Playwright would otherwise let any page read the reply.
    headers.setdefault("access-control-allow-origin", f"{url.scheme}://{url.netloc.decode()}")
    await route.fulfill(status=response.status_code, headers=headers, body=response.content)
