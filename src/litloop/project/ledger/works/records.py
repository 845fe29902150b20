"""Records as they arrived, and the work that they add up to."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from litloop.project.ledger.database import Database
from litloop.works.merging import fill, merge
from litloop.works.record import Work

_TRUST = ("import", "source", "paper")


@dataclass(frozen=True)
class Origin:
    """Where a record came from: the user's export, a service, or a guess at a paper's first page."""

    kind: Literal["import", "source", "paper"]
    name: str
    """A service's name or a file's path; of a paper, the `origin` of its text."""


@dataclass(frozen=True)
class Record:
    """One record as it last arrived."""

    id: int
    work: Work
    origin: Origin
    reason: str | None
    """Why it was merged; None for the record that a work began with."""
    at: datetime
    fingerprint: int
    corrected: tuple[str, ...]
    attached_to: int | None


class Records:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, work_id: int) -> list[Record]:
        rows = self._db.execute(
            "SELECT id, data, origin_kind, origin, reason, at, fingerprint, corrected, attached_to "
            "FROM records WHERE work = ? ORDER BY id",
            work_id,
        )
        return [_record(*row) for row in rows]

    def holders(self, fingerprint: int) -> dict[Origin, int]:
        """For each origin that has sent this very record, the work that it is in."""
        rows = self._db.execute(
            "SELECT origin_kind, origin, work FROM records WHERE fingerprint = ?", fingerprint
        )
        return {Origin(kind, name): work_id for kind, name, work_id in rows}

    def any_from(self, origin: Origin) -> bool:
        return bool(self._db.value("SELECT 1 FROM records WHERE origin = ? LIMIT 1", origin.name))

    def only_guesses(self, work_id: int) -> bool:
        """Whether all that is known of the work was read off its own pages."""
        return not self._db.value(
            "SELECT 1 FROM records WHERE work = ? AND origin_kind != 'paper' LIMIT 1", work_id
        )

    def add(
        self, work_id: int, data: str, origin: Origin, reason: str | None, attached_to: int | None = None
    ) -> int:
        return self._db.insert(
            "INSERT INTO records (work, fingerprint, origin_kind, origin, reason, at, attached_to, data) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(work_id, digest(data), origin.kind, origin.name, reason, _instant(), attached_to, data),
        )

    def replace(self, old: Record, new: Work) -> None:
        """Put a later state of a record in its place."""
        fingerprint, corrected = digest(serialised(new)), set(old.corrected)
        if old.origin.kind == "import":
            corrected |= {name for name, value in new if value and value != getattr(old.work, name)}
            # What the user deleted is gone, but for what an export may simply have been made without.
            kept = {"abstract", "retracted", "notices"}
            new = fill(new, Work.model_validate(old.work.model_dump(include=kept)))
        elif old.origin.kind == "source":
            # A service answers a search with fewer fields than a look-up.
            new = fill(new, old.work)
        self._db.execute(
            "UPDATE records SET fingerprint = ?, at = ?, corrected = ?, data = ? WHERE id = ?",
            *(fingerprint, _instant(), " ".join(sorted(corrected)), serialised(new), old.id),
        )

    def keep_apart(self, ones: Sequence[int], others: Sequence[int]) -> None:
        for one in ones:
            for other in others:
                self._db.execute("INSERT OR IGNORE INTO records_apart VALUES (?1, ?2), (?2, ?1)", one, other)

    def are_apart(self, work_id: int, other_id: int) -> bool:
        """Whether the user has split these two works."""
        return bool(
            self._db.value(
                "SELECT 1 FROM records AS a JOIN records_apart ON record = a.id "
                "JOIN records AS b ON b.id = other WHERE a.work = ? AND b.work = ? LIMIT 1",
                *(work_id, other_id),
            )
        )


def combine(records: Sequence[Record]) -> Work:
    """The best value of each field: the user's over a service's, a service's over a PDF's."""
    first, *others = sorted(records, key=lambda record: _TRUST.index(record.origin.kind))
    work = first.work
    for record in others:
        work = (fill if record.origin.kind == "paper" else merge)(work, record.work)
    update: dict[str, Any] = {}
    for record in sorted(records, key=lambda record: record.at):
        update |= {name: value for name in record.corrected if (value := getattr(record.work, name))}
        if "authors" in record.corrected and record.work.authors:
            update["more_authors"] = record.work.more_authors
    counted = [record for record in records if record.work.cited_by_count is not None]
    if counted:
        latest = max(counted, key=lambda record: (record.origin.kind == "source", record.at, record.id))
        update["cited_by_count"] = latest.work.cited_by_count
    return work.model_copy(update=update | {"notices": work.notices})


def serialised(work: Work) -> str:
    return work.model_dump_json(exclude_defaults=True)


def digest(text: str) -> int:
    """A hash that SQLite stores as an integer."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def _instant() -> str:
    # Finer than `clock.now`, since the order of two updates within a second decides which is the fresher.
    return datetime.now(UTC).isoformat()


def _record(
    record_id: int,
    data: str,
    kind: Any,
    name: str,
    reason: str | None,
    at: str,
    fingerprint: int,
    corrected: str,
    attached_to: int | None,
) -> Record:
    work, origin, arrived = (
        Work.model_validate_json(data),
        Origin(kind, name),
        datetime.fromisoformat(at).astimezone(),
    )
    return Record(
        record_id, work, origin, reason, arrived, fingerprint, tuple(corrected.split()), attached_to
    )
