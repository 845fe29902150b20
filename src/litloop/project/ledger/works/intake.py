"""Taking in the records of one file or one answer: each updates, joins or starts a work."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from litloop.project.clock import now
from litloop.project.ledger.documents import Documents
from litloop.project.ledger.works.blocks import Blocks, block_hashes, version_hashes
from litloop.project.ledger.works.records import Origin, Record, digest, serialised
from litloop.project.ledger.works.repeats import Repeats
from litloop.project.ledger.works.tables import Tables
from litloop.works.citekeys import suggest_citekey
from litloop.works.comparison import Comparison
from litloop.works.matching import is_correction, is_preprint_of, match, match_guess
from litloop.works.merging import merge
from litloop.works.record import Work
from litloop.works.versions import is_preprint

_IDENTICAL = "identical record"
_LINKED = "linked by key"


@dataclass(frozen=True)
class Stored:
    """What became of one record."""

    work: Work
    outcome: Literal["added", "merged", "unchanged"]
    reason: str | None = None
    renamed_from: str | None = None
    """The key that the record came with, if that names a different paper."""


class Intake:
    """Use once, inside a transaction."""

    def __init__(self, tables: Tables, origin: Origin, records: Iterable[Work]) -> None:
        self._tables = tables
        self._blocks = Blocks(tables.db)
        self._origin = origin
        self._added_at = None if origin.kind == "source" else now().isoformat()
        self._records = list(records)
        self._reserved = {record.citekey.lower() for record in self._records} - {""}
        self._works: dict[int, Work] = {}
        self._changed: set[int] = set()
        """Works whose state in `_works` is a quick merge, to be derived in full at the end."""
        self._joined: dict[int, int] = {}
        self._taken: set[int] = set()
        self._copies: Counter[int] = Counter()
        self._seen_before = tables.records.any_from(origin)

    def run(self) -> list[Stored]:
        # Hashes land all over their index, which SQLite's default cache of 2 MB would keep writing out.
        self._tables.db.execute("PRAGMA cache_size = -64000")
        results = [self._take(record) for record in self._records]
        self._blocks.flush()
        if self._origin.kind == "import" and (copies := {f: n for f, n in self._copies.items() if n > 1}):
            Documents(self._tables.db).put(self._origin.name, Repeats(copies=copies))
        for work_id in sorted(self._changed - self._joined.keys()):
            self._works[work_id] = self._tables.derive(work_id)
        return [self._final(work_id, stored) for work_id, stored in results]

    def attach(self, key: str, work_id: int) -> Stored:
        """Put the one record into a work, whether it matches or not."""
        (record,), records = self._records, self._tables.records
        stored = Stored(record, "unchanged")
        earlier = next((old for old in records.of(work_id) if old.origin == self._origin), None)
        if earlier is None:
            records.add(work_id, serialised(record), self._origin, _LINKED, self._tables.keys.record_of(key))
            stored = Stored(record, "merged", _LINKED)
        elif earlier.fingerprint not in self._fingerprints:
            _, stored = self._update(work_id, earlier, record)
        self._tables.shelve(work_id)
        return replace(stored, work=self._tables.derive(work_id))

    def _take(self, record: Work) -> tuple[int, Stored]:
        data = serialised(record)
        fingerprint = digest(data)
        holders = self._tables.records.holders(fingerprint)
        repeated = fingerprint in self._taken
        self._copies[fingerprint] += 1
        if work_id := holders.get(self._origin):
            return work_id, Stored(record, "merged", _IDENTICAL) if repeated else Stored(record, "unchanged")
        self._taken.add(fingerprint)
        hashes = block_hashes(record)
        near = self._blocks.works_under(hashes | version_hashes(record))
        if holders and self._origin.kind != "paper":
            matches = {min(holders.values()): _IDENTICAL}
        else:
            matches = self._matches(record, near)
        if self._seen_before and (earlier := self._earlier_state(record, near, matches)):
            work_id, stored = self._update(*earlier, record)
        elif matches:
            work_id, stored = self._merge(*next(iter(matches.items())), record, data)
        else:
            work_id, stored = self._add(record, data)
        self._blocks.file(work_id, hashes)
        if near:
            self._join(work_id, matches)
            self._link(work_id, [each for each in near if each != work_id and each not in self._joined])
        return work_id, stored

    def _matches(self, record: Work, near: Sequence[int]) -> dict[int, str]:
        """The works that the record matches, with the reason, best first."""
        guessed = self._origin.kind == "paper"
        matches = {work_id: reason for work_id in near if (reason := self._match(record, guessed, work_id))}
        if len(matches) < 2:
            return matches
        pairs = {work_id: Comparison(record, self._work(work_id)) for work_id in matches}
        keyed = self._tables.keys.find(record.citekey)

        def closeness(work_id: int) -> tuple[bool, ...]:
            pair = pairs[work_id]
            aspects = (pair.identifier, pair.same_place, pair.authors, pair.venue, pair.equal("year"))
            return work_id == keyed, *map(bool, aspects), not is_preprint(pair.b)

        best, second, *others = sorted(matches, key=closeness, reverse=True)
        # A bare title that fits the papers of different people belongs to neither.
        undecided = closeness(best) == closeness(second) and not any(closeness(best)[:3])
        if undecided and Comparison(self._work(best), self._work(second)).authors is False:
            return {}
        return {work_id: matches[work_id] for work_id in (best, second, *others)}

    def _match(self, record: Work, guessed: bool, work_id: int) -> str | None:
        work = self._work(work_id)
        if guessed:
            return match_guess(record, work)
        if not work.venue and self._tables.records.only_guesses(work_id):
            return match_guess(work, record)
        return match(work, record)

    def _earlier_state(
        self, record: Work, near: Sequence[int], matches: dict[int, str]
    ) -> tuple[int, Record] | None:
        """The record from the same origin that this one supersedes, and its work."""
        keyed = self._tables.keys.find(record.citekey)
        for work_id in dict.fromkeys([*([keyed] if keyed else []), *matches, *near]):
            for old in self._tables.records.of(work_id):
                if old.origin == self._origin and self._supersedes(record, old, work_id in matches):
                    return work_id, old
        return None

    def _supersedes(self, record: Work, old: Record, matched: bool) -> bool:
        if old.fingerprint in self._fingerprints:
            return False
        if self._origin.kind == "import":
            still_there = old.work.citekey != record.citekey and old.work.citekey.lower() in self._reserved
            return not still_there and is_correction(old.work, record)
        return matched and (self._origin.kind == "paper" or bool(match(old.work, record)))

    @cached_property
    def _fingerprints(self) -> set[int]:
        return {digest(serialised(record)) for record in self._records}

    def _add(self, record: Work, data: str) -> tuple[int, Stored]:
        keys, imported = self._tables.keys, self._origin.kind == "import"
        key, renamed_from = record.citekey, None
        if not key or keys.find(key):
            key, renamed_from = keys.invent(key or suggest_citekey(record), self._reserved), key or None
        work = record
        if key != record.citekey or record.aliases or record.published_as:
            aliases = tuple(a for a in dict.fromkeys(record.aliases) if a != key and not keys.find(a))
            work = record.model_copy(update={"citekey": key, "aliases": aliases, "published_as": None})
        work_id = self._tables.create(data if work is record else serialised(work), self._added_at)
        record_id = self._tables.records.add(work_id, data, self._origin, None)
        for each in (key, *work.aliases):
            keys.claim(each, work_id, record_id, chosen=imported and each == record.citekey)
        self._works[work_id] = work
        return work_id, Stored(work, "added", None, renamed_from)

    def _merge(self, work_id: int, reason: str, record: Work, data: str) -> tuple[int, Stored]:
        work, records = self._work(work_id), self._tables.records
        outranked = self._origin.kind == "paper" or not records.only_guesses(work_id)
        self._works[work_id] = merge(work, record) if outranked else merge(record, work)
        record_id = records.add(work_id, data, self._origin, reason)
        self._changed.add(work_id)
        if self._added_at:
            self._tables.shelve(work_id)
        return work_id, Stored(record, "merged", reason, self._claim_keys(record, work_id, record_id))

    def _update(self, work_id: int, old: Record, record: Work) -> tuple[int, Stored]:
        self._tables.records.replace(old, record)
        if record.citekey and record.citekey != old.work.citekey:
            self._tables.keys.demote(work_id, old.id)
        refused = self._claim_keys(record, work_id, old.id)
        self._works[work_id] = self._tables.derive(work_id)
        return work_id, Stored(record, "merged", f"updated from {self._origin.name}", refused)

    def _claim_keys(self, record: Work, work_id: int, record_id: int) -> str | None:
        """Let the record's keys name the work. Returns its citekey if another paper has that."""
        key, chosen = record.citekey, self._origin.kind == "import"
        claimed = not key or self._tables.keys.claim(key, work_id, record_id, chosen=chosen)
        for alias in record.aliases:
            self._tables.keys.claim(alias, work_id, record_id, chosen=False)
        return None if claimed else key

    def _join(self, work_id: int, matches: dict[int, str]) -> None:
        """Join the other works that the record has shown to be this one."""
        for other_id, reason in matches.items():
            if other_id == work_id or self._tables.records.are_apart(work_id, other_id):
                continue
            if self._match(self._work(work_id), self._tables.records.only_guesses(work_id), other_id):
                self._works[work_id] = merge(self._work(work_id), self._work(other_id))
                self._blocks.flush()
                self._tables.join(work_id, other_id, reason)
                self._joined[other_id] = work_id
                self._changed.add(work_id)

    def _link(self, work_id: int, others: Sequence[int]) -> None:
        for other_id in others:
            for preprint_id, published_id in ((work_id, other_id), (other_id, work_id)):
                if is_preprint_of(self._work(preprint_id), self._work(published_id)):
                    self._tables.link(preprint_id, published_id)
                    self._changed.add(preprint_id)

    def _final(self, work_id: int, stored: Stored) -> Stored:
        """With the work as it is now, after the later records have had their effect."""
        while work_id in self._joined:
            work_id = self._joined[work_id]
        work = self._work(work_id)
        if stored.renamed_from in (work.citekey, *work.aliases):
            stored = replace(stored, renamed_from=None)
        return stored if stored.work is work else replace(stored, work=work)

    def _work(self, work_id: int) -> Work:
        if work_id not in self._works:
            self._works[work_id] = self._tables.load(work_id)
        return self._works[work_id]
