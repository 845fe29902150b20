import pytest

from tests.support.services.samples import made_up, many

SEED = made_up(5000, "granite", openalex="W1")


def cite(world, citing=(), cited=(), to=None):
    world.add(SEED, *citing, *cited, to=to)
    world.citations += [*((work, SEED) for work in citing), *((SEED, work) for work in cited)]


def traced(cli, direction, *options, seed=SEED.doi):
    outcome = cli("trace", seed, "--direction", direction, "--json", *options)
    return outcome.code, [work["doi"] for work in outcome.json["works"]], outcome.json["total"]


@pytest.mark.parametrize(
    ("key", "count"), [("", 2000), ("openalex-key-012345", 250)], ids=["pages", "cursor"]
)
def test_citing_works_come_with_none_lost_or_repeated(cli, world, monkeypatch, key, count):
    monkeypatch.setenv("OPENALEX_API_KEY", key)
    cite(world, citing=many(count), to=["openalex"])
    code, dois, total = traced(cli, "cited_by")
    assert (code, total, sorted(dois)) == (0, count, sorted(work.doi for work in many(count)))
    assert [("cursor" in asked.params) for asked in world["openalex"].lists] == [bool(key)] * -(-count // 100)


def test_directions_years_and_the_limit(cli, world, project):
    citing, cited = many(10), many(3, "basalt")
    cite(world, citing, cited)
    assert traced(cli, "references", seed="W1")[1:] == ([work.doi for work in cited[::-1]], 3)
    bounded = traced(cli, "cited_by", "--from-year=2003", "--to-year=2007", "--max=2", seed=SEED.title)
    assert bounded[1:] == ([citing[7].doi, citing[6].doi], 5)
    assert [search.kind for search in project.ledger.searches.of()] == ["references", "cited_by"]


def test_an_uncited_work_asks_no_further(cli, world):
    cite(world)
    assert traced(cli, "cited_by") == (0, [], 0) and world.requests == world["openalex"].requests


def test_a_list_cut_short_says_so(cli, world):
    cite(world, citing=many(150))
    world["openalex"].credits = 1
    code, dois, total = traced(cli, "cited_by")
    assert (code, len(dois), total) == (1, 100, 150)


@pytest.mark.parametrize(("direction", "count"), [("cited_by", 120), ("references", 3)])
def test_another_service_steps_in(cli, world, direction, count):
    cite(world, citing=many(120), cited=many(3, "basalt"))
    world["openalex"].credits = 0
    outcome = cli("trace", SEED.doi, "--direction", direction, "--json")
    assert len(outcome.json["works"]) == count and all(work["title"] for work in outcome.json["works"])
    assert outcome.json["sources"]["openalex"]["status"] == "out_of_budget"


def test_scopus_references_go_beyond_40(cli, world, scopus_key):
    cite(world, cited=many(95))
    world["scopus"].views = ("REF",)
    assert traced(cli, "references", "--source=scopus") == (0, [work.doi for work in many(95)], 95)


def test_an_outage_or_an_unknown_work_is_not_an_uncited_one(cli, world):
    unknown = cli("trace", "10.5555/nothing", "--direction=cited_by")
    assert unknown.code == 2 and "No service knows" in unknown.err
    for name in ("openalex", "semanticscholar", "europepmc"):
        world[name].fail(503)
    assert traced(cli, "cited_by") == (3, [], None)


def test_a_source_that_cannot_trace_is_not_replaced_silently(cli, world):
    world.add(work := made_up(1))
    assert (
        "so openalex was asked" in cli("trace", work.doi, "--direction", "cited_by", "--source", "pubmed").out
    )
