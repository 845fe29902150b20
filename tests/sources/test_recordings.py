"""Replies that the real services gave, served again over HTTP."""

import csv
import gzip
import json
import random
from functools import cache

import pytest

from litloop.project.ledger.works import Origin
from litloop.project.settings import load_settings
from litloop.sources import openalex_records, semanticscholar
from litloop.sources.identity import find_title
from litloop.sources.query import parse
from litloop.sources.services import Services
from litloop.works.matching import match
from litloop.works.record import Work
from tests.support import needs

pytestmark = pytest.mark.anyio

ANY = parse("anything")
SEED = Work(doi="10.5555/a", pmid="1")
CALLS = {
    "search": lambda service: service.search(ANY, 100),
    "one": lambda service: service.one("10.5555/a"),
    "record": lambda service: service.record("10.5555/a"),
    "abstract": lambda service: service.abstract(SEED),
    "references": lambda service: service.trace(SEED, "references", ANY, 100),
    "cited_by": lambda service: service.trace(SEED, "cited_by", ANY, 100),
    "ids": lambda service: service.by_ids(["1"]),
    "title": lambda service: service.best_title("anything"),
}

# File, call, number of works, total, and the first work's first author, year and DOI (or start of title).
WORKS = """
scopus/search_standard_boolean_2026.json search 25 14501 Sumithra 2022 10.1515/9783110750584
scopus/search_standard_with_quota_headers.json search 10 2843502 Tsuji 2021 10.1007/978-981-15-5784-2_9
scopus/search_complete_page1.json search 25 42 Vautard 2019 10.1007/s00382-018-4183-6
scopus/search_complete_last_page_overlapping.json search 25 42 Christidis 2015 10.1175/bams-d-15-00094.1
scopus/search_by_doi_old_format.json search 1 1 Mathers 2006 10.1371/journal.pmed.0030442
scopus/abstract_full_8_refs_affiliation_object.json abstract 1 1 Desrues 2023 10.1063/5.0140495
scopus/abstract_full_8_refs_affiliation_object.json references 8 8 Haase 2018 10.1016/j.solmat.2018.06.020
scopus/abstract_full_50_refs.json references 50 50 Borup 2007 10.1021/cr050182l
openalex/search_boolean_page1.json search 50 65899 Thadphoothon 2022 10.3126/nelta.v27i1-2.53203
openalex/work_by_doi.json one 1 1 Sankar 2014 10.7554/elife.01567
openalex/work_null_title.json one 1 1 Rasulev 2018 10.4018/jnn.20180101
openalex/batch_ids_cursor_page1.json search 2 2 Nishioka 2020 10.1145/3383583.3398584
openalex/citing_works.json search 6 6 Breuer 2023 10.1109/jcdl57899.2023.00026
openalex/references_cited_by_filter.json search 38 38 Pennington 2014 10.3115/v1/d14-1162
openalex/retracted_work_keyless.json search 1 1 - 1998 10.1016/s0140-6736(97)11096-0
crossref/search_cursor_page1.json search 20 454 - 2007 10.1007/978-1-4302-0197-7_9
crossref/search_cursor_page2.json search 20 454 Scheffel 2017 10.1145/3027385.3027428
crossref/search_title_wrong_top_hit.json search 1 2251372 Liu 2024 10.1093/jamiaopen/ooae021
crossref/work_jats_abstract_and_references.json one 1 1 Sankar 2014 10.7554/elife.01567
crossref/work_jats_abstract_and_references.json references 27 27 Bonke 2003 10.1038/nature02100
crossref/work_with_correction.json one 1 1 Sadasivan 2012 10.1371/journal.pone.0033693
crossref/work_retracted.json one 1 1 Wakefield 1998 10.1016/s0140-6736(97)11096-0
crossref/filter_doi_retraction_notice.json search 1 1 The 2010 10.1016/s0140-6736(10)60175-4
doi/datacite_arxiv_preprint.json one 1 1 Heibi 2019 10.48550/arxiv.1902.02534
doi/datacite_zenodo_software.json one 1 1 Garza 2016 10.5281/zenodo.48440
doi/datacite_dryad_dataset.json one 1 1 Ollomo 2011 10.5061/dryad.8515
doi/negotiation_csl.json record 1 1 Frank 1970 10.1126/science.169.3946.635
arxiv/search_page1.xml search 10 214881 Ahuja 2022 10.48550/arxiv.2202.12139
arxiv/search_page2.xml search 10 214881 Pensia 2024 10.48550/arxiv.2403.16981
arxiv/single_new_id.xml search 1 1 Stanley 2016 10.48550/arxiv.1605.08386
arxiv/single_old_id_versioned.xml search 1 1 Blaha 2002 10.48550/arxiv.quant-ph/0201082
arxiv/batch_one_id_missing.xml search 1 1 Immink 2017 10.48550/arxiv.1707.08567
arxiv/search_boolean_date_range.xml search 50 96778 Kannan 2022 10.48550/arxiv.2301.00306
semanticscholar/search_page1.json search 100 70498 - - Using
semanticscholar/search_page2.json search 100 70498 - - How
semanticscholar/title_match.json title 1 1 Vaswani 2017 Attention
semanticscholar/references_page1.json references 50 50 - - Group
semanticscholar/references_last_page.json references 17 17 - - Does
semanticscholar/citations_page1.json cited_by 100 100 - - We’ve
europepmc/search_lite_cursor_page1.json search 100 5059039 Schoenfeld 2025 10.1016/s0140-6736(24)02600-x
europepmc/search_lite_cursor_page2.json search 100 5059039 Lei 2025 10.1007/s12672-025-02955-9
europepmc/search_core.json search 25 5059039 Schoenfeld 2025 10.1016/s0140-6736(24)02600-x
europepmc/search_page_param_has_no_effect.json search 5 5059039 Schoenfeld 2025 10.1016/s0140-6736(24)02600-x
europepmc/citations_page1_old_format.json cited_by 25 810 Matranga 2005 Passenger-strand
pubmed/efetch_batch_50.xml ids 50 50 Wang 2024 10.1037/met0000518
pubmed/efetch_single.xml ids 1 1 Brighton 2012 10.1056/nejmoa1210384
pubmed/efetch_single_news_item.xml ids 1 1 - 2023 10.1038/d41586-023-03497-2
""".strip().splitlines()

