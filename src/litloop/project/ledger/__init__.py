"""The ledger: everything that was searched, read, quoted and judged. Only code writes it."""

from collections.abc import Callable
from pathlib import Path

from litloop.project.ledger.changes import Changes
from litloop.project.ledger.database import Database
from litloop.project.ledger.documents import Documents
from litloop.project.ledger.quotes import Quotes
from litloop.project.ledger.screening import Screening
from litloop.project.ledger.searches import Searches
from litloop.project.ledger.texts import Texts
from litloop.project.ledger.works import Works


class Ledger:
    """One store per kind of fact, over one SQLite file. Use it from one thread."""

    def __init__(self, path: Path, on_create: Callable[[], None] = lambda: None) -> None:
        self.database = Database(path, on_create)
        self.works = Works(self.database)
        self.texts = Texts(self.database, self.works)
        self.searches = Searches(self.database, self.works)
        self.quotes = Quotes(self.database, self.works)
        self.screening = Screening(self.database, self.works)
        self.documents = Documents(self.database)
        self.changes = Changes(self.database)
        self.transaction = self.database.transaction
        self.close = self.database.close
