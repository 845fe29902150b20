import pytest

from litloop.library.discovery import Discovery
from litloop.library.lookups import read_reference
from litloop.sources.identity import find_title, identify
from litloop.works.record import Author, Notice, Work
from tests.support import pdfs
from tests.support.services.samples import made_up, many

pytestmark = pytest.mark.anyio

SICI = "10.1175/1520-0493(1987)115<1606:garspp>2.0.co;2"
PREPRINT = made_up(1, doi="10.48550/arxiv.2001.00001", arxiv="2001.00001", kind="article")


@pytest.fixture
async def discovery(world, project):
    async with Discovery(project) as opened:
        yield opened


@pytest.mark.parametrize(
    ("source", "doi"),
    [
        ("crossref", "10.5555/{}"),
        ("openalex", "10.5555/{}"),
        ("datacite", "10.5281/zenodo.{}"),
        ("datacite", "10.48550/arxiv.2001.{:05}"),
        ("arxiv", "10.48550/arxiv.2001.{:05}"),
    ],
)
async def test_100_dois_take_at_most_5_requests(world, services, source, doi):
    works = [made_up(n, doi=doi.format(n), arxiv=f"2001.{n:05}") for n in range(100)]
    world.add(*works, to=[source])
    identities = await identify(services, [work.doi for work in works])
    assert [(i.source, i.work.title) for i in identities.values()] == [(source, work.title) for work in works]
    assert len(world.requests) <= 5


@pytest.mark.parametrize(
    ("doi", "source"),
    [
        ("10.5281/zenodo.13225792", "datacite"),
        ("10.48550/arxiv.2312.07559", "datacite"),
        ("10.3760/cma.j.issn.0254-6450.2020.02.003", "doi"),
    ],
)
async def test_a_doi_unknown_to_crossref_is_asked_of_its_own_agency(world, services, doi, source):
    world.add(made_up(1, doi=doi), to=[source])
    identity = (await identify(services, [doi]))[doi]
    assert (identity.status, identity.source, identity.work.doi) == ("found", source, doi)


async def test_a_registered_doi_without_a_record_is_not_called_invented(world, services):
    world.add(made_up(1, doi="10.3760/a"), to=["doi"])
    world["doi"].gives_records = False
    identity = (await identify(services, ["10.3760/a"]))["10.3760/a"]
    assert (identity.status, identity.agency) == ("unknown", "ISTIC") and "ISTIC" in identity.detail


@pytest.mark.parametrize(
    ("down", "status"), [((), "not_found"), (("crossref",), "not_found"), (("doi",), "unknown")]
)
async def test_only_the_resolver_can_say_that_a_doi_does_not_exist(world, services, down, status):
    for name in down:
        world[name].fail(503)
    assert (await identify(services, ["10.5555/invented"]))["10.5555/invented"].status == status


@pytest.mark.parametrize("status", [406, 429])
async def test_datacite_stands_in_for_arxiv(world, services, status):
    world.add(PREPRINT, to=["arxiv", "datacite"])
    world["arxiv"].fail(status)
    assert (await identify(services, [PREPRINT.doi]))[PREPRINT.doi].source == "datacite"


async def test_notices_come_with_the_record(world, services):
    corrected = made_up(1, notices=(Notice(kind="correction"),))
    world.add(corrected, made_up(2, retracted=True))
    identities = await identify(services, [corrected.doi, made_up(2).doi])
    works = [identity.work for identity in identities.values()]
    assert [(work.retracted, work.notices[0].kind) for work in works] == [
        (False, "correction"),
        (True, "retraction"),
    ]


async def test_a_title_search_stops_at_the_first_service_that_has_it(world, services):
    world.add(made_up(2), to=["crossref"])
    world.add(made_up(1), to=["openalex"])
    candidates = await find_title(services, made_up(1, doi=None))
    assert [(source, work.doi) for source, work in candidates.works] == [
        ("crossref", made_up(2).doi),
        ("openalex", made_up(1).doi),
    ]
    assert not world["arxiv"].requests


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (f"doi:{SICI.upper()}.", {"doi": SICI}),
        ("https://doi.org/10.1007/978-3-032-00942-5\\_12?utm=x", {"doi": "10.1007/978-3-032-00942-5_12"}),
        ("https://arxiv.org/pdf/2001.00001v3?download=1", {"arxiv": "2001.00001"}),
        (
            "https://www.biorxiv.org/content/10.1101/2020.01.01.123456v2.full.pdf",
            {"doi": "10.1101/2020.01.01.123456"},
        ),
        ("https://journals.example/doi/10.5555/a.1/full#top", {"doi": "10.5555/a.1"}),
        ("https://journals.example/article?id=10.5555/a.1&type=printable", {"doi": "10.5555/a.1"}),
        ("https://pubmed.ncbi.nlm.nih.gov/23121403/", {"pmid": "23121403"}),
        ("https://openalex.org/w123", {"openalex": "W123"}),
        ("Lichen growth", {"title": "Lichen growth", "doi": None}),
    ],
)
def test_what_a_reference_states(text, fields):
    assert fields.items() <= dict(read_reference(text)).items()


