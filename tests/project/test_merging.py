from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from litloop.project.ledger import Ledger
from litloop.project.ledger.quotes import Quote
from litloop.project.ledger.searches import Search
from litloop.project.ledger.works import Origin
from litloop.works.names import parse_authors
from litloop.works.record import Work
from litloop.works.text import Text

MINE, THEIRS = Origin("import", "mine.bib"), Origin("import", "theirs.bib")
SERVICE, PDF = Origin("source", "openalex"), Origin("paper", "lichen.pdf")
FULL = Work(
    title="Lichen growth on coastal granite",
    authors=parse_authors("Reed, Anna; Moss, Ben"),
    year=2020,
    venue="Lichenologist",
    doi="10.1000/lichen",
)
OTHER = Work(title="Grocery prices and inflation", authors=parse_authors("Fern, Carl"), year=2020)
PREPRINT = Work(kind="article", title=FULL.title, authors=FULL.authors, year=2018, arxiv="1801.00001")


def edit(work, **changes):
    return work.model_copy(update=changes)


@pytest.fixture
def works(project):
    return project.ledger.works


def keys(works):
    return [(work.citekey, *work.aliases) for work in works.all()]


def test_a_users_key_takes_over_and_every_key_stays(works):
    works.store([FULL], SERVICE)
    assert works.library() == []
    works.store([edit(FULL, citekey="mine")], MINE)
    works.store([edit(FULL, citekey="theirs", aliases=("old",))], THEIRS)
    assert keys(works) == [("mine", "theirs", "reed2020lichen", "old")]
    assert works.library() == [works.get("reed2020lichen")]


def test_a_repeated_key_for_another_paper_is_replaced_and_reported(works):
    first, second, third = works.store(
        [edit(FULL, citekey="a"), edit(OTHER, citekey="a"), Work(citekey="a-2", title="Alpine moss")], MINE
    )
    assert [(each.work.citekey, each.renamed_from) for each in (first, second, third)] == [
        ("a", None),
        ("a-3", "a"),
        ("a-2", None),
    ]


def test_a_generated_key_differs_in_more_than_case(works):
    works.store([edit(OTHER, citekey="Reed2020Lichen")], MINE)
    assert works.store([FULL], SERVICE)[0].work.citekey == "reed2020lichen-2"


def test_adding_again_changes_nothing(works):
    records = [FULL, FULL, edit(FULL, doi=None), OTHER]
    assert [each.outcome for each in works.store(records, MINE)] == ["added", "merged", "merged", "added"]
    before = works.all()
    assert {each.outcome for each in works.store(records, MINE)} == {"unchanged"}
    assert works.all() == before


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_user_outranks_a_service_and_a_service_a_pdf(works, order):
    arrivals = [
        (Work(title=FULL.title.lower(), authors=parse_authors("Acrobat Distiller"), year=1999), PDF),
        (edit(FULL, year=2021, cited_by_count=7), SERVICE),
        (Work(title=FULL.title, authors=FULL.authors[:1], year=2020, cited_by_count=2), MINE),
    ]
    for index in order:
        works.store([arrivals[index][0]], arrivals[index][1])
    (work,) = works.library()
    assert edit(work, citekey="") == edit(FULL, cited_by_count=7)


def test_a_changed_answer_updates_the_work_and_a_retraction_stays(works):
    works.store([edit(FULL, cited_by_count=9, retracted=True, abstract="Slow.")], SERVICE)
    (stored,) = works.store([edit(FULL, cited_by_count=0, volume="4")], SERVICE)
    work = stored.work
    assert (work.cited_by_count, work.volume, work.retracted, work.abstract) == (0, "4", True, "Slow.")
    assert len(works.records(work.citekey)) == 1


@pytest.mark.parametrize("key", ["mine", ""])
@pytest.mark.parametrize(
    "change",
    [
        {"year": 2002},
        {"doi": "10.1000/right"},
        {"authors": FULL.authors[:1]},
        {"title": "Lichens on granite"},
    ],
)
def test_a_corrected_entry_takes_effect_and_can_be_put_back(works, key, change):
    works.store([edit(FULL, citekey="theirs")], THEIRS)
    entry = edit(FULL, citekey=key)
    for state in (entry, edit(entry, **change), entry):
        works.store([state], MINE)
        (work,) = works.all()
        assert edit(work, citekey=key, aliases=()) == state


