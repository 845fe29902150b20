"""Versioned JSON documents in the ledger, out of reach of a model's file tools."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, TypeVar

from pydantic import BaseModel

from litloop.project.files import parse_document
from litloop.project.ledger.database import Database


class Document(BaseModel):
    """Subclass this and set `stored_as`. Raise the default of `version` when the format changes."""

    stored_as: ClassVar[str]
    version: int = 1


Kind = TypeVar("Kind", bound=Document)


class Documents:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, kind: type[Kind], key: str) -> Kind | None:
        data = self._db.value("SELECT data FROM documents WHERE kind = ? AND key = ?", kind.stored_as, key)
        return None if data is None else _parse(kind, data)

    def all(self, kind: type[Kind], prefix: str = "") -> list[Kind]:
        """The documents whose keys start with `prefix`, in the order in which they were first put."""
        rows = self._db.execute(
            "SELECT data FROM documents WHERE kind = ? AND key BETWEEN ? AND ? ORDER BY id",
            *(kind.stored_as, prefix, prefix + "\U0010ffff"),
        )
        return [_parse(kind, data) for (data,) in rows]

    def put(self, key: str, document: Document) -> None:
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO documents (kind, key, data) VALUES (?, ?, ?) "
                "ON CONFLICT (kind, key) DO UPDATE SET data = excluded.data",
                *(document.stored_as, key, document.model_dump_json(by_alias=True)),
            )

    def delete(self, kind: type[Document], key: str) -> None:
        with self._db.transaction():
            self._db.execute("DELETE FROM documents WHERE kind = ? AND key = ?", kind.stored_as, key)

    @contextmanager
    def editing(self, kind: type[Kind], key: str) -> Iterator[Kind]:
        """Read, change and save in one transaction. A missing document starts from its defaults."""
        with self._db.transaction():
            document = self.get(kind, key) or kind()
            yield document
            self.put(key, document)


def _parse(kind: type[Kind], data: str) -> Kind:
    return parse_document(json.loads(data), kind, f"The ledger's {kind.stored_as} record")