OUTCOMES = [
    ("scopus/search_empty_old_format.json", "search", "empty", ""),
    ("scopus/error_401_no_key.json", "search", "not_entitled", "Invalid API Key"),
    ("scopus/error_401_invalid_key.json", "search", "not_entitled", "apiKey is invalid"),
    ("openalex/batch_ids_cursor_page2_empty.json", "search", "empty", ""),
    ("openalex/error_404_not_found.html", "one", "empty", "does not know"),
    ("openalex/error_404_not_found.html", "search", "unreachable", "openalex_url"),
    ("openalex/error_400_bad_select.json", "search", "rejected", "not a valid select field"),
    ("openalex/error_401_bad_key.json", "search", "not_entitled", "API key not found"),
    ("openalex/error_429_daily_budget.json", "search", "out_of_budget", "13 hours"),
    ("crossref/search_empty.json", "search", "empty", ""),
    ("crossref/error_404_datacite_doi.txt", "one", "empty", "does not know"),
    ("crossref/error_404_invalid_cursor.json", "search", "unreachable", "Cursor specified"),
    ("crossref/error_400_validation.json", "search", "rejected", "does not support field query"),
    ("crossref/error_504_gateway.html", "one", "unreachable", "504"),
    ("arxiv/not_found_empty_feed.xml", "search", "empty", ""),
    ("arxiv/error_400_malformed_id.xml", "search", "rejected", "incorrect id format"),
    ("semanticscholar/search_empty_no_data_key.json", "search", "empty", ""),
    ("semanticscholar/error_404_not_found.json", "cited_by", "empty", "does not know"),
    ("semanticscholar/error_403_forbidden.json", "search", "not_entitled", "Forbidden"),
    ("europepmc/search_empty.json", "search", "empty", ""),
    ("europepmc/citations_empty_old_format.json", "cited_by", "empty", ""),
    ("europepmc/error_500_fulltext_not_open.json", "search", "unreachable", "500"),
    ("pubmed/esearch_empty.xml", "search", "empty", ""),
    ("pubmed/error_400_bad_id.xml", "ids", "rejected", "ID list is empty"),
    ("pubmed/esummary_error_element.xml", "ids", "rejected", "Neither query_key"),
    # Formats that we never ask for must not pass for an answer.
    ("doi/negotiation_bibtex.bib", "record", "unreachable", "not in its format"),
    ("doi/negotiation_apa.txt", "record", "unreachable", "not in its format"),
    ("pubmed/elink_neighbors.xml", "ids", "unreachable", "not in its format"),
    ("pubmed/esummary_batch.xml", "ids", "unreachable", "not in its format"),
    ("semanticscholar/batch_with_null.json", "search", "unreachable", "not in its format"),
]
AGENCIES = {"doi/agency_crossref.json": "Crossref", "doi/agency_datacite.json": "DataCite"}
ID_LISTS = {"pubmed/esearch_page1.json": 1834, "pubmed/esearch_with_history.xml": 34}
PAPERS = {"semanticscholar/paper_by_doi.json": 1, "semanticscholar/paper_closed_empty_pdf_url.json": 0}
WEB = ["tavily_search.json", "tavily_include_domains.json", "searxng_search.json", "brave_search.json"]
REDIRECT = "doi/negotiation_302_redirect.html"


