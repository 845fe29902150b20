import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.library.hits import Hit
from litloop.library.index import store
from litloop.library.search import LibrarySearch
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.works.record import Author, Work
from litloop.works.text import Text

IMPORT = Origin("import", "refs.bib")
WORKS = [
    Work(
        citekey="lichen",
        title="Lichen growth on coastal granite",
        authors=(Author(family="Müller", given="Ann"),),
        year=2020,
        abstract="Thallus diameter rose on north-facing rock. Salt spray slowed it.",
    ),
    Work(citekey="moss", title="Moss on inland granite", year=2010, abstract="Spray of salt is rare inland."),
    Work(citekey="bare", title="Therapy with TNF-α and IL6 in the WHO trial"),
    Work(
        citekey="panda",
        title="大熊猫乳汁的变化",
        year=2015,
        abstract="初乳的蛋白质含量在产后三十天内下降，铁含量不变。",
    ),
    Work(citekey="seal", title="Grey seal pups", year=2018),
]
SEAL = Text(
    pages=("Pups were penned in pairs on the island.", "Aggression fell between familiar animals."),
    paged=True,
    origin="seal.pdf",
)


@pytest.fixture
def search(project):
    project.ledger.works.store(WORKS, IMPORT)
    project.ledger.texts.store("seal", SEAL)
    return LibrarySearch(project)


def keys(search, query, **options):
    return [hit.work.citekey for hit in search.search(query, **options).hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Do lichens grow on granite?", ["lichen", "moss"]),
        ("[Lichen]: growth (p < 0.05) ~ 2^3 \\", ["lichen"]),
        ('"salt spray"', ["lichen"]),
        ('Why does "salt spray" matter to a crust?', ["lichen"]),
        ('"granite thallus"', []),
        ("granite AND inland", ["moss"]),
        ("granite NOT moss", ["lichen"]),
        ("(lichen OR pups) AND aggression", ["seal"]),
        ("island AND aggression", ["seal"]),
        ("island NOT aggression", []),
        ("aggress*", ["seal"]),
        ("therapy*", ["bare"]),
        ("author:muller", ["lichen"]),
        ("Müller", ["lichen"]),
        ("title:salt", []),
        ("granite year:2015-", ["lichen"]),
        ("TNF-alpha", ["bare"]),
        ('"IL-6"', ["bare"]),
        ("the WHO", ["bare"]),
        ("大熊猫的乳汁在产后如何变化？", ["panda"]),
        ('"蛋白质含量"', ["panda"]),
        ('"含量蛋白质"', []),
        ("铁", ["panda"]),
        ("初乳 AND 蛋白质", ["panda"]),
        ("", []),
    ],
)
def test_queries(search, query, expected):
    result = search.search(query)
    assert [hit.work.citekey for hit in result.hits] == expected
    outcome = result.sources["library"]
    assert (outcome.status, outcome.total) == ("ok" if expected else "empty", len(expected))


PIECES = [
    "AND",
    "OR",
    "NOT",
    "(",
    ")",
    '"',
    "*",
    "title:",
    "year:2010",
    "granite",
    "a*",
    "乳汁",
    "\ud800",
    "_",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=10), st.sampled_from(["", " "]))
def test_any_text_is_a_safe_query(search, caplog, pieces, gap):
    caplog.set_level("INFO")
    assert search.search(gap.join(pieces)).ran
    assert not caplog.records


def test_hits_carry_their_best_passages(search):
    (seal,) = search.search("aggression between familiar pups").hits
    assert [(passage.citekey, passage.page) for passage in seal.passages] == [("seal", 2), ("seal", 1)]
    (passage,) = search.search("thallus").hits[0].passages
    assert (passage.extent, passage.text) == ("abstract", WORKS[0].abstract)


def test_prose_is_preferred_to_a_title_block(project, search):
    pages = (
        f"{WORKS[0].title}\nA. Müller",
        "The growth of a lichen is slow on granite, and slower on slate.",
    )
    project.ledger.texts.store("lichen", Text(pages=pages, paged=True, origin="lichen.pdf"))
    assert search.search("lichen growth on granite").hits[0].passages[0].page == 2


def test_a_long_paper_does_not_crowd_out_the_rest(project, search):
    project.ledger.texts.store(
        "seal", Text(pages=("Granite, granite and granite.",) * 400, origin="seal.pdf")
    )
    assert sorted(keys(search, "granite")) == ["lichen", "moss", "seal"]
    assert keys(search, "granite", count=1) == ["seal"]


def test_a_year_limit_keeps_undated_works_and_says_so(search):
    result = search.search("granite therapy", to_year=2012)
    assert {hit.work.citekey for hit in result.hits} == {"moss", "bare"}
    assert "year is not known" in result.notes[0]


