"""Adding exports, papers, Zotero libraries and references to the library."""

import gc
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from litloop import __version__
from litloop.errors import InputError, LitloopError
from litloop.library import bibliography
from litloop.library.formats import EXPORT_SUFFIXES, Entry, NotAnExportError, Reading, read_records
from litloop.library.intake import Intake, sort_targets
from litloop.library.papers import PAPER_SUFFIXES, add_paper
from litloop.library.zotero import read_zotero
from litloop.project.files import file_digest
from litloop.project.ledger.documents import Document
from litloop.project.ledger.works import Origin, Stored
from litloop.project.project import Project
from litloop.works.record import Work

log = logging.getLogger(__name__)

_WORTH_REMEMBERING = 100


@dataclass(frozen=True)
class Failure:
    """A file, a record or a reference that was not added."""

    path: str
    reason: str
    line: int | None = None
    outage: bool = False
    """No source could be asked, so nothing is known about the reference."""

    def __str__(self) -> str:
        return self.reason if self.path in self.reason else f"{self.path}: {self.reason}"


@dataclass
class AddResult:
    """Every record that was `read` is `added`, `merged` into a known work, or `unchanged` since last time."""

    read: int = 0
    added: int = 0
    merged: int = 0
    failed: list[Failure] = field(default_factory=list)
    unchanged: int = 0
    linked: int = 0
    """PDFs that a record named and that were read for the first time."""
    missing_files: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    """Each new key, with the imported key that a different work already had."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Imported(Document):
    """An export that was read without a problem, so that it need not be parsed again."""

    stored_as = "imported"
    stamp: str = ""
    citekeys: list[str] = []


async def add(
    project: Project,
    targets: Sequence[str | Path],
    *,
    encoding: str | None = None,
    collection: str | None = None,
) -> AddResult:
    """Add all that can be read, and report the rest. A target that does not exist raises `InputError`."""
    intake = sort_targets(project.layout, targets)
    if collection is not None and not intake.zotero:
        raise InputError("--collection names a Zotero collection. Give Zotero's data folder too.")
    try:
        b"a".decode(encoding or "utf-8", "ignore")
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is not an encoding. Try utf-16, gb18030 or cp1252.") from error
    adding = _Adding(project, encoding)
    try:
        with _without_full_collections():
            adding.add_files(intake, collection)
        await adding.look_up([*intake.references, *adding.listed])
    finally:
        with _without_full_collections():
            bibliography.enter(project, adding.citekeys)
    return adding.result


@contextmanager
def _without_full_collections() -> Iterator[None]:
    """A large import makes millions of lasting objects, which each full collection would visit in vain."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, 1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(young, middle, old)


