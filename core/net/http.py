"""Every outgoing request: pages through the guard, services through their breakers."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import httpx
from h2.exceptions import H2Error

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.body import read_body
from core.net.contact import check_contact, user_agent
from core.net.guard import Guard, Resolver, is_loopback, page_url, system_resolver
from core.net.masking import redact_message
from core.net.pacing import Breaker, Lane
from core.net.replies import asked_wait, check_status, explain
from core.net.silence import SilenceTimer
from core.net.transport import Connections, GuardedTransport
from core.settings import Settings
from core.settings.general import Network
from core.store.calls import Call

T = TypeVar("T")
log = logging.getLogger("siftdesk")

LONGEST_WAIT = 30
MOST_REDIRECTS = 10
MODEL_STAGES = ("chat", "embed", "rerank")
# Only gzip and deflate: their expansion is bounded, so the size limit bounds memory too.
_ENCODINGS = {"Accept-Encoding": "gzip, deflate"}
_PAGE_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/pdf,*/*;q=0.8",
    **_ENCODINGS,
}
_NETWORK_FAULTS = (TimeoutError, OSError, httpx.HTTPError, httpx.InvalidURL, H2Error)
_MALFORMED = (
    ValueError,
    OverflowError,
    LookupError,
    TypeError,
    AttributeError,
    SyntaxError,
    RecursionError,
)


@dataclass(frozen=True)
class Service:
    """A remote service's name and manners."""

    name: str
    stage: str
    timeout: float = 15  # for one attempt
    per_second: float | None = None
    concurrency: int = 8
    trips_after: int = 3  # failed calls in a row that open the breaker; 0 never opens it
    extra_retries: int = 0  # for rate limits, beyond the setting
    retry_timeouts: bool = True  # once
    streams: bool = False  # so that `timeout` limits silence, not the whole reply


class _Traffic:
    """The sockets and queues of one event loop. No other loop can use them."""

    def __init__(self, network: Network, wire: httpx.AsyncBaseTransport | None) -> None:
        self.connections = Connections(network, wire)
        self.downloads = asyncio.Semaphore(network.concurrency)
        self.lanes: dict[object, Lane] = {}
        self.silence_timers: dict[Service, SilenceTimer] = {}


