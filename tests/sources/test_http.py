import asyncio
import gzip
import ssl
import time
from email.utils import formatdate
from itertools import pairwise

import httpx2
import pytest

from litloop.project.settings import cache_folder, load_settings
from litloop.sources.query import parse
from litloop.sources.results import SourceError
from litloop.sources.services import Services
from tests.support.services import World
from tests.support.services.samples import made_up, many

pytestmark = pytest.mark.anyio

PUBLIC = "93.184.215.14"
LICHEN = parse("lichen")


class Wire:
    """A transport and a resolver that never touch the network."""

    def __init__(self, *replies, names=None):
        self.replies, self.names, self.requests = list(replies), names or {}, []

    def _handle(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, Exception):
            raise reply
        return reply

    async def _resolve(self, host):
        answers = self.names.get(host, [[PUBLIC]])
        return answers.pop(0) if len(answers) > 1 else answers[0]

    def services(self, **settings):
        transport = httpx2.MockTransport(self._handle)
        return Services(
            load_settings(retry_wait=0.001, **settings), transport=transport, resolver=self._resolve
        )


def redirect(location):
    return httpx2.Response(302, headers={"location": location})


@pytest.mark.parametrize(
    ("url", "addresses"),
    [
        ("file:///etc/hosts", None),
        ("ftp://site.example/a", None),
        ("site.example/a", None),
        ("http://user:word@site.example/", None),
        ("http://site.example:port/", None),
        ("http://127.0.0.1:9/", None),
        ("http://[::1]/", None),
        ("http://[::ffff:10.0.0.1]/", None),
        ("http://0.0.0.0/", None),
        ("http://site.example/", ["192.168.1.5"]),
        ("http://site.example/", ["169.254.0.7"]),
        ("http://site.example/", ["100.64.0.1"]),
        ("http://site.example/", ["224.0.0.1"]),
        ("http://site.example/", ["fd00::1"]),
        ("http://site.example/", ["64:ff9b::a00:1"]),
        ("http://site.example/", [PUBLIC, "10.0.0.1"]),
    ],
)
async def test_the_guard_refuses_what_is_not_public_at_any_hop(url, addresses):
    for start in (url, "https://start.example/") if "://" in url else (url,):
        wire = Wire(redirect(url), names={"site.example": [addresses or [PUBLIC]]})
        with pytest.raises(SourceError) as refusal:
            await wire.services().download(start)
        assert refusal.value.status == "rejected"
        assert len(wire.requests) == (start != url)


async def test_the_connection_goes_to_the_address_that_was_checked():
    wire = Wire(redirect("/again"), names={"site.example": [[PUBLIC], ["10.0.0.1"]]})
    with pytest.raises(SourceError, match="not a public address"):
        await wire.services().download("https://site.example/")
    (request,) = wire.requests
    assert (request.url.host, request.headers["host"]) == (PUBLIC, "site.example")
    assert request.extensions["sni_hostname"] == "site.example"


async def test_a_services_redirect_is_guarded_too():
    wire = Wire(redirect("http://10.0.0.1/admin"))
    assert (await wire.services().doi.record("10.5555/a")).outcome.status == "rejected"
    assert len(wire.requests) == 1


async def test_no_key_or_address_follows_a_redirect_to_another_host():
    key = "key-0123456789"
    wire = Wire(redirect("/moved"), redirect(f"https://other.example/?api_key={key}"), httpx2.Response(400))
    await wire.services(openalex_api_key=key, email="ada@uni.example").openalex.search(LICHEN, 1)
    _, same_host, other_host = (f"{request.url} {list(request.headers.raw)}" for request in wire.requests)
    assert key in same_host and "ada@" in same_host
    assert key not in other_host and "ada@" not in other_host


async def test_a_sites_cookie_is_returned_to_it():
    bounce = httpx2.Response(303, headers={"location": "/paper", "set-cookie": "seen=1"})
    wire = Wire(bounce, httpx2.Response(200, text="paper"))
    assert (await wire.services().download("https://site.example/")).body == b"paper"
    assert wire.requests[1].headers["cookie"] == "seen=1"


async def test_endless_redirects_end():
    with pytest.raises(SourceError, match="redirected more than"):
        await Wire(redirect("/")).services().download("https://site.example/")


async def test_the_size_cap_counts_unpacked_bytes(world):
    url = world.serve("/bomb", gzip.compress(bytes(3_000_000)), **{"Content-Encoding": "gzip"})
    async with Services(load_settings(max_download_mb=1)) as services:
        with pytest.raises(SourceError, match="over 1 MB"):
            await services.download(url)


async def test_offline_nothing_is_sent():
    wire = Wire(httpx2.Response(200))
    assert (await wire.services(offline=True).crossref.one("10.5555/a")).outcome.status == "unreachable"
    assert not wire.requests


async def test_a_proxy_is_used_unless_bypassed(world, monkeypatch):
    with World() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        async with Services(load_settings(proxy_bypass="crossref")) as services:
            await services.openalex.search(LICHEN, 1)
            await services.crossref.search(LICHEN, 1)
        assert proxy["openalex"].requests[0].target.startswith(world.url)
        assert (len(proxy.requests), len(world.requests), len(world["crossref"].requests)) == (1, 1, 1)


