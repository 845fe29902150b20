"""Works in the ledger: each stored once, under every key it has been given."""

from litloop.project.ledger.works.intake import Stored
from litloop.project.ledger.works.records import Origin, Record
from litloop.project.ledger.works.store import Works

__all__ = ["Origin", "Record", "Stored", "Works"]
