"""The files of one audit, with each citation tied to the entry that it means."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.bundle import Received, bundle_beside
from litloop.evidence.citations import cite
from litloop.evidence.findings import Problem
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.manuscripts.manuscript import Manuscript
from litloop.evidence.manuscripts.reading import read_manuscript
from litloop.evidence.prose import read_statements
from litloop.evidence.references.reference import Place, Reference, fault, warning
from litloop.project.ledger import Ledger


@dataclass
class Document:
    """A file with prose in it."""

    path: Path
    manuscript: Manuscript
    body: Located
    bundle: Received | None
    """Of a report, the evidence that came with it."""
    entries: dict[str, Reference] = field(default_factory=dict)
    """By every key that its citations may use."""
    cited: dict[str, Place] = field(default_factory=dict)
    """By key as written, where it is first cited."""

    @property
    def cited_entries(self) -> dict[str, Reference]:
        return {key: self.entries[key] for key in self.cited if key in self.entries}


def require_references(path: Path, manuscript: Manuscript) -> list[Reference]:
    if not manuscript.references:
        raise InputError(f"{path} holds no references. Give a bibliography, such as BibTeX or RIS.")
    return manuscript.references


class Files:
    """Reads each file once, however many manuscripts name it."""

    def __init__(self, ledger: Ledger, encoding: str | None) -> None:
        self._ledger = ledger
        self._encoding = encoding
        self._read: dict[Path, Manuscript] = {}
        self.documents: list[Document] = []
        self.problems: list[tuple[Place, Problem]] = []
        self.listed: list[Reference] = []
        """The entries of every list and bibliography."""
        self.borrowed: dict[object, Reference] = {}
        """Works that are cited by a key of the project, or of a report's evidence."""

    def __contains__(self, path: Path) -> bool:
        return path.resolve() in self._read

    def take(self, paths: Sequence[Path], bib: Sequence[Path]) -> None:
        """`bib` replaces the bibliographies that the manuscripts name."""
        given = {path: self._manuscript(path) for path in {p.resolve(): p for p in paths}.values()}
        included = {
            place.file.resolve()
            for path, manuscript in given.items()
            for place in set(manuscript.body.places if manuscript.body else ())
            if place.file != path
        }
        bare = [path for path, manuscript in given.items() if not manuscript.body]
        for path in bib:
            require_references(path, self._manuscript(path))
        for path, manuscript in given.items():
            if manuscript.body and path.resolve() not in included:
                bundle = bundle_beside(path, is_report=manuscript.is_report)
                body = bundle.as_checked(manuscript.body) if bundle else manuscript.body
                document = Document(path, manuscript, body, bundle)
                self._tie(document, bib or self._named(path, manuscript) or bare)
                self.documents.append(document)

    def _manuscript(self, path: Path) -> Manuscript:
        if path not in self:
            manuscript = self._read[path.resolve()] = read_manuscript(path, self._encoding)
            self.listed += manuscript.references
            self.problems += [(place, fault("unreadable", reason)) for place, reason in manuscript.unread]
        return self._read[path.resolve()]

    def _named(self, path: Path, manuscript: Manuscript) -> list[Path]:
        found = [file for file in manuscript.bibliographies if file.is_file()]
        lost = [file for file in manuscript.bibliographies if file not in found]
        if lost and not found:
            raise InputError(
                f"{path} names the bibliography {lost[0]}, which is not there. Give it with --bib."
            )
        # It may be one of TeX's own, such as IEEEabrv. If not, its keys are reported as missing.
        self.problems += [
            (Place(path), warning("bibliography_missing", f"{file} was not found.")) for file in lost
        ]
        return found

    def _tie(self, document: Document, bibliographies: Sequence[Path]) -> None:
        others = [entry for path in bibliographies for entry in self._manuscript(path).references]
        # Of a repeated key, BibTeX and Pandoc's LaTeX output use the first.
        references = [*reversed(document.manuscript.references), *reversed(others)]
        entries = document.entries
        entries |= {alias: entry for entry in references for alias in entry.work.aliases}
        entries |= {entry.key: entry for entry in references}
        brought = document.bundle.by_key if document.bundle else {}
        typed = {dangling.key for dangling in document.manuscript.dangling}

        def is_key(key: str) -> bool:
            return key in entries or key in brought or bool(self._ledger.works.get(key))

        for statement in read_statements(document.body.text, is_key):
            for key in statement.citekeys:
                offset = max(
                    document.body.text.find(cite(key), statement.start, statement.end), statement.start
                )
                place = document.cited.setdefault(key, document.body.place(offset))
                if key in entries or key in typed:
                    continue
                if work := brought.get(key) or self._ledger.works.get(key):
                    entry = Reference(work.citekey, work, place)
                    entries[key] = self.borrowed.setdefault((work.citekey, work.title), entry)