class _Adding:
    def __init__(self, project: Project, encoding: str | None) -> None:
        self._project = project
        self._works = project.ledger.works
        self._encoding = encoding
        self._attached: set[Path] = set()
        self.result = AddResult()
        self.citekeys: dict[str, None] = {}
        self.listed: list[str] = []
        """DOIs and arXiv ids from files that say nothing more about them."""

    def add_files(self, intake: Intake, collection: str | None) -> None:
        """Records go before papers, so that each paper finds its record."""
        self.result.skipped += map(str, intake.skipped)
        self.result.failed += [Failure(str(path), reason) for path, reason in intake.unreadable.items()]
        for database in intake.zotero:
            try:
                self._store(read_zotero(database, collection))
            except (NotAnExportError, OSError) as error:
                self.result.failed.append(Failure(str(database), str(error)))
        papers = [path for path, named in intake.files.items() if not self._take_as_export(path, named)]
        for path in papers:
            if path not in self._attached and (stored := self._add_paper(path)):
                self._count(stored.work.citekey, stored.outcome)

    def _take_as_export(self, path: Path, named: bool) -> bool:
        """Deal with the file, unless it is a paper."""
        suffix = path.suffix.lower()
        if suffix in PAPER_SUFFIXES and suffix not in EXPORT_SUFFIXES:
            return False
        try:
            self._add_export(path, named)
        except NotAnExportError as error:
            if suffix in PAPER_SUFFIXES:
                return False
            if named or suffix in (".bib", ".ris", ".nbib", ".enw"):
                self.result.failed.append(Failure(str(path), str(error)))
            else:
                self.result.skipped.append(str(path))
        except (InputError, OSError) as error:
            self.result.failed.append(Failure(str(path), str(error)))
        return True

    def _add_export(self, path: Path, named: bool) -> None:
        documents = self._project.ledger.documents
        earlier = documents.get(Imported, str(path))
        if earlier and earlier.stamp == self._stamp(path) and all(map(self._works.get, earlier.citekeys)):
            self.result.read += len(earlier.citekeys)
            self.result.unchanged += len(earlier.citekeys)
            entered = bibliography.keys(self._project)
            self.citekeys |= dict.fromkeys(key for key in earlier.citekeys if key not in entered)
            return
        modified = path.stat().st_mtime_ns
        reading = read_records(path, encoding=self._encoding, cautious=not named)
        is_plain = not reading.problems and not any(e.files or _is_bare(e.work) for e in reading.entries)
        # A list that merely lies in a folder is no request to send anything anywhere.
        if named and not self._project.settings.offline:
            self.listed += [
                e.work.doi or f"arXiv:{e.work.arxiv}" for e in reading.entries if _is_bare(e.work)
            ]
            reading.entries = [entry for entry in reading.entries if not _is_bare(entry.work)]
        elif any(_is_bare(entry.work) for entry in reading.entries):
            log.warning("%s has bare identifiers. Add it by name, online, to look up their records.", path)
        citekeys = self._store(reading)
        if is_plain and len(citekeys) >= _WORTH_REMEMBERING and path.stat().st_mtime_ns == modified:
            documents.put(str(path), Imported(stamp=self._stamp(path), citekeys=citekeys))

    def _stamp(self, path: Path) -> str:
        return f"{__version__} {self._encoding} {file_digest(path)}"

    def _store(self, reading: Reading) -> list[str]:
        name = str(reading.path)
        self.result.failed += [Failure(name, str(problem), problem.line) for problem in reading.problems]
        known = [self._written_from(entry) for entry in reading.entries]
        new = [entry.work for entry, work in zip(reading.entries, known, strict=True) if not work]
        results = iter(self._works.store(new, Origin("import", name)) if new else ())
        citekeys, changed = [], set()
        for entry, work in zip(reading.entries, known, strict=True):
            stored = Stored(work, "unchanged") if work else next(results)
            key = stored.work.citekey
            # To the ledger, the second of two identical records in one file is nothing new.
            is_repeat = stored.outcome == "unchanged" and key in changed
            self._count(key, "merged" if is_repeat else stored.outcome)
            if stored.outcome != "unchanged":
                changed.add(key)
            if stored.renamed_from:
                self.result.renamed[key] = stored.renamed_from
            self._attach(entry.files, key)
            citekeys.append(key)
        if returned := [
            work.citekey for work in known if work and reading.path != self._project.layout.bibliography
        ]:
            self._shelve(returned)
        return citekeys

    def _written_from(self, entry: Entry) -> Work | None:
        """The work that we wrote this entry from, unless someone has changed the entry since."""
        work = self._works.get(entry.work.citekey) if entry.ours else None
        if work and all(not value or value == getattr(work, name) for name, value in entry.work):
            return work
        return None

    def _attach(self, files: Sequence[Path], citekey: str) -> None:
        for path in files:
            if not _exists(path):
                self.result.missing_files.append(str(path))
                continue
            self._attached.add(path.resolve())
            stored = self._add_paper(path.resolve(), citekey)
            self.result.linked += bool(stored and stored.outcome != "unchanged")

    def _add_paper(self, path: Path, citekey: str | None = None) -> Stored | None:
        try:
            return add_paper(self._project, path, citekey=citekey, encoding=self._encoding)
        except InputError as error:
            self.result.failed.append(Failure(str(path), str(error)))
            return None

    async def look_up(self, references: list[str]) -> None:
        if not references:
            return
        from litloop.library.discovery import Discovery

        before = {work.citekey for work in self._works.library()}
        async with Discovery(self._project) as discovery:
            for batch in [references] if discovery.online else [[reference] for reference in references]:
                try:
                    results = await discovery.lookup_all(batch)
                except LitloopError as error:
                    outage = not isinstance(error, InputError)
                    self.result.failed += [Failure(text, str(error), outage=outage) for text in batch]
                    continue
                found = [result.hits[0].work.citekey for result in results if result.hits]
                self._shelve(found)
                for citekey in found:
                    self._count(citekey, "unchanged" if citekey in before else "added")
                    before.add(citekey)
                self.result.failed += [
                    Failure(result.query, " ".join(result.notes[:1]), outage=not result.ran)
                    for result in results
                    if not result.hits
                ]

    def _shelve(self, citekeys: list[str]) -> None:
        with self._project.ledger.transaction():
            for citekey in citekeys:
                self._works.add_to_library(citekey)

    def _count(self, citekey: str, outcome: str) -> None:
        self.result.read += 1
        setattr(self.result, outcome, getattr(self.result, outcome) + 1)
        self.citekeys[citekey] = None


def _is_bare(work: Work) -> bool:
    return bool(work.doi or work.arxiv) and not (work.title or work.authors or work.citekey)


def _exists(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
