"""The loops of a project. Every change goes to the ledger, and from there to the loop's file."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from litloop.errors import InputError
from litloop.project.clock import now
from litloop.project.files import read_document, write_atomically
from litloop.project.project import Project
from litloop.workflows.loops.record import LoopFile, LoopRecord
from litloop.workflows.surveys.store import Surveys

logger = logging.getLogger(__name__)

_IDLE = "no activity for 24 hours"


@dataclass
class Listing:
    loops: list[LoopFile] = field(default_factory=list)
    """Oldest first. One that is no `LoopRecord` came with a copy of the project, and cannot be worked on."""
    damaged: list[str] = field(default_factory=list)
    """A line for each file that cannot be read."""


class Loops:
    def __init__(self, project: Project, *, read_only: bool = False) -> None:
        self._project = project
        self._documents = project.ledger.documents
        self._read_only = read_only

    def path(self, id: str) -> Path:
        return self._project.layout.loops / f"{id}.json"

    def is_taken(self, id: str) -> bool:
        return self.knows(id) or self.path(id).exists()

    def knows(self, id: str) -> bool:
        return self._documents.get(LoopRecord, id) is not None

    def get(self, id: str) -> LoopRecord:
        return self._aged(self._stored(id))

    def records(self) -> list[LoopRecord]:
        """The loops that were opened in this ledger, oldest first."""
        return [self._aged(record) for record in self._documents.all(LoopRecord)]

    def running(self, kind: str | None = None) -> list[LoopRecord]:
        """Without those whose file is damaged or gone: they stand in nobody's way."""
        running = (record for record in self.records() if record.status == "running")
        return [record for record in running if kind in (None, record.kind) and self._file(record.id)]

    def listing(self) -> Listing:
        records = {record.id: record for record in self.records()}
        listing = Listing()
        for path in sorted(self._project.layout.loops.glob("*.json")):
            try:
                copy = self._copy(path.stem)
            except InputError as error:
                listing.damaged.append(str(error))
                continue
            listing.loops.append(records.get(path.stem, copy))
        listing.loops.sort(key=lambda loop: loop.began if isinstance(loop, LoopRecord) else loop.opened_at)
        return listing

    def find(self, name: str) -> LoopFile:
        """The loop with this id, or the only one whose id contains it. A running one comes first."""
        known: dict[str, LoopFile] = {record.id: record for record in self.records()}
        files = {path.stem for path in self._project.layout.loops.glob("*.json")}
        fitting = sorted(id for id in known.keys() | files if name and name in id)
        running = [id for id in fitting if id in known and known[id].status == "running"]
        fitting = [name] if name in fitting else running or fitting
        if len(fitting) != 1:
            cause = f"{len(fitting)} loops fit" if fitting else "No loop fits"
            raise InputError(f"{cause} {name!r}. `litloop loop list` shows their ids.")
        (id,) = fitting
        if id in known and not self._file(id):
            logger.warning("%s is damaged or gone. The next change restores it.", self.path(id))
        return known.get(id) or self._copy(id)

    def find_own(self, name: str) -> LoopRecord:
        """As `find`, for a loop that is to be worked on."""
        loop = self.find(name)
        if not isinstance(loop, LoopRecord):
            raise InputError(
                f"The ledger has no record of {loop.id}, so it was not opened in this copy of the project. "
                f"Abort it, and open a new loop with `litloop {loop.kind}`."
            )
        return loop

    def save(self, loop: LoopFile) -> None:
        with self._project.ledger.transaction():
            if isinstance(loop, LoopRecord):
                self._documents.put(loop.id, loop)
            content = json.dumps(loop.to_json(), ensure_ascii=False, indent=2)
            write_atomically(self._intended(loop.id), content + "\n")
            write_atomically(self.path(loop.id), content + "\n")

    @contextmanager
    def editing(self, id: str) -> Iterator[LoopRecord]:
        """Read, change and save, one process at a time. Never await inside."""
        with self._project.ledger.transaction():
            record = self._stored(id)
            before, copy = record.status, self._file(id)
            if self._is_as_intended(id):
                # It is ahead of the ledger if a crash came between writing it and the commit.
                copy = record
            record.tampered = sorted({*record.tampered, *_differences(record, copy)})
            _stall_if_idle(record, copy)
            yield record
            self.save(record)
            if record.survey and record.status != before:
                Surveys(self._project).write_back(record.survey.slug)

    def revive(self, record: LoopRecord) -> None:
        """Mark activity in a loop that is being edited. A stalled one runs again, if it may."""
        record.last_activity = now()
        if record.status != "stalled":
            return
        if rivals := [other.id for other in self.running(record.kind) if other.id != record.id]:
            logger.warning("%s stays stalled while %s is running.", record.id, rivals[0])
        else:
            record.status, record.fail_reason = "running", None

    def _stored(self, id: str) -> LoopRecord:
        if (record := self._documents.get(LoopRecord, id)) is None:
            raise InputError(f"There is no loop {id!r}. `litloop loop list` shows their ids.")
        return record

    def _aged(self, record: LoopRecord) -> LoopRecord:
        """There are no timers: a loop stalls when it is read after too long a rest."""
        if record.status != "running" or not _stall_if_idle(record, self._file(record.id)) or self._read_only:
            return record
        with self.editing(record.id) as stalled:
            return stalled

    def _copy(self, id: str) -> LoopFile:
        """A loop of which there may be only the file. Its id is the file's name, whatever it says."""
        copy = read_document(self.path(id), LoopFile)
        copy.id = id
        _stall_if_idle(copy, None)
        return copy

    def _intended(self, id: str) -> Path:
        return self._project.layout.cache / "loops" / f"{id}.json"

    def _is_as_intended(self, id: str) -> bool:
        paths = self.path(id), self._intended(id)
        return all(map(Path.exists, paths)) and paths[0].read_bytes() == paths[1].read_bytes()

    def _file(self, id: str) -> LoopFile | None:
        try:
            return read_document(self.path(id), LoopFile)
        except InputError:
            return None


def _stall_if_idle(record: LoopFile, copy: LoopFile | None) -> bool:
    if copy:
        record.last_activity = min(record.last_activity, copy.last_activity)
    if idle := record.idle_too_long:
        record.status, record.fail_reason = "stalled", _IDLE
    return idle


def _differences(record: LoopRecord, copy: LoopFile | None) -> list[str]:
    """The times may differ: an earlier one can only stall the loop, and a later one is ignored."""
    if copy is None:
        return ["the whole file"]
    ours, theirs = record.to_json(), copy.to_json()
    return [name for name in ours if ours[name] != theirs[name] and name not in ("lastActivity", "openedAt")]
