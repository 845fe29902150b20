"""All the stand-ins on one loopback server."""

import threading
from contextlib import contextmanager

from litloop.works.record import Work
from tests.support.services import indexes, registries
from tests.support.services.openalex import OpenAlex
from tests.support.services.server import Answer, Server

_SERVICES = {
    "openalex": OpenAlex,
    "crossref": registries.Crossref,
    "datacite": registries.DataCite,
    "doi": registries.DoiResolver,
    "scopus": indexes.Scopus,
    "arxiv": indexes.Arxiv,
    "europepmc": indexes.EuropePmc,
    "pubmed": indexes.PubMed,
    "semanticscholar": indexes.SemanticScholar,
}
_DATACITE = ("10.48550/", "10.5281/", "10.5061/")


class World:
    """With `paced`, the documented rates hold on both sides. Without it, nobody waits."""

    blank = Work()

    def __init__(self, *, paced=False):
        self.paced = paced
        self.citations = []
        """Pairs of a citing and a cited work."""
        self.closing = threading.Event()
        kinds = _SERVICES | {"searxng": indexes.Searxng, "site": indexes.Site, "pdf": indexes.Site}
        self._stand_ins = {name: kind(self) for name, kind in kinds.items()}
        self._server = Server(self._stand_ins)
        self.url = self._server.url

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def __getitem__(self, name):
        return self._stand_ins[name]

    @property
    def environment(self):
        """The variables that point litloop here."""
        variables = {f"LITLOOP_{name.upper()}_URL": f"{self.url}/{name}" for name in (*_SERVICES, "searxng")}
        rates = ",".join(f"{name}=1000" for name in (*_SERVICES, "web"))
        return variables | (
            {} if self.paced else {"LITLOOP_RATE_LIMITS": rates, "LITLOOP_RETRY_WAIT": "0.001"}
        )

    @contextmanager
    def installed(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        with self:
            yield self

    @property
    def requests(self):
        return [asked for stand_in in self._stand_ins.values() for asked in stand_in.requests]

    @property
    def refused(self):
        return [reason for stand_in in self._stand_ins.values() for reason in stand_in.refused]

    def add(self, *works, to=None):
        """Make works known to the services named, or else to every one that would have them."""
        for work in works:
            registry = ["datacite" if work.doi.startswith(_DATACITE) else "crossref"] if work.doi else []
            usual = ["openalex", "scopus", "europepmc", "pubmed", "semanticscholar", *registry]
            for name in to or [*usual, *(["arxiv"] if work.arxiv else [])]:
                self[name].works.append(work)

    def references(self, work):
        return [cited for citing, cited in self.citations if citing == work]

    def serve(self, path, body, content_type="text/html", status=200, **headers):
        """Put a file on a web site, and give its URL."""
        self["site"].files[path] = Answer(body, status, {"Content-Type": content_type, **headers})
        return f"{self.url}/site{path}"

    def serve_arxiv_pdf(self, identifier, pdf):
        self["pdf"].files[f"/{identifier}"] = Answer(pdf)
