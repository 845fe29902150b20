"""A cache of embeddings. It is derived, so a damaged one is thrown away."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_VERSION = 1


class VectorCache:
    def __init__(self, folder: Path) -> None:
        self._path = folder / f"vectors-{_VERSION}.sqlite"

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        with self._forgiving(), closing(self._connect()) as connection:
            select = "SELECT key, vector FROM vectors WHERE key = ?"
            return dict(row for key in keys for row in connection.execute(select, (key,)))
        return {}

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        with self._forgiving(), closing(self._connect()) as connection, connection:
            connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self._path)
        try:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A cache that is busy, full or read-only costs only time."""
        try:
            yield
        except (sqlite3.OperationalError, OSError):
            pass
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self._path.unlink()
