"""Quotes that code located in a work."""

from litloop.project.ledger.database import Database
from litloop.project.ledger.works import Works
from litloop.works.text import Passage


class Quote(Passage):
    text_digest: str
    """Of the text that it was found in, which tells when that text has been replaced."""


class Quotes:
    def __init__(self, database: Database, works: Works) -> None:
        self._db = database
        self._works = works

    def record(self, quote: Quote, scope: str) -> None:
        with self._db.transaction():
            self._db.execute(
                "INSERT OR IGNORE INTO quotes (work, scope, text, page, extent, text_digest) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                *(self._works.id_of(quote.citekey), scope, quote.text),
                *(quote.page, quote.extent, quote.text_digest),
            )

    def of(self, key: str) -> list[Quote]:
        citekey = self._works.require(key).citekey
        rows = self._db.execute(
            "SELECT DISTINCT text, page, extent, text_digest FROM quotes WHERE work = ? ORDER BY id",
            self._works.id_of(key),
        )
        return [
            Quote(citekey=citekey, text=text, page=page, extent=extent, text_digest=digest)
            for text, page, extent, digest in rows
        ]
