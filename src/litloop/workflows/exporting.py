"""`export`: finding what is meant, rendering it, and writing it without harm to anything else."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litloop.errors import InputError
from litloop.library.formats import write_records
from litloop.library.listing import Filter, list_works
from litloop.project.files import write_atomically
from litloop.project.project import Project
from litloop.report.edition import Edition
from litloop.report.formats import SUFFIXES, TYPESET, Format, Rendered, Sheet, choose_format
from litloop.report.html import render_page
from litloop.report.opening import Opened, open_file
from litloop.report.tables import sheets
from litloop.report.typeset import typeset
from litloop.workflows.guard import guard_state
from litloop.workflows.subjects import find_subject

_EVERY_WORK = Filter()


@dataclass(frozen=True)
class Exported:
    format: Format
    files: list[Path]
    """The one that was asked for, then any that go with it."""
    works: int
    warnings: list[str]
    complete: bool
    """False if a record could not be read, or a manuscript's key names no work."""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"files": [str(path) for path in self.files]}


async def export(
    project: Project,
    what: str | Path | None = None,
    *,
    out: str | Path,
    to: Format | None = None,
    csl: Path | None = None,
    bib: Sequence[Path] = (),
    table: Sheet | None = None,
    appendix: bool | None = None,
    wanted: Filter = _EVERY_WORK,
    found_too: bool = False,
    encoding: str | None = None,
) -> Exported:
    """Write a run's or survey's report, a Markdown or bibliography file, or by default the library.

    `wanted` and `found_too` choose among the library's works, as for `list_works`.
    """
    out = Path(out).expanduser()
    format = choose_format(to, out)
    if csl and format not in TYPESET:
        raise InputError(f"--csl styles {', '.join(TYPESET)}. Drop it for {format}.")
    if table and format != "csv":
        raise InputError("--table goes with --to csv.")
    if what is None or what == "library":
        name, opened = "library", _library(project, wanted, found_too)
    elif wanted != _EVERY_WORK or found_too:
        raise InputError("Filters such as --author and --all apply to the library only. Drop them.")
    else:
        path = _find_file(project, str(what))
        name, opened = path.stem, await open_file(project, path, bib, encoding)
    if out.is_dir():
        out /= name + SUFFIXES[format]
    opened.style = csl or opened.style
    inputs = [*opened.inputs, *filter(None, [opened.style])]
    _refuse_to_harm(project, out, inputs)
    rendered = _render(opened, format, out, table, appendix)
    for path in rendered.files:
        _refuse_to_harm(project, path, inputs)
    for path, content in rendered.files.items():
        write_atomically(path, content)
    works = len(opened.edition.references)
    return Exported(format, list(rendered.files), works, opened.lost + rendered.warnings, not opened.lost)


def _library(project: Project, wanted: Filter, found_too: bool) -> Opened:
    works = list_works(project, wanted, found_too=found_too)
    if not works:
        empty = "The library is empty. `litloop add` fills it."
        raise InputError(empty if wanted == _EVERY_WORK else "No work matches. Loosen the filters.")
    return Opened(Edition.of_works(works))


def _find_file(project: Project, what: str) -> Path:
    path = Path(what).expanduser()
    if path.name in ("evidence.json", "report.html") and path.with_name("report.md").is_file():
        return path.with_name("report.md")
    if path.is_file():
        return path
    if (path / "report.md").is_file():
        return path / "report.md"
    report = find_subject(project, what, others="file").folder / "report.md"
    if not report.is_file():
        raise InputError(f"{report.parent.name} has no report yet. Finish it first.")
    return report


def _render(
    opened: Opened, format: Format, out: Path, table: Sheet | None, appendix: bool | None
) -> Rendered:
    edition = opened.edition
    if format == "html":
        return Rendered({out: render_page(edition)})
    if format in TYPESET:
        return typeset(opened, format, out, appendix=bool(edition.run) if appendix is None else appendix)
    if format == "csv" and table != "references" and (table or edition.parts.body or edition.run):
        return Rendered(dict(sheets(edition, table, out)))
    return Rendered({out: write_records(edition.bibliography, format)})


def _refuse_to_harm(project: Project, path: Path, inputs: Sequence[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input of this export. Give --out another name.")
    target, layout = path.resolve(), project.layout
    if target.parent.parent in (layout.runs, layout.surveys):
        is_state = target.exists() and target.suffix in (".md", ".json", ".jsonl", ".log")
    else:
        is_state = bool(guard_state(layout, target))
    if is_state:
        raise InputError(f"{path} is part of the project's state. Give --out another name.")
