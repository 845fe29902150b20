"""Putting a paper's file into the library."""

from dataclasses import replace
from pathlib import Path

from litloop.errors import InputError
from litloop.library.papers.reading import check_readable, origin_of, read_paper
from litloop.project.files import file_digest
from litloop.project.ledger import Ledger
from litloop.project.ledger.texts import Copy
from litloop.project.ledger.works import Origin, Stored
from litloop.project.project import Project


def add_paper(
    project: Project, path: Path, *, citekey: str | None = None, encoding: str | None = None
) -> Stored:
    """Store the file's text under the work that it is, or under `citekey`.

    Files are known by their content, so one that was read before is not read again, wherever it now lies.
    """
    if project.layout.is_own_writing(path):
        raise InputError(f"{path} is this project's own writing, which is never evidence. Add its sources.")
    check_readable(path)
    ledger, origin, digest = project.ledger, origin_of(path), file_digest(path)
    owner = ledger.works.id_of(citekey) if citekey else None
    if copies := [copy for copy in ledger.texts.copies(digest) if owner in (None, copy.work)]:
        return _recognise(ledger, copies, origin)
    try:
        paper = read_paper(path, encoding=encoding)
    except InputError:
        ledger.texts.retire(origin, unless_digest=digest)
        raise
    with ledger.transaction():
        if citekey:
            stored = ledger.works.attach(citekey, paper.work, Origin("paper", origin))
        else:
            (stored,) = ledger.works.store([paper.work], Origin("paper", origin))
        ledger.works.add_to_library(stored.work.citekey)
        ledger.texts.store(stored.work.citekey, paper.text, digest)
    return (
        replace(stored, outcome="merged", reason="new full text") if stored.outcome == "unchanged" else stored
    )


def _recognise(ledger: Ledger, copies: list[Copy], origin: str) -> Stored:
    """Note where a known file now lies, so that replacing it there is noticed."""
    here = next((copy for copy in copies if copy.origin == origin), None)
    work = ledger.works.by_id((here or copies[0]).work)
    with ledger.transaction():
        ledger.works.add_to_library(work.citekey)
        if not here:
            earlier = Path(copies[0].origin)
            moved = earlier.is_absolute() and not earlier.exists()
            ledger.texts.found_at(copies[0], origin, moved=moved)
            if moved:
                ledger.works.file_moved(copies[0].origin, origin)
    return Stored(work, "unchanged")
