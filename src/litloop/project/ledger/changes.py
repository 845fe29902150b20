"""What changed in the ledger since a given moment, for whatever is derived from it."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from litloop.project.ledger.database import Database
from litloop.works.record import Work

_HAS_TEXT = "EXISTS (SELECT 1 FROM texts WHERE texts.work = works.id AND current)"
_SEARCHABLE = f"(added_at IS NOT NULL OR {_HAS_TEXT})"


class Moment(NamedTuple):
    """A point in one ledger's history."""

    id: int = 0
    stamp: int = 0


class Changes:
    def __init__(self, database: Database) -> None:
        self._db = database

    def latest(self) -> Moment:
        rows = self._db.execute("SELECT id, stamp FROM changes ORDER BY id DESC LIMIT 1").fetchall()
        return Moment(*rows[0]) if rows else Moment()

    def since(self, moment: Moment) -> list[int] | None:
        """The ids of the works that changed, or None if this ledger never passed through `moment`."""
        if not self._db.value("SELECT 1 FROM changes WHERE id = ? AND stamp = ?", *moment):
            return None
        return [
            work for (work,) in self._db.execute("SELECT DISTINCT work FROM changes WHERE id > ?", moment.id)
        ]

    def held_at(self, time: datetime) -> set[int]:
        """The ids of the works that the ledger had then, less those that joined the library later."""
        rows = self._db.execute(
            "SELECT DISTINCT work FROM records JOIN works ON works.id = work WHERE at <= ? "
            "AND (added_at IS NULL OR julianday(added_at) <= julianday(?))",
            *(time.astimezone(UTC).isoformat(), time.isoformat()),
        )
        return {work for (work,) in rows}

    def any_searchable(self) -> bool:
        return bool(self._db.value(f"SELECT 1 FROM works WHERE {_SEARCHABLE} LIMIT 1"))

    def searchable(self, ids: list[int] | None = None) -> Iterator[tuple[int, Work, bool]]:
        """Id, work and whether it has a full text, of the works in the library or with such a text."""
        select = f"SELECT id, data, {_HAS_TEXT} FROM works WHERE {_SEARCHABLE}"
        if ids is None:
            rows = self._db.execute(select)
        else:
            rows = self._db.execute(f"{select} AND id IN (SELECT value FROM json_each(?))", json.dumps(ids))
        for work_id, data, has_text in rows:
            yield work_id, Work.model_validate_json(data), bool(has_text)
