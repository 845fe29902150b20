import pytest

import litloop
from tests.support.services.samples import made_up, many


@pytest.mark.anyio
async def test_search_enrich_trace_and_fetch_are_functions_too(world):
    seed, citing = made_up(5000, "granite", openalex="W1"), many(3)
    world.add(seed, *citing)
    world.citations += [(work, seed) for work in citing]
    with litloop.open_project() as project:
        (found,) = await litloop.search(project, "granite", sources=["openalex"])
        traced = await litloop.trace(project, seed.doi, "cited_by", from_year=2001)
        enriched = await litloop.enrich(project, seed.doi, "10.5555/absent")
        (fetched,) = await litloop.fetch(project, found.hits[0].work.citekey)
    assert [hit.work.doi for hit in found.hits] == [seed.doi]
    assert {hit.work.doi for hit in traced.hits} == {work.doi for work in citing[1:]}
    assert (enriched.works[0].title, enriched.not_found) == (seed.title, ["10.5555/absent"])
    assert fetched.outcome == "closed"
