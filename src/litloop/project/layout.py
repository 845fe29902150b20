"""Where things live in a project folder. Standard library only, because hooks import it."""

from pathlib import Path

from litloop.errors import InputError


class Layout:
    """The paths of one project. Nothing is created until it is written to."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.research = self.root / "research"
        self.study = self.research / "study.json"
        self.index_page = self.research / "INDEX.md"
        self.ledger = self.research / "ledger.sqlite"
        self.cache = self.research / "cache"
        self.loops = self.research / "loops"
        self.runs = self.research / "runs"
        self.reviews = self.research / "reviews"
        self.literature = self.root / "knowledge" / "literature"
        self.bibliography = self.literature / "references.bib"
        self.notes = self.literature / "notes"
        self.pdfs = self.literature / "pdfs"
        self.surveys = self.root / "knowledge" / "surveys"
        self.reports = self.root / "knowledge" / "reports"
        self.derivations = self.root / "experiments" / "derivations"
        self.outputs = self.root / "outputs"

    @classmethod
    def find(cls, start: Path) -> "Layout":
        """The nearest project at or above `start`, else `start` itself."""
        start = start.resolve()
        candidates = (cls(folder) for folder in (start, *start.parents))
        return next((layout for layout in candidates if layout.exists()), cls(start))

    def exists(self) -> bool:
        return self.study.is_file() or self.ledger.is_file()

    def inside(self, path: str | Path) -> Path:
        """Resolve `path` against the root, following links, and refuse it if it leads out."""
        try:
            resolved = (self.root / path).resolve()
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(f"{path!r} is not a usable path: {error}.") from error
        if not resolved.is_relative_to(self.root):
            raise InputError(f"{path} leads outside the project. Use a path inside it.")
        return resolved

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def is_own_writing(self, path: Path) -> bool:
        """Whether this is a report or note of the project, which can never be evidence."""
        folders = (self.runs, self.reviews, self.notes, self.surveys, self.reports, self.derivations)
        path = path.resolve()
        return path == self.index_page or any(path.is_relative_to(f) for f in (*folders, self.outputs))
