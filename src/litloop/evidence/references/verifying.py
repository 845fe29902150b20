"""Verifying references against the user's trusted records, the ledger and the services."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from litloop.evidence.references.catalogue import Catalogue
from litloop.evidence.references.reference import Checked, Record, Reference, warning
from litloop.evidence.references.verdicts import Inquiry, decide
from litloop.project.ledger import Ledger
from litloop.project.settings import Settings
from litloop.works.matching import blocks, match


class Verifier:
    """`trusted` holds the user's records by the name of their file. Offline, they decide alone."""

    def __init__(self, settings: Settings, trusted: dict[str, list[Reference]], ledger: Ledger) -> None:
        self._settings = settings
        self._trusted = {name: Catalogue([r.work for r in records]) for name, records in trusted.items()}
        self._closed = bool(trusted) and settings.offline
        self._ledger = None if self._closed else ledger
        self.failures: dict[str, str] = {}
        """By service, why it did not answer."""
        self.reached = False
        """Whether any service answered."""

    @cached_property
    def _found(self) -> Catalogue:
        return Catalogue(self._ledger.works.all() if self._ledger else [])

    async def verify(
        self, references: Sequence[Reference], *, unasked: Collection[Reference], thorough: bool = False
    ) -> list[Checked]:
        cases = [(reference, self._at_hand(reference)) for reference in references]
        asked = [case for case in cases if case[0] not in unasked]
        if asked and not self._settings.offline:
            from litloop.evidence.references.lookup import look_up
            from litloop.sources.services import Services

            async with Services(self._settings) as services:
                await look_up(services, asked, thorough=thorough)
        for _, inquiry in cases:
            self.failures |= inquiry.failures
            self.reached |= inquiry.reached
        return [decide(*case) for case in cases]

    def _at_hand(self, reference: Reference) -> Inquiry:
        records = [
            Record(work, name, trusted=True)
            for name, catalogue in self._trusted.items()
            for work in catalogue.near(reference)
        ]
        # What the user imported may be this very bibliography, so only a service's record is proof.
        records += [
            Record(record.work, record.origin.name)
            for work in self._found.near(reference)
            for record in (self._ledger.works.records(work.citekey) if self._ledger else [])
            if record.origin.kind == "source"
        ]
        if self._is_held(reference):
            records.append(Record(reference.work, "your copy of the paper"))
        return Inquiry(records, searched=list(self._trusted) if self._closed else [], closed=self._closed)

    def _is_held(self, reference: Reference) -> bool:
        """Whether this is the project's own record of a paper whose file the user added."""
        if not self._ledger or self._ledger.works.get(reference.key) != reference.work:
            return False
        return any(record.origin.kind == "paper" for record in self._ledger.works.records(reference.key))


def flag_duplicates(entries: Sequence[Checked]) -> None:
    """Warn of each entry that repeats an earlier one of the same list."""
    earlier: dict[object, list[Reference]] = defaultdict(list)
    for entry in entries:
        reference = entry.reference
        handles = [(reference.place.file, block) for block in blocks(reference.work)]
        near = (other for handle in handles for other in earlier[handle][:20])
        if twin := next((other for other in near if match(other.work, reference.work)), None):
            entry.problems.append(
                warning("duplicate_entry", f"It is the same work as {twin.key} ({twin.place}).")
            )
        for handle in handles:
            earlier[handle].append(reference)