@pytest.mark.parametrize("others", [0, 2], ids=["alone", "in a batch"])
@pytest.mark.parametrize("doi", [SICI, "10.1007/978-3-032-00942-5_12", "10.5555/a,b|c+d#e", "10.5555/../x"])
async def test_an_odd_doi_stays_intact(world, discovery, doi, others):
    world.add(made_up(9, doi=doi), *many(others))
    asked = [f"doi:{doi.upper()}.", *(work.doi for work in many(others))]
    assert (await discovery.lookup_all(asked))[0].hits[0].work.doi == doi
    assert (await discovery.enrich(asked)).works[0].doi == doi


async def test_look_ups_of_every_kind_are_stored_and_logged(world, project, discovery):
    works = [PREPRINT, made_up(2), made_up(3, pmid="33"), made_up(4, openalex="W44"), made_up(5)]
    world.add(*works)
    results = await discovery.lookup_all(
        ["arXiv:2001.00001", works[1].doi, "pmid:33", "W44", works[4].title.upper()]
    )
    assert [[hit.work.title for hit in result.hits] for result in results] == [[work.title] for work in works]
    assert [search.kind for search in project.ledger.searches.of()] == ["lookup"] * 5
    asked = len(world.requests)
    assert (await discovery.lookup(results[1].hits[0].work.citekey)).hits and len(world.requests) == asked


async def test_a_title_is_not_answered_with_the_nearest_paper_or_a_review(world, project, discovery):
    book = Work(
        title="A natural history of lichens", kind="book", authors=(Author(family="Reed"),), doi="10.5555/b"
    )
    review = book.model_copy(
        update={"kind": "review-book", "authors": (Author(family="Moss"),), "doi": "10.5555/r"}
    )
    world.add(made_up(1, "lichens"), made_up(2, title=f"Book review: {book.title}"), to=["crossref"])
    world.add(review, book, to=["openalex"])
    assert [hit.work.doi for hit in (await discovery.lookup(book.title)).hits] == [book.doi]
    missing = await discovery.lookup("Lichens of the moon")
    assert missing.ran and not missing.hits and len(project.ledger.works.all()) == 1


@pytest.mark.parametrize("reference", ["10.5555/a", "Lichens of the moon"])
async def test_a_miss_during_an_outage_is_not_an_answer(world, discovery, reference):
    for name in ("doi", "openalex"):
        world[name].fail(503)
    result = await discovery.lookup(reference)
    assert not result.ran and "503" in result.notes[0]


def page(**tags):
    return "<html><head>" + "".join(f'<meta name="citation_{k}" content="{v}">' for k, v in tags.items())


async def test_a_url_is_resolved_by_its_citation_tags(world, discovery):
    world.add(made_up(1))
    registered = await discovery.lookup(world.serve("/a", page(title=made_up(1).title, doi=made_up(1).doi)))
    assert registered.hits[0].work.abstract == made_up(1).abstract
    tags = page(title="Moss &amp; rock", author="Reed, Ann", date="2020/1/2", doi=made_up(1).doi)
    work = (await discovery.lookup(world.serve("/b", tags))).hits[0].work
    assert (work.title, work.byline, work.year, work.doi) == ("Moss & rock", "Reed", 2020, None)


async def test_a_url_of_a_pdf_brings_its_text(world, project, discovery):
    world.add(made_up(1))
    pdf = pdfs.paper(made_up(1).title, "Cover doubled on the ridge. " * 20, doi=made_up(1).doi)
    (hit,) = (await discovery.lookup(world.serve("/a.pdf", pdf, "application/pdf"))).hits
    assert (
        hit.work.year == made_up(1).year
        and "doubled" in project.ledger.texts.of(hit.work.citekey)[0].pages[0]
    )


async def test_a_page_that_names_no_paper_is_no_work(world, project, discovery):
    result = await discovery.lookup(world.serve("/blog", "<html><title>My blog</title></html>"))
    assert result.ran and "names no paper" in result.notes[0] and not project.ledger.works.all()
