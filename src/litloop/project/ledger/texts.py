"""Full texts in the ledger."""

from litloop.project.clock import now
from litloop.project.ledger.database import Database
from litloop.project.ledger.works import Works
from litloop.works.text import Text


class Texts:
    def __init__(self, database: Database, works: Works) -> None:
        self._db = database
        self._works = works

    def store(self, key: str, text: Text, file_digest: str = "") -> None:
        """Attach a text to a work. It replaces whatever was read from the same origin before."""
        with self._db.transaction():
            self._db.execute("UPDATE texts SET current = 0 WHERE origin = ?", text.origin)
            self._db.execute(
                "INSERT INTO texts (work, origin, file_digest, digest, at, data) VALUES (?, ?, ?, ?, ?, ?)",
                *(self._works.id_of(key), text.origin, file_digest, text.digest),
                *(now().isoformat(), text.model_dump_json()),
            )

    def of(self, key: str) -> list[Text]:
        """What may be quoted from the work: its full texts, then its abstract."""
        work_id = self._works.id_of(key)
        rows = self._db.execute("SELECT data FROM texts WHERE work = ? AND current ORDER BY id", work_id)
        texts = [Text.model_validate_json(data) for (data,) in rows]
        if abstract := self._works.by_id(work_id).abstract:
            texts.append(Text(pages=(abstract,), extent="abstract", origin="record"))
        return texts

    def has_full_text(self, key: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM texts WHERE work = ? AND current", self._works.id_of(key)))
