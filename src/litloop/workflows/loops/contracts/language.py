"""The language of checks: `name`, `name:<path>` or `name:<path>:<argument>`. Each gives what is missing."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager

from litloop.workflows.loops.contracts import (
    citekeys,
    deep,
    figures,
    links,
    notes,
    queries,
    screening,
    structure,
)
from litloop.workflows.loops.contracts.inspection import Inspection, UnusableError

QUICK: dict[str, Callable[..., Iterable[str]]] = {
    "changed": structure.changed,
    "section": structure.section,
    "comparison-table": structure.comparison_table,
    "validation-route": structure.validation_route,
    "stage-order": structure.stage_order,
    "new-review": structure.new_review,
    "min-links": links.min_links,
    "no-page-entries": links.no_page_entries,
    "planned-queries": queries.planned_queries,
    "queries-ran": queries.queries_ran,
    "min-citekeys": citekeys.min_citekeys,
    "min-citations": citekeys.min_citations,
    "citations-bib": citekeys.citations_bib,
    "decisions": screening.decisions,
    "reading-queue": screening.reading_queue,
    "paper-note": notes.paper_note,
}
DEEP: dict[str, Callable[..., Awaitable[list[str]]]] = {
    "cite-check": deep.cite_check,
    "cite-check-changes": deep.cite_check_changes,
    "script-runs": deep.script_runs,
    "note-figures": figures.note_figures,
    "figures-printed": figures.figures_printed,
}


def left_to_the_close(inspection: Inspection) -> list[str]:
    """What `quick_lacks` does not look at."""
    words = {
        "script-runs": "whether derive.py runs and checks something",
        "figures-printed": "whether it printed the figures of validation.md",
        "note-figures": "the note's pages and numbers",
    }
    sentences = "each sentence's citekeys, quotations, numbers and support"
    return [words.get(name, sentences) for name, _ in _checks(inspection) if name in DEEP]


def quick_lacks(inspection: Inspection) -> list[str]:
    lacks: list[str] = []
    for name, arguments in _checks(inspection):
        if name not in DEEP:
            with _noting(lacks):
                lacks += QUICK[name](inspection, *arguments)
    notes_made, needed = len(inspection.loop.work), inspection.loop.command.notes
    if notes_made < needed:
        lacks.append(f"The log has {notes_made} of {needed} notes. Add one with loop_note after each step.")
    return list(dict.fromkeys(lacks))


async def all_lacks(inspection: Inspection) -> list[str]:
    lacks = quick_lacks(inspection)
    for name, arguments in _checks(inspection):
        if name in DEEP:
            with _noting(lacks):
                lacks += await DEEP[name](inspection, *arguments)
    return list(dict.fromkeys(lacks))


def _checks(inspection: Inspection) -> Iterator[tuple[str, list[str]]]:
    """From the command table. Paths are filled in after the split, since one may hold a colon."""
    for check in inspection.loop.command.checks:
        name, *arguments = check.split(":")
        yield name, [inspection.loop.place(argument) for argument in arguments]


@contextmanager
def _noting(lacks: list[str]) -> Iterator[None]:
    try:
        yield
    except UnusableError as error:
        lacks.append(str(error))