def test_an_entry_that_keeps_only_key_and_title_is_still_a_correction(works):
    works.store([edit(OTHER, citekey="a", title=FULL.title, year=1990, doi="10.1000/made-up")], MINE)
    works.store([edit(FULL, citekey="a")], MINE)
    assert works.all() == [edit(FULL, citekey="a")]


def test_a_renamed_key_takes_effect(works):
    works.store([edit(FULL, citekey="old")], MINE)
    works.store([edit(FULL, citekey="new")], MINE)
    assert keys(works) == [("new", "old")]


@pytest.mark.parametrize(
    "other", [OTHER, edit(FULL, title="Lichen growth on coastal basalt", doi="10.1000/b")]
)
def test_a_file_overwritten_by_another_export_loses_nothing(works, other):
    works.store([edit(FULL, citekey="1")], MINE)
    (stored,) = works.store([edit(other, citekey="1")], MINE)
    assert (stored.outcome, stored.renamed_from, works.get("1").title) == ("added", "1", FULL.title)


def test_a_bridge_joins_two_works_with_all_that_refers_to_them(project, works):
    ledger = project.ledger
    works.store([Work(doi=FULL.doi)], SERVICE)
    key = works.store([Work(title=FULL.title)], PDF)[0].work.citekey
    text = Text(pages=("Lichens grow slowly.",), origin=PDF.name)
    ledger.texts.store(key, text)
    ledger.quotes.record(Quote(citekey=key, text="grow slowly", text_digest=text.digest), "")
    ledger.searches.log(Search(query="lichen", citekeys=[key]))
    works.store([edit(FULL, citekey="mine")], MINE)
    assert [work.citekey for work in works.library()] == [work.citekey for work in works.all()] == ["mine"]
    assert ledger.texts.of("mine") == [text]
    assert [quote.text for quote in ledger.quotes.of("mine")] == ["grow slowly"]
    assert ledger.searches.of()[0].citekeys == ["mine"]

    works.split("mine", next(record.id for record in works.records("mine") if record.origin == PDF))
    assert (ledger.texts.of("mine"), ledger.quotes.of("mine")) == ([], [])
    assert (ledger.texts.of(key), len(ledger.quotes.of(key))) == ([text], 1)


def test_a_bare_title_neither_bridges_nor_guesses(works):
    works.store([FULL, edit(FULL, authors=OTHER.authors, doi=None)], MINE)
    assert works.store([Work(title=FULL.title)], PDF)[0].outcome == "added"
    assert len(works.all()) == 3


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("preprint", [PREPRINT, Work(title="An early title", published_doi=FULL.doi)])
def test_a_preprint_is_linked_to_its_published_version(works, preprint, step):
    for record in [edit(preprint, citekey="pre"), FULL][::step]:
        works.store([record], SERVICE)
    works.store([edit(FULL, citekey="mine")], MINE)
    assert (works.get("pre").published_as, works.get("pre").published_doi) == ("mine", FULL.doi)
    assert works.by_identifier("doi", FULL.doi).citekey == "mine"
    works.remove("mine")
    assert [(work.citekey, work.published_as) for work in works.all()] == [("pre", None)]


def test_a_pdf_does_not_join_two_versions_of_a_paper(works):
    article = edit(FULL, doi=None)
    works.store([edit(article, venue="Nordic Botany Meeting", year=2017), article], MINE)
    (stored,) = works.store([Work(title=FULL.title, year=2020)], PDF)
    assert (stored.work.venue, len(works.all())) == (FULL.venue, 2)


RECORDS = st.builds(
    edit,
    st.sampled_from([FULL, OTHER, PREPRINT, Work(doi=FULL.doi), Work(title=FULL.title), Work()]),
    citekey=st.sampled_from(["", "a", "b", "reed2020lichen"]),
    volume=st.sampled_from(["", "1", "2"]),
)
STEPS = st.tuples(st.lists(RECORDS, max_size=4), st.sampled_from([MINE, THEIRS, SERVICE, PDF]), st.booleans())


