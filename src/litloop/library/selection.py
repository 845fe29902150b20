"""Which sources are asked, and the bounds that a request must keep."""

import logging
import re
from collections.abc import Sequence
from typing import get_args

from litloop.errors import InputError
from litloop.project.settings import ServiceName, Settings
from litloop.sources.query import Query
from litloop.sources.results import MAX_WORKS

log = logging.getLogger(__name__)

SOURCES: tuple[str, ...] = ("library", *get_args(ServiceName))


def default_services(settings: Settings) -> list[str]:
    """The services that need no key and answer quickly, and those whose key is set."""
    wanted = {
        "scopus": settings.scopus_api_key,
        "openalex": True,
        "europepmc": True,
        "semanticscholar": settings.semanticscholar_api_key,
    }
    return [name for name, usable in wanted.items() if usable]


def named_sources(sources: Sequence[str], settings: Settings) -> list[str]:
    """The sources that the user named, each once."""
    typed = (name for source in sources for name in source.split(","))
    names = list(dict.fromkeys(re.sub(r"[\s_-]", "", name).lower() for name in typed))
    for name in names:
        if name not in SOURCES:
            raise InputError(f"There is no source {name!r}. Choose from {', '.join(SOURCES)}.")
    if settings.offline and (services := [name for name in names if name != "library"]):
        if "library" not in names:
            raise InputError(f"{services[0]} cannot be asked offline. Drop --offline, or use the library.")
        log.warning("Offline, so only the library is searched.")
    return names


def route_raw(sources: list[str], *, chosen: bool) -> tuple[list[str], bool, list[str]]:
    """Who gets a raw query, whether it stays raw, and what the user should know about that.

    Raw syntax is Scopus's, unless the user has `chosen` other services.
    """
    if "scopus" in sources:
        return ["scopus"], True, ["A raw query goes to Scopus alone."] if len(sources) > 1 else []
    if chosen:
        return sources, True, []
    return sources, False, ["Scopus is not among the sources, so the raw query was read as a plain one."]


def remarks_on(query: Query) -> list[str]:
    """Syntax from elsewhere that would silently mean its opposite here."""
    minus = not query.raw and re.search(r'(?<=\s)-("[^"]+"|[^\W\d_]{3,})', query.text)
    return (
        [f"A minus excludes nothing, so {minus[1]} was searched for. Write NOT {minus[1]}."] if minus else []
    )


def check_bounds(count: int, from_year: int | None, to_year: int | None) -> None:
    if not 1 <= count <= MAX_WORKS:
        raise InputError(f"Ask for 1 to {MAX_WORKS:,} works, not {count}. Split a larger search by year.")
    for year in (from_year, to_year):
        if year is not None and not 1000 <= year <= 9999:
            raise InputError(f"{year} is not a year. Give all four digits.")
    if from_year and to_year and from_year > to_year:
        raise InputError(f"The years {from_year} to {to_year} are in the wrong order. Swap them.")
