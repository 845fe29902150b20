"""The base of every service: a request that is paced, retried, cached, and ends in a distinct outcome."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import ClassVar, TypeVar, get_args
from urllib.parse import quote, urlencode
from weakref import WeakValueDictionary
from xml.etree.ElementTree import ParseError

from litloop.project.settings import ServiceName, Settings
from litloop.sources.http.cache import ReplyCache
from litloop.sources.http.limiter import Limiter
from litloop.sources.http.network import USER_AGENT, Call, Network, Reply, TransientError
from litloop.sources.http.refusals import failure_of
from litloop.sources.results import NotFoundError, SourceError

log = logging.getLogger(__name__)

T = TypeVar("T")

_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, ParseError)
_FAILURES_BEFORE_PAUSE = 3
_PAUSE_SECONDS = 120
_EVERYTHING = "*"


@dataclass(frozen=True)
class Request:
    """What is asked of a service, without any credentials."""

    path: str
    """Below the base URL, or a whole URL."""
    params: Mapping[str, object] | None = None
    """Those that are None are left out."""
    lane: str = ""
    accept: str = "application/json"
    body: object = None
    may_be_missing: bool = False
    """404 means that there is no such record, and not that the address is wrong."""
    may_be_refused: bool = False
    """It tries something optional, so a failure says nothing about the service's health."""
    cached: bool = True
    download: bool = False


