"""Connections: which proxy a request takes, and pinning a page to its checked address."""

import ssl
from contextlib import suppress
from functools import cache
from ipaddress import ip_network
from urllib.request import getproxies, proxy_bypass

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.guard import Guard, is_loopback, literal_address
from core.settings.general import Network

KEPT_POOLS = 32


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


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


class _Pool(httpx.AsyncHTTPTransport):
    @property
    def is_idle(self) -> bool:
        return all(each.is_idle() or each.is_closed() for each in self._pool.connections)


class Connections(httpx.AsyncBaseTransport):
    """A pool for each host name, so that no TLS session serves a name it was not checked for."""

    def __init__(self, network: Network, wire: httpx.AsyncBaseTransport | None = None) -> None:
        self._network = network
        self._wire = wire
        self._pools: dict[tuple[str, str | None], _Pool] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        """Send to an endpoint from the settings, which is trusted wherever it is."""
        proxy = proxy_for(request.url, self._network)
        return await self._send(request, request.url.host, proxy)

    async def send_guarded(self, request: httpx.Request, guard: Guard) -> httpx.Response:
        """Send to a page. Connecting to the checked address defeats a changed DNS answer."""
        url = request.url
        if proxy_for(url, self._network):
            if not guard.allows(url):
                await guard.addresses(url)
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
            extensions={"sni_hostname": name, "timeout": {"connect": connect_timeout}},
        )
        return await self._send(pinned, name, None)

    async def _send(self, request: httpx.Request, host: str, proxy: str | None) -> httpx.Response:
        if self._wire:
            return await self._wire.handle_async_request(request)
        await self._close_oldest()
        try:
            pool = self._pools.pop((host, proxy), None) or _Pool(verify=_tls(), proxy=proxy)
        except (ValueError, httpx.InvalidURL):
            message = say("The proxy must be an http, https or socks5 address.")
            raise SiftdeskError(Cause.BAD_SETTINGS, message) from None
        self._pools[host, proxy] = pool  # last, as the most recently used
        return await pool.handle_async_request(request)

    async def _close_oldest(self) -> None:
        """A pool keeps its sockets until its next request, which for most hosts never comes."""
        for key in list(self._pools)[:-KEPT_POOLS]:
            if key in self._pools and self._pools[key].is_idle:
                await self._pools.pop(key).aclose()

    async def aclose(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].aclose()


class GuardedTransport(httpx.AsyncBaseTransport):
    def __init__(self, connections: Connections, guard: Guard) -> None:
        self._connections = connections
        self._guard = guard

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        return await self._connections.send_guarded(request, self._guard)
