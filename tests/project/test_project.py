import sqlite3

import pytest

from litloop.errors import InputError, NewerFormatError
from litloop.project.ledger.documents import Document
from litloop.project.ledger.searches import Search
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.works.text import Text

IMPORT = Origin("import", "test.bib")


class Counter(Document):
    stored_as = "counter"
    count: int = 0


def test_reading_leaves_nothing_behind(project, root):
    assert project.ledger.works.all() == []
    assert project.study().claims == []
    assert list(root.iterdir()) == []


def test_a_reader_sees_a_ledger_that_appears_later(project, root, work):
    assert project.ledger.works.get("reed2020") is None
    with Project(root) as other:
        other.ledger.works.store([work], IMPORT)
    assert project.ledger.works.get("reed2020").title == work.title
    assert "ledger.sqlite" in (root / "research/.gitignore").read_text()


def test_the_nearest_project_is_found(project, root, monkeypatch):
    project.ensure_study("Lichens")
    (root / "a/b").mkdir(parents=True)
    monkeypatch.chdir(root / "a/b")
    assert Project().study().title == "Lichens"


def test_a_text_replaces_the_one_from_the_same_file(project, work):
    project.ledger.works.store([work], IMPORT)
    for words in ("old", "new"):
        project.ledger.texts.store("reed2020", Text(pages=(words,), origin="a.pdf"))
    assert [text.pages[0] for text in project.ledger.texts.of("reed2020")] == ["new", work.abstract]


def test_searches_are_logged_by_scope(project, work):
    project.ledger.works.store([work], IMPORT)
    project.ledger.searches.log(Search(scope="a", query="lichen", citekeys=["reed2020"]))
    project.ledger.searches.log(Search(scope="b", query="moss"))
    assert [(s.query, s.citekeys) for s in project.ledger.searches.of("a")] == [("lichen", ["reed2020"])]
    assert len(project.ledger.searches.of()) == 2


def test_a_failed_edit_changes_nothing(project):
    documents = project.ledger.documents
    documents.put("a/1", Counter(count=1))
    documents.put("b/1", Counter(count=7))
    with pytest.raises(ZeroDivisionError), documents.editing(Counter, "a/1") as counter:
        counter.count = 2
        counter.count /= 0
    assert [counter.count for counter in documents.all(Counter, "a/")] == [1]


def test_newer_formats_are_refused(project, root):
    project.ledger.documents.put("a", Counter(version=2))
    with pytest.raises(NewerFormatError):
        project.ledger.documents.get(Counter, "a")
    project.layout.study.write_text('{"version": 2}')
    with pytest.raises(NewerFormatError):
        project.study()
    sqlite3.connect(project.layout.ledger).execute("PRAGMA user_version = 999").connection.close()
    with pytest.raises(NewerFormatError):
        Project(root).ledger.works.all()


def test_a_damaged_ledger_is_named(root):
    (root / "research").mkdir()
    (root / "research/ledger.sqlite").write_text("not a database " * 100)
    with pytest.raises(InputError, match=r"ledger\.sqlite is damaged"):
        Project(root).ledger.works.all()


def test_fields_that_a_person_added_to_the_study_survive(project):
    project.ensure_study("Lichens")
    project.layout.study.write_text('{"title": "Lichens", "funder": "none"}')
    with project.editing_study() as study:
        study.question = "How fast?"
    assert '"funder": "none"' in project.layout.study.read_text()


@pytest.mark.parametrize("path", ["../x", "link/x", "/etc/passwd", "a\0b"])
def test_paths_stay_inside(project, root, tmp_path, path):
    (root / "link").symlink_to(tmp_path)
    with pytest.raises(InputError):
        project.layout.inside(path)
