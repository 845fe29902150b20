"""The SQLite file: opening, migrating, transactions."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from litloop.errors import InputError, NewerFormatError

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
_WAIT_FOR_WRITER_SECONDS = 120
_FIXES = {
    sqlite3.SQLITE_FULL: "Free some disk space",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space",
    sqlite3.SQLITE_READONLY: "Check the permissions of the project's folder",
    sqlite3.SQLITE_CANTOPEN: "Check the permissions of the project's folder",
    sqlite3.SQLITE_BUSY: "Wait for the other command that is writing to it",
}


class Database:
    """Reads as empty until the first write, so that looking at a folder leaves nothing in it."""

    def __init__(self, path: Path, on_create: Callable[[], None]) -> None:
        self._path = path
        self._on_create = on_create
        self._on_disk = path.exists()
        self._connection = self._open_file() if self._on_disk else _migrated(_connect())

    def execute(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        """Run one statement. A write belongs inside `transaction`."""
        if not self._on_disk and self._path.exists():
            self._move_to_disk()
        return self._connection.execute(sql, parameters)

    def insert(self, sql: str, *parameters: Any) -> int:
        return self.execute(sql, *parameters).lastrowid or 0

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.execute(sql, *parameters).fetchall()
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, one writer at a time. An inner one joins the outer. Never await inside."""
        if not self._on_disk:
            self._move_to_disk()
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def close(self) -> None:
        self._connection.close()

    def _move_to_disk(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._on_create()
        self._connection.close()
        self._connection, self._on_disk = self._open_file(), True

    def _open_file(self) -> sqlite3.Connection:
        try:
            connection = _connect(self._path)
            version = _version(connection)
            if version > len(MIGRATIONS):
                raise NewerFormatError(self._path, version, len(MIGRATIONS))
            if version < len(MIGRATIONS):
                # SQLite's own waiting does not cover the switch to WAL.
                with FileLock(f"{self._path}.lock"):
                    connection.execute("PRAGMA journal_mode = WAL")
                    _migrated(connection)
        except sqlite3.DatabaseError as error:
            raise explain(error, self._path) or error from None
        return connection


def explain(error: BaseException | None, path: Path) -> InputError | None:
    """What a failure of the ledger means to the user, or None if the error is something else."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        fix = "Restore it from a backup, or move it away and add your papers again."
        return InputError(f"{path} is damaged ({error}). {fix}")
    if fix := _FIXES.get(code, ""):
        return InputError(f"Cannot write to {path} ({error}). {fix}, then run the command again.")
    return None


def _connect(target: Path | None = None) -> sqlite3.Connection:
    connection = sqlite3.connect(
        _address(target) if target else ":memory:",
        timeout=_WAIT_FOR_WRITER_SECONDS,
        isolation_level=None,
        uri=True,
    )
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


def _address(path: Path) -> str:
    # Even a reader makes SQLite's side files, unless it is told that nobody is writing.
    is_archived = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return f"{path.as_uri()}?immutable=1" if is_archived else str(path)


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _migrated(connection: sqlite3.Connection) -> sqlite3.Connection:
    done = _version(connection)
    for number, path in enumerate(MIGRATIONS[done:], done + 1):
        script = path.read_text(encoding="utf-8")
        connection.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number}; COMMIT;")
    return connection
