"""How found works and the sources' answers are shown to people."""

from collections.abc import Mapping
from pathlib import Path

from litloop.errors import InputError
from litloop.library.hits import SearchResult
from litloop.project.ledger.searches import SourceOutcome
from litloop.project.project import Project
from litloop.workflows.guard import guard_state
from litloop.works.record import Work

_PASSAGE_WIDTH = 240


def check_out(project: Project, out: Path | None, *inputs: Path | None) -> None:
    """Before anything is asked, so that no allowance is spent on a result that cannot be saved."""
    if out is None:
        return
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out the name of a file.")
    if guard_state(project.layout, out.resolve()) or out.resolve() in [p.resolve() for p in inputs if p]:
        raise InputError(f"{out} is an input, or part of the project's state. Give --out another name.")


def describe_work(work: Work) -> str:
    facts = [
        " ".join(filter(None, (work.byline, f"({work.year})" if work.year else ""))),
        work.venue,
        "" if work.cited_by_count is None else f"cited by {work.cited_by_count:,}",
        work.link,
    ]
    flag = "RETRACTED  " if work.retracted and not work.title.startswith("RETRACTED") else ""
    lines = [f"{work.citekey}  {flag}{work.title or '(no title)'}", " · ".join(filter(None, facts))]
    return "\n    ".join(filter(None, lines))


def describe_sources(sources: Mapping[str, SourceOutcome]) -> list[str]:
    lines = []
    for name, outcome in sources.items():
        state = outcome.status.replace("_", " ")
        if outcome.status == "ok":
            state = f"{outcome.fetched:,} of {outcome.total or outcome.fetched:,}"
        budget = f" ({outcome.budget})" if outcome.budget else ""
        lines.append(f"{name}: {state}{budget}. {outcome.detail}".rstrip())
    return lines


def describe_result(result: SearchResult) -> str:
    lines = []
    for hit in result.hits:
        lines.append(describe_work(hit.work))
        for passage in hit.passages[:1]:
            text = " ".join(passage.text.split())
            text = text if len(text) <= _PASSAGE_WIDTH else f"{text[:_PASSAGE_WIDTH]}…"
            lines.append(f"    {f'p. {passage.page}: ' if passage.page else ''}{text}")
    if not lines:
        complete = all(outcome.answered for outcome in result.sources.values())
        gap = "The sources that answered found nothing." if result.ran else "No source answered."
        lines.append("Nothing found." if complete else gap)
    return "\n".join([*lines, "", *describe_sources(result.sources), *result.notes])
