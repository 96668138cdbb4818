"""Decides which addresses a page may be fetched from."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.suffixes import public_suffixes
from core.settings.general import Network

Resolver = Callable[[str], Awaitable[list[str]]]
IPAddress = IPv4Address | IPv6Address

PROXY_LOOKUP_SECONDS = 2  # where only the proxy resolves names, a look-up may never be answered

_HOST = re.compile(rb"[\w.-]+|[\da-fA-F.]*:.*")  # a name, or an IPv6 address
_FAKE_IP = ip_network("198.18.0.0/15")
_NAT64 = ip_network("64:ff9b::/96")
_PLATFORM_SERVICES = ip_address("168.63.129.16")  # Azure's, private in all but its number


async def system_resolver(host: str) -> list[str]:
    records = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(record[4][0]) for record in records))


def literal_address(host: str) -> IPAddress | None:
    """The address that a host spells out, also in decimal, octal, hex or short form."""
    try:
        return ip_address(host)
    except ValueError:
        try:
            return IPv4Address(socket.inet_aton(host.rstrip(".")))
        except (OSError, ValueError):
            return None


def is_loopback(host: str) -> bool:
    address = literal_address(host)
    return address.is_loopback if address else host.rstrip(".").rpartition(".")[2] == "localhost"


def is_public(address: IPAddress) -> bool:
    if isinstance(address, IPv6Address):
        embedded = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or embedded:
            return is_public(inner)
        if address.is_site_local:
            return False
    special = address.is_multicast or address.is_reserved or address == _PLATFORM_SERVICES
    return address.is_global and not special


def page_url(text: str) -> httpx.URL:
    """Parse a page's address, which must be http or https."""
    try:
        url = httpx.URL(text)
        is_host = url.host and _HOST.fullmatch(url.raw_host)
        if url.scheme in ("http", "https") and is_host and 0 < (url.port or 1) < 65536:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    message = say("{url} is not an http or https address.", url=text[:200])
    raise SiftdeskError(Cause.BAD_INPUT, message)


class Guard:
    def __init__(self, network: Network, resolver: Resolver = system_resolver) -> None:
        self._network = network
        self._resolver = resolver
        self._allowed = {host.strip().lower() for host in network.allowed_hosts}

    def allows(self, url: httpx.URL) -> bool:
        """Whether the analyst has vouched for this host."""
        port = url.port or (443 if url.scheme == "https" else 80)
        names = (url.host, f"[{url.host}]")
        return any({name, f"{name}:{port}"} & self._allowed for name in names)

    async def addresses(self, url: httpx.URL) -> list[str]:
        """The checked addresses to connect to. One private answer refuses the host."""
        literal = literal_address(url.host)
        allowed = self.allows(url)
        if is_loopback(url.host) and not allowed:
            raise _refusal(url.host)
        found = [literal] if literal else [ip_address(a) for a in await self._resolve(url)]
        for address in found:
            if allowed or is_public(address):
                continue
            if literal or address not in _FAKE_IP:
                raise _refusal(url.host)
            if not self._network.allow_fake_ip:
                message = say(
                    "{host} resolves to a fake address, as it does under Clash and similar "
                    "proxies. Switch on “Allow fake-IP DNS” in Settings.",
                    host=url.host,
                )
                raise SiftdeskError(Cause.FAKE_IP, message)
        return [str(address) for address in found]

    async def check_for_proxy(self, url: httpx.URL) -> None:
        """As `addresses`, but a name under a public suffix may be one that only the proxy finds."""
        try:
            async with asyncio.timeout(PROXY_LOOKUP_SECONDS):
                await self.addresses(url)
            return
        except TimeoutError:
            pass
        except SiftdeskError as error:
            if error.kind is not Cause.UNREACHABLE:
                raise
        name = public_suffixes()(url.host)
        if not (name.domain and name.suffix) or name.suffix.endswith("arpa"):
            raise _refusal(url.host)

    async def _resolve(self, url: httpx.URL) -> list[str]:
        try:
            if found := await self._resolver(url.raw_host.decode()):
                return found
        except (OSError, UnicodeError):
            pass
        message = say("The name {host} could not be found. Check the address.", host=url.host)
        raise SiftdeskError(Cause.UNREACHABLE, message)


def _refusal(host: str) -> SiftdeskError:
    message = say(
        "{host} is a private address, so it was not read. "
        "If you trust it, allow it in Settings or with --allow-host.",
        host=host,
    )
    return SiftdeskError(Cause.PRIVATE_ADDRESS, message, host=host)