@cache
def index():
    with needs.data("replies/INDEX.tsv").open(encoding="utf-8") as file:
        return {row["file"]: row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}


def body(name):
    return needs.data(f"replies/{name}").read_bytes()


def service_of(name):
    return "datacite" if name.startswith("doi/datacite") else name.partition("/")[0]


def replay(world, name, **options):
    """Have the file's service give it, with the recorded status and headers."""
    row = index()[name]
    headers = dict(pair.split(": ", 1) for pair in row["notable_headers"].split("; ") if ": " in pair)
    status = int(row["status"][:3]) if row["status"][0].isdigit() else 200
    world[service_of(name)].fail(status, body(name), headers, **options)


async def asked(world, services, name, call):
    replay(world, name)
    return await CALLS[call](services[service_of(name)])


def test_every_recording_of_a_service_that_we_use_is_covered():
    covered = {line.split()[0] for line in WORKS} | {case[0] for case in OUTCOMES} | {REDIRECT}
    covered |= {*AGENCIES, *ID_LISTS, *PAPERS, *(f"websearch/{name}" for name in WEB)}
    assert covered == {name for name in index() if not name.startswith("unpaywall/")}


@pytest.mark.parametrize("line", WORKS, ids=lambda line: "-".join(line.split()[:2]))
async def test_works(world, services, line):
    name, call, count, total, author, year, mark = line.split()
    found = await asked(world, services, name, call)
    first = found.works[0]
    assert (found.outcome.status, found.outcome.fetched, found.outcome.total) == (
        "ok",
        int(count),
        int(total),
    )
    assert (first.byline.partition(" ")[0] or "-", str(first.year or "-")) == (author, year)
    assert (first.doi or first.title.split()[0]) == mark
    assert not any(tag in work.title + work.abstract for work in found.works for tag in ("</", "&amp;", "\n"))


@pytest.mark.parametrize(("name", "call", "status", "reason"), OUTCOMES)
async def test_outcomes(world, services, name, call, status, reason):
    found = await asked(world, services, name, call)
    assert (found.outcome.status, found.works) == (status, []) and reason in found.outcome.detail


@pytest.mark.parametrize(("name", "agency"), AGENCIES.items())
async def test_agencies(world, services, name, agency):
    replay(world, name)
    assert await services.doi.agency("10.5555") == agency


async def test_negotiation_keeps_its_accept_header_across_the_redirect(world, services):
    target = world.serve("/transform", body("doi/negotiation_csl.json"))
    world["doi"].fail(302, body(REDIRECT), {"Location": target})
    assert (await services.doi.record("10.1126/science.169.3946.635")).works[0].venue == "Science"
    assert "csl+json" in world["site"].requests[0].headers["Accept"]


@pytest.mark.parametrize("name", ID_LISTS)
async def test_pubmed_ids_lead_to_records(world, services, name):
    replay(world, name, times=1)
    replay(world, "pubmed/efetch_batch_50.xml")
    found = await services.pubmed.search(ANY, 50)
    assert (len(found.works), found.total) == (50, ID_LISTS[name])


@pytest.mark.parametrize(("name", "open_copies"), PAPERS.items())
def test_semantic_scholar_papers(name, open_copies):
    work = semanticscholar.read_work(json.loads(body(name)))
    assert work.doi in index()[name]["request"] and len(work.open_urls) == open_copies


