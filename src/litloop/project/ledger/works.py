"""Works in the ledger: each stored once, under every key it has been given."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from litloop.errors import InputError
from litloop.project.clock import now
from litloop.project.ledger.database import Database
from litloop.project.slugs import first_free
from litloop.works.citekeys import suggest_citekey
from litloop.works.matching import blocks, match
from litloop.works.merging import merge
from litloop.works.record import Work


@dataclass(frozen=True)
class Origin:
    """Where a record came from: the user's file, or a service that returned it."""

    kind: Literal["import", "source"]
    name: str


@dataclass(frozen=True)
class Stored:
    """What became of one record."""

    work: Work
    outcome: Literal["added", "merged", "unchanged"]
    reason: str | None = None


@dataclass(frozen=True)
class Record:
    """One record as it arrived."""

    id: int
    work: Work
    origin: Origin
    reason: str | None
    at: datetime


class Works:
    def __init__(self, database: Database) -> None:
        self._db = database

    def store(self, records: Iterable[Work], origin: Origin) -> list[Stored]:
        """Merge each record into the work that it matches, or add it. Imports join the library."""
        with self._db.transaction():
            return [self._store(record, origin) for record in records]

    def add_to_library(self, key: str) -> None:
        with self._db.transaction():
            self._shelve(self.id_of(key))

    def remove(self, key: str) -> None:
        """Forget the work, with its keys, records, texts and quotes."""
        with self._db.transaction():
            self._db.execute("DELETE FROM works WHERE id = ?", self.id_of(key))

    def get(self, key: str) -> Work | None:
        """The work with this citekey or alias."""
        work_id = self._find(key)
        return None if work_id is None else self.by_id(work_id)

    def require(self, key: str) -> Work:
        return self.by_id(self.id_of(key))

    def id_of(self, key: str) -> int:
        """The row that other stores refer to, which outlasts a change of citekey."""
        work_id = self._find(key)
        if work_id is None:
            raise InputError(f"No work has the key {key!r}. Use a key that `list` or a search gave.")
        return work_id

    def by_id(self, work_id: int) -> Work:
        return Work.model_validate_json(self._db.value("SELECT data FROM works WHERE id = ?", work_id))

    def by_identifier(self, name: str, value: str) -> Work | None:
        """The work with this `doi`, `arxiv`, `pmid`, `pmcid`, `openalex` or `scopus` id."""
        work_id = self._db.value("SELECT work FROM work_blocks WHERE block = ?", f"{name}:{value}")
        return None if work_id is None else self.by_id(work_id)

    def library(self) -> list[Work]:
        """The works that were added, as against only found."""
        return self._select("WHERE added_at IS NOT NULL")

    def all(self) -> list[Work]:
        return self._select("")

    def records(self, key: str) -> list[Record]:
        """Every record that was merged into the work, oldest first."""
        rows = self._db.execute(
            "SELECT id, data, origin_kind, origin, reason, at FROM records WHERE work = ? ORDER BY id",
            self.id_of(key),
        )
        return [
            Record(id_, Work.model_validate_json(data), Origin(kind, name), why, datetime.fromisoformat(at))
            for id_, data, kind, name, why, at in rows
        ]

    def _select(self, where: str) -> list[Work]:
        rows = self._db.execute(f"SELECT data FROM works {where} ORDER BY id")
        return [Work.model_validate_json(data) for (data,) in rows]

    def _find(self, key: str) -> int | None:
        work_id: int | None = self._db.value("SELECT work FROM work_keys WHERE key = ?", key)
        return work_id

    def _shelve(self, work_id: int) -> None:
        self._db.execute(
            "UPDATE works SET added_at = ? WHERE id = ? AND added_at IS NULL", now().isoformat(), work_id
        )

    def _store(self, record: Work, origin: Origin) -> Stored:
        data = record.model_dump_json(exclude_defaults=True)
        fingerprint = hashlib.sha256(f"{origin}{data}".encode()).hexdigest()[:32]
        if seen := self._db.value("SELECT work FROM records WHERE fingerprint = ?", fingerprint):
            return Stored(self.by_id(seen), "unchanged")
        work_id, reason = self._match(record)
        if work_id is None:
            key = first_free(record.citekey or suggest_citekey(record), lambda k: self._find(k) is not None)
            work = record.model_copy(update={"citekey": key})
            work_id = self._db.insert("INSERT INTO works (data) VALUES ('')")
        else:
            work = merge(self.by_id(work_id), record)
            if record.citekey and self._find(record.citekey) is None:
                work = work.model_copy(update={"aliases": (*work.aliases, record.citekey)})
        self._save(work_id, work)
        self._db.execute(
            "INSERT INTO records (work, fingerprint, origin_kind, origin, reason, at, data) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(work_id, fingerprint, origin.kind, origin.name, reason, now().isoformat(), data),
        )
        if origin.kind == "import":
            self._shelve(work_id)
        return Stored(work, "merged" if reason else "added", reason)

    def _match(self, record: Work) -> tuple[int | None, str | None]:
        for block in sorted(blocks(record)):
            for (work_id,) in self._db.execute(
                "SELECT work FROM work_blocks WHERE block = ?", block
            ).fetchall():
                if reason := match(self.by_id(work_id), record):
                    return work_id, reason
        return None, None

    def _save(self, work_id: int, work: Work) -> None:
        data = work.model_dump_json(exclude_defaults=True)
        self._db.execute("UPDATE works SET data = ? WHERE id = ?", data, work_id)
        for key in (work.citekey, *work.aliases):
            self._db.execute("INSERT OR IGNORE INTO work_keys VALUES (?, ?)", key, work_id)
        for block in blocks(work):
            self._db.execute("INSERT OR IGNORE INTO work_blocks VALUES (?, ?)", block, work_id)