@settings(max_examples=25)
@given(st.lists(STEPS, max_size=5))
def test_no_history_loses_a_key(tmp_path_factory, steps):
    ledger = Ledger(tmp_path_factory.mktemp("history") / "ledger.sqlite")
    works, known = ledger.works, set()
    for records, origin, undo in steps:
        known |= {each.work.citekey for each in works.store(records, origin)}
        assert {each.outcome for each in works.store(records, origin)} <= {"unchanged"}
        if undo and works.merged():
            works.split(works.merged()[0].citekey)
        named = [(key, work) for work in works.all() for key in (work.citekey, *work.aliases)]
        assert all(works.get(key) == work for key, work in named)
        assert known <= dict(named).keys()
    ledger.close()


def test_a_duplicate_is_found_in_a_crowd(works):
    crowd = [edit(OTHER, title="Annual report on prices", year=1800 + 3 * number) for number in range(40)]
    works.store(crowd, MINE)
    (stored,) = works.store([edit(crowd[25], venue="Prices")], THEIRS)
    assert (stored.outcome, stored.work.year, len(works.all())) == ("merged", 1875, 40)


def test_a_linked_file_follows_its_key(project, works):
    works.store([edit(FULL, citekey="a"), edit(FULL, citekey="b")], MINE)
    works.attach("b", Work(title="Untitled scan"), PDF)
    project.ledger.texts.store("b", Text(pages=("Words.",), origin="moved.pdf"))
    works.file_moved(PDF.name, "moved.pdf")
    assert [work.title for work in works.split("a")] == [FULL.title] * 2
    assert [project.ledger.texts.has_full_text(key) for key in "ab"] == [False, True]


def test_merges_are_explained(cli, works):
    works.store([edit(FULL, citekey="a"), OTHER], MINE)
    works.store([edit(FULL, citekey="b", doi=None)], THEIRS)
    (work,) = cli("merges", "--json").json
    assert [(record["origin"], record["reason"]) for record in work["records"]] == [
        ("mine.bib", None),
        ("theirs.bib", "same title; same authors, year, venue"),
    ]
    assert "Record 3, from theirs.bib as b: same title" in cli("merges", "b").out


def test_an_undone_merge_stays_undone(cli, works):
    records = [edit(FULL, citekey="a"), edit(FULL, citekey="b", doi=None), edit(FULL, volume="2")]
    works.store(records, MINE)
    split = cli("merges", "b", "--undo", "--json").json
    assert [(work["citekey"], work["doi"]) for work in split] == [
        ("a", FULL.doi),
        ("b", None),
        ("reed2020lichen", FULL.doi),
    ]
    works.store(records, MINE)
    works.store(records, Origin("import", "moved/mine.bib"))
    works.store([FULL], SERVICE)
    assert keys(works) == [("a",), ("b",), ("reed2020lichen",)]


def test_undoing_keeps_the_bibliography_right(cli, root):
    entry = "@article{%s, title={Lichen growth on granite}, author={Reed, A.}, year={2020}, %s}\n"
    (root / "a.bib").write_text(entry % ("a", "note={x}") + entry % ("b", "doi={10.1000/b}"))
    assert cli("add", "a.bib", "--offline", "--json").json["merged"] == 1
    assert cli("merges", "a", "--undo", "--record", "2").code == 0
    first, second = (root / "knowledge/literature/references.bib").read_text().split("@article")[1:]
    assert (first[:3], "10.1000/b" in first) == ("{a,", False)
    assert (second[:3], "10.1000/b" in second) == ("{b,", True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--undo"], "Name the work"),
        (["a", "--record", "1"], "with --undo"),
        (["a", "--undo", "--record", "9"], "Its records are 1, 2"),
        (["c", "--undo"], "no merge to undo"),
        (["nobody"], "No work has the key"),
    ],
)
def test_a_bad_request_is_refused(cli, works, arguments, message):
    works.store([edit(FULL, citekey="a"), edit(FULL, citekey="b"), edit(OTHER, citekey="c")], MINE)
    outcome = cli("merges", *arguments)
    assert (outcome.code, message in outcome.err) == (2, True)
