import pytest

from benchmarks import dedupe
from litloop.works.matching import blocks, match
from litloop.works.merging import merge
from litloop.works.names import parse_authors
from litloop.works.record import Notice, Work
from tests.support import needs

TITLE = "Lichen growth on coastal granite in western Norway"
ABSTRACT = "Thallus diameter of crustose lichen species increased slowly on north-facing granite surfaces."
OTHER_ABSTRACT = "Inflation expectations of households respond strongly to grocery prices in monthly surveys."
ARTICLE = Work(
    kind="article-journal",
    title=TITLE,
    authors=parse_authors("Reed, Anna; Moss, Ben"),
    year=2020,
    venue="Journal of Lichen Research",
    volume="12",
    issue="3",
    pages="101-115",
    abstract=ABSTRACT,
    doi="10.1000/lichen",
)
UNPLACED = {"volume": "", "issue": "", "pages": ""}
STRANGERS = parse_authors("Fern, Carl; Stone, Dora")


def variant(**changes):
    return ARTICLE.model_copy(update={"doi": None} | changes)


SAME = {
    "only a DOI": Work(doi=ARTICLE.doi),
    "only a title": Work(title=TITLE.upper()),
    "MEDLINE's spelling": variant(authors=parse_authors("Reed A"), venue="J Lichen Res", pages="101-15"),
    "ahead of print": variant(year=2018, **UNPLACED),
    "with a subtitle": variant(title=f"{TITLE}: a survey", **UNPLACED),
    "a misprint": variant(title=TITLE.replace("coastal", "costal")),
    "a translated title": variant(title="挪威西部沿海花岗岩上的地衣生长", abstract=""),
    "an article number for pages": variant(pages="1-15"),
    "the wrong abstract": variant(doi=ARTICLE.doi, abstract=OTHER_ABSTRACT),
    "an anonymous copy": variant(authors=parse_authors("Anonymous")),
}
APART = {
    "an erratum": variant(title=f"Erratum: {TITLE}", **UNPLACED),
    "an erratum with the original's DOI": variant(title=f"Correction to: {TITLE}", doi=ARTICLE.doi),
    "an erratum under the same title": variant(issue="9", pages="880"),
    "a second part": variant(title=f"{TITLE}. Part II"),
    "a conference abstract": variant(issue="Suppl 1", pages="S17"),
    "a conference paper": variant(kind="paper-conference", venue="", year=2019, **UNPLACED),
    "a talk at a meeting": variant(venue="Nordic Botany Meeting", **UNPLACED),
    "a thesis": variant(kind="thesis", venue="", **UNPLACED),
    "a review of it": variant(authors=STRANGERS, **UNPLACED),
    "an update": variant(year=2024, **UNPLACED),
    "another DOI": variant(doi="10.1000/other"),
    "another paper with its DOI": Work(doi=ARTICLE.doi, title="Grocery prices", abstract=OTHER_ABSTRACT),
    "other people with its DOI": Work(doi=ARTICLE.doi, title=TITLE, authors=STRANGERS),
    "its title over another abstract": Work(title=TITLE, abstract=OTHER_ABSTRACT),
    "a sister study": variant(title=TITLE.replace("western", "eastern"), **UNPLACED),
    "a sister study on the same page": variant(title=TITLE.replace("granite", "basalt"), pages="101"),
    "its preprint": variant(kind="article", venue="", arxiv="2001.00001", **UNPLACED),
    "neither title nor identifier": variant(title=""),
    "nothing": Work(),
}


@pytest.mark.parametrize("name", SAME)
def test_records_of_one_work_match(name):
    assert match(ARTICLE, SAME[name]) == match(SAME[name], ARTICLE) is not None
    assert blocks(ARTICLE) & blocks(SAME[name])


@pytest.mark.parametrize("name", APART)
def test_other_works_stay_apart(name):
    assert match(ARTICLE, APART[name]) is match(APART[name], ARTICLE) is None


def test_a_heading_is_no_title():
    editorial = Work(title="Guest Editorial", authors=STRANGERS, year=2020)
    assert match(editorial, editorial.model_copy(update={"venue": "Lichenologist"})) is None


def test_chinese_records():
    paper = Work(title="针灸治疗高血压的临床研究", authors=parse_authors("张伟;李娜"), year=2020)
    assert match(paper, Work(title="针灸治疗高血压的临床研究。", authors=parse_authors("张 伟,等")))
    assert not match(paper, Work(title=paper.title, authors=parse_authors("王强"), year=2020))
    assert not match(paper, paper.model_copy(update={"title": "针灸治疗低血压的临床研究"}))


def test_the_fuller_value_wins():
    sparse = variant(
        title=TITLE.upper(),
        authors=parse_authors("Reed A"),
        more_authors=True,
        pages="101",
        abstract=ABSTRACT[:60],
        retracted=True,
        notices=(Notice(kind="retraction"),),
    )
    expected = ARTICLE.model_copy(update={"retracted": True, "notices": sparse.notices})
    assert merge(sparse, ARTICLE) == merge(ARTICLE, sparse) == expected


def test_another_papers_abstract_does_not_win_by_length():
    assert merge(ARTICLE, variant(abstract=OTHER_ABSTRACT * 3)).abstract == ABSTRACT


@pytest.mark.parametrize("name", ["stroke", "haematology"])
def test_labelled_searches(name):
    needs.data(f"dedupe/{name}")
    score = dedupe.score(*dedupe.read_search(name))
    assert score.f1 >= dedupe.TARGETS[name][0]
    assert score.wrong_merges <= dedupe.MOST_WRONG_MERGES
