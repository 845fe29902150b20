"""The keyword index. It is derived from the ledger, so deleting it loses nothing."""

from litloop.library.index.finder import Candidate, Finder
from litloop.library.index.store import IndexStore

__all__ = ["Candidate", "Finder", "IndexStore"]
