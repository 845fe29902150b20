"""Which keys name which work. A key never passes to another paper, since documents cite it."""

from collections.abc import Container

from litloop.project.ledger.database import Database
from litloop.works.citekeys import free_suffix


class Keys:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._last_suffix: dict[str, int] = {}

    def find(self, key: str) -> int | None:
        work_id: int | None = self._column("work", key)
        return work_id

    def record_of(self, key: str) -> int | None:
        record_id: int | None = self._column("record", key)
        return record_id

    def of(self, work_id: int) -> list[str]:
        """The citekey, then the aliases."""
        rows = self._db.execute("SELECT key FROM work_keys WHERE work = ? ORDER BY chosen DESC, id", work_id)
        return [key for (key,) in rows]

    def claim(self, key: str, work_id: int, record_id: int, *, chosen: bool) -> bool:
        """Let `key` name the work, unless it names another."""
        sql = "INSERT OR IGNORE INTO work_keys (key, work, record, chosen) VALUES (?, ?, ?, ?)"
        if self._db.execute(sql, key, work_id, record_id, chosen).rowcount:
            return True
        if chosen:
            sql = "UPDATE work_keys SET chosen = 1, record = ? WHERE work = ? AND key = ? AND NOT chosen"
            self._db.execute(sql, record_id, work_id, key)
        return self.find(key) == work_id

    def invent(self, stem: str, reserved: Container[str] = ()) -> str:
        """`stem`, or else `stem-2` and so on. For BibTeX and file names, keys must differ beyond case."""

        def taken(key: str) -> bool:
            sql = "SELECT 1 FROM work_keys WHERE key = ? COLLATE NOCASE"
            return key.lower() in reserved or bool(self._db.value(sql, key))

        if not taken(stem):
            return stem
        suffix = free_suffix(lambda number: taken(f"{stem}-{number}"), self._last_suffix.get(stem, 1))
        self._last_suffix[stem] = suffix
        return f"{stem}-{suffix}"

    def demote(self, work_id: int, record_id: int) -> None:
        """Make aliases of the record's keys."""
        self._db.execute("UPDATE work_keys SET chosen = 0 WHERE work = ? AND record = ?", work_id, record_id)

    def _column(self, name: str, key: str) -> int | None:
        sql = f"SELECT {name} FROM work_keys WHERE key = ?1 COLLATE NOCASE AND key = ?1"
        value: int | None = self._db.value(sql, key)
        return value
