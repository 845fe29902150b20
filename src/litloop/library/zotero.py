"""Zotero's database, read from a copy: Zotero locks its own, and nothing of ours may ever write there."""

import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from litloop.errors import InputError
from litloop.library.formats import NotAnExportError, Reading
from litloop.library.formats.csl import read_item

_ITEMS = """
    SELECT itemID, typeName FROM items JOIN itemTypes USING (itemTypeID)
    WHERE typeName NOT IN ('attachment', 'note', 'annotation')
    AND itemID NOT IN (SELECT itemID FROM deletedItems) ORDER BY itemID"""
_FIELDS = """
    SELECT itemID, fieldName, value FROM itemData
    JOIN fields USING (fieldID) JOIN itemDataValues USING (valueID)"""
_CREATORS = """
    SELECT itemID, creatorType, firstName, lastName, fieldMode FROM itemCreators
    JOIN creators USING (creatorID) JOIN creatorTypes USING (creatorTypeID) ORDER BY orderIndex"""
_TAGS = "SELECT itemID, name FROM itemTags JOIN tags USING (tagID) ORDER BY name"
_PDFS = """
    SELECT parentItemID, key, path FROM itemAttachments JOIN items USING (itemID)
    WHERE contentType = 'application/pdf' AND path IS NOT NULL
    AND itemID NOT IN (SELECT itemID FROM deletedItems) ORDER BY itemID"""

Item = dict[str, Any]


def read_zotero(database: Path, collection: str | None = None) -> Reading:
    """The items of a collection and its subcollections, or of the whole library. A `line` is an item's id."""
    try:
        with _copy_of(database) as connection:
            items = _items(connection)
            if collection is not None:
                members = _members(connection, collection)
                items = {item_id: item for item_id, item in items.items() if item_id in members}
            pdfs: dict[int, list[Path]] = defaultdict(list)
            for parent, key, path in connection.execute(_PDFS):
                pdfs[parent].append(_attachment(database.parent, key, path))
            pinned = _better_bibtex_keys(database.parent)
    except sqlite3.DatabaseError as error:
        raise NotAnExportError(
            f"{database} is not a readable Zotero database ({error}). Close Zotero and try again."
        ) from error
    reading = Reading(database)
    for item_id, item in items.items():
        if item_id in pinned and not item.get("citationKey"):
            item["citationKey"] = pinned[item_id]
        reading.take(item_id, *read_item(item))
    reading.entries = [replace(entry, files=tuple(pdfs[entry.line])) for entry in reading.entries]
    return reading


@contextmanager
def _copy_of(database: Path) -> Iterator[sqlite3.Connection]:
    with tempfile.TemporaryDirectory() as folder:
        # The journal completes or undoes a write that was under way.
        for suffix in ("", "-wal", "-journal"):
            if (part := database.with_name(database.name + suffix)).exists():
                shutil.copyfile(part, Path(folder, part.name))
        with closing(sqlite3.connect(Path(folder, database.name))) as connection:
            yield connection


def _rows_if_present(connection: sqlite3.Connection, table: str, query: str) -> list[Any]:
    """Zotero's versions differ in their tables."""
    is_present = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    return connection.execute(query).fetchall() if is_present else []


def _items(connection: sqlite3.Connection) -> dict[int, Item]:
    """In the shape of Zotero's JSON."""
    items: dict[int, Item] = {
        item_id: {"itemType": kind, "creators": [], "tags": []}
        for item_id, kind in connection.execute(_ITEMS)
    }
    for (item_id,) in _rows_if_present(connection, "feedItems", "SELECT itemID FROM feedItems"):
        items.pop(item_id, None)
    for item_id, name, value in connection.execute(_FIELDS):
        items.get(item_id, {})[name] = value
    for item_id, role, given, family, is_one_field in connection.execute(_CREATORS):
        name = {"name": family} if is_one_field else {"firstName": given, "lastName": family}
        items.get(item_id, {}).get("creators", []).append({"creatorType": role, **name})
    for item_id, tag in _rows_if_present(connection, "itemTags", _TAGS):
        items.get(item_id, {}).get("tags", []).append(tag)
    for (item_id,) in _rows_if_present(connection, "retractedItems", "SELECT itemID FROM retractedItems"):
        items.get(item_id, {})["retracted"] = True
    return items


def _members(connection: sqlite3.Connection, wanted: str) -> set[int]:
    paths = _collection_paths(connection)
    ending = f"/{wanted.strip('/ ')}".casefold()
    chosen = {path for path in paths.values() if path.casefold() == ending}
    chosen = chosen or {path for path in paths.values() if path.casefold().endswith(ending)}
    if len(chosen) != 1:
        names = ", ".join(sorted(path[1:] for path in chosen or set(paths.values()))) or "(none)"
        raise InputError(
            f"Zotero has {len(chosen) or 'no'} collections named {wanted!r}. Choose from: {names}"
        )
    inside = {number for number, path in paths.items() if f"{path}/".startswith(f"{min(chosen)}/")}
    rows = connection.execute("SELECT collectionID, itemID FROM collectionItems")
    return {item_id for number, item_id in rows if number in inside}


def _collection_paths(connection: sqlite3.Connection) -> dict[int, str]:
    rows = connection.execute("SELECT collectionID, collectionName, parentCollectionID FROM collections")
    trashed = _rows_if_present(
        connection, "deletedCollections", "SELECT collectionID FROM deletedCollections"
    )
    children: dict[int | None, list[tuple[int, str]]] = defaultdict(list)
    for number, name, parent in rows:
        if (number,) not in trashed:
            children[parent].append((number, name))
    paths: dict[int, str] = {}
    pending = [(number, f"/{name}") for number, name in children[None]]
    while pending:
        number, paths[number] = pending.pop()
        pending += [(child, f"{paths[number]}/{name}") for child, name in children[number]]
    return paths


def _attachment(data_folder: Path, key: str, path: str) -> Path:
    if path.startswith("storage:"):
        return data_folder / "storage" / key / path.removeprefix("storage:")
    # The base folder of "attachments:" is kept in Zotero's profile, out of our sight.
    return data_folder / path.removeprefix("attachments:")


def _better_bibtex_keys(data_folder: Path) -> dict[int, str]:
    database = data_folder / "better-bibtex.sqlite"
    if not database.is_file():
        return {}
    with _copy_of(database) as connection:
        return dict(
            _rows_if_present(connection, "citationkey", "SELECT itemID, citationKey FROM citationkey")
        )
