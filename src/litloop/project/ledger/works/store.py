"""What the rest of litloop does with the ledger's works."""

from collections.abc import Iterable

from litloop.errors import InputError
from litloop.project.ledger.database import Database
from litloop.project.ledger.works.blocks import Blocks
from litloop.project.ledger.works.intake import Intake, Stored
from litloop.project.ledger.works.records import Origin, Record
from litloop.project.ledger.works.tables import Tables
from litloop.works.record import Work


class Works:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._tables = Tables(database)

    def store(self, records: Iterable[Work], origin: Origin) -> list[Stored]:
        """Merge each record into the work that it matches, or add it. All but a source's join the library.

        Pass a file's records together: an entry counts as corrected when its earlier state is not among them.
        """
        with self._db.transaction():
            return Intake(self._tables, origin, records).run()

    def attach(self, key: str, record: Work, origin: Origin) -> Stored:
        """Merge a record into the work that the user named, whether it matches or not."""
        with self._db.transaction():
            return Intake(self._tables, origin, [record]).attach(key, self.id_of(key))

    def file_moved(self, old: str, new: str) -> None:
        """Note a paper's new origin, so that its text still follows its record when a merge is undone."""
        with self._db.transaction():
            self._db.execute("UPDATE records SET origin = ? WHERE origin = ?", new, old)

    def add_to_library(self, key: str) -> None:
        with self._db.transaction():
            self._tables.shelve(self.id_of(key))

    def remove(self, key: str) -> None:
        """Forget the work, with its keys, records, texts and quotes."""
        work_id = self.id_of(key)
        with self._db.transaction():
            preprints = self._tables.preprints_of(work_id)
            self._db.execute("DELETE FROM works WHERE id = ?", work_id)
            for preprint_id in preprints:
                self._tables.derive(preprint_id)

    def split(self, key: str, record_id: int | None = None) -> list[Work]:
        """Undo the merge of one record, or of all, for good. Returns the works that result."""
        work_id = self.id_of(key)
        with self._db.transaction():
            groups = _groups_to_split(key, self._tables.records.of(work_id), record_id)
            new_ids = [self._tables.split_off(work_id, group) for group in groups]
            return [self._tables.derive(each) for each in (work_id, *new_ids)]

    def get(self, key: str) -> Work | None:
        """The work with this citekey or alias."""
        work_id = self._tables.keys.find(key)
        return None if work_id is None else self.by_id(work_id)

    def require(self, key: str) -> Work:
        return self.by_id(self.id_of(key))

    def id_of(self, key: str) -> int:
        """The row that other stores refer to, which outlasts a change of citekey."""
        work_id = self._tables.keys.find(key)
        if work_id is None:
            raise InputError(f"No work has the key {key!r}. Use a key that `list` or a search gave.")
        return work_id

    def by_id(self, work_id: int) -> Work:
        return self._tables.load(work_id)

    def by_identifier(self, name: str, value: str) -> Work | None:
        """The work with this `doi`, `arxiv`, `pmid`, `pmcid`, `openalex` or `scopus` id."""
        work_id = Blocks(self._db).with_identifier(name, value)
        return None if work_id is None else self.by_id(work_id)

    def library(self) -> list[Work]:
        """The works that were added, as against only found."""
        return self._select("WHERE added_at IS NOT NULL")

    def all(self) -> list[Work]:
        return self._select("")

    def merged(self) -> list[Work]:
        """The library's works that have more than one record."""
        several = "SELECT work FROM records GROUP BY work HAVING count(*) > 1"
        return self._select(f"WHERE added_at IS NOT NULL AND id IN ({several})")

    def records(self, key: str) -> list[Record]:
        """Every record that was merged into the work, oldest first."""
        return self._tables.records.of(self.id_of(key))

    def _select(self, where: str) -> list[Work]:
        rows = self._db.execute(f"SELECT data FROM works {where} ORDER BY id")
        return [Work.model_validate_json(data) for (data,) in rows]


def _groups_to_split(key: str, records: list[Record], record_id: int | None) -> list[list[Record]]:
    """The records that leave. A file that the user linked by key goes with the record that has the key."""
    ids = [record.id for record in records]
    if len(ids) == 1:
        raise InputError(f"{key} has a single record, so there is no merge to undo.")
    if record_id is not None and record_id not in ids:
        raise InputError(f"{key} has no record {record_id}. Its records are {', '.join(map(str, ids))}.")
    leaders = [record.id for record in records if record.attached_to not in ids]
    if record_id is not None:
        leaving = [record_id]
    else:
        leaving = leaders[1:] or [each for each in ids if each not in leaders]
    groups = [[record for record in records if each in (record.id, record.attached_to)] for each in leaving]
    return [group if len(group) < len(records) else group[:1] for group in groups]