class Client:
    """One service, shared by all workers. A subclass states its limits and reads its own replies."""

    name: ClassVar[str]
    title: ClassVar[str]
    key_setting: ClassVar[str] = ""
    quotas: ClassVar[Mapping[str, str]] = {}
    """The allowance that each lane draws on. A spent one pauses only its lanes."""
    attempts: ClassVar[int] = 3
    throttled: ClassVar[tuple[int, ...]] = (429,)

    def __init__(self, settings: Settings, network: Network, cache: ReplyCache) -> None:
        self.settings = settings
        self.base_url: str = getattr(settings, f"{self.name}_url", None) or ""
        secret = getattr(settings, self.key_setting, None)
        self.key: str = secret.get_secret_value() if secret else ""
        self.budget = ""
        """What the last reply said is left of the allowance."""
        self._network, self._cache = network, cache
        self._remote = self.name if self.name in get_args(ServiceName) else "web"
        self._own_rate = next((r for name, r in settings.rate_limits.items() if name == self._remote), None)
        rates, at_once = self.limits()
        self._limiter = Limiter({"": self._own_rate} if self._own_rate else rates, at_once)
        self._in_flight: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._pauses: dict[str, tuple[float, SourceError]] = {}
        self._failures = 0

    def limits(self) -> tuple[Mapping[str, float], int]:
        """The published requests a second by lane, and how many may run at once."""
        return {"": 5}, 4

    def credentials(self) -> dict[str, str]:
        """Headers for this service's host alone."""
        return {}

    def private_params(self) -> dict[str, str]:
        """URL parameters that stay out of the cache's keys."""
        return {}

    def observe(self, reply: Reply, lane: str) -> None:
        """Learn the limits and the budget from a reply's headers."""

    def wait_asked(self, reply: Reply) -> float | None:
        """How many seconds a throttling reply asks us to stay away, if it says."""
        value = reply.headers.get("retry-after", "")
        if value.replace(".", "", 1).isdecimal():
            return float(value)
        with suppress(ValueError, OverflowError):
            return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
        return None

    def set_rate(self, lane: str, per_second: float) -> None:
        if per_second > 0 and not self._own_rate:
            self._limiter.rates[lane] = per_second

    async def get(self, request: Request, read: Callable[[bytes], T]) -> T:
        """What `read` makes of the reply. Only a reply that it can read is cached."""
        key = json.dumps([self._url(request, {}), request.accept, request.body])
        # The same request from two workers is sent once.
        async with self._in_flight.setdefault(key, asyncio.Lock()):
            body = self._cache.get(key) if request.cached else None
            if body is None:
                async with self._limiter.place():
                    return await self._ask(request, read, key)
        if not body:
            raise NotFoundError(f"{self.title} has no such record.")
        return self._read(body, read)

    async def _ask(self, request: Request, read: Callable[[bytes], T], key: str) -> T:
        self._refuse_if_paused(request.lane)
        try:
            body = await self._answer(request)
            result = None if body is None else (self._read(body, read),)
        except SourceError as error:
            if error.status in ("unreachable", "not_entitled") and not request.may_be_refused:
                self._count_failure(error)
            raise
        self._failures = 0
        if request.cached:
            self._cache.put(key, body or b"")
        if result is None:
            raise NotFoundError(f"{self.title} has no such record.")
        return result[0]

    def _read(self, body: bytes, read: Callable[[bytes], T]) -> T:
        try:
            return read(body)
        except _UNREADABLE as error:
            fix = f"Check the setting {self.name}_url, and whether your network wants you to sign in."
            raise SourceError("unreachable", f"{self.title}'s reply was not in its format. {fix}") from error

    async def _answer(self, request: Request) -> bytes | None:
        """The body of a success, or None for a record that does not exist."""
        reply = await self._persist(request)
        if reply.status == 404 and request.may_be_missing and not reply.redirected:
            return None
        if reply.status != 200:
            raise failure_of(reply, self.title, self.name, self.key_setting, self.settings.scrub)
        if request.download:
            return reply.body
        # Scopus repeats a key in the links of its replies. Latin-1 carries any bytes there and back.
        return self._network.without_keys(reply.body.decode("latin-1")).encode("latin-1")

    async def _persist(self, request: Request) -> Reply:
        """The first reply that is worth keeping, or else the last."""
        call, attempt = self._call(request), 0
        while True:
            attempt += 1
            wait = self.settings.retry_wait * 2 ** (attempt - 1)
            await self._limiter.turn(request.lane)
            self._refuse_if_paused(request.lane)
            try:
                reply = await self._network.send(call)
            except TransientError as error:
                if attempt > 1:
                    raise self._given_up(error) from error
            else:
                self.observe(reply, request.lane)
                if reply.status in self.throttled or (reply.status == 503 and "retry-after" in reply.headers):
                    self._back_off(reply, request.lane, 2 * wait)
                elif reply.status < 500:
                    return reply
                if attempt >= self.attempts:
                    return reply
            await asyncio.sleep(wait)

    def _call(self, request: Request) -> Call:
        contact = f" (mailto:{self.settings.email})" if self.settings.email else ""
        return Call(
            self._url(request, self.private_params()),
            self._remote,
            headers={"Accept": request.accept},
            credentials={"User-Agent": USER_AGENT + contact} | self.credentials(),
            body=request.body,
            download=request.download,
            on_sent=lambda: self._limiter.stamp(request.lane),
        )

    def _url(self, request: Request, private: dict[str, str]) -> str:
        params = {
            name: value for name, value in (request.params or {}).items() if value is not None
        } | private
        address = request.path if request.path.startswith("http") else self.base_url + request.path
        return f"{address}?{urlencode(params, quote_via=quote, errors='replace')}" if params else address

    def _back_off(self, reply: Reply, lane: str, otherwise: float) -> None:
        asked = self.wait_asked(reply)
        if asked is None or asked <= self.settings.longest_wait:
            self._limiter.hold(otherwise if asked is None else asked)
            return
        span = f"{asked / 3600:.0f} hours" if asked >= 5400 else f"{max(asked / 60, 1):.0f} minutes"
        if reply.status == 503:
            failure = SourceError("unreachable", f"{self.title} is down, and asks for a wait of {span}.")
            raise self._pause(_EVERYTHING, asked, failure)
        fix = f" A key gives more: `litloop config set {self.key_setting}`." if self.key_setting else ""
        detail = f"{self.title}'s allowance is spent for the next {span}.{'' if self.key else fix}"
        quota = self.quotas.get(lane, "") if self.quotas else _EVERYTHING
        raise self._pause(quota, asked, SourceError("out_of_budget", detail))

    def _given_up(self, error: TransientError) -> SourceError:
        failure = SourceError(
            "unreachable", f"{self.title} could not be reached. {self.settings.scrub(str(error))}"
        )
        # Those waiting behind a silent service would each wait as long again.
        return self._pause(_EVERYTHING, _PAUSE_SECONDS, failure) if error.timed_out else failure

    def _count_failure(self, error: SourceError) -> None:
        self._failures += 1
        if self._failures >= _FAILURES_BEFORE_PAUSE:
            self._pause(_EVERYTHING, _PAUSE_SECONDS, error)

    def _pause(self, quota: str, seconds: float, failure: SourceError) -> SourceError:
        if self._pauses.get(quota, (0,))[0] <= time.monotonic():
            log.warning("%s is paused. %s", self.title, failure)
            self._pauses[quota] = (time.monotonic() + seconds, failure)
        return failure

    def _refuse_if_paused(self, lane: str) -> None:
        for quota in (_EVERYTHING, self.quotas.get(lane, "")):
            until, failure = self._pauses.get(quota, (0, None))
            if failure and time.monotonic() < until:
                raise SourceError(failure.status, str(failure))
