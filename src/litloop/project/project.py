"""An open project: its folder, the user's settings, the ledger and the study file."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from litloop.errors import InputError
from litloop.project.files import read_document, write_atomically, write_document
from litloop.project.layout import Layout
from litloop.project.ledger import Ledger
from litloop.project.ledger.database import explain
from litloop.project.settings import Settings, load_settings
from litloop.project.study import Study


class Project:
    """A project folder. Opening one creates nothing; the first write does."""

    def __init__(self, root: Path | str | None = None, settings: Settings | None = None) -> None:
        self.layout = Layout(Path(root).expanduser()) if root else Layout.find(Path.cwd())
        if self.layout.root.is_file():
            raise InputError(f"{self.layout.root} is a file. The project root must be a folder.")
        self.settings = settings or load_settings()

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.layout.ledger, on_create=self._keep_texts_out_of_git)

    def _keep_texts_out_of_git(self) -> None:
        # The ledger and the PDFs hold copyrighted text.
        rules = {self.layout.research: "/ledger.sqlite*\n/cache/\n", self.layout.literature: "/pdfs/\n"}
        for folder, patterns in rules.items():
            if not (folder / ".gitignore").exists():
                write_atomically(folder / ".gitignore", patterns)

    def lock(self, name: str) -> FileLock:
        """A re-entrant lock across processes, for a short read-change-write. Never await under it."""
        self.layout.cache.mkdir(parents=True, exist_ok=True)
        return FileLock(self.layout.cache / f"{name}.lock", is_singleton=True)

    @contextmanager
    def driving(self, id: str) -> Iterator[None]:
        """Be the only one at work on this run or loop, or raise at once."""
        lock = FileLock(self.layout.cache / f"driver-{id}.lock", timeout=0)
        try:
            held = lock.acquire()
        except Timeout:
            raise InputError(f"{id} is being worked on by another process. Stop that one first.") from None
        with held:
            yield

    def study(self) -> Study:
        return read_document(self.layout.study, Study) if self.layout.study.exists() else Study()

    @contextmanager
    def editing_study(self) -> Iterator[Study]:
        """The study, saved when the block ends without an error."""
        with self.lock("study"):
            study = self.study()
            yield study
            write_document(self.layout.study, study)

    def ensure_study(self, title: str) -> bool:
        """Create the study file if there is none, and say whether that happened."""
        with self.lock("study"):
            if self.layout.study.exists():
                return False
            write_document(self.layout.study, Study(title=title, question=title, auto_created=True))
            return True

    def close(self) -> None:
        if ledger := self.__dict__.pop("ledger", None):
            ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.close()
        # Damage can show at any row that is read, so it is explained here and not at each query.
        if failure := explain(error, self.layout.ledger):
            raise failure from error