@pytest.mark.parametrize(
    ("query", "relevant"),
    [
        ("What is known about the effect of salt spray on lichens?", True),
        ("How fast do lichens grow on granite?", True),
        ("How do black holes drive the growth of galaxies?", False),
        ("产后初乳的蛋白质有什么变化？", True),
        ("气候变化对水稻产量有什么影响？", False),
    ],
)
def test_a_stray_word_does_not_make_a_hit_relevant(search, query, relevant):
    assert search.search(query).hits[0].relevant == relevant


def test_a_language_gap_is_named_only_when_it_is_the_likely_cause(search):
    assert "Chinese" in search.search("地衣生长").notes[0]
    assert search.search("大熊猫").notes == search.search("quasars").notes == []


def test_words_that_no_work_has_are_named(search):
    assert search.search("Do lichens like Martian granite?").notes[-1].endswith("words: like, Martian.")
    assert search.search("lichens AND Martian").notes[-1].endswith("the words: Martian.")


def test_hits_from_services_are_ordered_and_given_passages(project):
    ranked = LibrarySearch(project).rank("lichen thallus", [Hit(WORKS[1]), Hit(WORKS[0])])
    assert [(hit.work.citekey, hit.relevant) for hit in ranked] == [("lichen", True), ("moss", False)]
    assert "Thallus" in ranked[0].passages[0].text


def test_searching_an_empty_folder_leaves_nothing_in_it(project, root):
    search = LibrarySearch(project)
    assert search.is_empty()
    assert search.search("lichen").sources["library"].status == "empty"
    assert not list(root.iterdir())


def test_the_index_follows_the_ledger(project, search):
    ledger = project.ledger
    ledger.works.store([Work(citekey="found", title="Quartz veins")], Origin("source", "openalex"))
    assert keys(search, "quartz") == []
    ledger.texts.store("found", Text(pages=("Feldspar too.",), origin="a"))
    assert keys(search, "feldspar") == ["found"]
    ledger.texts.store("found", Text(pages=("Mica too.",), origin="a"))
    assert (keys(search, "feldspar"), keys(search, "mica")) == ([], ["found"])
    ledger.works.store([WORKS[2].model_copy(update={"abstract": "Fever fell."})], Origin("import", "b.bib"))
    assert keys(search, "fever") == ["bare"]
    ledger.works.remove("moss")
    assert search.search("granite").sources["library"].total == 1


def test_only_changed_works_are_indexed_again(project, search, monkeypatch):
    search.search("granite")
    indexed, entries = [], store.entries
    monkeypatch.setattr(store, "entries", lambda *given: indexed.append(given[1].citekey) or entries(*given))
    project.ledger.works.store([Work(citekey="new", title="Quartz veins")], Origin("import", "b.bib"))
    assert keys(LibrarySearch(project), "quartz") == indexed == ["new"]


def test_a_restored_ledger_that_took_another_course_is_noticed(root, tmp_path):
    def add_and_find(title):
        with Project(root) as project:
            project.ledger.works.store([Work(citekey=title, title=title)], Origin("import", title))
            return sorted(keys(LibrarySearch(project), "basalt quartz mica"))

    add_and_find("basalt")
    shutil.copy(root / "research/ledger.sqlite", tmp_path / "backup")
    assert add_and_find("quartz") == ["basalt", "quartz"]
    shutil.copy(tmp_path / "backup", root / "research/ledger.sqlite")
    assert add_and_find("mica") == ["basalt", "mica"]
    with Project(root) as project:
        assert keys(LibrarySearch(project), "quartz") == []


@pytest.mark.parametrize("pattern", ["*", "meta.json", "*.idx", "*.store", "*.term"])
@pytest.mark.parametrize("content", [None, b"", b"garbage" * 40], ids=["deleted", "emptied", "overwritten"])
def test_a_damaged_index_is_built_again(project, search, pattern, content):
    LibrarySearch(project).search("granite")
    for path in project.layout.cache.glob(f"index-*/{pattern}"):
        path.unlink() if content is None else path.write_bytes(content)
    assert keys(search, "aggression") == ["seal"]


SEARCHER = """
import os, sys
from litloop.library.index import store
from litloop.library.search import LibrarySearch
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.works.record import Work

if sys.argv[1] == "dies":
    write = store.IndexStore._write
    store.IndexStore._write = lambda *given: (write(*given), os._exit(9))
project = Project()
search = LibrarySearch(project)
for key in (sys.argv[1] + letter for letter in "bcdfg"):
    project.ledger.works.store([Work(citekey=key, title=key)], Origin("import", key))
    assert search.search(key).hits[0].work.citekey == key
"""


def test_processes_share_the_index_and_one_may_die_while_writing(search):
    search.search("granite")
    running = [subprocess.Popen([sys.executable, "-c", SEARCHER, name]) for name in ("dies", "ant", "wasp")]
    assert [process.wait() for process in running] == [9, 0, 0]
    assert sorted(keys(search, "diesb antg waspg")) == ["antg", "diesb", "waspg"]
