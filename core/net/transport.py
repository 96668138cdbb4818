"""Connections: which proxy a request takes, and pinning a page to its checked address."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial
from ipaddress import ip_network
from typing import Any, NamedTuple
from urllib.request import getproxies, proxy_bypass

import httpx
from h2.exceptions import H2Error

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.guard import Guard, is_loopback, literal_address
from core.net.tls import tls_context
from core.settings.general import Network

KEPT_CONNECTIONS = 64


def proxy_for(url: httpx.URL, network: Network) -> str | None:
    """One policy for all outgoing requests: the setting, else the system's, less NO_PROXY."""
    system = getproxies()
    proxy = network.proxy.get_secret_value() or system.get(url.scheme) or system.get("all")
    if not proxy or is_loopback(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    if address := literal_address(url.host):
        for entry in system.get("no", "").split(","):
            with suppress(ValueError):  # most entries are names, not ranges
                if address in ip_network(entry.strip(), strict=False):
                    return None
    return proxy if "://" in proxy else f"http://{proxy}"


def library_client_options(address: str, network: Network) -> dict[str, Any]:
    """Our proxy and certificates, for a library that builds its own httpx client."""
    proxy = proxy_for(httpx.URL(address), network)
    return {"proxy": proxy, "verify": tls_context(), "trust_env": False}


class _Route(NamedTuple):
    """The name is part of it, so that no TLS session serves a name it was not checked for."""

    name: str
    origin: bytes
    proxy: str | None
    http2: bool


class _Body(httpx.AsyncByteStream):
    """A reply's body, which says on closing whether it was read to its end."""

    def __init__(self, reply: httpx.Response, release: Callable[[bool], Awaitable[None]]) -> None:
        self._reply, self._release = reply, release
        self._is_whole = False

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self._reply.aiter_raw():
            yield piece
        self._is_whole = True

    async def aclose(self) -> None:
        try:
            await self._reply.aclose()
        finally:
            await self._release(self._is_whole)


class Connections(httpx.AsyncBaseTransport):
    """Lends each request a connection of its own, over HTTP/2 where the server speaks it.

    Connections are not multiplexed, because httpcore never resets an abandoned HTTP/2 stream: a
    cancelled chat reply would go on being billed, and a refused download would stall the others.
    """

    def __init__(self, network: Network, wire: httpx.AsyncBaseTransport | None = None) -> None:
        self._network = network
        self._wire = wire
        self._idle: list[tuple[_Route, httpx.AsyncHTTPTransport]] = []  # the oldest first
        self._http1_only: set[str] = set()

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        """Send to an endpoint from the settings, which is trusted wherever it is."""
        proxy = proxy_for(request.url, self._network)
        return await self._send(request, request.url.host, proxy)

    async def send_guarded(self, request: httpx.Request, guard: Guard) -> httpx.Response:
        """Send to a page. Connecting to the checked address defeats a changed DNS answer."""
        url = request.url
        if proxy_for(url, self._network):
            if not guard.allows(url):
                await guard.check_for_proxy(url)
            return await self.handle_async_request(request)
        *others, last = await guard.addresses(url)
        for address in others[:3]:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):  # the next may answer
                return await self._send_pinned(request, address, connect_timeout=3)
        return await self._send_pinned(request, last, connect_timeout=None)

    async def _send_pinned(
        self, request: httpx.Request, address: str, connect_timeout: float | None
    ) -> httpx.Response:
        name = request.url.raw_host.decode()
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={"sni_hostname": name, "timeout": {"connect": connect_timeout}},
        )
        return await self._send(pinned, name, None)

    async def _send(self, request: httpx.Request, host: str, proxy: str | None) -> httpx.Response:
        if self._wire:
            return await self._wire.handle_async_request(request)
        origin = request.url.raw_scheme + b"://" + request.url.netloc
        route = _Route(host, origin, proxy, http2=host not in self._http1_only)
        connection = self._borrow(route)
        try:
            reply = await connection.handle_async_request(request)
        except BaseException as error:
            if isinstance(error, httpx.ProtocolError | H2Error):
                self._http1_only.add(host)  # some servers offer HTTP/2 and then fail at it
            await connection.aclose()
            raise
        body = _Body(reply, partial(self._release, route, connection))
        return httpx.Response(
            reply.status_code, headers=reply.headers, stream=body, extensions=reply.extensions
        )

    def _borrow(self, route: _Route) -> httpx.AsyncHTTPTransport:
        for index in reversed(range(len(self._idle))):
            if self._idle[index][0] == route:
                return self._idle.pop(index)[1]
        try:
            is_secure = (route.proxy or "").startswith("https:")
            proxy = route.proxy and httpx.Proxy(
                route.proxy, ssl_context=tls_context() if is_secure else None
            )
            return httpx.AsyncHTTPTransport(
                verify=tls_context(route.http2), http2=route.http2, proxy=proxy
            )
        except (ValueError, httpx.InvalidURL):
            message = say("The proxy must be an http, https or socks5 address.")
            raise SiftdeskError(Cause.BAD_SETTINGS, message) from None

    async def _release(
        self, route: _Route, connection: httpx.AsyncHTTPTransport, is_reusable: bool
    ) -> None:
        if not is_reusable:
            await connection.aclose()
            return
        self._idle.append((route, connection))
        if len(self._idle) > KEPT_CONNECTIONS:
            await self._idle.pop(0)[1].aclose()

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop()[1].aclose()


class GuardedTransport(httpx.AsyncBaseTransport):
    def __init__(self, connections: Connections, guard: Guard) -> None:
        self._connections = connections
        self._guard = guard

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        return await self._connections.send_guarded(request, self._guard)
