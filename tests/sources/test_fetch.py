import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.project.ledger.works import Origin
from litloop.sources.jats import read_jats
from litloop.sources.results import SourceError
from litloop.works.record import Author
from tests.support import pdfs
from tests.support.services.samples import made_up

PAPER = made_up(1, citekey="mine", authors=(Author(family="Reed", given="Ada"),))
BODY = "Cover doubled on the ridge within a decade. " * 12
PDF = pdfs.paper(PAPER.title, BODY, authors="Ada Reed")
JATS = f"""<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS-archivearticle1.dtd">
<article><front><article-meta>
<title-group><article-title>{PAPER.title}</article-title></title-group></article-meta></front>
<body><sec><title>Results</title><p>We counted 10<sup>3</sup> <italic>thalli</italic>
in 2019<sup><xref>4</xref></sup>.</p>
<table-wrap><table><tr><td>North</td><td>12</td><td>34</td></tr></table></table-wrap>
<ref-list><ref>Another paper's words</ref></ref-list></sec></body>
<back><ref-list><ref>Another paper's words</ref></ref-list></back></article>"""


@pytest.fixture
def fetch(cli, world, project):
    def run(*urls, **fields):
        work = PAPER.model_copy(update=fields)
        project.ledger.works.store([work], Origin("import", "mine.bib"))
        world.add(work.model_copy(update={"open_urls": urls}))
        outcome = cli("fetch", "mine", "--json")
        assert project.ledger.texts.has_full_text("mine") == (outcome.code == 0)
        return outcome.json[0] | {"code": outcome.code}

    return run


def test_a_pdf_from_openalexs_locations_is_kept_once(fetch, cli, world, project):
    url = world.serve("/paper.pdf", PDF, "application/pdf")
    assert fetch(world.serve("/gone", "", status=404), url)["outcome"] == "fetched"
    assert (project.layout.pdfs / "mine.pdf").read_bytes() == PDF
    assert project.ledger.texts.of("mine")[0].origin == url
    asked = len(world.requests)
    assert (
        cli("fetch", "--library", "--json").json[0]["outcome"] == "present" and len(world.requests) == asked
    )


def test_a_file_of_the_same_name_is_not_replaced(fetch, world, project):
    project.layout.pdfs.mkdir(parents=True)
    (project.layout.pdfs / "mine.pdf").write_text("the user's own")
    fetch(world.serve("/paper.pdf", PDF))
    assert (project.layout.pdfs / "mine.pdf").read_text() == "the user's own"
    assert (project.layout.pdfs / "mine-2.pdf").read_bytes() == PDF


def test_a_landing_page_leads_to_its_pdf(fetch, world):
    world.serve("/paper.pdf", PDF)
    assert fetch(world.serve("/landing", '<meta name="citation_pdf_url" content="paper.pdf">'))["code"] == 0


def test_a_preprint_comes_from_arxiv(fetch, world):
    world.serve_arxiv_pdf("2001.00001", PDF)
    assert fetch(arxiv="2001.00001", doi=None)["outcome"] == "fetched" and len(world.requests) == 1


def test_jats_comes_without_its_references(fetch, world, project):
    world["europepmc"].articles["PMC7"] = JATS
    assert fetch(pmcid="PMC7")["outcome"] == "fetched"
    lines = project.ledger.texts.of("mine")[0].pages[0].splitlines()
    assert lines == [PAPER.title, "Results", "We counted 10^3 thalli in 2019 [4].", "North | 12 | 34"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            "<html><title>Just a moment...</title>Verify that you are human to get the %PDF-1.7</html>",
            "robots",
        ),
        (pdfs.paper("Tides of the southern ocean", BODY), "another paper"),
        (pdfs.paper(f"Correction: {PAPER.title}", BODY), "another paper"),
        (pdfs.paper(PAPER.title, BODY, authors="Kim Other"), "another paper"),
        (PDF[:300], "paper.pdf"),
    ],
    ids=["bot check", "other paper", "erratum", "namesake", "truncated"],
)
def test_what_is_not_the_paper_is_not_stored(fetch, world, project, body, cause):
    result = fetch(world.serve("/paper.pdf", body, "application/pdf"))
    assert (result["code"], result["outcome"]) == (1, "failed") and cause in result["detail"]
    assert not project.layout.pdfs.exists()


def test_a_closed_paper_is_listed_for_getting_by_hand(fetch, cli):
    assert fetch(pmcid="PMC7")["outcome"] == "closed"
    by_hand = cli("fetch", "mine").out.partition("by hand")[2]
    assert PAPER.title in by_hand and PAPER.link in by_hand


def test_an_outage_is_not_a_closed_paper(fetch, world):
    world["openalex"].fail(503)
    result = fetch()
    assert (result["code"], result["outcome"]) == (3, "unavailable")


def test_openalex_alone_can_tell_that_a_paper_is_closed(fetch, world):
    world["europepmc"].fail(503)
    result = fetch()
    assert (result["code"], result["outcome"]) == (1, "closed") and "Europe PMC" in result["detail"]


def test_an_unknown_key_is_refused(cli, world):
    assert cli("fetch", "nobody2020").code == 2 and not world.requests


@given(st.integers(0, len(JATS)), st.text(max_size=5))
def test_damaged_jats_is_read_or_refused(place, junk):
    try:
        assert read_jats((JATS[:place] + junk + JATS[place + 3 :]).encode(), "url")[1].pages[0]
    except SourceError as error:
        assert "article" in str(error)


def test_a_work_is_also_named_by_its_doi_or_as_it_is_cited(cli, world):
    world.add(made_up(1))
    key = cli("enrich", made_up(1).doi, "--json").json["works"][0]["citekey"]
    assert [each["citekey"] for each in cli("fetch", made_up(1).doi, f"@{key}", "--json").json] == [key]