async def test_a_proxy_that_breaks_tls_is_named_with_the_way_around(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "http://proxy.example:3128")
    broken = httpx2.ConnectError("handshake")
    broken.__cause__ = ssl.SSLCertVerificationError("self-signed certificate in chain")
    outcome = (await Wire(broken).services(scopus_api_key="key-0123456789").scopus.search(LICHEN, 1)).outcome
    assert outcome.status == "unreachable"
    assert "SSL_CERT_FILE" in outcome.detail and "proxy_bypass scopus" in outcome.detail


@pytest.mark.parametrize("failure", [(429,), (429, "", {"Retry-After": "0"}), (502, "<html>")])
async def test_a_passing_failure_is_retried(world, services, failure):
    world.add(made_up(1))
    world["openalex"].fail(*failure, times=2)
    assert (await services.openalex.search(LICHEN, 1)).works


async def test_429_without_retry_after_backs_off_further_each_time(world):
    world["openalex"].fail(429)
    async with Services(load_settings(retry_wait=0.03)) as services:
        await services.openalex.search(LICHEN, 1)
    first, second = (later.at - earlier.at for earlier, later in pairwise(world.requests))
    assert first >= 0.06 and second >= 0.12


@pytest.mark.parametrize(
    "wait", ["46800", formatdate(time.time() + 46800, usegmt=True)], ids=["seconds", "date"]
)
async def test_a_wait_of_hours_pauses_the_source_and_says_so(world, services, caplog, wait):
    world["europepmc"].fail(429, headers={"Retry-After": wait})
    outcomes = [(await services.europepmc.search(parse(text), 1)).outcome for text in ("one", "two")]
    assert [outcome.status for outcome in outcomes] == ["out_of_budget"] * 2 and len(world.requests) == 1
    assert "Europe PMC is paused" in caplog.text and "13 hours" in outcomes[1].detail


async def test_a_spent_scopus_quota_is_not_retried(world, services):
    headers = {"X-ELS-Status": "QUOTA_EXCEEDED", "X-RateLimit-Reset": int((time.time() + 7200) * 1000)}
    world["scopus"].fail(429, headers=headers)
    outcome = (await services.scopus.search(LICHEN, 1)).outcome
    assert (outcome.status, len(world.requests)) == ("out_of_budget", 1) and "2 hours" in outcome.detail


@pytest.mark.parametrize("status", [404, 401, 500])
async def test_a_wrong_address_is_given_up_after_a_few_of_5000_items(world, services, status):
    world["openalex"].fail(status, "<html></html>")
    resolved = await services.openalex.by_dois([f"10.5555/{number}" for number in range(5000)])
    assert len(resolved.failures) == 5000
    assert len({asked.target for asked in world.requests}) <= 5


async def test_workers_share_the_pace_and_the_places(monkeypatch):
    monkeypatch.delenv("LITLOOP_RATE_LIMITS")
    with World(paced=True).installed(monkeypatch) as world:
        world["crossref"].delay = 0.02
        async with Services(load_settings(email="ada@uni.example")) as services:
            await asyncio.gather(*(services.crossref.one(f"10.5555/{number}") for number in range(12)))
    assert world.requests[-1].at - world.requests[0].at >= 1


async def test_the_pace_follows_the_headers(monkeypatch):
    monkeypatch.delenv("LITLOOP_RATE_LIMITS")
    limits = {"x-rate-limit-limit": "2", "x-rate-limit-interval": "1s", "x-concurrency-limit": "1"}
    crossref = Wire(httpx2.Response(404, headers=limits)).services(email="ada@uni.example").crossref
    start = time.monotonic()
    for doi in ("10.5555/a", "10.5555/b"):
        await crossref.one(doi)
    assert time.monotonic() - start >= 0.5


async def test_workers_that_ask_the_same_send_it_once(world, services):
    world.add(*many(2))
    answers = await asyncio.gather(*(services.openalex.search(LICHEN, 5) for _ in range(4)))
    assert [len(found.works) for found in answers] == [2] * 4 and len(world.requests) == 1


async def test_the_cache_keeps_no_failure_and_survives_damage(world, services):
    world.add(made_up(1))
    world["openalex"].reply("<html>Sign in</html>", times=1)
    assert not (await services.openalex.search(LICHEN, 1)).works
    assert (await services.openalex.search(LICHEN, 1)).works
    (path,) = cache_folder().glob("replies-*/*")
    path.write_bytes(b"damaged")
    assert (await services.openalex.search(LICHEN, 1)).works and len(world.requests) == 3


async def test_an_old_reply_is_asked_for_again(world):
    async with Services(load_settings(cache_hours=1e-9)) as services:
        for _ in range(2):
            await services.openalex.search(LICHEN, 1)
    assert len(world.requests) == 2


async def test_a_placeholder_key_does_not_blot_out_titles(world):
    world.add(made_up(1))
    async with Services(load_settings(model_key="near")) as services:
        assert (await services.openalex.search(LICHEN, 1)).works[0].title == made_up(1).title
