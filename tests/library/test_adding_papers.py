import pytest

from litloop.errors import InputError
from litloop.library.papers import add_paper, shelving
from litloop.project.ledger.works import Origin
from tests.support.pdfs import paper, pdf

TITLE = "Lichen growth on coastal granite"
FIRST = paper(TITLE, "The crust rose by 12% in five years.", doi="10.1234/a1")
REVISED = paper(TITLE, "The crust rose by 21% in five years.", doi="10.1234/a1")
ANOTHER = paper("Moss cover on inland slate", "The cushions shrank in every dry summer.")


@pytest.fixture
def add(project, tmp_path):
    def run(content, name="我的 paper.pdf", **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
        return add_paper(project, tmp_path / name, **options)

    return run


def quotable(project, stored):
    return [
        text.pages[0].splitlines()[-1]
        for text in project.ledger.texts.full_texts(project.ledger.works.id_of(stored.work.citekey))
    ]


def test_a_known_file_is_not_read_again_wherever_it_lies(project, add, monkeypatch):
    first = add(FIRST)
    monkeypatch.delattr(shelving, "read_paper")
    assert [first.outcome, add(FIRST).outcome, add(FIRST, "copy.pdf").outcome] == [
        "added",
        "unchanged",
        "unchanged",
    ]
    assert len(project.ledger.works.library()) == len(quotable(project, first)) == 1


def test_a_replaced_file_is_read_again_and_its_old_text_is_kept_aside(project, add):
    first, second = add(FIRST), add(REVISED)
    assert (second.outcome, second.work.citekey) == ("merged", first.work.citekey)
    assert quotable(project, first) == ["The crust rose by 21% in five years."]
    (old,) = project.ledger.texts.replaced(first.work.citekey)
    assert "12%" in old.pages[0]
    add(FIRST)
    assert quotable(project, first) == ["The crust rose by 12% in five years."]


def test_a_file_replaced_by_another_paper_is_another_work(project, add):
    first, second = add(FIRST), add(ANOTHER)
    assert (second.outcome, second.work.title) == ("added", "Moss cover on inland slate")
    assert quotable(project, first) == []
    assert project.ledger.texts.replaced(first.work.citekey)


def test_a_moved_file_is_followed(project, add, tmp_path):
    first = add(FIRST, "old.pdf")
    (tmp_path / "old.pdf").unlink()
    add(FIRST, "new.pdf")
    assert not project.ledger.texts.replaced(first.work.citekey)
    add(REVISED, "new.pdf")
    assert quotable(project, first) == ["The crust rose by 21% in five years."]


def test_a_copy_keeps_the_text_when_the_original_is_replaced(project, add):
    first = add(FIRST)
    add(FIRST, "copy.pdf")
    add(ANOTHER)
    assert quotable(project, first) == ["The crust rose by 12% in five years."]


def test_an_unreadable_file_is_tried_again_and_backs_no_quote(project, add):
    with pytest.raises(InputError):
        add(pdf(""))
    assert not project.layout.ledger.exists()
    first = add(FIRST)
    with pytest.raises(InputError):
        add(FIRST[:500])
    assert quotable(project, first) == []


@pytest.mark.parametrize("record_first", [True, False])
def test_a_pdf_and_its_imported_record_are_one_work(project, add, work, record_first):
    steps = [
        lambda: project.ledger.works.store([work], Origin("import", "refs.bib")),
        lambda: add(paper(TITLE, "The crust rose.", authors="Ann Reed*")),
    ]
    for step in steps if record_first else steps[::-1]:
        step()
    assert len(project.ledger.works.library()) == 1
    assert project.ledger.texts.has_full_text("reed2020")


def test_a_citekey_links_the_file_whatever_it_says(project, add, work):
    project.ledger.works.store([work], Origin("source", "openalex"))
    assert [add(ANOTHER, citekey="reed2020").outcome for _ in range(2)] == ["merged", "unchanged"]
    assert [each.title for each in project.ledger.works.library()] == [TITLE]
    assert project.ledger.texts.has_full_text("reed2020")


def test_untitled_files_with_one_name_stay_apart(project, add):
    add(b"The crust rose by a tenth.", "a/notes.txt")
    add(b"The cushions shrank by half.", "b/notes.txt")
    assert len(project.ledger.works.library()) == 2


def test_the_projects_own_writing_is_refused(project):
    note = project.layout.notes / "reed2020.md"
    note.parent.mkdir(parents=True)
    note.write_text("# A note\nIt rose by 92%.")
    with pytest.raises(InputError, match="never evidence"):
        add_paper(project, note)
