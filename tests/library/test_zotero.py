import sqlite3
from contextlib import closing

import pytest

from tests.support import pdfs

LIBRARY = """
CREATE TABLE itemTypes (itemTypeID, typeName);
CREATE TABLE items (itemID, itemTypeID, key);
CREATE TABLE deletedItems (itemID);
CREATE TABLE fields (fieldID, fieldName);
CREATE TABLE itemData (itemID, fieldID, valueID);
CREATE TABLE itemDataValues (valueID, value);
CREATE TABLE creatorTypes (creatorTypeID, creatorType);
CREATE TABLE creators (creatorID, firstName, lastName, fieldMode);
CREATE TABLE itemCreators (itemID, creatorID, creatorTypeID, orderIndex);
CREATE TABLE itemAttachments (itemID, parentItemID, contentType, path);
CREATE TABLE collections (collectionID, collectionName, parentCollectionID);
CREATE TABLE collectionItems (collectionID, itemID);
INSERT INTO itemTypes VALUES (1, 'journalArticle'), (2, 'attachment');
INSERT INTO items VALUES (1, 1, 'A'), (2, 1, 'B'), (3, 1, 'C'), (4, 1, 'D'), (5, 2, 'PDFKEY');
INSERT INTO deletedItems VALUES (4);
INSERT INTO fields VALUES (1, 'title'), (2, 'date'), (3, 'citationKey'), (4, 'extra');
INSERT INTO itemDataValues VALUES (1, 'Lichen growth'), (2, '2020-05-00 May 2020'), (3, 'native'),
    (4, 'Mosses of the Baltic'), (5, 'Citation Key: extra'), (6, 'Ferns underground'), (7, 'Trash');
INSERT INTO itemData VALUES (1, 1, 1), (1, 2, 2), (1, 3, 3), (2, 1, 4), (2, 4, 5), (3, 1, 6), (4, 1, 7);
INSERT INTO creatorTypes VALUES (1, 'author'), (2, 'editor');
INSERT INTO creators VALUES (1, '', 'Lichen Society', 1), (2, 'Ann', 'Reed', 0), (3, 'Bo', 'Ek', 0);
INSERT INTO itemCreators VALUES (1, 1, 1, 1), (1, 2, 1, 0), (1, 3, 2, 2);
INSERT INTO itemAttachments VALUES (5, 1, 'application/pdf', 'storage:a.pdf');
INSERT INTO collections VALUES (1, 'Thesis', NULL), (2, 'Part', 1), (3, 'Other', NULL), (4, 'Part', 3);
INSERT INTO collectionItems VALUES (1, 1), (2, 2), (4, 3), (1, 4);
"""


@pytest.fixture
def zotero(tmp_path):
    """A data folder whose database is locked, as while Zotero runs."""
    folder = tmp_path / "Zotero"
    (folder / "storage" / "PDFKEY").mkdir(parents=True)
    (folder / "storage" / "PDFKEY" / "a.pdf").write_bytes(
        pdfs.paper("Lichen growth", 20 * "It grows slowly. ")
    )
    with closing(sqlite3.connect(folder / "better-bibtex.sqlite")) as keys:
        keys.executescript("CREATE TABLE citationkey AS SELECT 3 AS itemID, 'better' AS citationKey")
    with closing(sqlite3.connect(folder / "zotero.sqlite")) as connection:
        connection.executescript(f"PRAGMA locking_mode = EXCLUSIVE; BEGIN; {LIBRARY} COMMIT;")
        yield folder


def test_the_library_comes_with_its_keys_and_pdfs_and_is_left_as_it_was(cli, zotero):
    before = {path: path.read_bytes() for path in zotero.rglob("*") if path.is_file()}
    assert cli("add", zotero).code == 0
    assert [work["citekey"] for work in cli("list", "--json").json] == ["native", "extra", "better"]
    (work,) = cli("list", "--full-text", "--json").json
    assert (work["authors"], work["editors"], work["year"]) == (
        ["Reed, Ann", "Lichen Society"],
        ["Ek, Bo"],
        2020,
    )
    assert {path: path.read_bytes() for path in zotero.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(("name", "keys"), [("thesis", ["native", "extra"]), ("Other/Part", ["better"])])
def test_a_collection_includes_those_below_it(cli, zotero, name, keys):
    cli("add", zotero / "zotero.sqlite", "--collection", name)
    assert [work["citekey"] for work in cli("list", "--json").json] == keys


@pytest.mark.parametrize("name", ["Part", "Nothing"])
def test_an_unclear_collection_is_answered_with_the_choices(cli, zotero, name):
    outcome = cli("add", zotero, "--collection", name)
    assert (outcome.code, "Thesis/Part" in outcome.err) == (2, True)


def test_a_damaged_database_costs_only_itself(cli, tmp_path):
    (tmp_path / "zotero.sqlite").write_text(50 * "not a database")
    (tmp_path / "a.bib").write_text("@misc{a, title={Kept}}")
    outcome = cli("add", tmp_path / "zotero.sqlite", tmp_path / "a.bib", "--json")
    assert (outcome.code, outcome.json["added"]) == (1, 1)
    assert "not a readable Zotero database" in outcome.json["failed"][0]["reason"]
