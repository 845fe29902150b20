"""The Python API. `litloop` exports these names, and everything else in the package may change."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from litloop.agent import updating
from litloop.agent.checking import check
from litloop.agent.research import ask, resume
from litloop.errors import InputError, LitloopError, UnavailableError
from litloop.evidence.quotes import locate
from litloop.library.adding import add
from litloop.library.discovery import Discovery
from litloop.library.enriching import Enriched
from litloop.library.fetching import Fetched
from litloop.library.hits import SearchResult
from litloop.project.project import Project
from litloop.project.settings import Settings, load_settings
from litloop.report.formats import Format
from litloop.sources.results import MAX_WORKS, Direction
from litloop.workflows import exporting
from litloop.workflows.budget import Limits
from litloop.workflows.updates.result import Update
from litloop.works.record import Work
from litloop.works.text import Passage

__all__ = [
    "InputError",
    "Limits",
    "LitloopError",
    "Project",
    "UnavailableError",
    "Work",
    "add",
    "ask",
    "check",
    "enrich",
    "export",
    "fetch",
    "list_works",
    "open_project",
    "quote",
    "resume",
    "search",
    "trace",
    "update",
]


def open_project(root: Path | str | None = None, **settings: Any) -> Project:
    """A project, to be used in a `with` block. `settings` override the environment and the config file."""
    if unknown := sorted(settings.keys() - Settings.model_fields.keys()):
        raise InputError(f"There is no setting {unknown[0]!r}. `litloop config` lists them.")
    return Project(root, load_settings(**settings))


def list_works(project: Project) -> list[Work]:
    """The works in the library."""
    return list(project.ledger.works.library())


def quote(project: Project, citekey: str, text: str) -> Passage | None:
    """The work's own words for a quotation, with their page; None if they are not in it."""
    key = project.ledger.works.require(citekey).citekey
    return locate(text, key, project.ledger.texts.of(key))


async def search(
    project: Project,
    *queries: str,
    sources: Sequence[str] = (),
    count: int = 10,
    from_year: int | None = None,
    to_year: int | None = None,
    raw: bool = False,
) -> list[SearchResult]:
    """One result a query. An outage is in the result's `sources`, and raises nothing."""
    async with Discovery(project, sources) as discovery:
        return await discovery.search(queries, count=count, from_year=from_year, to_year=to_year, raw=raw)


async def trace(
    project: Project,
    identifier: str,
    direction: Direction,
    *,
    from_year: int | None = None,
    to_year: int | None = None,
    limit: int = MAX_WORKS,
) -> SearchResult:
    """The works that cite a work (`cited_by`), or that it cites (`references`)."""
    async with Discovery(project) as discovery:
        return await discovery.trace(identifier, direction, from_year=from_year, to_year=to_year, limit=limit)


async def enrich(project: Project, *dois: str, abstracts: bool = False) -> Enriched:
    """Complete DOIs with authors, years, citation counts and abstracts."""
    async with Discovery(project) as discovery:
        return await discovery.enrich(dois, abstracts=abstracts)


async def fetch(project: Project, *citekeys: str) -> list[Fetched]:
    """Download the full texts that are open access."""
    async with Discovery(project) as discovery:
        return await discovery.fetch(citekeys)


async def export(
    project: Project,
    what: Path | str | None = None,
    *,
    out: Path | str,
    to: Format | None = None,
    csl: Path | str | None = None,
) -> list[Path]:
    """Write a run, a survey, a file or the library in another format. Returns the files written."""
    style = Path(csl) if csl else None
    exported = await exporting.export(project, str(what) if what else None, out=Path(out), to=to, csl=style)
    return list(exported.files)


async def update(project: Project, name: str | None = None, *, apply: bool = False) -> Update:
    """What has changed since a run or survey. Its report is revised only with `apply`."""
    return await updating.update(project, name, apply=apply)
