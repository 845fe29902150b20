"""The index that gives a record the few works worth comparing it with."""

from collections import Counter
from collections.abc import Collection

from litloop.project.ledger.database import Database
from litloop.project.ledger.works.records import digest
from litloop.works.matching import blocks
from litloop.works.record import Work

_CROWD = 8
"""A key that more works share is not followed, which keeps the cost of a record constant."""
_SHARING = f"SELECT * FROM (SELECT block, work FROM work_blocks WHERE block = ? LIMIT {_CROWD + 1})"


class Blocks:
    """Entries wait in memory until `flush`, since hashes are much quicker to insert in order."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._waiting: dict[int, tuple[int, ...]] = {}
        self._any_stored = bool(database.value("SELECT 1 FROM work_blocks LIMIT 1"))

    def works_under(self, hashes: Collection[int]) -> list[int]:
        """The works that share any of these keys, oldest first."""
        found = {
            (block, work_id) for block in self._waiting.keys() & hashes for work_id in self._waiting[block]
        }
        if hashes and self._any_stored:
            found.update(self._db.execute(" UNION ALL ".join([_SHARING] * len(hashes)), *hashes))
        if not found:
            return []
        sharing = Counter(block for block, _ in found)
        return sorted({work_id for block, work_id in found if sharing[block] <= _CROWD})

    def with_identifier(self, name: str, value: str) -> int | None:
        sql = "SELECT work FROM work_blocks WHERE block = ? LIMIT 1"
        work_id: int | None = self._db.value(sql, digest(f"{name}:{value}"))
        return work_id

    def file(self, work_id: int, hashes: Collection[int]) -> None:
        for block in hashes:
            filed = self._waiting.get(block, ())
            if len(filed) <= _CROWD and work_id not in filed:
                self._waiting[block] = (*filed, work_id)

    def refile(self, work_id: int, forms: Collection[Work]) -> None:
        """File the work under the keys of these records of it, and no others."""
        self._db.execute("DELETE FROM work_blocks WHERE work = ?", work_id)
        self.file(work_id, {block for form in forms for block in block_hashes(form)})
        self.flush()

    def flush(self) -> None:
        # One statement for all, as a JSON object in which a name may repeat.
        entries = (
            f'"{block}":{work_id}' for block in sorted(self._waiting) for work_id in self._waiting[block]
        )
        sql = "INSERT OR IGNORE INTO work_blocks SELECT CAST(key AS INTEGER), value FROM json_each(?)"
        self._db.execute(sql, f"{{{','.join(entries)}}}")
        self._waiting.clear()
        self._any_stored = True


def block_hashes(work: Work) -> set[int]:
    """What a work is filed under: the matcher's keys, and the DOI that it expects to be published with."""
    announced = [f"announced:{work.published_doi}"] if work.published_doi else []
    return {digest(block) for block in (*blocks(work), *announced)}


def version_hashes(work: Work) -> set[int]:
    """What another version of the same study would be filed under."""
    wanted = (("announced", work.doi), ("doi", work.published_doi))
    return {digest(f"{name}:{doi}") for name, doi in wanted if doi}
