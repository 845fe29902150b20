"""Full texts in the ledger. A text is current until the file that it came from is replaced."""

from dataclasses import dataclass

from litloop.project.clock import now
from litloop.project.ledger.database import Database
from litloop.project.ledger.works import Works
from litloop.works.text import Text


@dataclass(frozen=True)
class Copy:
    """One place from which a current text was read."""

    id: int
    work: int
    origin: str


class Texts:
    def __init__(self, database: Database, works: Works) -> None:
        self._db = database
        self._works = works

    def store(self, key: str, text: Text, file_digest: str = "") -> None:
        """Attach a text to a work. It replaces whatever was read from the same origin before."""
        with self._db.transaction():
            self._insert(self._works.id_of(key), text, file_digest)

    def of(self, key: str) -> list[Text]:
        """What may be quoted from the work: its full texts, then its abstract."""
        work_id = self._works.id_of(key)
        texts = self.full_texts(work_id)
        if abstract := self._works.by_id(work_id).abstract:
            texts.append(Text(pages=(abstract,), extent="abstract", origin="record"))
        return texts

    def full_texts(self, work_id: int) -> list[Text]:
        """The current ones, each once however many copies of its file there are."""
        rows = self._db.execute(
            "SELECT data, min(id) FROM texts WHERE work = ? AND current GROUP BY digest ORDER BY 2", work_id
        )
        return [Text.model_validate_json(data) for data, _ in rows]

    def replaced(self, key: str) -> list[Text]:
        """The texts that the work once had and has no longer, oldest first."""
        rows = self._db.execute(
            "SELECT data, min(id) FROM texts WHERE work = ? "
            "GROUP BY digest HAVING NOT max(current) ORDER BY 2",
            self._works.id_of(key),
        )
        return [Text.model_validate_json(data) for data, _ in rows]

    def has_full_text(self, key: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM texts WHERE work = ? AND current", self._works.id_of(key)))

    def copies(self, file_digest: str) -> list[Copy]:
        """Where a file with this content has been read."""
        rows = self._db.execute(
            "SELECT id, work, origin FROM texts WHERE file_digest = ? AND current ORDER BY id", file_digest
        )
        return [Copy(*row) for row in rows]

    def found_at(self, copy: Copy, origin: str, *, moved: bool) -> None:
        """Record that a known file also lies at `origin` or, if it was moved, only there."""
        with self._db.transaction():
            rows = self._db.execute("SELECT data, file_digest FROM texts WHERE id = ?", copy.id).fetchall()
            if moved:
                self._db.execute("DELETE FROM texts WHERE id = ?", copy.id)
            for data, file_digest in rows:
                text = Text.model_validate_json(data).model_copy(update={"origin": origin})
                self._insert(copy.work, text, file_digest)

    def retire(self, origin: str, *, unless_digest: str) -> None:
        """Stop quoting what was read from `origin`, if the file there now has other content."""
        stale = "origin = ? AND current AND file_digest != ?"
        if self._db.value(f"SELECT 1 FROM texts WHERE {stale}", origin, unless_digest):
            with self._db.transaction():
                self._db.execute(f"UPDATE texts SET current = 0 WHERE {stale}", origin, unless_digest)

    def _insert(self, work_id: int, text: Text, file_digest: str) -> None:
        # One file can serve several works, as a book does its chapters.
        self._db.execute(
            "UPDATE texts SET current = 0 WHERE origin = ? AND current AND (work = ? OR file_digest != ?)",
            *(text.origin, work_id, file_digest),
        )
        self._db.execute(
            "INSERT INTO texts (work, origin, file_digest, digest, at, data) VALUES (?, ?, ?, ?, ?, ?)",
            *(work_id, text.origin, file_digest, text.digest, now().isoformat(), text.model_dump_json()),
        )
