"""Removing works, which is refused for as long as the project cites them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from litloop.errors import InputError
from litloop.library import bibliography
from litloop.project.project import Project
from litloop.works.record import Work

_WRITING = (".md", ".markdown", ".qmd", ".rmd", ".tex", ".txt", ".typ")
_PANDOC = re.compile(r"(?<![A-Za-z0-9])@(?:\{([^{}\s]+)\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))")
_LATEX = re.compile(
    r"\\[A-Za-z]*[Cc]ite[A-Za-z]*\*?((?:\s*\[[^\]]*\]){0,2}\s*\{[^{}]*\}(?:(?:\[[^\]]*\])*\{[^{}]*\})*)"
)
_PLACES_NAMED = 5


@dataclass(frozen=True)
class Removal:
    works: list[Work]
    typed_entries: list[str]
    """Keys of entries that the user wrote or edited in references.bib, and that stay there."""


def remove(project: Project, citekeys: Sequence[str]) -> Removal:
    """Remove all of the works or, when one is unknown or cited, none."""
    ledger = project.ledger
    works = {work.citekey: work for work in map(ledger.works.require, citekeys)}
    owners = {key: work.citekey for work in works.values() for key in (work.citekey, *work.aliases)}
    places: dict[str, list[str]] = {}
    for key, place in dict.fromkeys(_citations(project)):
        if key in owners:
            places.setdefault(owners[key], []).append(place)
    if places:
        cited = "; ".join(f"{key} is cited in {_listed(where)}" for key, where in places.items())
        raise InputError(f"Nothing was removed: {cited}. Take the citations out first.")
    # In this order, an interrupted removal can be run again.
    typed = bibliography.withdraw(project, works.values())
    with ledger.transaction():
        for citekey in works:
            ledger.works.remove(citekey)
    return Removal(list(works.values()), typed)


def _listed(places: list[str]) -> str:
    more = len(places) - _PLACES_NAMED
    return ", ".join(places[:_PLACES_NAMED]) + (f" and {more} more places" if more > 0 else "")


def _citations(project: Project) -> Iterator[tuple[str, str]]:
    """Each cited key with its place. When in doubt it counts, since a refusal loses nothing."""
    layout = project.layout
    for claim in project.study().claims:
        for evidence in claim.evidence:
            yield evidence.citekey, f"claim {claim.id} of {layout.relative(layout.study)}"
    folders = (layout.runs, layout.reviews, layout.notes, layout.surveys, layout.reports, layout.derivations)
    for path in sorted(path for folder in (*folders, layout.outputs) for path in folder.rglob("*")):
        if path.suffix.lower() in _WRITING and path.is_file():
            text = path.read_text(encoding="utf-8", errors="replace")
            for position, key in _keys_in(text):
                line = text.count("\n", 0, position) + 1
                yield key, f"{layout.relative(path)}:{line}"


def _keys_in(text: str) -> Iterator[tuple[int, str]]:
    for match in _PANDOC.finditer(text):
        yield match.start(), match[1] or match[2]
    for match in _LATEX.finditer(text):
        for group in re.findall(r"\{([^{}]*)\}", match[1]):
            yield from ((match.start(), key.strip()) for key in group.split(","))
