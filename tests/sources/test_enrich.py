import json

import pytest

from tests.support.services.samples import made_up, many


def test_1000_dois_take_10_list_requests(cli, world, root):
    works = many(1000)
    world.add(*works[:-2], to=["openalex"])
    (root / "dois.txt").write_text("\n".join(work.doi for work in works))
    outcome = cli("enrich", "--file=dois.txt", "--abstract", "--json")
    facts = [
        (w["doi"], w["year"], w["cited_by_count"], w["abstract"], len(w["authors"]))
        for w in outcome.json["works"]
    ]
    assert facts == [(w.doi, w.year, w.cited_by_count, w.abstract, 2) for w in works[:-2]]
    assert (outcome.code, outcome.json["not_found"]) == (0, [work.doi for work in works[-2:]])
    assert len(world["openalex"].lists) == 10


def test_long_dois_still_fit_into_a_url(cli, world):
    works = [made_up(n, doi=f"10.1002/(sici){'<1:a>;' * 12}{n}") for n in range(100)]
    world.add(*works, to=["openalex"])
    assert len(cli("enrich", *(work.doi for work in works), "--json").json["works"]) == 100


def test_free_look_ups_go_on_when_the_budget_is_spent(cli, world):
    world.add(*many(5))
    world["openalex"].credits = 0
    outcome = cli("enrich", *(work.doi for work in many(5)), "--json")
    assert len(outcome.json["works"]) == 5 and len(world["openalex"].lists) == 1
    assert "openalex_api_key" in outcome.err


@pytest.mark.parametrize("count", [1, 3])
def test_an_outage_is_not_reported_as_not_found(cli, world, count):
    world["openalex"].fail(503)
    outcome = cli("enrich", *(work.doi for work in many(count)), "--json")
    assert (outcome.code, outcome.json["not_found"], len(outcome.json["unknown"])) == (3, [], count)


@pytest.mark.parametrize(("views", "abstracts"), [(("META_ABS",), 3), (("META",), 0)])
def test_scopus_gives_missing_abstracts_where_it_may(cli, world, scopus_key, views, abstracts):
    world.add(*many(3, abstract=""), to=["openalex"])
    world.add(*many(3), to=["scopus"])
    world["scopus"].views = views
    works = cli("enrich", *(work.doi for work in many(3)), "--abstract", "--json").json["works"]
    assert sum(bool(work["abstract"]) for work in works) == abstracts
    assert len(world["scopus"].requests) == (abstracts or 1)


A, B = (work.doi for work in many(2))


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff# mine\r\nhttps://doi.org/{A.upper()}\r\n\r\n doi:{B}. \r\n{A}",
        f'DOI\n"{A}"\n"{B}"\n',
        f'Title,DOI,Year\n"One, two",{A},2000\nNone,,2001\nThree,{B},2002\n',
        f"My export\n\nTitle;DOI;Year\nOne;{A};2000\nThree;{B};2002\n",
        f"{A}, {B}",
        json.dumps([{"query": "x", "works": [{"doi": A}, {"doi": None}, {"doi": B}]}]),
        json.dumps([A, B]),
    ],
)
def test_lists_as_people_keep_them(cli, world, root, content):
    world.add(*many(2))
    (root / "list").write_bytes(content.encode())
    result = cli("enrich", "--file=list", "--json").json
    assert ([work["doi"] for work in result["works"]], result["not_found"]) == ([A, B], [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "nothing to enrich"), (["lichen"], "None of that is a DOI"), ([A, "--offline"], "--offline")],
)
def test_bad_arguments_are_explained(cli, world, arguments, cause):
    outcome = cli("enrich", *arguments)
    assert outcome.code == 2 and cause in outcome.err and not world.requests


def test_a_wrong_address_is_not_an_unknown_doi(cli, world, monkeypatch):
    assert cli("enrich", "10.5555/none", "--json").json["not_found"] == ["10.5555/none"]
    monkeypatch.setenv("LITLOOP_OPENALEX_URL", f"{world.url}/elsewhere")
    outcome = cli("enrich", "10.5555/none", "--json")
    assert (outcome.code, outcome.json["not_found"], "openalex_url" in outcome.out) == (3, [], True)
