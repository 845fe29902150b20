"""The two programs, behind the same three verbs."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import Cost, measure

_PAPER_QA = "paper-qa==2026.8.12"
_NO_NETWORK = """
import sys

def refuse(event, details):
    if event in ("socket.getaddrinfo", "socket.connect"):
        raise OSError("This benchmark runs without a network.")

sys.addaudithook(refuse)
"""
_PAPER_QA_RANKS = """
import asyncio, json, re, sys
from pathlib import Path
from paperqa.agents.search import SearchIndex

async def main(library, queries, folder):
    index = SearchIndex(fields=["file_location", "body", "title", "year"], index_directory=folder)
    for work in json.loads(library.read_bytes()):
        body = f"{work['title']} {work['abstract']}"
        fields = {"file_location": work["id"], "body": body, "title": work["title"], "year": ""}
        await index.add_document(fields, document=work["id"])
    await index.save_index()
    # It reads punctuation as query syntax, and refuses some claims for it.
    words = (" ".join(re.findall(r"[^\\W_]+", line)) for line in queries.read_text("utf-8").splitlines())
    print(json.dumps([await index.query(query) for query in words]))

asyncio.run(main(*map(Path, sys.argv[1:])))
"""


class Rival:
    name: str
    requirement: str
    program: str

    def __init__(self, folder: Path) -> None:
        self._folder = folder / self.name
        self._venv = self._folder / "venv"
        guard = self._folder / "guard"
        guard.mkdir(parents=True, exist_ok=True)
        (guard / "sitecustomize.py").write_text(_NO_NETWORK, encoding="utf-8")
        self._environment = {"PATH": os.defpath, "HOME": str(self._folder), "PYTHONPATH": str(guard)}

    def install(self) -> None:
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, self._venv], check=True)
        options = ["--compile-bytecode", "--reinstall-package", "litloop", "--python", self._venv]
        subprocess.run([*uv, "pip", "install", *options, self.requirement], check=True)

    def size(self) -> tuple[int, float]:
        """Packages, and megabytes without bytecode."""
        files = (path for path in self._venv.glob("lib/**/*") if path.is_file() and path.suffix != ".pyc")
        packages = list(self._venv.glob("lib/*/site-packages/*.dist-info"))
        return len(packages), sum(path.stat().st_size for path in files) / 1e6

    def run(self, *arguments: object, program: str | None = None, **variables: str) -> Cost:
        command = self._venv / "bin" / (program or self.program)
        return measure(command, *arguments, environment=self._environment | variables)


class Litloop(Rival):
    name = program = "litloop"
    requirement = str(Path(__file__).parents[2])

    def add(self, papers: Path, home: Path) -> Cost:
        return self.within(home, "add", papers)

    def search(self, query: str, home: Path) -> Cost:
        return self.within(home, "search", query)

    def ranks(self, queries: Path, home: Path, embedder: str = "none") -> list[list[str]]:
        results = json.loads(self.within(home, "search", "--queries", queries, embedder=embedder).output)
        return [[work["citekey"] for work in result["works"]] for result in results]

    def within(self, home: Path, *arguments: object, embedder: str = "none") -> Cost:
        return self.run(*arguments, "--root", home, "--offline", "--json", LITLOOP_EMBEDDER=embedder)


class PaperQa(Rival):
    name, requirement, program = "paper-qa", _PAPER_QA, "pqa"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._environment["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

    def add(self, papers: Path, home: Path) -> Cost:
        """With a manifest, it asks no model for a citation. One commit at the end is its fastest way."""
        manifest, settings = home / "manifest.csv", home / ".pqa" / "settings" / "offline.json"
        settings.parent.mkdir(parents=True)
        with manifest.open("w", encoding="utf-8", newline="") as file:
            rows = [(path.name, path.stem, path.stem) for path in papers.iterdir()]
            csv.writer(file).writerows([("file_location", "title", "citation"), *rows])
        index = {"name": "papers", "paper_directory": papers, "manifest_file": manifest, "batch_size": 10**6}
        parsing = {"use_doc_details": False, "multimodal": False}
        offline = {"embedding": "sparse", "parsing": parsing, "agent": {"index": index}}
        settings.write_text(json.dumps(offline, default=str), encoding="utf-8")
        return self._within(home, "index", papers)

    def search(self, query: str, home: Path) -> Cost:
        return self._within(home, "search", query)

    def ranks(self, library: Path, queries: Path, home: Path) -> list[list[str]]:
        """Its paper search, filled as `pqa index` fills it. What follows in a question needs a paid model."""
        return json.loads(self.run("-c", _PAPER_QA_RANKS, library, queries, home, program="python").output)

    def _within(self, home: Path, *arguments: object) -> Cost:
        return self.run("--settings", "offline", "--index", "papers", *arguments, PQA_HOME=str(home))
