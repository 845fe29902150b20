"""One exchange over the wire: proxies, redirects, the guard, and caps on size and time."""

import asyncio
import json
import logging
import ssl
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, get_args
from urllib.request import getproxies, proxy_bypass

import httpx2
from httpx2 import URL

from litloop import __version__
from litloop.project.settings import ServiceName, Settings
from litloop.sources.http.guard import Resolver, public_address, system_resolver
from litloop.sources.results import SourceError

USER_AGENT = f"litloop/{__version__}"
_MAX_REDIRECTS = 8
_SHORTEST_KEY = 8
"""Anything shorter is a placeholder, and blotting it out would damage titles and links."""
_DOWNLOAD_PATIENCE = 8

# At DEBUG the connection pool logs response headers, in which Scopus has echoed the key.
logging.getLogger("httpcore2").setLevel(logging.INFO)


class TransientError(SourceError):
    """A failure that may not happen again."""

    def __init__(self, detail: str, *, timed_out: bool = False) -> None:
        super().__init__("unreachable", detail)
        self.timed_out = timed_out


@dataclass(frozen=True)
class Call:
    """A request. With `body` it is a POST of that JSON."""

    url: str
    remote: str = "web"
    """The name by which the proxy can be bypassed for it."""
    headers: Mapping[str, str] = field(default_factory=dict)
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Headers that follow no redirect to another host."""
    body: object = None
    download: bool = False
    on_sent: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: httpx2.Headers
    body: bytes
    redirected: bool = False
    """Whether another host answered than the one that was asked."""


class Network:
    """Connections, shared by every service. `transport` and `resolver` replace the system's in tests."""

    def __init__(
        self,
        settings: Settings,
        transport: httpx2.AsyncBaseTransport | None = None,
        resolver: Resolver = system_resolver,
    ) -> None:
        self._settings = settings
        self._injected = transport
        self._resolver = resolver
        self._transports: dict[str | None, httpx2.AsyncBaseTransport] = {}
        names = (*get_args(ServiceName), "searxng", "tavily", "brave")
        configured = filter(None, (getattr(settings, f"{name}_url") for name in names))
        self._exempt = {_origin(URL(url)) for url in configured}

    async def send(self, call: Call) -> Reply:
        """The final reply, whatever its status. Every hop passes the guard unless it is a service's."""
        if self._settings.offline:
            raise SourceError("unreachable", "Nothing is asked or downloaded offline. Drop --offline.")
        patience = self._settings.request_timeout * (_DOWNLOAD_PATIENCE if call.download else 1)
        try:
            async with asyncio.timeout(patience):
                return await self._follow(call)
        except (TimeoutError, httpx2.TimeoutException) as error:
            detail = "No answer came in time. Try later, or raise the setting request_timeout."
            raise TransientError(detail, timed_out=True) from error
        except (httpx2.InvalidURL, ValueError) as error:
            raise SourceError("rejected", f"That is not a usable URL: {error}") from error

    def without_keys(self, data: str) -> str:
        return self._settings.scrub(data, _SHORTEST_KEY)

    async def close(self) -> None:
        while self._transports:
            await self._transports.popitem()[1].aclose()

    async def _follow(self, call: Call) -> Reply:
        url = first = URL(call.url)
        cookies = httpx2.Cookies()
        for _ in range(_MAX_REDIRECTS):
            reply = await self._exchange(url, call, cookies)
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                return replace(reply, redirected=_origin(url) != _origin(first))
            url = url.join(reply.headers["location"])
            if _origin(url) != _origin(first):
                url, call = URL(self.without_keys(str(url))), replace(call, credentials={})
            if reply.status < 307:
                call = replace(call, body=None)
        raise SourceError("unreachable", f"It redirected more than {_MAX_REDIRECTS} times.")

    async def _exchange(self, url: URL, call: Call, cookies: httpx2.Cookies) -> Reply:
        address = None if _origin(url) in self._exempt else await public_address(url, self._resolver)
        proxy = self._proxy_for(url, call.remote)
        request = self._request(url, call)
        cookies.set_cookie_header(request)
        # Proxies route by name, and under TLS no other machine can pass for the host.
        if address and not (proxy and url.scheme == "https"):
            request.url = url.copy_with(host=address)
            request.extensions["sni_hostname"] = url.raw_host.decode()
            request.headers["Connection"] = "close"
        try:
            async with aclosing(await self._transport(proxy).handle_async_request(request)) as response:
                response.request = httpx2.Request("GET", url)
                cookies.extract_cookies(response)
                return Reply(str(url), response.status_code, response.headers, await self._read(response))
        except httpx2.TimeoutException:
            raise
        except (httpx2.RequestError, ssl.SSLError) as error:
            raise _explained(error, url.host, call.remote, proxied=bool(proxy)) from error

    def _request(self, url: URL, call: Call) -> httpx2.Request:
        async def trace(event: str, _: Any) -> None:
            if event.endswith("send_request_headers.complete"):
                call.on_sent()

        headers = {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip"}
        if call.body is not None:
            headers["Content-Type"] = "application/json"
        return httpx2.Request(
            "GET" if call.body is None else "POST",
            url,
            headers={**headers, **call.headers, **call.credentials},
            content=None if call.body is None else json.dumps(call.body),
            extensions={"trace": trace, "timeout": httpx2.Timeout(self._settings.request_timeout).as_dict()},
        )

    async def _read(self, response: httpx2.Response) -> bytes:
        cap, body = self._settings.max_download_mb, bytearray()
        async with aclosing(response.aiter_bytes()) as chunks:
            async for chunk in chunks:
                body += chunk
                if len(body) > cap * 1e6:
                    raise SourceError("rejected", f"The reply is over {cap:g} MB. Raise max_download_mb.")
        return bytes(body)

    def _proxy_for(self, url: URL, remote: str) -> str | None:
        proxies = getproxies()
        proxy = proxies.get(url.scheme) or proxies.get("all")
        if not proxy or remote in self._settings.proxy_bypass or proxy_bypass(url.netloc.decode()):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx2.create_ssl_context()

    def _transport(self, proxy: str | None) -> httpx2.AsyncBaseTransport:
        if proxy not in self._transports:
            try:
                self._transports[proxy] = self._injected or httpx2.AsyncHTTPTransport(self._tls, proxy=proxy)
            except (ImportError, ValueError) as error:
                detail = (
                    "The system's proxy is of a kind that cannot be used. Set HTTPS_PROXY to an http:// one."
                )
                raise SourceError("unreachable", detail) from error
        return self._transports[proxy]


def _origin(url: URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _explained(error: BaseException, host: str, remote: str, *, proxied: bool) -> SourceError:
    bypass = f"go around it with `litloop config set proxy_bypass {remote}`"
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        fix = "If your network inspects TLS, point SSL_CERT_FILE at its certificate"
        fix = f"The proxy may be breaking it. {fix}, or {bypass}" if proxied else fix
        return SourceError(
            "unreachable", f"TLS to {host} failed ({getattr(cause, 'reason', '') or cause}). {fix}."
        )
    fix = f"Check the proxy, or {bypass}" if proxied else "Check your network and the address"
    return TransientError(f"The connection to {host} failed ({str(error) or type(error).__name__}). {fix}.")
