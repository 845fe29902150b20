"""A work's rows: deriving the work from them, and regrouping them."""

from collections.abc import Iterable, Sequence

from litloop.project.clock import now
from litloop.project.ledger.database import Database
from litloop.project.ledger.works.blocks import Blocks
from litloop.project.ledger.works.keys import Keys
from litloop.project.ledger.works.records import Record, Records, combine, serialised
from litloop.works.citekeys import suggest_citekey
from litloop.works.record import Work
from litloop.works.text import Text


class Tables:
    def __init__(self, database: Database) -> None:
        self.db = database
        self.keys = Keys(database)
        self.records = Records(database)

    def load(self, work_id: int) -> Work:
        return Work.model_validate_json(self.db.value("SELECT data FROM works WHERE id = ?", work_id))

    def create(self, data: str, added_at: str | None) -> int:
        return self.db.insert("INSERT INTO works (added_at, data) VALUES (?, ?)", added_at, data)

    def shelve(self, work_id: int) -> None:
        sql = "UPDATE works SET added_at = ? WHERE id = ? AND added_at IS NULL"
        self.db.execute(sql, now().isoformat(), work_id)

    def derive(self, work_id: int) -> Work:
        """Work the work out afresh from its records, keys and link, and save it."""
        records = self.records.of(work_id)
        citekey, *aliases = self.keys.of(work_id)
        work = combine(records)
        link = {"published_as": None, "published_doi": work.published_doi}
        if published_id := self.db.value("SELECT published FROM works WHERE id = ?", work_id):
            published = self.load(published_id)
            link = {"published_as": published.citekey, "published_doi": work.published_doi or published.doi}
        work = work.model_copy(update={"citekey": citekey, "aliases": tuple(aliases), **link})
        self.db.execute("UPDATE works SET data = ? WHERE id = ?", serialised(work), work_id)
        Blocks(self.db).refile(work_id, [work, *(record.work for record in records)])
        for preprint_id in self.preprints_of(work_id):
            self.derive(preprint_id)
        return work

    def preprints_of(self, work_id: int) -> list[int]:
        return [found for (found,) in self.db.execute("SELECT id FROM works WHERE published = ?", work_id)]

    def link(self, preprint_id: int, published_id: int) -> None:
        """Note that two works are one study. Links form no chains."""
        self.db.execute(
            "UPDATE works SET published = ?2 WHERE id = ?1 AND published IS NULL AND NOT EXISTS "
            "(SELECT 1 FROM works WHERE published = ?1 OR (id = ?2 AND published IS NOT NULL))",
            *(preprint_id, published_id),
        )

    def join(self, work_id: int, other_id: int, reason: str) -> None:
        """Move all that refers to the other work over to this one, and delete the other."""
        self.db.execute("UPDATE records SET reason = ? WHERE work = ? AND reason IS NULL", reason, other_id)
        for table in ("records", "work_keys", "work_blocks", "texts", "quotes", "search_hits"):
            self.db.execute(f"UPDATE OR IGNORE {table} SET work = ? WHERE work = ?", work_id, other_id)
        preprints = [each for each in self.preprints_of(other_id) if each != work_id]
        if self.db.value("SELECT added_at FROM works WHERE id = ?", other_id):
            self.shelve(work_id)
        self.db.execute("DELETE FROM works WHERE id = ?", other_id)
        for preprint_id in preprints:
            self.link(preprint_id, work_id)

    def split_off(self, work_id: int, moved: Sequence[Record]) -> int:
        """Make a work of these records, with the keys, texts and quotes that came with them."""
        only_found = all(record.origin.kind == "source" for record in moved)
        new_id = self.create(serialised(moved[0].work), None if only_found else now().isoformat())
        for record in moved:
            self.db.execute("UPDATE records SET work = ? WHERE id = ?", new_id, record.id)
            sql = "UPDATE work_keys SET work = ? WHERE work = ? AND record = ?"
            self.db.execute(sql, new_id, work_id, record.id)
            # By content too, since the file may have been moved.
            self.db.execute(
                "UPDATE texts SET work = ?1 WHERE work = ?2 AND (origin = ?3 OR file_digest IN "
                "(SELECT file_digest FROM texts WHERE origin = ?3 AND file_digest != ''))",
                *(new_id, work_id, record.origin.name),
            )
        left = self.records.of(work_id)
        rows = self.db.execute("SELECT digest FROM texts WHERE work = ?", new_id)
        for text_digest in {each for (each,) in rows} | (_abstracts(moved) - _abstracts(left)):
            sql = "UPDATE quotes SET work = ? WHERE work = ? AND text_digest = ?"
            self.db.execute(sql, new_id, work_id, text_digest)
        self.records.keep_apart([record.id for record in moved], [record.id for record in left])
        for each_id, first in ((work_id, left[0]), (new_id, moved[0])):
            self.db.execute("UPDATE records SET reason = NULL, attached_to = NULL WHERE id = ?", first.id)
            if not self.keys.of(each_id):
                key = self.keys.invent(first.work.citekey or suggest_citekey(first.work))
                self.keys.claim(key, each_id, first.id, chosen=False)
        return new_id


def _abstracts(records: Iterable[Record]) -> set[str]:
    return {Text(pages=(record.work.abstract,)).digest for record in records}
