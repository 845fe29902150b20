"""Following citations: the works that cite a work, and the works that it cites."""

from typing import TYPE_CHECKING

from litloop.errors import InputError
from litloop.library.federation import Answers
from litloop.sources.query import Query
from litloop.sources.results import UNKNOWN_WORK, Direction, Found, SourceError
from litloop.works.record import Work

if TYPE_CHECKING:
    from litloop.sources.services import Services

_ORDER = ("openalex", "scopus", "crossref", "semanticscholar", "europepmc")


async def trace_citations(
    services: "Services", named: list[str], work: Work, direction: Direction, years: Query, limit: int
) -> Answers:
    """Ask one service after another until one has the list. `named` are the user's sources, if any."""
    able = [name for name in _ORDER if direction in services[name].directions]
    default = [name for name in able if name != "scopus" or services.scopus.key]
    answers, strangers = Answers(), 0
    for name in [name for name in able if name in named] or default:
        found = await services[name].trace(work, direction, years, limit)
        if UNKNOWN_WORK in found.notes:
            found, strangers = Found(failure=SourceError("rejected", UNKNOWN_WORK)), strangers + 1
        answers.add(services, name, found)
        if name != "openalex":
            await answers.complete(services, found.works)
        # An uncited work is common; one without references more likely has its list withheld.
        bounded = years.from_year or years.to_year
        if found.works or (not found.failure and (direction == "cited_by" or bounded)):
            break
    if named and set(named).isdisjoint(answers.outcomes):
        answers.notes.append(f"None of the sources named can list these works, so {name} was asked.")
    if strangers == len(answers.outcomes):
        raise InputError(f"No service knows {years.text}. Check the identifier, or give the work's DOI.")
    if direction == "references" and answers.works.get("openalex"):
        answers.notes.append("OpenAlex lists only the references that it could match to a record.")
    return answers
