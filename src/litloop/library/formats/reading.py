"""What reading an export gives back."""

from dataclasses import dataclass, field
from pathlib import Path

from litloop.errors import InputError
from litloop.library.formats.attachments import find_pdfs
from litloop.library.formats.fields import Fields, People, UnreadableRecordError, build_work, is_ours
from litloop.works.record import Work


class NotAnExportError(InputError):
    """The file is readable, and in none of the formats that we know."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One record, with the line on which it starts and the PDFs that it names, which may be missing."""

    work: Work
    line: int
    files: tuple[Path, ...] = ()
    ours: bool = False
    """litloop wrote it."""


@dataclass(frozen=True)
class Problem:
    """A record that could not be read."""

    line: int
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


@dataclass
class Reading:
    path: Path
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def take(self, line: int, fields: Fields, people: People | None = None) -> None:
        """Keep one record, as an entry or as a problem."""
        try:
            work = build_work(fields, people)
        except UnreadableRecordError as error:
            self.reject(line, str(error))
        else:
            files = find_pdfs(fields.get("files", []), self.path)
            self.entries.append(Entry(work, line, files, is_ours(fields)))

    def reject(self, line: int, reason: str) -> None:
        self.problems.append(Problem(line, reason))
