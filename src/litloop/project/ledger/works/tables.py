"""A work's rows: looking them up, deriving the work from them, and regrouping them."""

from collections.abc import Collection, Iterable, Sequence

from litloop.project.clock import now
from litloop.project.ledger.database import Database
from litloop.project.ledger.works.keys import Keys
from litloop.project.ledger.works.records import Record, Records, combine, digest, serialised
from litloop.works.citekeys import suggest_citekey
from litloop.works.matching import blocks
from litloop.works.record import Work
from litloop.works.text import Text

CROWD = 8
"""A look-up key that more works share tells them apart no better than chance, and is not followed."""


class Tables:
    def __init__(self, database: Database) -> None:
        self.db = database
        self.keys = Keys(database)
        self.records = Records(database)

    def load(self, work_id: int) -> Work:
        return Work.model_validate_json(self.db.value("SELECT data FROM works WHERE id = ?", work_id))

    def create(self) -> int:
        return self.db.insert("INSERT INTO works (data) VALUES ('{}')")

    def save(self, work_id: int, work: Work) -> None:
        self.db.execute("UPDATE works SET data = ? WHERE id = ?", serialised(work), work_id)

    def shelve(self, work_id: int) -> None:
        sql = "UPDATE works SET added_at = ? WHERE id = ? AND added_at IS NULL"
        self.db.execute(sql, now().isoformat(), work_id)

    def filed_under(self, hashes: Collection[int]) -> list[int]:
        """The works that share any of these look-up keys, oldest first."""
        found: set[int] = set()
        for block in hashes:
            rows = self.db.execute("SELECT work FROM work_blocks WHERE block = ? LIMIT ?", block, CROWD + 1)
            if len(sharing := rows.fetchall()) <= CROWD:
                found.update(work_id for (work_id,) in sharing)
        return sorted(found)

    def with_identifier(self, name: str, value: str) -> int | None:
        sql = "SELECT work FROM work_blocks WHERE block = ? LIMIT 1"
        work_id: int | None = self.db.value(sql, digest(f"{name}:{value}"))
        return work_id

    def file(self, work_id: int, hashes: Collection[int]) -> None:
        if hashes:
            rows = ", ".join(["(?, ?)"] * len(hashes))
            values = [value for block in hashes for value in (block, work_id)]
            self.db.execute(f"INSERT OR IGNORE INTO work_blocks VALUES {rows}", *values)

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
        self.save(work_id, work)
        self.db.execute("DELETE FROM work_blocks WHERE work = ?", work_id)
        for hashes in {frozenset(block_hashes(each)) for each in (work, *(r.work for r in records))}:
            self.file(work_id, hashes)
        for preprint_id in self.preprints_of(work_id):
            self.derive(preprint_id)
        return work

    def preprints_of(self, work_id: int) -> list[int]:
        return [found for (found,) in self.db.execute("SELECT id FROM works WHERE published = ?", work_id)]

    def link(self, preprint_id: int, published_id: int) -> None:
        """Note that two works are one study. Links form no chains."""
        self.db.execute(
            "UPDATE works SET published = ?2 WHERE id = ?1 AND published IS NULL "
            "AND NOT EXISTS (SELECT 1 FROM works WHERE published = ?1 OR (id = ?2 AND published IS NOT NULL))",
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
        new_id = self.create()
        for record in moved:
            self.db.execute("UPDATE records SET work = ? WHERE id = ?", new_id, record.id)
            sql = "UPDATE work_keys SET work = ? WHERE work = ? AND record = ?"
            self.db.execute(sql, new_id, work_id, record.id)
            sql = "UPDATE texts SET work = ? WHERE work = ? AND origin = ?"
            self.db.execute(sql, new_id, work_id, record.origin.name)
            if record.origin.kind != "source":
                self.shelve(new_id)
        left = self.records.of(work_id)
        rows = self.db.execute("SELECT digest FROM texts WHERE work = ?", new_id)
        for text_digest in {each for (each,) in rows} | (_abstracts(moved) - _abstracts(left)):
            sql = "UPDATE quotes SET work = ? WHERE work = ? AND text_digest = ?"
            self.db.execute(sql, new_id, work_id, text_digest)
        self.records.keep_apart([record.id for record in moved], [record.id for record in left])
        for each_id, first in ((work_id, left[0]), (new_id, moved[0])):
            self.db.execute("UPDATE records SET reason = NULL, attached_to = NULL WHERE id = ?", first.id)
            if not self.keys.of(each_id):
                self.keys.invent(first.work.citekey or suggest_citekey(first.work), each_id, first.id)
        return new_id


def block_hashes(work: Work) -> set[int]:
    """What a work is filed under: the matcher's keys, and the DOI that it expects to be published with."""
    announced = [f"announced:{work.published_doi}"] if work.published_doi else []
    return {digest(block) for block in (*blocks(work), *announced)}


def version_hashes(work: Work) -> set[int]:
    """What another version of the same study would be filed under."""
    wanted = (("announced", work.doi), ("doi", work.published_doi))
    return {digest(f"{name}:{doi}") for name, doi in wanted if doi}


def _abstracts(records: Iterable[Record]) -> set[str]:
    return {Text(pages=(record.work.abstract,)).digest for record in records}