@pytest.mark.parametrize("name", WEB)
async def test_web_results(world, name):
    engine = name.partition("_")[0]
    world["site"].reply(body(f"websearch/{name}"))
    settings = {"web_search": engine, f"{engine}_url": f"{world.url}/site"}
    async with Services(load_settings(**settings, tavily_api_key="k", brave_api_key="k")) as services:
        results = (await services.web.search("anything", 3)).results
    assert len(results) == 3 and results[0].url.encode() in body(f"websearch/{name}")
    assert all(result.title and "<strong>" not in result.snippet for result in results)


@pytest.mark.parametrize(
    ("name", "call", "retracted", "notices"),
    [
        ("crossref/work_retracted.json", "one", True, ["correction", "retraction"]),
        ("crossref/work_with_correction.json", "one", False, ["correction"]),
        ("crossref/filter_doi_retraction_notice.json", "search", False, []),
        ("openalex/retracted_work_keyless.json", "search", True, []),
    ],
)
async def test_retractions(world, services, name, call, retracted, notices):
    found = await asked(world, services, name, call)
    assert (found.works[0].retracted, [notice.kind for notice in found.works[0].notices]) == (
        retracted,
        notices,
    )
    assert "No API key" not in repr(found)


async def test_overlapping_scopus_pages_repeat_nothing(world, services):
    replay(world, "scopus/search_complete_page1.json", times=1)
    replay(world, "scopus/search_complete_last_page_overlapping.json")
    assert len({work.scopus for work in (await services.scopus.search(ANY, 100)).works}) == 42
    assert len(world.requests) == 2


async def test_crossrefs_top_hit_is_not_taken_for_the_paper(world, services):
    replay(world, "crossref/search_title_wrong_top_hit.json")
    claimed = Work(title="PaperQA: Retrieval-Augmented Generative Agent for Scientific Research")
    assert list((await find_title(services, claimed)).sources) == ["crossref", "openalex", "arxiv"]


async def test_two_services_agree_on_one_paper(world, services):
    (indexed,) = (await asked(world, services, "openalex/work_by_doi.json", "one")).works
    (registered,) = (
        await asked(world, services, "crossref/work_jats_abstract_and_references.json", "one")
    ).works
    assert match(indexed, registered) and indexed.abstract[:200] == registered.abstract[:200] != ""
    assert (indexed.pmid, indexed.pmcid) == ("24520159", "PMC3917233")
    assert services.openalex.budget == "999 of 1,000 credits left today"


def test_inverted_abstracts_are_rebuilt_in_order():
    records = json.loads(gzip.decompress(needs.data("graph/openalex_works.json.gz").read_bytes()))
    for record in records:
        words = openalex_records.read_work(record).abstract.split()
        index = record.get("abstract_inverted_index") or {}
        if all(word.isascii() and not set(word) & set("<& \n") for word in index):
            assert [words[place] for places in index.values() for place in places] == [
                word for word, places in index.items() for _ in places
            ]
    assert len(records) == 195


def _damaged(data, chance):
    if isinstance(data, dict | list) and chance.random() > 0.03:
        if isinstance(data, list):
            return [_damaged(item, chance) for item in data[:3]]
        return {name: _damaged(value, chance) for name, value in data.items()}
    return chance.choice([None, [], {}, "", -1, [[None]], "\ud800"]) if chance.random() < 0.1 else data


@pytest.mark.parametrize("line", WORKS[::3], ids=lambda line: line.split()[0])
async def test_a_damaged_reply_gives_works_or_an_outcome(world, project, line):
    name, call = line.split()[:2]
    service, chance = service_of(name), random.Random(name)
    for _ in range(4):
        cut = chance.randrange(len(body(name)))
        damaged = body(name)[:cut] + body(name)[cut + 40 :]
        world[service].script.clear()
        world[service].reply(_damaged(json.loads(body(name)), chance) if "json" in name else damaged)
        async with Services(load_settings(scopus_api_key=world["scopus"].key, cache_hours=0)) as services:
            found = await CALLS[call](services[service])
        assert (
            len(project.ledger.works.store(found.works, Origin("source", service))) == found.outcome.fetched
        )