class Http:
    def __init__(
        self,
        settings: Settings,
        on_call: Callable[[Call], None] = lambda call: None,
        *,
        resolver: Resolver = system_resolver,
        wire: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._settings = settings
        self._on_call = on_call
        self._wire = wire
        self._by_loop: dict[asyncio.AbstractEventLoop, _Traffic] = {}
        self.guard = Guard(settings.network, resolver)
        no_exceptions = settings.network.model_copy(update={"allowed_hosts": []})
        self._public_guard = Guard(no_exceptions, resolver)
        self.breakers: dict[tuple[str, str], Breaker] = {}  # by stage and name

    @property
    def _traffic(self) -> _Traffic:
        """A script may give each job an `asyncio.run` of its own."""
        loop = asyncio.get_running_loop()
        if loop not in self._by_loop:
            for ended in [other for other in list(self._by_loop) if other.is_closed()]:
                self._by_loop.pop(ended, None)
            self._by_loop[loop] = _Traffic(self._settings.network, self._wire)
        return self._by_loop[loop]

    async def aclose(self) -> None:
        await self._traffic.connections.aclose()

    async def fetch(self, address: str) -> httpx.Response:
        """Download a page from a public or allowed address. The reply may have any final status."""
        url, network = page_url(address), self._settings.network
        key, lanes = (url.host, url.port or url.scheme), self._traffic.lanes
        if key not in lanes:
            lanes[key] = Lane(network.per_host, network.per_host_per_second, network.per_host)
        lane = lanes[key]
        response: httpx.Response | None = None

        async def send() -> httpx.Response:
            nonlocal response
            async with self._traffic.downloads, asyncio.timeout(network.timeout):
                agent = user_agent(network, for_page=True)
                request = httpx.Request("GET", url, headers={**_PAGE_HEADERS, "User-Agent": agent})
                response = await self._follow(request, self.guard)
            check_contact(response.url.host, response, network)
            if response.status_code in (408, 429, 502, 503, 504):
                self._heed(lane, url.host, response)
                check_status(url.host, response)
            return response

        service = Service("pages", "read", network.timeout, retry_timeouts=False)
        try:
            return await self._retry(service, url.host, lane, send)
        except SiftdeskError as error:
            if response is None or error.kind is not Cause.HTTP_ERROR:
                raise
            return response  # its body may tell a bot check from an outage

    async def relay(self, request: httpx.Request, page: httpx.URL) -> httpx.Response:
        """Send, once, a request that a page's scripts make. The reply may have any final status.

        The hosts that the analyst allowed are open only to a page that came from one of them.
        """
        network = self._settings.network
        guard = self.guard if self.guard.allows(page) else self._public_guard
        request.headers.update({**_ENCODINGS, "User-Agent": user_agent(network, for_page=True)})

        async def send() -> httpx.Response:
            async with self._traffic.downloads, asyncio.timeout(network.timeout):
                return await self._follow(request, guard)

        service = Service("pages", "read", network.timeout)
        return await self._attempt(service, page_url(str(request.url)).host, send)

    async def call(
        self,
        service: Service,
        request: httpx.Request,
        parse: Callable[[httpx.Response], T],
        check: Callable[[str, httpx.Response], None] = check_status,
    ) -> T:
        """Call an endpoint from the settings. `check`, then `parse`, may raise a SiftdeskError."""
        request.headers.update(_ENCODINGS)
        request.headers.setdefault("User-Agent", user_agent(self._settings.network))
        request.headers.setdefault("Accept", "*/*")  # arXiv answers 406 without one

        async def send() -> T:
            # Redirects are not followed: they could take the key to another host.
            async with self._silence_timer(service).watch() as heard:
                streamed = await self._traffic.connections.handle_async_request(request)
                streamed.request = request
                response = await read_body(streamed, self._settings.limits.download_mb, heard)
            try:
                check_contact(service.name, response, self._settings.network)
                check(service.name, response)
                return parse(response)
            except SiftdeskError as error:
                if error.retryable:
                    self._heed(self._lane(service), service.name, response)
                raise
            except _MALFORMED as error:
                message = say("{service} sent a reply that cannot be read.", service=service.name)
                raise SiftdeskError(Cause.BAD_REPLY, message) from error

        return await self.manage(service, request.url.host, send)

    async def manage(self, service: Service, host: str, send: Callable[[], Awaitable[T]]) -> T:
        """Give `send` the privacy rule, breaker, pacing, timeout and retries of `call`."""
        stays_here = service.stage in MODEL_STAGES and is_loopback(host)
        if self._settings.privacy.local_only and not stays_here:
            message = say("{service} was not called: “Local only” is on.", service=service.name)
            raise SiftdeskError(Cause.LOCAL_ONLY, message)
        breaker = self.breaker(service)
        if breaker.is_open:
            message = say(
                "{service} is resting for a minute after repeated failures. {reason}",
                service=service.name,
                reason=breaker.last_failure,
            )
            raise SiftdeskError(Cause.SUSPENDED, message)

        async def send_in_time() -> T:
            async with asyncio.timeout(None if service.streams else service.timeout):
                return await send()

        try:
            result = await self._retry(service, service.name, self._lane(service), send_in_time)
        except SiftdeskError as error:
            if error.kind is not Cause.NEEDS_CONTACT:  # resting would hide what to do
                breaker.failed(error.message)
            raise
        breaker.succeeded()
        return result

    def breaker(self, service: Service) -> Breaker:
        return self.breakers.setdefault((service.stage, service.name), Breaker(service.trips_after))

    def _silence_timer(self, service: Service) -> SilenceTimer:
        timer = SilenceTimer(service.timeout, service.concurrency)
        return self._traffic.silence_timers.setdefault(service, timer)

    def _lane(self, service: Service) -> Lane:
        key, lanes = (service.stage, service.name), self._traffic.lanes
        if key not in lanes:
            share = self._settings.network.rate_share
            rate = service.per_second and service.per_second * share
            lanes[key] = Lane(max(1, int(service.concurrency * share)), rate)
        return lanes[key]

    async def _retry(
        self,
        service: Service,
        name: str,
        lane: Lane,
        send: Callable[[], Awaitable[T]],
    ) -> T:
        attempt = 0
        while True:
            try:
                async with lane.turn():
                    return await self._attempt(service, name, send)
            except SiftdeskError as error:
                retries = self._settings.network.retries
                if error.kind is Cause.RATE_LIMITED:
                    retries += service.extra_retries
                elif error.kind is Cause.TIMEOUT:
                    retries = min(retries, int(service.retry_timeouts))
                if not error.retryable or attempt >= retries:
                    raise
            await asyncio.sleep(min(8, 0.4 * 2**attempt) * random.uniform(0.75, 1.25))
            attempt += 1

    async def _attempt(self, service: Service, name: str, send: Callable[[], Awaitable[T]]) -> T:
        started, failure = time.monotonic(), None
        try:
            result = await send()
        except (SiftdeskError, *_NETWORK_FAULTS) as error:
            failure = explain(name, service.timeout, error)
            failure.message = redact_message(failure.message, self._settings.secrets())
            failure.args = (failure.kind, failure.message)
        seconds = time.monotonic() - started
        self._on_call(Call(service.name, service.stage, seconds, failure.kind if failure else None))
        log.debug("%s %s %.3fs %s", service.stage, name, seconds, failure or "ok")
        if failure:
            raise failure from None
        return result

    def _heed(self, lane: Lane, name: str, response: httpx.Response) -> None:
        wait = asked_wait(response)
        if wait > LONGEST_WAIT:
            message = say(
                "{service} asks for a wait of {seconds} seconds. Try again later.",
                service=name,
                seconds=f"{wait:.0f}",
            )
            raise SiftdeskError(Cause.RATE_LIMITED, message)
        lane.pause(wait)

    async def _follow(self, request: httpx.Request, guard: Guard) -> httpx.Response:
        # A client for each page: cookies last through its redirects and no longer.
        transport = GuardedTransport(self._traffic.connections, guard)
        client = httpx.AsyncClient(transport=transport, timeout=None, trust_env=False)
        url = request.url
        for _ in range(MOST_REDIRECTS + 1):
            response = await client.send(request, stream=True)
            if response.next_request is None:
                return await read_body(response, self._settings.limits.download_mb)
            await response.aclose()
            request = response.next_request
            page_url(str(request.url))
        raise SiftdeskError(Cause.HTTP_ERROR, say("{host} redirects without end.", host=url.host))
