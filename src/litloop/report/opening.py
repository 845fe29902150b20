"""Opening a file for export: a report, a person's own Markdown, or a bibliography."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.manuscripts.front_matter import front_matter, strings
from litloop.library.formats import read_records
from litloop.project.files import read_text
from litloop.project.project import Project
from litloop.project.slugs import first_free
from litloop.report.current import document_edition, find_record, report_edition
from litloop.report.edition import Edition
from litloop.report.wording import Wording
from litloop.works.citekeys import suggest_citekey
from litloop.works.record import Work
from litloop.works.script import mostly_cjk

LARGEST_TEXT = 5_000_000
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_FINISHED = (".docx", ".doc", ".odt", ".pdf", ".tex", ".html", ".htm")


@dataclass
class Opened:
    edition: Edition
    inputs: list[Path] = field(default_factory=list)
    """The files that it was read from."""
    lost: list[str] = field(default_factory=list)
    """What could not be read or found, and so is missing from any export."""
    style: Path | None = None
    """The citation style that its front matter names."""
    pictures: Path | None = None
    """The folder of a person's own manuscript. What a model wrote includes no file."""


async def open_file(project: Project, path: Path, bib: Sequence[Path], encoding: str | None) -> Opened:
    if path.suffix.lower() in _FINISHED:
        raise InputError(
            f"{path} cannot be exported. Give Markdown, such as a run's report.md, or a bibliography file."
        )
    if path.suffix.lower() in _MARKDOWN:
        return await _open_markdown(project, path, bib, encoding)
    works, lost = _read_works([path], encoding)
    if not works:
        raise InputError(f"{path} holds no readable record. {' '.join(lost[:1])}".strip())
    return Opened(Edition.of_works(_with_keys(works)), [path], lost)


async def _open_markdown(project: Project, path: Path, bib: Sequence[Path], encoding: str | None) -> Opened:
    if path.stat().st_size > LARGEST_TEXT:
        raise InputError(f"{path} is larger than {LARGEST_TEXT // 10**6} MB. Export it in parts.")
    text = read_text(path, encoding, fix="Save it as UTF-8, or name its encoding with --encoding.")
    settings, start = front_matter(path, text)
    bib = [*bib, *(path.parent / name for name in strings(settings.get("bibliography")))]
    works, unread = _read_works(bib, encoding)
    style = next((path.parent / name for name in strings(settings.get("csl"))), None)
    inputs, text = [path, *bib], text[start:]
    if record := find_record(project, path, text):
        edition = await report_edition(project, text, record, works)
        return Opened(edition, [*inputs, path.with_name("evidence.json")], style=style)
    authors = settings.get("author")
    named = (each.get("name") if isinstance(each, dict) else each for each in _listed(authors))
    title = ": ".join(strings([settings.get("title"), settings.get("subtitle")]))
    date, abstract = ("".join(strings(settings.get(name))) for name in ("date", "abstract"))
    if abstract:
        text = f"**{Wording(mostly_cjk(abstract))('Abstract')}** {abstract}\n\n{text}"
    edition = await document_edition(project, text, works, title=title)
    edition = replace(edition, byline=strings(list(named)), date=date)
    pictures = None if edition.unrecorded else path.resolve().parent
    unknown = [
        f"No work has the key {key}. Add it, or name its file with --bib." for key in edition.unknown_keys
    ]
    return Opened(edition, inputs, [*unread, *unknown] if unknown else [], style, pictures)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _read_works(paths: Sequence[Path], encoding: str | None) -> tuple[list[Work], list[str]]:
    readings = [read_records(path, encoding=encoding) for path in paths]
    return (
        [entry.work for reading in readings for entry in reading.entries],
        [f"{reading.path}, {problem}" for reading in readings for problem in reading.problems],
    )


def _with_keys(works: Sequence[Work]) -> list[Work]:
    """Each under a key of its own. One that the file gives goes to its first record."""
    first = {work.citekey: index for index, work in reversed(list(enumerate(works))) if work.citekey}
    taken = {key.lower() for key in first}
    keyed = list(works)
    for index, work in enumerate(works):
        if first.get(work.citekey) != index:
            key = first_free(work.citekey or suggest_citekey(work), lambda key: key.lower() in taken)
            taken.add(key.lower())
            keyed[index] = work.model_copy(update={"citekey": key})
    return keyed
