"""What every stand-in shares: the server, documented limits, and scripted failures."""

import json
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Answer:
    """A reply. A body that is neither text nor bytes is sent as JSON."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)

    def encoded(self):
        body = self.body if isinstance(self.body, str | bytes) else json.dumps(self.body)
        return body.encode() if isinstance(body, str) else body


@dataclass
class Asked:
    path: str
    params: dict
    headers: object
    body: bytes
    target: str
    at: float = field(default_factory=time.monotonic)


class RefusedError(Exception):
    """The request breaks the service's documented rules."""

    def __init__(self, reason, status=400):
        super().__init__(reason)
        self.status = status


def require(condition, reason, status=400):
    if not condition:
        raise RefusedError(reason, status)


def only(asked, *allowed):
    require(set(asked.params) <= set(allowed), f"unknown parameter {set(asked.params) - set(allowed)}")


def mentions(work, query):
    """Whether the work holds a word of the query. Real ranking is not what stand-ins are for."""
    terms = re.sub(r"[\w-]+[:(]|\[[^]]*\]|\b(?:AND|OR|NOT|ANDNOT)\b", " ", query).lower()
    words = set(re.findall(r"\w+", f"{work.title} {work.abstract}".lower()))
    return sum(term in words for term in re.findall(r"\w{3,}", terms))


class StandIn:
    """One service. `requests` holds all that it was asked, and `refused` what broke its rules."""

    at_once = 1000

    def __init__(self, world):
        self.world = world
        self.works = []
        self.requests = []
        self.refused = []
        self.delay = 0
        self.script = []
        self._arrivals = {}
        self._running = 0
        self._lock = threading.Lock()

    def fail(self, status, body=b"", headers=None, *, times=None, when=lambda asked: True):
        """Give this reply, `times` times or for good, to the requests for which `when` holds."""
        self.script.append([when, Answer(body, status, headers or {}), times or float("inf")])

    def reply(self, body, **options):
        self.fail(200, body, **options)

    def limit(self, asked):
        """The request's pool, and how many requests it takes in how many seconds."""
        return "", 1000, 1

    def answer(self, asked):
        raise NotImplementedError

    def search(self, query, from_year=None, to_year=None):
        hits = [w for w in self.works if mentions(w, query) and within(w, from_year, to_year)]
        return sorted(hits, key=lambda work: -mentions(work, query))

    def by_doi(self, doi):
        return next((work for work in self.works if work.doi == doi.lower()), None)

    def handle(self, asked):
        with self._lock:
            self.requests.append(asked)
            self._running += 1
        try:
            self._police(asked)
            self.world.closing.wait(self.delay)
            return self._scripted(asked) or self.answer(asked)
        except RefusedError as error:
            self.refused.append(f"{asked.target[:200]}: {error}")
            return Answer({"message": str(error)}, error.status)
        finally:
            with self._lock:
                self._running -= 1

    def _police(self, asked):
        require(len(asked.target) <= 8190, "URL too long", 414)
        if self.world.paced:
            pool, most, seconds = self.limit(asked)
            with self._lock:
                recent = [at for at in self._arrivals.get(pool, []) if asked.at - at < seconds]
                require(len(recent) < most, "too fast", 429)
                require(self._running <= self.at_once, "too many at once", 429)
                self._arrivals[pool] = [*recent, asked.at]

    def _scripted(self, asked):
        with self._lock:
            for line in self.script:
                if line[2] > 0 and line[0](asked):
                    line[2] -= 1
                    return line[1]
        return None


def within(work, from_year, to_year):
    return not work.year or int(from_year or 0) <= work.year <= int(to_year or 9999)


class Server(ThreadingHTTPServer):
    """Gives each request to the stand-in that the first segment of its path names."""

    request_queue_size = 128

    def __init__(self, stand_ins):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.stand_ins = stand_ins
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request, client_address):
        """A client that gave up is no error."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        name, _, path = url.path[1:].partition("/")
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        asked = Asked(f"/{unquote(path)}", dict(parse_qsl(url.query)), self.headers, body, self.path)
        stand_in = self.server.stand_ins.get(name)
        answer = stand_in.handle(asked) if stand_in else Answer("<html>Not Found</html>", 404)
        content = answer.encoded()
        self.send_response(answer.status)
        for header, value in {**answer.headers, "Content-Length": len(content)}.items():
            self.send_header(header, str(value))
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass
