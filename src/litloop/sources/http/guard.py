"""The URL guard: what a model or a record names is fetched only from a public address."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL

from litloop.sources.results import SourceError

Resolver = Callable[[str], Awaitable[list[str]]]

_NAT64 = ip_network("64:ff9b::/96")


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


async def public_address(url: URL, resolve: Resolver) -> str:
    """The address to connect to. Looking the name up a second time could give another one."""
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        raise SourceError("rejected", "Only http(s) addresses without a user name are fetched.")
    try:
        addresses = [ip_address(url.host)]
    except ValueError:
        addresses = await _look_up(url.raw_host.decode(), resolve)
    if not all(map(_is_public, addresses)):
        raise SourceError("rejected", f"{url.host} is not a public address, so it is not fetched.")
    return str(min(addresses, key=lambda address: address.version))


async def _look_up(host: str, resolve: Resolver) -> list[IPv4Address | IPv6Address]:
    try:
        addresses = [ip_address(address) for address in await resolve(host)]
    except (OSError, ValueError):
        addresses = []
    if not addresses:
        raise SourceError("unreachable", f"The name {host} could not be resolved. Check it and your network.")
    return addresses


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if wrapped := address.ipv4_mapped or address.sixtofour or translated:
            return _is_public(wrapped)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)
